"""The one interface to a solution, wherever its moves come from."""

from abc import abstractmethod
from collections.abc import Generator, Iterable, Iterator
from numbers import Integral
from typing import Any, SupportsIndex

from hanoi_core import solvers
from hanoi_core.array_types import Array, Columns
from hanoi_core.base_solution import BaseSolution
from hanoi_core.blocks import count_blocks, unpack_moves, unpack_steps
from hanoi_core.errors import InvalidInputError
from hanoi_core.levels import heights_of
from hanoi_core.limits import MAX_LISTED_MOVES
from hanoi_core.position import Position, PositionLike, placement_of
from hanoi_core.table import MoveTable
from hanoi_core.values import Block, Counts, Move, Step
from hanoi_support.extras import require_extra
from hanoi_support.words import brief, counted


class Solution(BaseSolution):
    """The moves of a puzzle, numbered from 1, which can be entered anywhere.

    No call visits the moves before the ones that it returns. Ranges include `last`, which
    defaults to the last move. Bad arguments raise at the call, not at the first `next()`.

    A subclass defines `total_moves`, `move`, `position`, `locate` and `blocks`. Every other
    member that tells of the solution's moves is built on those five.
    """

    @abstractmethod
    def move(self, number: SupportsIndex) -> Move:
        """Returns one move, by its number.

        >>> from hanoi_core import solve
        >>> solve(64).move(2**63)
        Move(number=9223372036854775808, disk=64, source=1, target=3)
        """

    @abstractmethod
    def position(self, after: SupportsIndex) -> Position:
        """Returns the board after that many moves. 0 is the start.

        >>> from hanoi_core import solve
        >>> solve(3).position(4).stacks
        ((), (2, 1), (3,))
        """

    @abstractmethod
    def locate(self, position: PositionLike) -> int | None:
        """Returns after how many moves the solution shows a board, or None if it never does.

        >>> from hanoi_core import solve
        >>> solve(3).locate("/2,1/3")
        4
        """

    @abstractmethod
    def blocks(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        """Yields a range as blocks of packed moves, which is the fastest way to read many.

        >>> from hanoi_core import solve
        >>> [block.packed.hex(" ") for block in solve(2).blocks()]
        ['12 13 23']
        """

    def moves(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None
    ) -> Generator[Move, None, None]:
        """Yields each move of a range.

        >>> from hanoi_core import solve
        >>> [move.disk for move in solve(64).moves(2**63 - 1, 2**63 + 1)]
        [1, 64, 1]
        """
        first, last = self._numbering.range(first, last)
        return unpack_moves(self._blocks_to_unpack(first, last))

    def steps(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None
    ) -> Generator[Step, None, None]:
        """Yields each move of a range, with the levels at which a robot picks and places its disk.

        >>> from hanoi_core import solve
        >>> next(solve(3).steps())
        Step(number=1, disk=1, source=1, target=3, pick_level=3, place_level=1)
        """
        first, last = self._numbering.range(first, last)
        return unpack_steps(self._blocks_to_unpack(first, last), self.position(first - 1))

    def _blocks_to_unpack(self, first: int, last: int) -> Generator[Block, None, None]:
        return self.blocks(first, last, with_disks=True)

    def counts(self, first: SupportsIndex = 1, last: SupportsIndex | None = None) -> Counts:
        """Returns how often a range has each `(disk, source, target)`, in rising order.

        A move that the range does not have is left out.

        >>> from hanoi_core import solve
        >>> solve(3).counts(1, 4)
        {(1, 1, 3): 1, (1, 3, 2): 1, (2, 1, 2): 1, (3, 1, 3): 1}
        """
        first, last = self._numbering.range(first, last)
        return count_blocks(self.blocks(first, last, with_disks=True))

    def to_arrow(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None, *, levels: bool = False
    ) -> MoveTable:
        """Returns a range as a lazy table, for DuckDB, Polars, pandas and their like."""
        require_extra("to_arrow", "arrow", "pyarrow")
        first, last = self._numbering.range(first, last)
        heights = heights_of(self.position(first - 1)) if levels else None
        return MoveTable(self.blocks, first, last, heights)

    def moves_at(self, numbers: Iterable[SupportsIndex]) -> list[Move]:
        """Returns the moves that have these numbers, in the order asked.

        >>> from hanoi_core import solve
        >>> [move.disk for move in solve(64).moves_at([2**63, 1, 12])]
        [64, 1, 3]
        """
        return [self.move(number) for number in self._numbering.moves(numbers)]

    def columns_at(self, numbers: Iterable[SupportsIndex]) -> Columns:
        """Returns `moves_at` as NumPy arrays: "number", "disk", "source" and "target".

        >>> from hanoi_core import solve
        >>> solve(64).columns_at([2**63, 1, 12])["disk"].tolist()
        [64, 1, 3]
        """
        from hanoi_core.arrays.columns import columns_one_by_one

        def disk_and_pegs(number: int) -> tuple[int, int, int]:
            move = self.move(number)
            return move.disk, move.source, move.target

        return columns_one_by_one(self._numbering.move_column(numbers), disk_and_pegs)

    def placements_at(self, numbers: Iterable[SupportsIndex]) -> Array:
        """Returns a uint8 array with a row for each number: the placement after that many moves."""
        from hanoi_core.arrays.placements import placements_one_by_one

        def placement(after: int) -> bytes:
            return placement_of(self.position(after))

        return placements_one_by_one(
            self._numbering.position_column(numbers), self.disks, placement
        )

    def moves_to_goal(self, position: PositionLike) -> int | None:
        """Returns the fewest moves from a board to the goal, or None if that is not known."""
        puzzle = self.puzzle
        placement = puzzle.placement(position)
        return solvers.distance(puzzle.rules, placement, puzzle.goal, self._max_search)

    def __iter__(self) -> Iterator[Move]:
        return self.moves()

    def __contains__(self, move: object) -> bool:
        """Looks the move up. Python would otherwise compare it with every move in turn."""
        parts = move if isinstance(move, tuple) else ()
        # `int` comes first, because the test for `Integral` takes longer than the look-up.
        if len(parts) == 4 and all(isinstance(part, (int, Integral)) for part in parts):
            number = int(parts[0])
            return 1 <= number <= self.total_moves and self.move(number) == move
        raise TypeError(f"`in` looks for a Move, not {brief(move)}; to find a board, use locate()")

    def __length_hint__(self) -> int:
        """Refuses to be made into a list that is too long. `list` and `tuple` ask this first."""
        if self.total_moves > MAX_LISTED_MOVES:
            raise InvalidInputError(
                f"{counted(self.total_moves, 'move')} are too many for a list or an array: the "
                f"limit is {MAX_LISTED_MOVES:,}. Loop over them, or take moves(first, last)"
            )
        return self.total_moves

    @property
    def __array_interface__(self) -> dict[str, Any]:
        """Serves `numpy.array`. With `__array__` instead, pandas would lose the columns' names."""
        from hanoi_core.arrays.columns import move_rows

        rows = move_rows(self.columns_at(range(1, self.__length_hint__() + 1)))
        return {**rows.__array_interface__, "data": rows}
