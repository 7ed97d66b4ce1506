"""The limits of the puzzle, and the check that every number passes on its way in."""

import operator
from contextlib import suppress
from math import comb
from typing import SupportsIndex, cast

from hanoi_core.errors import InvalidInputError
from hanoi_support.caches import KIB, cached
from hanoi_support.words import brief

MAX_DISKS = 10_000
MAX_RESTRICTED_DISKS = 1_000  # They take up to 3^n moves, and 3^10000 has too many digits.
MIN_PEGS = 3
MAX_PEGS = 15  # A packed move gives each peg four bits.
MAX_SEARCH_STEPS = 1 << 27  # This takes a few seconds. See `search_steps`.
MAX_DIGITS = 4_000  # The largest move number, 2^10000 - 1, has 3,011.

# What is returned whole has to fit in memory.
MAX_ANSWER_BYTES = 3 << 29
LISTED_MOVE_BYTES = 96
MAX_LISTED_MOVES = MAX_ANSWER_BYTES // LISTED_MOVE_BYTES
MAX_SHARDS = 10_000_000
MAX_SHARD_DIGITS = 200_000_000
# An iterator may be endless, and only reading it can tell. This many values take about a second.
MAX_ITERATED_VALUES = 1 << 24


def search_steps(disks: int, pegs: int) -> int:
    """Returns the size of a search, which tries each pair of pegs on each board."""
    boards: int = pegs**disks
    return boards * comb(pegs, 2)


@cached(16 * KIB)
def most_searched_disks(pegs: int, max_search: int) -> int:
    """Returns how many disks may move in a search of at most `max_search` steps."""
    steps = min(max_search, MAX_SEARCH_STEPS)
    disks = 0
    while search_steps(disks + 1, pegs) <= steps:
        disks += 1
    return disks


def whole_number(value: object, name: str) -> int:
    """Returns `value` as an int. It refuses a float, which may have been rounded already."""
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
