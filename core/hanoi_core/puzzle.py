"""A checked puzzle: what `solve` makes of its arguments."""

from dataclasses import dataclass
from typing import SupportsIndex

from hanoi_core.array_types import Array
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_DISKS, number_between, whole_number
from hanoi_core.names import no_such_peg
from hanoi_core.placement import largest_misplaced, tower_peg
from hanoi_core.position import Position, PositionLike, placement_of, position_of
from hanoi_core.rules import CLASSIC, Rules, rules_for
from hanoi_support.words import brief, counted


@dataclass(frozen=True, slots=True)
class Puzzle:
    """The rules, and the two boards between which to move. `start` and `goal` are placements."""

    rules: Rules
    start: bytes
    goal: bytes

    @property
    def disks(self) -> int:
        return len(self.start)

    @property
    def pegs(self) -> int:
        return self.rules.pegs

    @property
    def source(self) -> int | None:
        """The peg of the start, or None if the start is not a tower."""
        return tower_peg(self.start)

    @property
    def target(self) -> int | None:
        """The peg of the goal, or None if the goal is not a tower."""
        return tower_peg(self.goal)

    @property
    def restriction(self) -> str:
        """The name of the rules. It is empty for the classic ones, which go without saying."""
        return "" if self.rules.name == CLASSIC else self.rules.name

    @property
    def moving_disks(self) -> int:
        """How many disks take part. The larger ones are at their goal already, and stay there."""
        return largest_misplaced(self.start, self.goal)

    @property
    def is_searched(self) -> bool:
        """Whether it needs a search, as other boards and rules do on more than three pegs."""
        if self.pegs == 3:
            return False
        return not (self.rules.is_classic and self.source and self.target)

    def position(self, placement: bytes) -> Position:
        return position_of(placement, self.pegs)

    def fitting(self, board: PositionLike, name: str = "the position") -> Position:
        """Returns a board as a `Position`, if it has this puzzle's disks and pegs."""
        return _fitting(board, len(self.start), self.rules.pegs, name)

    def placement_rows(self, placements: object, name: str) -> Array:
        """Returns many boards of this puzzle, checked, as a uint8 array with a row for each."""
        from hanoi_core.arrays.boards import placement_rows

        return placement_rows(placements, self.disks, self.pegs, name)

    def placement(self, board: PositionLike, name: str = "the position") -> bytes:
        """Returns a board as a placement, if it has this puzzle's disks and pegs."""
        return placement_of(_fitting(board, len(self.start), self.rules.pegs, name))


def make_puzzle(
    disks: SupportsIndex,
    pegs: SupportsIndex = 3,
    source: SupportsIndex | None = None,
    target: SupportsIndex | None = None,
    start: PositionLike | None = None,
    goal: PositionLike | None = None,
    rules: str = CLASSIC,
) -> Puzzle:
    disks = number_between(disks, "the number of disks", 0, MAX_DISKS)
    checked_rules = rules_for(pegs, rules)
    pegs = checked_rules.pegs

    if source is not None and start is not None:
        raise InvalidInputError("give source or start, not both")
    if target is not None and goal is not None:
        raise InvalidInputError("give target or goal, not both")
    source = 1 if source is None else _peg(source, pegs, "source")
    if target is None:
        target = 1 if source == pegs else pegs
    target = _peg(target, pegs, "target")

    def placement(board: PositionLike | None, tower_on: int, name: str) -> bytes:
        if board is None:
            return bytes([tower_on]) * disks
        return placement_of(_fitting(board, disks, pegs, name))

    return Puzzle(checked_rules, placement(start, source, "start"), placement(goal, target, "goal"))


def puzzle_of(solution: object) -> Puzzle:
    """Returns a solution's puzzle. For a look-alike, guessed rules could pass an illegal move."""
    puzzle = getattr(solution, "puzzle", None)
    if isinstance(puzzle, Puzzle):
        return puzzle
    raise InvalidInputError(
        f"{brief(solution)} is not a solution: get one from solve(), or derive your class from "
        "Solution and call Solution.__init__ with the puzzle of another"
    )


def _fitting(board: PositionLike, disks: int, pegs: int, name: str) -> Position:
    position = board if isinstance(board, Position) else Position(board)
    if len(position.stacks) != pegs:
        raise InvalidInputError(f"{name} has {position.pegs} pegs, but the puzzle has {pegs}")
    if position.disks != disks:
        missing = f": disk {position.disks + 1} is missing" if position.disks < disks else ""
        raise InvalidInputError(
            f"{name} holds {counted(position.disks, 'disk')}, but the puzzle has {disks:,}{missing}"
        )
    return position


def _peg(value: SupportsIndex, pegs: int, name: str) -> int:
    peg = whole_number(value, name)
    if not 1 <= peg <= pegs:
        raise InvalidInputError(f"{name} {no_such_peg(peg, pegs)}")
    return peg
