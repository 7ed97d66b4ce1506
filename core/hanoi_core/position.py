"""A legal board."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_DISKS, MAX_PEGS, MIN_PEGS, checked_placement, number_between
from hanoi_core.notation import named_stacks, written_stacks
from hanoi_core.svg import MAX_DRAWN_DISKS, draw_svg
from hanoi_core.words import brief, peg_name

Stacks = tuple[tuple[int, ...], ...]
_StacksLike = str | Iterable[Iterable[int]] | Mapping[Any, Iterable[int]]


@dataclass(frozen=True, init=False)
class Position:
    """One stack a peg, each from bottom to top, holding disks 1 to n once each.

    >>> Position([[3, 2], [1], []]).stacks
    ((3, 2), (1,), ())
    >>> print(Position([[3, 2], [1], []]))
    3,2/1/
    >>> Position("3,2/1/") == Position({"A": [3, 2], "B": [1], "C": []})
    True
    >>> Position("3,2/1/").placement
    (2, 1, 1)
    """

    stacks: Stacks

    def __init__(self, stacks: _StacksLike) -> None:
        if isinstance(stacks, str):
            stacks = written_stacks(stacks)
        read = _read(named_stacks(stacks) if isinstance(stacks, Mapping) else stacks)
        _check_every_disk_once(read)
        placement = bytearray(sum(map(len, read)))
        for peg, stack in enumerate(read, 1):
            _check_order(stack, peg)
            for disk in stack:
                placement[disk - 1] = peg
        self._placement: bytes  # not a field, as it only repeats the stacks
        vars(self).update(stacks=read, _placement=bytes(placement))

    @classmethod
    def from_placement(cls, placement: Iterable[int], pegs: int = 3) -> "Position":
        """From the peg of each disk, smallest disk first. Every placement is a legal board."""
        pegs = number_between(pegs, "the number of pegs", MIN_PEGS, MAX_PEGS)
        return position_of(checked_placement(placement, pegs), pegs)

    @property
    def placement(self) -> tuple[int, ...]:
        return tuple(self._placement)

    @property
    def disks(self) -> int:
        return len(self._placement)

    @property
    def pegs(self) -> int:
        return len(self.stacks)

    def __str__(self) -> str:
        return "/".join(",".join(map(str, stack)) for stack in self.stacks)

    def _repr_svg_(self) -> str | None:
        return draw_svg(self.stacks) if self.disks <= MAX_DRAWN_DISKS else None


PositionLike = Position | _StacksLike


# Inside the core a board is a placement in bytes, which is known to be legal.
def placement_of(position: Position) -> bytes:
    return position._placement


def position_of(placement: bytes, pegs: int) -> Position:
    return _unchecked(tuple(map(tuple, stacks_of(placement, pegs))), placement)


def stacks_of(placement: bytes, pegs: int) -> list[list[int]]:
    stacks: list[list[int]] = [[] for _ in range(pegs)]
    for disk in range(len(placement), 0, -1):
        stacks[placement[disk - 1] - 1].append(disk)
    return stacks


def moved(position: Position, source: int, target: int) -> Position | None:
    """The board after a move between two of its pegs, unless there is no such move."""
    stacks, placement = list(position.stacks), bytearray(position._placement)
    here, there = stacks[source - 1], stacks[target - 1]
    if not here or (there and there[-1] < here[-1]):
        return None
    stacks[source - 1], stacks[target - 1] = here[:-1], there + here[-1:]
    placement[here[-1] - 1] = target
    return _unchecked(tuple(stacks), bytes(placement))


def _unchecked(stacks: Stacks, placement: bytes) -> Position:
    position = object.__new__(Position)
    fields = vars(position)
    fields["stacks"], fields["_placement"] = stacks, placement
    return position


def tower_peg(placement: bytes) -> int | None:
    """The peg that holds every disk, if one does. No disks at all count as a tower on peg 1."""
    peg = placement[0] if placement else 1
    return peg if placement.count(peg) == len(placement) else None


def _read(stacks: Iterable[Iterable[int]]) -> Stacks:
    try:
        read = [tuple(islice(stack, MAX_DISKS + 1)) for stack in islice(stacks, MAX_PEGS + 1)]
    except TypeError:
        raise InvalidInputError(
            f"a position is one stack a peg, such as [[3, 2], [1], []], not {brief(stacks)}"
        ) from None
    if not MIN_PEGS <= len(read) <= MAX_PEGS:
        found = len(read) if len(read) < MIN_PEGS else "more"
        raise InvalidInputError(
            f"a position has {MIN_PEGS} to {MAX_PEGS} stacks, empty ones included; this has {found}"
        )
    if sum(map(len, read)) > MAX_DISKS:
        raise InvalidInputError(f"a position holds at most {MAX_DISKS:,} disks; this has more")
    return tuple(
        tuple([number_between(disk, "a disk", 1, MAX_DISKS) for disk in stack]) for stack in read
    )


def _check_every_disk_once(stacks: Stacks) -> None:
    for expected, disk in enumerate(sorted(disk for stack in stacks for disk in stack), 1):
        if disk < expected:
            raise InvalidInputError(f"disk {disk} is doubled: it appears twice in the position")
        if disk > expected:
            raise InvalidInputError(
                f"disk {expected} is missing, yet the position has a disk {disk}"
            )


def _check_order(stack: tuple[int, ...], peg: int) -> None:
    for below, above in pairwise(stack):
        if above < below:
            continue
        if list(stack) == sorted(stack):
            raise InvalidInputError(
                f"the stack on peg {peg_name(peg)} is listed top to bottom: "
                "list it bottom to top, largest disk first"
            )
        raise InvalidInputError(
            f"disk {above} lies on the smaller disk {below} on peg {peg_name(peg)} "
            "(stacks are listed bottom to top)"
        )
