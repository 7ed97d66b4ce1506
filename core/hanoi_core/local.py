"""`solve`, and the solution that it returns, which is computed in this process."""

from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, SupportsIndex

from hanoi_core import solvers
from hanoi_core.array_types import Array, Columns
from hanoi_core.blocks import Piece, join_pieces, moves_of_columns
from hanoi_core.limits import MAX_SEARCH_STEPS
from hanoi_core.position import Position, PositionLike, position_of
from hanoi_core.puzzle import Puzzle, make_puzzle
from hanoi_core.solution import Solution
from hanoi_core.solvers.solver import NUMBERS_WORTH_ARRAYS, Solver
from hanoi_core.values import Block, Counts, Move, new_tuple
from hanoi_support.caches import lazy

_BLOCK_MOVES = 1 << 18
_UNPACKED_MOVES = 1 << 12  # It is small, so that the first move of `moves()` comes at once.


def solve(
    disks: SupportsIndex,
    *,
    pegs: SupportsIndex = 3,
    source: SupportsIndex | None = None,
    target: SupportsIndex | None = None,
    start: PositionLike | None = None,
    goal: PositionLike | None = None,
    rules: str = "classic",
) -> Solution:
    """Returns the shortest solution, by default of a tower from peg 1 to the last peg. O(disks).

    Where `source` is the last peg, the default target is peg 1. `start` and `goal` may be any
    boards, and `rules` may be "cyclic", "adjacent" or the allowed moves, such as "AB,BC,CA,AC".
    On more than three pegs those need a search, in which only a few disks may move.

    >>> solve(64).move(2**63)
    Move(number=9223372036854775808, disk=64, source=1, target=3)
    """
    return LocalSolution(make_puzzle(disks, pegs, source, target, start, goal, rules))


class LocalSolution(Solution):
    """Checks each argument, and asks its solver.

    It refuses a puzzle past the limits at once, and solves it when it is first asked for a move.
    """

    _is_ours = True

    def __init__(self, puzzle: Puzzle, max_search: int = MAX_SEARCH_STEPS) -> None:
        solvers.check_solvable(puzzle, max_search)
        super().__init__(puzzle)
        vars(self)["_max_search"] = max_search

    @lazy
    def _solver(self) -> Solver:
        return solvers.solver_for(self.puzzle, self._max_search)

    @property
    def total_moves(self) -> int:
        return self._solver.total_moves

    def move(self, number: SupportsIndex) -> Move:
        solver = self._solver
        # A plain int within the range passes the check, and the call would take a third longer.
        if type(number) is not int or not 0 < number <= solver.total_moves:
            number = self._numbering.move(number)
        disk, source, target = solver.move(number)
        return new_tuple(Move, (number, disk, source, target))

    def moves_at(self, numbers: Iterable[SupportsIndex]) -> list[Move]:
        checked = self._numbering.moves(numbers)
        if len(checked) < NUMBERS_WORTH_ARRAYS:
            return list(map(self.move, checked))
        from hanoi_core.arrays.numbers import as_column

        return moves_of_columns(checked, self._solver.columns(as_column(checked)))

    def position(self, after: SupportsIndex) -> Position:
        placement = self._solver.placement(self._numbering.position(after))
        return position_of(placement, self.puzzle.rules.pegs)

    def locate(self, position: PositionLike) -> int | None:
        return self._solver.locate(self.puzzle.placement(position))

    def counts(self, first: SupportsIndex = 1, last: SupportsIndex | None = None) -> Counts:
        first, last = self._numbering.range(first, last)
        return counts_of(self, first, last)

    def blocks(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        first, last = self._numbering.range(first, last)
        return sized_blocks(self, first, last, with_disks, _BLOCK_MOVES)

    def _blocks_to_unpack(self, first: int, last: int) -> Generator[Block, None, None]:
        return sized_blocks(self, first, last, True, _UNPACKED_MOVES)

    def columns_at(self, numbers: Iterable[SupportsIndex]) -> Columns:
        return self._solver.columns(self._numbering.move_column(numbers))

    def placements_at(self, numbers: Iterable[SupportsIndex]) -> Array:
        return self._solver.placements(self._numbering.position_column(numbers))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LocalSolution) and self.puzzle == other.puzzle

    def __hash__(self) -> int:
        return hash(self.puzzle)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"cannot assign to {name!r}: a solution never changes")

    def __reduce__(self) -> tuple[Any, ...]:
        """Leaves the solver out of a pickle, because it is quicker to make again than to send."""
        return LocalSolution, (self.puzzle, self._max_search)


def pieces_of(solution: LocalSolution, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
    """Yields a range that is already checked, in the pieces that the solver makes."""
    return solution._solver.pieces(first, last, with_disks)


def sized_blocks(
    solution: LocalSolution, first: int, last: int, with_disks: bool, size: int
) -> Generator[Block, None, None]:
    """Yields a range that is already checked. Each block but the last has `size` moves."""
    return join_pieces(pieces_of(solution, first, last, with_disks), first, size)


def counts_of(
    solution: LocalSolution, first: int, last: int, check: Callable[[], None] = lambda: None
) -> Counts:
    """Counts a range that is already checked. It calls `check` as it goes, which may raise."""
    return solution._solver.counts(first, last, check)
