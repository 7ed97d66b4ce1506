"""A placement: a board as the peg of each disk, smallest first, with one byte a disk.

Every placement is a legal board, so the core passes boards around in this form.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from typing import SupportsIndex

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_DISKS, whole_number
from hanoi_core.names import no_such_peg
from hanoi_support.words import brief


def checked_placement(pegs_of_disks: Iterable[SupportsIndex], pegs: int) -> bytes:
    if isinstance(pegs_of_disks, str | Mapping | Set) or not isinstance(pegs_of_disks, Iterable):
        raise InvalidInputError(
            f"a placement is the peg of each disk, such as [1, 1, 3], not {brief(pegs_of_disks)}"
        )
    placement = [whole_number(peg, "a peg") for peg in islice(pegs_of_disks, MAX_DISKS + 1)]
    if len(placement) > MAX_DISKS:
        raise InvalidInputError(f"a placement holds at most {MAX_DISKS:,} disks; this has more")
    for peg in placement:
        if not 1 <= peg <= pegs:
            raise InvalidInputError(no_such_peg(peg, pegs))
    return bytes(placement)


def placement_from(stacks: Sequence[Sequence[int]]) -> bytes:
    placement = bytearray(sum(map(len, stacks)))
    for peg, stack in enumerate(stacks, 1):
        for disk in stack:
            placement[disk - 1] = peg
    return bytes(placement)


def stacks_of(placement: bytes, pegs: int) -> list[list[int]]:
    stacks: list[list[int]] = [[] for _ in range(pegs + 1)]  # No disk is on peg 0.
    disk = len(placement)
    for peg in reversed(placement):
        stacks[peg].append(disk)
        disk -= 1
    return stacks[1:]


def tower_peg(placement: bytes) -> int | None:
    """Returns the peg that holds every disk, if one does. No disks are a tower on peg 1."""
    peg = placement[0] if placement else 1
    return peg if placement.count(peg) == len(placement) else None


def largest_misplaced(board: bytes, goal: bytes) -> int:
    """Returns the largest disk that is not on its goal peg, or 0. No larger disk has to move."""
    differences = int.from_bytes(board, "little") ^ int.from_bytes(goal, "little")
    return (differences.bit_length() + 7) // 8
