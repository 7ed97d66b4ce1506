"""What every solver can answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from hanoi_core.array_types import Array, Columns
from hanoi_core.blocks import Piece
from hanoi_core.values import Counts

# Fewer numbers are looked up one at a time, sooner than NumPy loads or a tree's tables are built.
NUMBERS_WORTH_ARRAYS = 2_048


class Solver(ABC):
    """The moves of one puzzle. Arguments are already checked. No answer visits earlier moves."""

    total_moves: int

    @abstractmethod
    def move(self, k: int) -> tuple[int, int, int]:
        """Returns the disk, source and target of move k."""

    @abstractmethod
    def placement(self, after: int) -> bytes:
        """Returns the peg of each disk after that many moves, smallest disk first."""

    @abstractmethod
    def locate(self, placement: bytes) -> int | None:
        """Returns after how many moves the solution shows a board, or None if it never does."""

    @abstractmethod
    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        """Yields the packed moves of a range, in pieces of any size."""

    @abstractmethod
    def counts(self, first: int, last: int, check: Callable[[], None]) -> Counts:
        """Counts each move of a range. Long work calls `check` as it goes, which may raise."""

    def columns(self, number: Array) -> Columns:
        """Returns `move` for each number of an array. A solver overrides it with a faster way."""
        from hanoi_core.arrays.columns import columns_one_by_one

        return columns_one_by_one(number, self.move)

    def placements(self, after: Array) -> Array:
        """Returns `placement` for each number of an array. A solver overrides it likewise."""
        from hanoi_core.arrays.placements import placements_one_by_one

        return placements_one_by_one(after, len(self.placement(0)), self.placement)

    def _if_shown(self, placement: bytes, after: int) -> int | None:
        """Returns `after` if the solution shows that board after that many moves, or else None."""
        if 0 <= after <= self.total_moves and self.placement(after) == placement:
            return after
        return None
