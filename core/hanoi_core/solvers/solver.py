"""What every solver can answer."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from hanoi_core.blocks import Piece


class Solver(ABC):
    """The moves of one puzzle. Arguments are already checked. No answer visits earlier moves."""

    total_moves: int

    @abstractmethod
    def move(self, k: int) -> tuple[int, int, int]:
        """The disk, source and target of move k."""

    @abstractmethod
    def placement(self, after: int) -> bytes:
        """The peg of each disk, smallest first."""

    @abstractmethod
    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]: ...

    def candidate(self, placement: bytes) -> int | None:
        """The only number of moves after which it could show `placement`, if it has a quick way."""
        return None
