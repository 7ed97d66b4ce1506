"""A legal board, and the one parser of boards."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, TypeVar

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_DISKS, MAX_PEGS, MIN_PEGS, checked_placement, number_between
from hanoi_core.names import parse_peg, peg_name
from hanoi_core.svg import MAX_DRAWN_DISKS, draw_svg
from hanoi_support.words import brief

T = TypeVar("T")
Stacks = tuple[tuple[int, ...], ...]
_StacksLike = str | Iterable[Iterable[int]] | Mapping[Any, Iterable[int]]

_FORMS = "list each peg's stack from bottom to top, like 3,2/1/ or [[3,2],[1],[]]"
_STACK = r"(?:(\w++(?: \w++)?)\s*+[:=]\s*+)?\[([^][/]*+)\]\s*+[,;|]?\s*+"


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
        elif isinstance(stacks, Mapping):
            stacks = _by_name([(str(name), stack) for name, stack in stacks.items()])
        read = _read(stacks)
        _check_every_disk_once(read)
        for peg, stack in enumerate(read, 1):
            _check_order(stack, peg)
        self._placement: bytes  # not a field, as it only repeats the stacks
        vars(self).update(stacks=read, _placement=placement_from(read))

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


def placement_from(stacks: Sequence[Sequence[int]]) -> bytes:
    placement = bytearray(sum(map(len, stacks)))
    for peg, stack in enumerate(stacks, 1):
        for disk in stack:
            placement[disk - 1] = peg
    return bytes(placement)


def stacks_of(placement: bytes, pegs: int) -> list[list[int]]:
    stacks: list[list[int]] = [[] for _ in range(pegs + 1)]
    disk = len(placement)
    for peg in reversed(placement):
        stacks[peg].append(disk)
        disk -= 1
    return stacks[1:]


def moved(position: Position, source: int, target: int) -> Position:
    """The board after a move that is known to be legal."""
    stacks, placement = list(position.stacks), bytearray(position._placement)
    here, there = stacks[source - 1], stacks[target - 1]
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


def largest_misplaced(board: bytes, goal: bytes) -> int:
    """The largest disk that is not on its peg in `goal`, or 0. No larger disk ever has to move."""
    differences = int.from_bytes(board, "little") ^ int.from_bytes(goal, "little")
    return (differences.bit_length() + 7) // 8


def written_stacks(text: str) -> Iterable[Iterable[int]]:
    """The stacks of `3,2/1/`, `[3, 2] [1] []` or `{A: [3, 2], B: [1], C: []}`, not yet checked."""
    if "/" in text:
        stacks = text.split("/", MAX_PEGS)
    elif written := _split_stacks(text):
        is_named = any(name for name, _ in written)
        stacks = _by_name(written) if is_named else [disks for _, disks in written]
    else:
        raise _not_a_board(text)
    return ((_disk(word[0]) for word in re.finditer(r"[^\s,/]+", stack)) for stack in stacks)


def _not_a_board(text: str) -> InvalidInputError:
    words = text.replace(",", " ").split()
    if len(words) > 1 and sorted(words) == sorted(map(str, range(1, len(words) + 1))):
        stack = brief(",".join(sorted(words, key=int, reverse=True)) + "//")
        return InvalidInputError(
            f"{brief(text)} is only one stack. Put a / between the stacks, and include the empty "
            f"ones: on three pegs, {stack} has every disk on A"
        )
    if re.fullmatch(r"[A-O]{2,}|[a-d]{2,}|[0-9]{2,}", "".join(words)):
        return InvalidInputError(
            f"{brief(text)} looks like the peg of each disk, which could start with the smallest "
            f"disk or with the largest. Instead, {_FORMS}"
        )
    return InvalidInputError(f"{brief(text)} is not a board: {_FORMS}")


def _split_stacks(text: str) -> list[tuple[str, str]]:
    """Each peg's name, or "", and its disks as typed; nothing unless they are in brackets."""
    typed = re.sub("['\"]", "", text).replace("(", "[").replace(")", "]").strip()
    if re.fullmatch(r"\[\s*+\[.*\]|\{.*\}", typed, re.DOTALL):
        typed = typed[1:-1].strip()
    return re.findall(_STACK, typed) if re.fullmatch(f"(?:{_STACK})++", typed) else []


def _by_name(stacks: list[tuple[str, T]]) -> list[T]:
    names = [name for name, _ in stacks]
    zero_based = "0" in names  # all the pegs are named, so this is no guess
    by_peg = {parse_peg(name) + zero_based: stack for name, stack in stacks}
    if sorted(by_peg) != list(range(1, len(stacks) + 1)):
        raise InvalidInputError(
            "a board names each peg once, the empty ones too, "
            f"but this has {brief(', '.join(names))}"
        )
    return [by_peg[peg] for peg in sorted(by_peg)]


def _disk(word: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", word):
        raise InvalidInputError(f"{brief(word)} is not a disk; {_FORMS}")
    return int(word)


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
