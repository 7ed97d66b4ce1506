"""Whether a move is legal, and a board on which moves are made."""

from collections.abc import Sequence
from typing import NamedTuple

from hanoi_core.names import no_such_peg, peg_name
from hanoi_core.position import Position, placement_from, stacks_of, written_stacks
from hanoi_core.puzzle import Puzzle
from hanoi_core.rules import Allowed
from hanoi_support.words import brief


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
