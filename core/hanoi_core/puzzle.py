"""A checked puzzle: what `solve` makes of its arguments."""

from collections.abc import Iterable
from dataclasses import dataclass

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_DISKS, MAX_PEGS, MIN_PEGS, number_between, whole_number
from hanoi_core.position import Position, placement_of
from hanoi_core.words import counted, no_such_peg

PositionLike = Position | Iterable[Iterable[int]]


@dataclass(frozen=True, slots=True)
class Puzzle:
    """`start` and `goal` are placements."""

    pegs: int
    start: bytes
    goal: bytes

    @property
    def disks(self) -> int:
        return len(self.start)


def make_puzzle(
    disks: int,
    pegs: int,
    source: int | None,
    target: int | None,
    start: PositionLike | None,
    goal: PositionLike | None,
) -> Puzzle:
    disks = number_between(disks, "the number of disks", 0, MAX_DISKS)
    pegs = number_between(pegs, "the number of pegs", MIN_PEGS, MAX_PEGS)

    def end(peg: int | None, board: PositionLike | None, default: int, *names: str) -> bytes:
        peg_word, board_word = names
        if board is None:
            return bytes([default if peg is None else _peg(peg, pegs, peg_word)]) * disks
        if peg is not None:
            raise InvalidInputError(f"give {peg_word} or {board_word}, not both")
        placement = placement_of(fitting_position(board, disks, pegs, board_word))
        if pegs > 3 and tower_peg(placement) is None:
            raise InvalidInputError(
                f"on {pegs} pegs {board_word} must be a single tower: a way to find the shortest "
                "solution between other boards without searching is known only for three pegs"
            )
        return placement

    return Puzzle(
        pegs,
        end(source, start, 1, "source", "start"),
        end(target, goal, 1 if source == pegs else pegs, "target", "goal"),
    )


def tower_peg(placement: bytes) -> int | None:
    """The peg that holds every disk, if one does. No disks at all count as a tower on peg 1."""
    peg = placement[0] if placement else 1
    return peg if placement.count(peg) == len(placement) else None


def fitting_position(
    board: PositionLike, disks: int, pegs: int, name: str = "the position"
) -> Position:
    position = board if isinstance(board, Position) else Position(board)
    if position.pegs != pegs:
        raise InvalidInputError(f"{name} has {position.pegs} pegs, but the puzzle has {pegs}")
    if position.disks != disks:
        missing = f": disk {position.disks + 1} is missing" if position.disks < disks else ""
        raise InvalidInputError(
            f"{name} holds {counted(position.disks, 'disk')}, but the puzzle has {disks:,}{missing}"
        )
    return position


def _peg(value: int, pegs: int, name: str) -> int:
    peg = whole_number(value, name)
    if not 1 <= peg <= pegs:
        raise InvalidInputError(f"{name} {no_such_peg(peg, pegs)}")
    return peg
