"""The rules of the game, on a board that changes."""

from collections.abc import Iterable
from typing import NamedTuple

from hanoi_core.position import Position, position_of, stacks_of
from hanoi_core.puzzle import Puzzle
from hanoi_core.solution_like import SolutionLike
from hanoi_core.words import brief, no_such_peg, peg_name

# Source, target, and the disk where the list names it.
Claim = tuple[int, int, int | None]


class Foul(NamedTuple):
    reason: str  # one of six fixed phrases, for programs
    detail: str  # for people


class Board:
    """It begins at `placement`, or else at the puzzle's start.

    The flags change only how a foul's detail numbers pegs and disks.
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
        self._stacks = dict(enumerate(stacks_of(placement or puzzle.start, self.pegs), 1))

    @classmethod
    def at_start(cls, solution: SolutionLike) -> "Board":
        return cls(Puzzle.of(solution))

    @property
    def placement(self) -> bytes:
        placement = bytearray(self.puzzle.start)
        for peg, stack in self._stacks.items():
            for disk in stack:
                placement[disk - 1] = peg
        return bytes(placement)

    @property
    def position(self) -> Position:
        return position_of(self.placement, self.pegs)

    @property
    def is_at_goal(self) -> bool:
        return self.placement == self.puzzle.goal

    @property
    def stacks(self) -> list[list[int]]:
        return [stack.copy() for stack in self._stacks.values()]

    def peg_of(self, disk: int | None) -> int | None:
        return next((peg for peg, stack in self._stacks.items() if disk in stack), None)

    def peg_name(self, peg: int) -> str:
        return brief(peg - 1) if self._zero_based else peg_name(peg)

    def disk_name(self, disk: int) -> str:
        return brief(disk - self._zero_based_disks)

    def top(self, peg: int) -> int | None:
        stack = self._stacks.get(peg)
        return stack[-1] if stack else None

    def move(self, source: int, target: int, disk: int | None = None) -> Foul | None:
        """Make the move, or leave the board as it is and say why the move is illegal."""
        if (source, target) in self._allowed:
            here, there = self._stacks[source], self._stacks[target]
            if here and (disk is None or disk == here[-1]) and (not there or there[-1] > here[-1]):
                there.append(here.pop())
                return None
        return self.foul(source, target, disk)

    def moves(self, claims: Iterable[Claim]) -> bytearray:
        """`move` in one loop, up to the first that is illegal. Gives those that it made, packed."""
        allowed, stacks, made = self._allowed, self._stacks, bytearray()
        for source, target, disk in claims:
            if (source, target) not in allowed or not (here := stacks[source]):
                break
            top, there = here[-1], stacks[target]
            if (disk is not None and disk != top) or (there and there[-1] < top):
                break
            there.append(here.pop())
            made.append(source * 16 + target)
        return made

    def foul(self, source: int, target: int, disk: int | None = None) -> Foul | None:
        """Why the move would be illegal, if it would."""
        if (source, target) not in self._allowed:
            return self._never_legal(source, target)
        top, below = self.top(source), self.top(target)
        if top is None:
            return Foul("empty peg", f"peg {self.peg_name(source)} is empty")
        if disk is not None and disk != top:
            return Foul(
                "not the top disk",
                f"the top of peg {self.peg_name(source)} is disk {self.disk_name(top)}, "
                f"not disk {self.disk_name(disk)}",
            )
        if below is not None and below < top:
            return Foul(
                "larger on smaller",
                f"disk {self.disk_name(top)} cannot go on the smaller disk "
                f"{self.disk_name(below)} on peg {self.peg_name(target)}",
            )
        return None

    def take_back(self, source: int, target: int) -> None:
        """Undo the last move, which went from `source` to `target`."""
        self._stacks[source].append(self._stacks[target].pop())

    def _never_legal(self, source: int, target: int) -> Foul:
        for peg in (source, target):
            if peg not in self._stacks:
                return Foul("no such peg", self._no_such_peg(peg))
        if source == target:
            return Foul("same peg", f"it starts and ends on peg {self.peg_name(source)}")
        move = f"from {self.peg_name(source)} to {self.peg_name(target)}"
        return Foul("not allowed", f"the rules {self.puzzle.rules.name} allow no move {move}")

    def _no_such_peg(self, peg: int) -> str:
        if self._zero_based:
            return f"peg {self.peg_name(peg)} does not exist: the pegs are 0 to {self.pegs - 1}"
        return no_such_peg(peg, self.pegs)
