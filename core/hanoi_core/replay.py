"""Whether a move is legal, and the verdict on a list of moves."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import whole_number
from hanoi_core.position import Position, placement_from, stacks_of, written_stacks
from hanoi_core.puzzle import Puzzle, puzzle_of
from hanoi_core.rules import Allowed
from hanoi_core.support.words import brief, no_such_peg, peg_name

if TYPE_CHECKING:
    from hanoi_core.solution import Solution

# Source, target, and the disk where the list names it.
ParsedMove = tuple[int, int, int | None]

_MOVES_A_CHECK = 1 << 16  # more than any searched solution has


def is_legal(allowed: Allowed, stacks: Sequence[Sequence[int]], source: int, target: int) -> bool:
    """The rule of the game: a top disk may go to an empty peg, or onto a larger disk."""
    if (source, target) not in allowed:
        return False
    here, there = stacks[source - 1], stacks[target - 1]
    return (not there or there[-1] > here[-1]) if here else False


class Objection(NamedTuple):
    """Why a move is illegal."""

    reason: str  # one of six fixed phrases, for programs
    detail: str  # for people


class Board:
    """A board that changes. It begins at `placement`, or else at the puzzle's start.

    The flags say how text numbers pegs and disks: in an objection, and in a written board.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        placement: bytes | None = None,
        *,
        zero_based: bool = False,
        zero_based_disks: bool = False,
    ) -> None:
        self.puzzle, self.pegs, self._allowed = puzzle, puzzle.pegs, puzzle.rules.allowed
        self._zero_based, self._zero_based_disks = zero_based, zero_based_disks
        self._stacks = stacks_of(placement or puzzle.start, self.pegs)

    @property
    def placement(self) -> bytes:
        return placement_from(self._stacks)

    @property
    def position(self) -> Position:
        return self.puzzle.position(self.placement)

    @property
    def is_at_goal(self) -> bool:
        return self.placement == self.puzzle.goal

    @property
    def stacks(self) -> list[list[int]]:
        return [stack.copy() for stack in self._stacks]

    def read_stacks(self, text: str) -> list[list[int]]:
        """The stacks of a written board, which may be one that an illegal move led to."""
        first = self._zero_based_disks
        return [[disk + first for disk in stack] for stack in written_stacks(text)]

    def peg_of(self, disk: int | None) -> int | None:
        return next((peg for peg, stack in enumerate(self._stacks, 1) if disk in stack), None)

    def move(self, source: int, target: int, disk: int | None = None) -> Objection | None:
        """Makes the move, or leaves the board as it is and says why the move is illegal."""
        objection = self.objection(source, target, disk)
        if not objection:
            self._stacks[target - 1].append(self._stacks[source - 1].pop())
        return objection

    def take_back(self, source: int, target: int) -> None:
        """Undoes the last move, which went from `source` to `target`."""
        self._stacks[source - 1].append(self._stacks[target - 1].pop())

    def objection(self, source: int, target: int, disk: int | None = None) -> Objection | None:
        """Why the move would be illegal, if it would."""
        stacks = self._stacks
        is_possible = is_legal(self._allowed, stacks, source, target)
        if is_possible and (disk is None or disk == stacks[source - 1][-1]):
            return None
        for peg in (source, target):
            if not 1 <= peg <= self.pegs:
                return Objection("no such peg", self._no_such_peg(peg))
        here, there = self._peg_name(source), self._peg_name(target)
        if source == target:
            return Objection("same peg", f"it starts and ends on peg {here}")
        if (source, target) not in self._allowed:
            detail = f"the rules {self.puzzle.rules.name} allow no move from {here} to {there}"
            return Objection("not allowed", detail)
        if not stacks[source - 1]:
            return Objection("empty peg", f"peg {here} is empty")
        top = self._disk_name(stacks[source - 1][-1])
        if disk is not None and disk != stacks[source - 1][-1]:
            detail = f"the top of peg {here} is disk {top}, not disk {self._disk_name(disk)}"
            return Objection("not the top disk", detail)
        below = self._disk_name(stacks[target - 1][-1])
        detail = f"disk {top} cannot go on the smaller disk {below} on peg {there}"
        return Objection("larger on smaller", detail)

    def _peg_name(self, peg: int) -> str:
        return brief(peg - 1) if self._zero_based else peg_name(peg)

    def _disk_name(self, disk: int) -> str:
        return brief(disk - self._zero_based_disks)

    def _no_such_peg(self, peg: int) -> str:
        if self._zero_based:
            return f"peg {self._peg_name(peg)} does not exist: the pegs are 0 to {self.pegs - 1}"
        return no_such_peg(peg, self.pegs)


@dataclass(frozen=True, slots=True)
class IllegalMove:
    """`reason` is "empty peg", "larger on smaller", "same peg", "not the top disk",
    "no such peg" or "not allowed". `line` is None unless the moves came from a text file."""

    number: int
    line: int | None
    reason: str
    detail: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """`position` is the board after the legal moves. `first_wasted` is the first move that
    came no closer to the goal; it and `moves_to_goal` are None where that is not known.
    `notes` tell people how a text was read."""

    solved: bool
    optimal: bool
    legal_moves: int
    illegal: IllegalMove | None
    first_wasted: int | None
    moves_to_goal: int | None
    position: Position
    notes: tuple[str, ...] = field(default=(), compare=False)


def verify(solution: "Solution", moves: Iterable[Sequence[int]]) -> Verdict:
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
        solution: "Solution",
        made: int = 0,
        *,
        zero_based: bool = False,
        zero_based_disks: bool = False,
    ) -> None:
        self._puzzle = puzzle = puzzle_of(solution)
        self._total_moves, self._distance = solution.total_moves, solution.distance_from
        self._checked = made
        self._checked_board = puzzle.placement(solution.position(made)) if made else puzzle.start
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
