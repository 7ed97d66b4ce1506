"""What a leg, and every way of chaining legs, can answer."""

from collections.abc import Iterator
from typing import Protocol

# Consecutive moves as (packed, disks); the disks are empty unless they were asked for.
Piece = tuple[bytes | memoryview, bytes | memoryview]


class Route(Protocol):
    """Arguments are already checked. No answer visits the moves before the one asked for."""

    @property
    def total_moves(self) -> int: ...

    def move(self, k: int) -> tuple[int, int, int]:
        """The disk, source and target of move k."""

    def placement(self, after: int) -> bytes:
        """The peg of each of the route's disks, smallest first."""

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]: ...
