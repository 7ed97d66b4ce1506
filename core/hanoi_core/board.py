"""A board on which moves are made, and which says why it refuses an illegal one."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from hanoi_core.board_text import written_stacks
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import whole_number
from hanoi_core.names import no_such_peg, peg_name
from hanoi_core.packed import pack_move
from hanoi_core.placement import placement_from, stacks_of
from hanoi_core.position import Position
from hanoi_core.puzzle import Puzzle
from hanoi_core.rules import can_move
from hanoi_support.words import brief

# A route is the stack that a move takes from, the stack that it puts on, and its packed byte.
_Route = tuple[list[int], list[int], int]
_NO_ROUTE: _Route = [], [], 0  # No disk can move from an empty stack.


class Objection(NamedTuple):
    """Why a move is illegal."""

    reason: str  # It is one of six fixed phrases, for programs.
    detail: str  # It is a sentence, for people.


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
        self.puzzle = puzzle
        self.pegs = puzzle.pegs
        self._zero_based = zero_based
        self._first_disk = 0 if zero_based_disks else 1
        self._stacks = stacks_of(placement or puzzle.start, self.pegs)
        self._routes = {pair: self._route(*pair) for pair in puzzle.rules.pairs}

    def _route(self, source: int, target: int) -> _Route:
        return self._stacks[source - 1], self._stacks[target - 1], pack_move(source, target)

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
        """Returns the stacks of a written board, which may be one that an illegal move led to."""
        offset = 1 - self._first_disk
        return [[disk + offset for disk in stack] for stack in written_stacks(text)]

    def peg_of(self, disk: int | None) -> int | None:
        for peg, stack in enumerate(self._stacks, 1):
            if disk in stack:
                return peg
        return None

    def play(self, moves: Iterable[Sequence[Any]], made: bytearray) -> Objection | None:
        """Makes moves up to the first illegal one, and adds each to `made`, packed.

        Each is a `Move`, a `Step`, `(source, target)` or `(disk, source, target)`.
        """
        routes = self._routes
        for move in moves:
            match move:  # Plain ints need no parsing, which would double the time.
                case (source, target) if type(source) is type(target) is int:
                    disk = None
                case (disk, source, target) if type(disk) is type(source) is type(target) is int:
                    pass
                case _:
                    source, target, disk = _parsed(move)
            here, there, packed = routes.get((source, target), _NO_ROUTE)
            if not can_move(here, there) or (disk is not None and disk != here[-1]):
                return self.objection(source, target, disk)
            there.append(here.pop())
            made.append(packed)
        return None

    def move(self, source: int, target: int, disk: int | None = None) -> Objection | None:
        """Makes the move, or leaves the board as it is and says why the move is illegal."""
        move = (source, target) if disk is None else (disk, source, target)
        return self.play([move], bytearray())

    def take_back(self, source: int, target: int) -> None:
        """Undoes the last move, which went from `source` to `target`."""
        disk = self._stacks[target - 1].pop()
        self._stacks[source - 1].append(disk)

    def objection(self, source: int, target: int, disk: int | None = None) -> Objection | None:
        """Returns why a move would be illegal, or None if it would be legal."""
        if (source, target) not in self._routes:
            return self._objection_to_pegs(source, target)
        here, there, _ = self._routes[source, target]
        if not here:
            return Objection("empty peg", f"peg {self._peg_name(source)} is empty")
        if disk is not None and disk != here[-1]:
            return Objection(
                "not the top disk",
                f"the top of peg {self._peg_name(source)} is disk {self._disk_name(here[-1])}, "
                f"not disk {self._disk_name(disk)}",
            )
        if not can_move(here, there):
            return Objection(
                "larger on smaller",
                f"disk {self._disk_name(here[-1])} cannot go on the smaller disk "
                f"{self._disk_name(there[-1])} on peg {self._peg_name(target)}",
            )
        return None

    def _objection_to_pegs(self, source: int, target: int) -> Objection:
        for peg in (source, target):
            if not 1 <= peg <= self.pegs:
                return Objection("no such peg", self._no_such_peg(peg))
        if source == target:
            return Objection("same peg", f"it starts and ends on peg {self._peg_name(source)}")
        return Objection(
            "not allowed",
            f"the rules {self.puzzle.rules.name} allow no move "
            f"from {self._peg_name(source)} to {self._peg_name(target)}",
        )

    def _peg_name(self, peg: int) -> str:
        return brief(peg - 1) if self._zero_based else peg_name(peg)

    def _disk_name(self, disk: int) -> str:
        return brief(disk - 1 + self._first_disk)

    def _no_such_peg(self, peg: int) -> str:
        if self._zero_based:
            return f"peg {self._peg_name(peg)} does not exist: the pegs are 0 to {self.pegs - 1}"
        return no_such_peg(peg, self.pegs)


def _parsed(move: object) -> tuple[int, int, int | None]:
    """Returns the source and the target of a move, and its disk if it names one."""
    match move:
        case (disk, source, target) | (_, disk, source, target) | (_, disk, source, target, _, _):
            disk = whole_number(disk, "a disk")
            return whole_number(source, "a peg"), whole_number(target, "a peg"), disk
        case (source, target):
            return whole_number(source, "a peg"), whole_number(target, "a peg"), None
        case Iterable() if not isinstance(move, tuple):  # It may be a row of an array.
            return _parsed(tuple(move))
    raise InvalidInputError(
        f"a move is a Move, a Step, (source, target) or (disk, source, target), not {brief(move)}"
    )
