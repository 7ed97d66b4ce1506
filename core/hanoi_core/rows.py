"""Reads an argument that holds many numbers or boards, within the limit on an answer's size.

Each number or board is a *row*, and adds `row_bytes` to the answer.
"""

from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import islice
from typing import Any

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_ANSWER_BYTES, MAX_ITERATED_VALUES
from hanoi_support.words import brief

_VALUES_A_PART = 1 << 15
_INT_BYTES = 32  # Python needs this much for an int, besides its digits.


def in_parts(rows: Iterable[Any], values_a_row: int = 1) -> Iterator[list[Any]]:
    """Yields the rows as short lists, so that the first can be checked before the rest are read."""
    most = MAX_ITERATED_VALUES // values_a_row
    is_limited = not isinstance(rows, Sized)
    rest = iter(rows)
    count = 0
    while part := list(islice(rest, _VALUES_A_PART // values_a_row)):
        count += len(part)
        if is_limited and count > most:
            raise InvalidInputError(
                f"one call reads at most {most:,} rows from an iterator: "
                "ask in parts, or give a list or an array"
            )
        yield part


def check_fits(rows: int, row_bytes: int) -> None:
    most = MAX_ANSWER_BYTES // row_bytes
    if rows > most:
        raise InvalidInputError(
            f"one answer takes at most {MAX_ANSWER_BYTES / 2**30} GiB of memory, "
            f"which is {most:,} of these rows: ask in parts"
        )


def known_length(rows: object) -> int:
    """Returns how many rows there are, or 0 if only reading them can tell."""
    if isinstance(rows, range):  # Its len() would overflow.
        return max(0, -((rows.start - rows.stop) // rows.step))
    return len(rows) if isinstance(rows, Sized) else 0


def checked_numbers(
    numbers: Iterable[Any], valid: range, check: Callable[[Any], int], row_bytes: int
) -> Iterator[list[int]]:
    """Yields numbers in short lists. `check` raises for a number that is not in `valid`."""
    if not isinstance(numbers, Iterable):
        raise InvalidInputError(f"expected a list of move numbers, not {brief(numbers)}")
    length = known_length(numbers)
    count = 0
    for part in in_parts(numbers):
        if set(map(type, part)) != {int}:
            part = list(map(check, part))
        highest = max(part)
        if min(part) not in valid or highest not in valid:
            check(next(number for number in part if number not in valid))
        count += len(part)
        check_fits(max(count, length), row_bytes + _extra_bytes(highest))
        yield part


def _extra_bytes(number: int) -> int:
    """Returns what a number takes, if it is too long for the 64 bits that its row gives it."""
    return 0 if number < 2**64 else _INT_BYTES + number.bit_length() // 7
