"""Whether a move is legal, and the verdict on a list of moves."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from hanoi_core.base_solution import BaseSolution
from hanoi_core.board import Board, Objection
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_SEARCH_STEPS, whole_number
from hanoi_core.local import LocalSolution
from hanoi_core.puzzle import puzzle_of
from hanoi_core.solvers import distance
from hanoi_core.verdict import IllegalMove, Verdict
from hanoi_support.words import brief

# Source, target, and the disk where the list names it.
ParsedMove = tuple[int, int, int | None]

_MOVES_A_CHECK = 1 << 16  # more than any searched solution has


def verify(solution: BaseSolution, moves: Iterable[Sequence[int]]) -> Verdict:
    """Replay `moves` on the puzzle of `solution`, up to the first illegal one, in O(disks) memory.

    Each is a `Move`, a `Step`, `(source, target)` or `(disk, source, target)`.

    >>> from hanoi_core import solve
    >>> verify(solve(2), [(1, 2), (1, 3), (2, 3)]).optimal
    True
    """
    if not isinstance(moves, Iterable):
        raise InvalidInputError(f"expected a list of moves, not {brief(moves)}")
    replay = Replay(solution)
    for move in moves:
        if replay.move(*_parsed(move)):
            break
    return replay.verdict()


class Replay:
    """Takes a list up to its first illegal move, after `made` moves of the solution itself.

    A list is on course while its moves so far and its distance from the goal add up to the
    solution's length. Once off course it stays off. So the distance is asked for only now and
    then, and the first wasted move is found by bisecting the moves since the last time.
    """

    def __init__(
        self,
        solution: BaseSolution,
        made: int = 0,
        *,
        zero_based: bool = False,
        zero_based_disks: bool = False,
    ) -> None:
        self._puzzle = puzzle = puzzle_of(solution)
        shortest = LocalSolution(puzzle)
        self._total_moves = shortest.total_moves
        self._checked = made
        self._checked_board = puzzle.placement(shortest.position(made)) if made else puzzle.start
        self._unchecked = bytearray()  # packed moves
        self._is_on_course = True
        self._first_wasted: int | None = None
        self._objection: Objection | None = None
        self.board = Board(
            puzzle, self._checked_board, zero_based=zero_based, zero_based_disks=zero_based_disks
        )

    @property
    def legal_moves(self) -> int:
        return self._checked + len(self._unchecked)

    def move(self, source: int, target: int, disk: int | None = None) -> Objection | None:
        if objection := self.board.move(source, target, disk):
            self._objection = objection
            return objection
        self._unchecked.append(source * 16 + target)
        if len(self._unchecked) >= _MOVES_A_CHECK:
            self._check_midway()
        return None

    def verdict(self, line: int | None = None, notes: tuple[str, ...] = ()) -> Verdict:
        """`line` is where the illegal move was written."""
        puzzle, placement, made = self._puzzle, self.board.placement, self.legal_moves
        distance = self._distance(placement)
        self._check(placement, distance)
        illegal = self._objection and IllegalMove(made + 1, line, *self._objection)
        solved = distance == 0 and not illegal
        optimal = solved and made <= self._total_moves
        position = puzzle.position(placement)
        return Verdict(
            solved, optimal, made, illegal, self._first_wasted, distance, position, notes
        )

    def _distance(self, placement: bytes) -> int | None:
        return distance(self._puzzle.rules, placement, self._puzzle.goal, MAX_SEARCH_STEPS)

    def _check_midway(self) -> None:
        placement = self.board.placement
        self._check(placement, self._distance(placement) if self._is_on_course else None)

    def _check(self, placement: bytes, distance: int | None) -> None:
        if self._is_on_course and self._is_off_course(len(self._unchecked), distance):
            self._is_on_course, self._first_wasted = False, self._find_first_wasted()
        self._checked, self._checked_board = self.legal_moves, placement
        self._unchecked.clear()

    def _is_off_course(self, moves: int, distance: int | None) -> bool:
        """After that many unchecked moves. It may be so wherever the distance is not known."""
        return distance is None or self._checked + moves + distance > self._total_moves

    def _find_first_wasted(self) -> int | None:
        def is_off_course(moves: int) -> bool:
            return self._is_off_course(moves, self._distance_after(moves))

        moves = bisect_left(range(len(self._unchecked)), True, lo=1, key=is_off_course)
        return None if self._distance_after(moves) is None else self._checked + moves

    def _distance_after(self, moves: int) -> int | None:
        placement = bytearray(self._checked_board)
        for packed in self._unchecked[:moves]:
            placement[placement.index(packed >> 4)] = packed & 15
        return self._distance(bytes(placement))


def _parsed(move: Sequence[int]) -> ParsedMove:
    """Source, target, and the disk where the move names it."""
    match tuple(move) if isinstance(move, (tuple, Iterable)) else None:
        case (source, target):
            return whole_number(source, "a peg"), whole_number(target, "a peg"), None
        case (disk, source, target) | (_, disk, source, target) | (_, disk, source, target, _, _):
            disk = whole_number(disk, "a disk")
            return whole_number(source, "a peg"), whole_number(target, "a peg"), disk
    raise InvalidInputError(
        f"a move is a Move, a Step, (source, target) or (disk, source, target), not {brief(move)}"
    )
