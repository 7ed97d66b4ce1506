"""The members of a solution that need only its puzzle and its length, and never ask a server."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn, SupportsIndex

from hanoi_core import solvers
from hanoi_core.array_types import Columns
from hanoi_core.board import Board
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_SEARCH_STEPS, whole_number
from hanoi_core.numbering import Numbering
from hanoi_core.position import Position, PositionLike, moved, placement_of
from hanoi_core.puzzle import Puzzle
from hanoi_core.rules import can_move
from hanoi_core.values import Move, new_tuple
from hanoi_support.caches import lazy
from hanoi_support.words import counted

Placements = Iterable[Iterable[SupportsIndex]]


@dataclass(frozen=True, eq=False, repr=False)
class BaseSolution(ABC):
    """What `Solution` and the asyncio client's solution have in common."""

    puzzle: Puzzle

    # The largest search that a question may start, in steps. Only a server lowers it.
    _max_search = MAX_SEARCH_STEPS
    # Our own solutions, local and remote, set this. A user's subclass may take a longer way.
    _is_ours = False

    @property
    @abstractmethod
    def total_moves(self) -> int:
        """The number of moves, which is also the number of the last one."""

    @property
    def disks(self) -> int:
        """The number of disks."""
        return self.puzzle.disks

    @property
    def pegs(self) -> int:
        """The number of pegs."""
        return self.puzzle.pegs

    @property
    def rules(self) -> str:
        """The name of the rules, as `solve` takes it."""
        return self.puzzle.rules.name

    @lazy
    def start(self) -> Position:
        """The board before the first move."""
        return self.puzzle.position(self.puzzle.start)

    @lazy
    def goal(self) -> Position:
        """The board after the last move."""
        return self.puzzle.position(self.puzzle.goal)

    @property
    def proven_shortest(self) -> bool:
        """Whether it is proven that no solution is shorter.

        Between large towers on five pegs or more, our solutions are only presumed shortest.
        """
        is_as_short_as_ours = self._is_ours or self.total_moves == fewest_moves(self)
        return is_as_short_as_ours and solvers.is_proven(self.puzzle)

    def shards(
        self, count: SupportsIndex, first: SupportsIndex = 1, last: SupportsIndex | None = None
    ) -> list[tuple[int, int]]:
        """Splits a range into `count` ranges in order, each `(first, last)`. Some may be empty."""
        return self._numbering.shards(count, first, last)

    def legal_moves(self, position: PositionLike) -> list[tuple[int, int]]:
        """Returns each `(source, target)` that the rules allow from a board, in rising order."""
        return self.puzzle.rules.legal_moves(self.puzzle.fitting(position).stacks)

    def after_move(
        self, position: PositionLike, source: SupportsIndex, target: SupportsIndex
    ) -> Position:
        """Returns the board after one move. An illegal move raises, with the reason."""
        position = self.puzzle.fitting(position)
        source = whole_number(source, "a peg")
        target = whole_number(target, "a peg")
        stacks = position.stacks
        is_allowed = (source, target) in self.puzzle.rules.allowed
        if is_allowed and can_move(stacks[source - 1], stacks[target - 1]):
            return moved(position, source, target)
        objection = Board(self.puzzle, placement_of(position)).objection(source, target)
        assert objection
        raise InvalidInputError(f"the move is illegal ({objection.reason}): {objection.detail}")

    def best_move(self, position: PositionLike) -> Move | None:
        """Returns the first move of a shortest way from a board to the goal, or None at the goal.

        A board may have several best moves. This is move 1 of what `solve` gives from that board.

        >>> from hanoi_core import solve
        >>> solve(3).best_move("2,1//3")
        Move(number=1, disk=1, source=1, target=2)
        """
        puzzle = self.puzzle
        distance, disk, source, target = solvers.best(
            puzzle.rules, puzzle.placement(position), puzzle.goal, self._max_search
        )
        if not distance:
            return None
        return new_tuple(Move, (1, disk, source, target))

    def best_moves(self, placements: Placements, goals: Placements | None = None) -> Columns:
        """Returns `moves_to_goal` and `best_move` for each row, as NumPy arrays; 0 at the goal.

        `goals` has a placement for each row, in place of the solution's goal.
        """
        from hanoi_core.solvers.many_boards import best_moves

        rules = self.puzzle.rules
        rows = self.puzzle.placement_rows(placements, "placements")
        if goals is None:
            return best_moves(rules, rows, self.puzzle.goal, self._max_search)
        goal_rows = self.puzzle.placement_rows(goals, "goals")
        if len(goal_rows) != len(rows):
            raise InvalidInputError(
                f"goals must have a row for each of the placements: {len(rows):,}, "
                f"not {len(goal_rows):,}"
            )
        return best_moves(rules, rows, goal_rows, self._max_search)

    @lazy
    def _numbering(self) -> Numbering:
        return Numbering(self.puzzle.disks, self.total_moves)

    # A type checker does not see these, so it still reports each use of them.
    if not TYPE_CHECKING:

        def __getitem__(self, index: object) -> NoReturn:
            if isinstance(index, slice):
                raise TypeError("a solution has no slices: use moves(first, last), counting from 1")
            raise TypeError("a solution has no index: use move(number), counting from 1")

        def __reversed__(self) -> NoReturn:
            raise TypeError(
                "a solution cannot be reversed: use move(number) for each number from total_moves "
                "down, or solve the puzzle from its goal to its start"
            )

        def __len__(self) -> NoReturn:
            raise TypeError("a solution has no len(), which ends at 2^63: use total_moves")

    def __bool__(self) -> bool:
        """Is always true. Python would otherwise ask `__len__`."""
        return True

    def __repr__(self) -> str:
        return f"<{counted(self.disks, 'disk')} in {counted(self.total_moves, 'move')}>"


def numbering_of(solution: BaseSolution) -> Numbering:
    """Returns the checker of a solution's move numbers and ranges."""
    return solution._numbering


def fewest_moves(solution: BaseSolution) -> int:
    """Returns the length of our own solution of the same puzzle."""
    if solution._is_ours:
        return solution.total_moves
    return solvers.solver_for(solution.puzzle, MAX_SEARCH_STEPS).total_moves
