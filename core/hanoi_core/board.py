"""The rules of the game, on a board that changes."""

from typing import NamedTuple

from hanoi_core.position import Position
from hanoi_core.words import brief, no_such_peg, peg_name


class Foul(NamedTuple):
    reason: str  # one of five fixed phrases, for programs
    detail: str  # for people


class Board:
    def __init__(self, position: Position) -> None:
        self.pegs = position.pegs
        self._stacks = {peg: list(stack) for peg, stack in enumerate(position.stacks, 1)}

    @property
    def position(self) -> Position:
        return Position(self._stacks.values())

    def top(self, peg: int) -> int | None:
        stack = self._stacks.get(peg)
        return stack[-1] if stack else None

    def move(self, source: int, target: int, disk: int | None = None) -> Foul | None:
        """Make the move, or leave the board as it is and say why the move is illegal."""
        try:
            here, there = self._stacks[source], self._stacks[target]
        except KeyError as missing:
            return Foul("no such peg", no_such_peg(missing.args[0], self.pegs))
        if source == target:
            return Foul("same peg", f"it starts and ends on peg {peg_name(source)}")
        if not here:
            return Foul("empty peg", f"peg {peg_name(source)} is empty")
        top = here[-1]
        if disk is not None and disk != top:
            return Foul(
                "not the top disk",
                f"the top of peg {peg_name(source)} is disk {top}, not disk {brief(disk)}",
            )
        if there and there[-1] < top:
            return Foul(
                "larger on smaller",
                f"disk {top} cannot go on the smaller disk {there[-1]} on peg {peg_name(target)}",
            )
        there.append(here.pop())
        return None
