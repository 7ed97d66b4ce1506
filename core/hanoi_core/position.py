"""A legal board, as users see it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from typing import Any, SupportsIndex

from hanoi_core.board_text import in_order_of_pegs, written_stacks
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_DISKS, MAX_PEGS, MIN_PEGS, number_between
from hanoi_core.names import peg_name
from hanoi_core.placement import checked_placement, placement_from, stacks_of
from hanoi_core.svg import MAX_DRAWN_DISKS, draw_svg
from hanoi_support.words import brief

Stacks = tuple[tuple[int, ...], ...]
_Stack = Iterable[SupportsIndex]
_StacksLike = str | Iterable[_Stack] | Mapping[Any, _Stack]


@dataclass(frozen=True, init=False)
class Position:
    """A board. `stacks` has one stack a peg, from bottom to top, with disks 1 to n once each.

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
        elif isinstance(stacks, Mapping):
            stacks = in_order_of_pegs([(str(name), stack) for name, stack in stacks.items()])
        checked = _checked_disks(_read(stacks))
        for peg, stack in enumerate(checked, 1):
            _check_order(stack, peg)
        self._placement: bytes  # It only repeats the stacks, so it is not a field.
        vars(self).update(stacks=checked, _placement=placement_from(checked))

    @classmethod
    def from_placement(
        cls, placement: Iterable[SupportsIndex], pegs: SupportsIndex = 3
    ) -> "Position":
        """Makes a board from the peg of each disk, smallest first. Every placement is legal."""
        pegs = number_between(pegs, "the number of pegs", MIN_PEGS, MAX_PEGS)
        return position_of(checked_placement(placement, pegs), pegs)

    @property
    def placement(self) -> tuple[int, ...]:
        """The peg of each disk, smallest disk first."""
        return tuple(self._placement)

    @property
    def disks(self) -> int:
        """The number of disks."""
        return len(self._placement)

    @property
    def pegs(self) -> int:
        """The number of pegs, the empty ones too."""
        return len(self.stacks)

    def __str__(self) -> str:
        return "/".join(",".join(map(str, stack)) for stack in self.stacks)

    def _repr_svg_(self) -> str | None:
        return draw_svg(self.stacks) if self.disks <= MAX_DRAWN_DISKS else None


PositionLike = Position | _StacksLike


def placement_of(position: Position) -> bytes:
    return position._placement


def position_of(placement: bytes, pegs: int) -> Position:
    stacks = tuple(map(tuple, stacks_of(placement, pegs)))
    return _unchecked(stacks, placement)


def moved(position: Position, source: int, target: int) -> Position:
    """Returns the board after a move that is known to be legal."""
    stacks = list(position.stacks)
    disk = stacks[source - 1][-1]
    stacks[source - 1] = stacks[source - 1][:-1]
    stacks[target - 1] += (disk,)
    placement = bytearray(position._placement)
    placement[disk - 1] = target
    return _unchecked(tuple(stacks), bytes(placement))


def _unchecked(stacks: Stacks, placement: bytes) -> Position:
    position = object.__new__(Position)
    fields = position.__dict__
    fields["stacks"] = stacks
    fields["_placement"] = placement
    return position


def _read(stacks: Iterable[_Stack]) -> tuple[tuple[Any, ...], ...]:
    """Reads only a little more than the limits allow, since an iterator may be endless."""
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
    return tuple(read)


def _checked_disks(stacks: tuple[tuple[Any, ...], ...]) -> Stacks:
    """Returns the stacks as ints, if they hold each of the disks 1 to n once."""
    if set(map(type, chain(*stacks))) != {int}:
        stacks = tuple(tuple(map(_disk, stack)) for stack in stacks)
    for expected, disk in enumerate(sorted(chain(*stacks)), 1):
        if disk == expected:
            continue
        if _disk(disk) < expected:
            raise InvalidInputError(f"disk {disk} is doubled: it appears twice in the position")
        raise InvalidInputError(f"disk {expected} is missing, yet the position has a disk {disk}")
    return stacks


def _disk(value: object) -> int:
    return number_between(value, "a disk", 1, MAX_DISKS)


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
