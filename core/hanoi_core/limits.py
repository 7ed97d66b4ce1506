"""The limits of the puzzle, and the check that every number passes on its way in."""

import operator
from collections.abc import Iterable, Mapping, Set
from contextlib import suppress
from itertools import islice
from typing import SupportsIndex, cast

from hanoi_core.errors import InvalidInputError
from hanoi_core.words import brief, no_such_peg

MAX_DISKS = 10_000
MAX_RESTRICTED_DISKS = 1_000  # they take up to 3^n moves, and 3^10000 has too many digits
MIN_PEGS = 3
MAX_PEGS = 15  # a packed move gives each peg four bits
MAX_SEARCH_STEPS = 1 << 27  # a few seconds; see `search_steps`
MAX_SHARDS = 10_000_000  # they come as a list
MAX_DIGITS = 4_000  # the largest move number, 2^10000 - 1, has 3,011


def whole_number(value: object, name: str) -> int:
    """`value` as an int. A float is refused: it may have been rounded already."""
    if type(value) is int:
        return value
    if not isinstance(value, bool):
        with suppress(TypeError):
            return operator.index(cast(SupportsIndex, value))
    raise InvalidInputError(f"{name} must be a whole number, not {brief(value)}")


def number_between(value: object, name: str, lowest: int, highest: int) -> int:
    number = whole_number(value, name)
    if not lowest <= number <= highest:
        raise InvalidInputError(f"{name} must be {lowest} to {highest:,}, not {brief(number)}")
    return number


def checked_placement(pegs_of_disks: Iterable[int], pegs: int) -> bytes:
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
