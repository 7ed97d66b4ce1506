"""The one interface to a solution, and the solution that is computed in this process."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from hanoi_core import solvers
from hanoi_core.arrays import Array, Columns
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import DEFAULT_SEARCH_LIMIT, MAX_LISTED_MOVES, SearchLimit, whole_number
from hanoi_core.numbering import Numbering
from hanoi_core.packing import Piece, heights_of, join_pieces, resized, unpack_moves, unpack_steps
from hanoi_core.position import Position, PositionLike, moved, placement_of
from hanoi_core.puzzle import Puzzle, make_puzzle
from hanoi_core.replay import Board, is_legal
from hanoi_core.solvers.frame_stewart import is_proven_shortest
from hanoi_core.solvers.solver import Solver
from hanoi_core.support.caches import lazy
from hanoi_core.support.extras import require_extra
from hanoi_core.support.words import brief, counted
from hanoi_core.values import Block, Move, Step

if TYPE_CHECKING:
    import pyarrow

Placements = Iterable[Iterable[int]]

_BLOCK_MOVES = 1 << 18
_UNPACKED_MOVES = 1 << 12  # small, so that the first move of `moves()` comes at once


def solve(
    disks: int,
    *,
    pegs: int = 3,
    source: int | None = None,
    target: int | None = None,
    start: PositionLike | None = None,
    goal: PositionLike | None = None,
    rules: str = "classic",
) -> "Solution":
    """The shortest solution, by default of a tower from peg 1 to the last peg. O(disks).

    Where `source` is the last peg, the default target is peg 1. `start` and `goal` may be any
    boards, and `rules` may be "cyclic", "adjacent" or the allowed moves, such as "AB,BC,CA,AC".
    On more than three pegs those need a search, in which only a few disks may move.

    >>> solve(64).move(2**63)
    Move(number=9223372036854775808, disk=64, source=1, target=3)
    """
    return LocalSolution(make_puzzle(disks, pegs, source, target, start, goal, rules))


@dataclass(frozen=True, eq=False, repr=False)
class Solution(ABC):
    """A lazy sequence of moves, numbered from 1. It has no `len()`, which ends at 2^63.

    No call visits the moves before the ones that it returns. Ranges include `last`, which
    defaults to the last move. Bad arguments raise at the call, not at the first `next()`.
    A subclass says where the moves come from. Whatever needs only the puzzle is worked out here.
    """

    puzzle: Puzzle
    search_limit: SearchLimit = field(default=DEFAULT_SEARCH_LIMIT, compare=False)

    @property
    @abstractmethod
    def total_moves(self) -> int: ...

    @abstractmethod
    def move(self, number: int) -> Move: ...

    @abstractmethod
    def position(self, after: int) -> Position:
        """The board after that many moves; 0 is the start."""

    @abstractmethod
    def locate(self, position: PositionLike) -> int | None:
        """After how many moves the solution shows this board, if it ever does."""

    @abstractmethod
    def blocks(
        self, first: int = 1, last: int | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        """Packed moves: the fastest way to read many."""

    def limited(self, search_limit: SearchLimit) -> Self:
        """The same solution, with another limit on the searches that it makes in this process."""
        other = copy(self)
        vars(other).update(search_limit=search_limit)
        return other

    @property
    def disks(self) -> int:
        return self.puzzle.disks

    @property
    def pegs(self) -> int:
        return self.puzzle.pegs

    @property
    def rules(self) -> str:
        """As `solve` takes them."""
        return self.puzzle.rules.name

    @property
    def start(self) -> Position:
        return self.puzzle.position(self.puzzle.start)

    @property
    def goal(self) -> Position:
        return self.puzzle.position(self.puzzle.goal)

    @property
    def proven_shortest(self) -> bool:
        """False only between large towers on five pegs or more, where it is presumed shortest."""
        return self.puzzle.is_searched or is_proven_shortest(self.puzzle.moving_disks, self.pegs)

    @lazy
    def numbering(self) -> Numbering:
        return Numbering(len(self.puzzle.start), self.total_moves)

    def shards(self, count: int, first: int = 1, last: int | None = None) -> list[tuple[int, int]]:
        """A range as `count` ranges in order, each `(first, last)`. Some may be empty."""
        return self.numbering.shards(count, first, last)

    def moves(self, first: int = 1, last: int | None = None) -> Generator[Move, None, None]:
        return unpack_moves(self._blocks_to_unpack(first, last))

    def steps(self, first: int = 1, last: int | None = None) -> Generator[Step, None, None]:
        first, last = self.numbering.range(first, last)
        return unpack_steps(self._blocks_to_unpack(first, last), self.position(first - 1))

    def _blocks_to_unpack(self, first: int, last: int | None) -> Generator[Block, None, None]:
        return self.blocks(first, last, with_disks=True)

    def to_arrow(
        self, first: int = 1, last: int | None = None, *, levels: bool = False
    ) -> "pyarrow.RecordBatchReader":
        """A range as a lazy table, for DuckDB, Polars, pandas and their like."""
        require_extra("to_arrow", "arrow", "pyarrow")
        from pyarrow import RecordBatchReader

        from hanoi_core.arrays.arrow import batch_rows, record_batches, schema_for

        first, last = self.numbering.range(first, last)
        heights = heights_of(self.position(first - 1)) if levels else None
        blocks = resized(self.blocks(first, last, with_disks=True), first, batch_rows(last))
        batches = record_batches(blocks, last, heights)
        return RecordBatchReader.from_batches(schema_for(last, levels), batches)

    def moves_at(self, numbers: Iterable[int]) -> list[Move]:
        return [self.move(number) for number in self.numbering.moves(numbers)]

    def columns_at(self, numbers: Iterable[int]) -> Columns:
        """`moves_at` as NumPy arrays, in the order asked."""
        from hanoi_core.arrays.checks import number_column
        from hanoi_core.solvers.lookups import columns

        return columns(self._solver, number_column(numbers, self.numbering))

    def placements_at(self, numbers: Iterable[int]) -> Array:
        """A uint8 array with a row for each number: the placement after that many moves."""
        from hanoi_core.arrays.checks import after_column
        from hanoi_core.solvers.lookups import placements

        return placements(self._solver, after_column(numbers, self.numbering))

    @lazy
    def _solver(self) -> Solver:
        return solvers.solver_for(self.puzzle, self.search_limit)

    def legal_moves(self, position: PositionLike) -> list[tuple[int, int]]:
        """Each `(source, target)` that the rules allow from this board, in rising order."""
        rules, stacks = self.puzzle.rules, self.puzzle.fitting(position).stacks
        return [pair for pair in rules.pairs if is_legal(rules.allowed, stacks, pair[0], pair[1])]

    def after_move(self, position: PositionLike, source: int, target: int) -> Position:
        """The board after one move. An illegal one raises, with the reason that `verify` gives."""
        puzzle, position = self.puzzle, self.puzzle.fitting(position)
        source, target = whole_number(source, "a peg"), whole_number(target, "a peg")
        if is_legal(puzzle.rules.allowed, position.stacks, source, target):
            return moved(position, source, target)
        objection = Board(puzzle, placement_of(position)).objection(source, target)
        assert objection
        raise InvalidInputError(f"the move is illegal ({objection.reason}): {objection.detail}")

    def moves_to_goal(self, position: PositionLike) -> int | None:
        """The fewest moves from any legal board to the goal; None where that is not known."""
        return self.distance_from(self.puzzle.placement(position))

    def distance_from(self, placement: bytes) -> int | None:
        """`moves_to_goal` for a placement that is known to fit. It never asks a server."""
        question = self.puzzle.rules, placement, self.puzzle.goal, self.search_limit
        return solvers.best(*question)[0] if solvers.is_known(*question) else None

    def best_move(self, position: PositionLike) -> Move | None:
        """Move 1 of the solution from this board to the goal; None at the goal."""
        puzzle = self.puzzle
        distance, disk, source, target = solvers.best(
            puzzle.rules, puzzle.placement(position), puzzle.goal, self.search_limit
        )
        # tuple.__new__ skips the named tuple's own constructor, which is written in Python.
        return tuple.__new__(Move, (1, disk, source, target)) if distance else None

    def best_moves(self, placements: Placements, goals: Placements | None = None) -> Columns:
        """`moves_to_goal` and `best_move` for each row, as NumPy arrays; all 0 at the goal.

        `goals` has a placement for each row, in place of the solution's goal.
        """
        from hanoi_core.arrays.checks import placement_rows
        from hanoi_core.solvers.lookups import best_moves

        rows = placement_rows(placements, self.disks, self.pegs, "placements")
        if goals is None:
            return best_moves(self.puzzle.rules, rows, self.puzzle.goal, self.search_limit)
        goal_rows = placement_rows(goals, self.disks, self.pegs, "goals")
        if len(goal_rows) != len(rows):
            raise InvalidInputError(
                f"goals must have a row for each of the placements: {len(rows):,}, "
                f"not {len(goal_rows):,}"
            )
        return best_moves(self.puzzle.rules, rows, goal_rows, self.search_limit)

    def __iter__(self) -> Iterator[Move]:
        return self.moves()

    def __contains__(self, move: object) -> bool:
        """Python would otherwise compare it with every move in turn."""
        if isinstance(move, tuple) and [isinstance(part, Integral) for part in move] == [True] * 4:
            return 1 <= int(move[0]) <= self.total_moves and self.move(move[0]) == move
        raise TypeError(f"`in` looks for a Move, not {brief(move)}; to find a board, use locate()")

    def __length_hint__(self) -> int:
        """`list`, `tuple` and `sorted` ask this first, so here a solution can refuse them."""
        if self.total_moves > MAX_LISTED_MOVES:
            raise InvalidInputError(
                f"{counted(self.total_moves, 'move')} are too many for a list or an array: the "
                f"limit is {MAX_LISTED_MOVES:,}. Loop over them, or take moves(first, last)"
            )
        return self.total_moves

    @property
    def __array_interface__(self) -> dict[str, Any]:
        """For `numpy.array`. With `__array__` instead, pandas would lose the columns' names."""
        from hanoi_core.arrays.columns import move_rows

        rows = move_rows(self.columns_at(range(1, self.__length_hint__() + 1)))
        return {**rows.__array_interface__, "data": rows}

    def __repr__(self) -> str:
        return f"<{counted(self.disks, 'disk')} in {counted(self.total_moves, 'move')}>"


@dataclass(frozen=True, repr=False)
class LocalSolution(Solution):
    """It refuses a puzzle past its limits at once, and solves it when first asked for a move."""

    def __post_init__(self) -> None:
        solvers.check_solvable(self.puzzle, self.search_limit)

    def limited(self, search_limit: SearchLimit) -> Self:
        return type(self)(self.puzzle, search_limit)

    @property
    def total_moves(self) -> int:
        return self._solver.total_moves

    def move(self, number: int) -> Move:
        number = self.numbering.move(number)
        return tuple.__new__(Move, (number, *self._solver.move(number)))

    def position(self, after: int) -> Position:
        return self.puzzle.position(self._solver.placement(self.numbering.position(after)))

    def locate(self, position: PositionLike) -> int | None:
        puzzle, placement = self.puzzle, self.puzzle.placement(position)
        after = self._solver.candidate(placement)
        if after is None:  # a shortest solution reaches each of its boards in the fewest moves
            after = solvers.best(puzzle.rules, puzzle.start, placement, self.search_limit)[0]
        is_shown = 0 <= after <= self.total_moves and self._solver.placement(after) == placement
        return after if is_shown else None

    def blocks(
        self, first: int = 1, last: int | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        return self.sized_blocks(first, last, with_disks, _BLOCK_MOVES)

    def _blocks_to_unpack(self, first: int, last: int | None) -> Generator[Block, None, None]:
        return self.sized_blocks(first, last, True, _UNPACKED_MOVES)

    def sized_blocks(
        self, first: int, last: int | None, with_disks: bool, size: int
    ) -> Generator[Block, None, None]:
        first, last = self.numbering.range(first, last)
        return join_pieces(self.pieces(first, last, with_disks), first, size)

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        """A range that is already checked, as the solver makes it."""
        return self._solver.pieces(first, last, with_disks)

    def __reduce__(self) -> tuple[Any, ...]:
        """A solver is quicker to make again than to send, and a watcher belongs to its process."""
        return LocalSolution, (self.puzzle, SearchLimit(self.search_limit.steps))
