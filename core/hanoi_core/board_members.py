"""The members of a solution that need only its puzzle, so that even a remote one has them here."""

from collections.abc import Iterable
from typing import Protocol, cast

from hanoi_core.arrays import Columns
from hanoi_core.board import Board
from hanoi_core.caches import lazy
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import whole_number
from hanoi_core.numbering import Numbering
from hanoi_core.position import Position, PositionLike, moved
from hanoi_core.puzzle import Puzzle
from hanoi_core.solution_like import SolutionLike
from hanoi_core.values import Move

Placements = Iterable[Iterable[int]]


class BoardMembers(Protocol):
    """For any class that has `start`, `goal`, `total_moves` and perhaps `rules`."""

    @lazy
    def _own_puzzle(self) -> Puzzle:
        return Puzzle.of(cast(SolutionLike, self))

    def legal_moves(self, position: PositionLike) -> list[tuple[int, int]]:
        """Each `(source, target)` that the rules allow from this board, in rising order."""
        puzzle = self._own_puzzle
        stacks = ((), *puzzle.fitting(position).stacks)
        return [
            (source, target)
            for source, target in puzzle.rules.moves
            if stacks[source] and (not stacks[target] or stacks[target][-1] > stacks[source][-1])
        ]

    def after_move(self, position: PositionLike, source: int, target: int) -> Position:
        """The board after one move. An illegal one raises, with the reason that `verify` gives."""
        puzzle = self._own_puzzle
        position = puzzle.fitting(position)
        hop = whole_number(source, "a peg"), whole_number(target, "a peg")
        if hop in puzzle.rules.allowed and (after := moved(position, *hop)):
            return after
        foul = Board(puzzle, puzzle.placement(position)).foul(*hop)
        assert foul
        raise InvalidInputError(f"the move is illegal ({foul.reason}): {foul.detail}")

    def best_move(self, position: PositionLike) -> Move | None:
        """Move 1 of the solution from this board to the goal; None at the goal."""
        puzzle = self._own_puzzle
        distance, disk, source, target = puzzle.rules.best(puzzle.placement(position), puzzle.goal)
        # tuple.__new__ skips the named tuple's own constructor, which is written in Python.
        return tuple.__new__(Move, (1, disk, source, target)) if distance else None

    def best_moves(self, placements: Placements, goals: Placements | None = None) -> Columns:
        """`moves_to_goal` and `best_move` for each row, as NumPy arrays; all 0 at the goal.

        `goals` has a placement for each row, in place of the solution's goal.
        """
        from hanoi_core.arrays.checks import placement_rows

        puzzle = self._own_puzzle
        rows = placement_rows(placements, puzzle.disks, puzzle.pegs, "placements")
        if goals is None:
            return puzzle.rules.best_moves(rows, puzzle.goal)
        goal_rows = placement_rows(goals, puzzle.disks, puzzle.pegs, "goals")
        if len(goal_rows) != len(rows):
            raise InvalidInputError(
                f"goals must have a row for each of the placements: {len(rows):,}, "
                f"not {len(goal_rows):,}"
            )
        return puzzle.rules.best_moves(rows, goal_rows)

    def shards(self, count: int, first: int = 1, last: int | None = None) -> list[tuple[int, int]]:
        """A range as `count` ranges in order, each `(first, last)`. Some may be empty."""
        total_moves = cast(SolutionLike, self).total_moves
        return Numbering(self._own_puzzle.disks, total_moves).shards(count, first, last)
