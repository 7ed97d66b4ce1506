"""Replays somebody's list of moves, and gives the verdict."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice
from typing import Any, SupportsIndex

from hanoi_core import solvers
from hanoi_core.base_solution import BaseSolution, fewest_moves
from hanoi_core.board import Board, Objection
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_SEARCH_STEPS
from hanoi_core.packed import unpack_move
from hanoi_core.puzzle import puzzle_of
from hanoi_core.verdict import IllegalMove, Verdict
from hanoi_support.words import brief

_MOVES_A_CHECK = 1 << 16  # No searched solution has this many.


def verify(solution: BaseSolution, moves: Iterable[Iterable[SupportsIndex]]) -> Verdict:
    """Replays moves on the puzzle of a solution, up to the first illegal one, in O(disks) memory.

    Each is a `Move`, a `Step`, `(source, target)` or `(disk, source, target)`.
    The verdict is true only if the moves solve the puzzle.

    >>> from hanoi_core import solve
    >>> verify(solve(2), [(1, 2), (1, 3), (2, 3)]).optimal
    True
    """
    if not isinstance(moves, Iterable):
        raise InvalidInputError(f"expected a list of moves, not {brief(moves)}")
    replay = Replay(solution)
    replay.play(moves)
    return replay.verdict()


class Replay:
    """Takes a list up to its first illegal move, after `made` moves of our own solution.

    A list is *on course* while its moves so far and its distance from the goal add up to the
    length of the shortest solution. Once off course it stays off. So the distance is *checked* only
    now and then, and the first wasted move is found by bisecting the moves since the last check.
    """

    def __init__(
        self,
        solution: BaseSolution,
        made: int = 0,
        *,
        zero_based: bool = False,
        zero_based_disks: bool = False,
    ) -> None:
        puzzle = puzzle_of(solution)
        self._puzzle = puzzle
        self._fewest_moves = fewest_moves(solution)
        self._checked_moves = made
        self._checked_board = puzzle.start
        if made:
            self._checked_board = solvers.solver_for(puzzle, MAX_SEARCH_STEPS).placement(made)
        self._unchecked = bytearray()  # These are the packed moves since the last check.
        self._is_on_course = True
        self._first_wasted: int | None = None
        self._objection: Objection | None = None
        self.board = Board(
            puzzle, self._checked_board, zero_based=zero_based, zero_based_disks=zero_based_disks
        )

    @property
    def legal_moves(self) -> int:
        return self._checked_moves + len(self._unchecked)

    def play(self, moves: Iterable[Any]) -> Objection | None:
        """Makes moves, in any form that `verify` takes. It reads none after an illegal one."""
        rest = iter(moves)
        while True:
            room = _MOVES_A_CHECK - len(self._unchecked)
            self._objection = self.board.play(islice(rest, room), self._unchecked)
            if len(self._unchecked) < _MOVES_A_CHECK:
                return self._objection
            placement = self.board.placement
            self._check(placement, self._distance(placement) if self._is_on_course else None)

    def verdict(self, line: int | None = None, notes: tuple[str, ...] = ()) -> Verdict:
        """Returns the verdict on the moves so far. `line` is where the illegal move was written."""
        placement = self.board.placement
        distance = self._distance(placement)
        self._check(placement, distance)
        illegal = None
        if objection := self._objection:
            illegal = IllegalMove(self.legal_moves + 1, line, objection.reason, objection.detail)
        solved = distance == 0 and illegal is None
        return Verdict(
            solved=solved,
            optimal=solved and self.legal_moves <= self._fewest_moves,
            legal_moves=self.legal_moves,
            illegal=illegal,
            first_wasted=self._first_wasted,
            moves_to_goal=distance,
            position=self._puzzle.position(placement),
            notes=notes,
        )

    def _distance(self, placement: bytes) -> int | None:
        puzzle = self._puzzle
        return solvers.distance(puzzle.rules, placement, puzzle.goal, MAX_SEARCH_STEPS)

    def _check(self, placement: bytes, distance: int | None) -> None:
        """Notes the first wasted move, if it is among the unchecked ones, and forgets those."""
        if self._is_on_course and self._may_be_off_course(len(self._unchecked), distance):
            self._is_on_course = False
            self._first_wasted = self._find_first_wasted()
        self._checked_moves = self.legal_moves
        self._checked_board = placement
        self._unchecked.clear()

    def _may_be_off_course(self, moves: int, distance: int | None) -> bool:
        """Judges the board after that many unchecked moves, which is `distance` from the goal."""
        return distance is None or self._checked_moves + moves + distance > self._fewest_moves

    def _find_first_wasted(self) -> int | None:
        """Returns None if the list gets past the search's limit before it wastes a move."""

        def may_be_off_course(moves: int) -> bool:
            return self._may_be_off_course(moves, self._distance_after(moves))

        moves = bisect_left(range(len(self._unchecked)), True, lo=1, key=may_be_off_course)
        if self._distance_after(moves) is None:
            return None
        return self._checked_moves + moves

    def _distance_after(self, moves: int) -> int | None:
        placement = bytearray(self._checked_board)
        for source, target in map(unpack_move, self._unchecked[:moves]):
            top_disk = placement.index(source)
            placement[top_disk] = target
        return self._distance(bytes(placement))
