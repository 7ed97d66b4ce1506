"""The limits of the puzzle, and the check that every number passes on its way in."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import islice
from math import comb
from typing import Any, SupportsIndex, cast

from hanoi_core.errors import InvalidInputError
from hanoi_core.names import no_such_peg
from hanoi_support.caches import KIB, cached
from hanoi_support.words import brief

MAX_DISKS = 10_000
MAX_RESTRICTED_DISKS = 1_000  # they take up to 3^n moves, and 3^10000 has too many digits
MIN_PEGS = 3
MAX_PEGS = 15  # a packed move gives each peg four bits
MAX_SEARCH_STEPS = 1 << 27  # a few seconds; see `search_steps`
MAX_DIGITS = 4_000  # the largest move number, 2^10000 - 1, has 3,011
# What is returned whole has to fit in memory. Each of these is about 2 GB.
MAX_LISTED_MOVES = 1 << 24
MAX_ARRAY_ROWS = 1 << 27  # made from a range or a generator; an array may be of any length
MAX_SHARDS, MAX_SHARD_DIGITS = 10_000_000, 200_000_000
_NUMBERS_A_PART = 1 << 15


def search_steps(disks: int, pegs: int) -> int:
    """A search tries each pair of pegs on each board."""
    boards: int = pegs**disks
    return boards * comb(pegs, 2)


@cached(16 * KIB)
def most_searched_disks(pegs: int, max_search: int) -> int:
    """Returns how many disks may move in a search of at most `max_search` steps."""
    steps = min(max_search, MAX_SEARCH_STEPS)
    return next(disks for disks in range(64) if search_steps(disks + 1, pegs) > steps)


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


def in_parts(
    numbers: Iterable[Any], most: int, check: Callable[[int], int]
) -> Iterator[Sequence[int]]:
    """Lets its caller check the first numbers before the rest, which may be endless, are read."""
    if not isinstance(numbers, Iterable):
        raise InvalidInputError(f"expected a list of move numbers, not {brief(numbers)}")
    too_many = InvalidInputError(f"one call looks up at most {most:,} numbers: ask in parts")
    if isinstance(numbers, range) and numbers[most:]:
        for number in numbers[:_NUMBERS_A_PART]:
            check(number)
        raise too_many
    rest, count = iter(numbers), 0
    while part := list(islice(rest, _NUMBERS_A_PART)):
        if (count := count + len(part)) > most:
            raise too_many
        yield part
