"""Each way of making a solution, and what all of them can answer."""

from collections.abc import Iterator
from typing import Protocol

from hanoi_core.packing import Piece

Hop = tuple[int, int]  # a source and a target
Allowed = frozenset[Hop]


class Route(Protocol):
    """Arguments are already checked. No answer visits the moves before the one asked for."""

    @property
    def total_moves(self) -> int: ...

    def move(self, k: int) -> tuple[int, int, int]:
        """The disk, source and target of move k."""

    def placement(self, after: int) -> bytes:
        """The peg of each of the route's disks, smallest first."""

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]: ...
