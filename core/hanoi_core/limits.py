"""The limits of the puzzle, and the check that every number passes on its way in."""

import operator
from typing import SupportsIndex

from hanoi_core.errors import InvalidInputError
from hanoi_core.words import brief

MAX_DISKS = 10_000
MAX_RESTRICTED_DISKS = 1_000  # they take up to 3^n moves, and 3^10000 has too many digits
MIN_PEGS = 3
MAX_PEGS = 15  # a packed move gives each peg four bits
MAX_SHARDS = 10_000_000  # they come as a list
MAX_DIGITS = 4_000  # the largest move number, 2^10000 - 1, has 3,011


def whole_number(value: object, name: str) -> int:
    """`value` as an int. A float is refused: it may have been rounded already."""
    if type(value) is int:
        return value
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise InvalidInputError(f"{name} must be a whole number, not {brief(value)}")
    return operator.index(value)


def number_between(value: object, name: str, lowest: int, highest: int) -> int:
    number = whole_number(value, name)
    if not lowest <= number <= highest:
        raise InvalidInputError(f"{name} must be {lowest} to {highest:,}, not {brief(number)}")
    return number
