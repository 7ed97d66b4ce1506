"""Which move numbers a solution has. Both ends of the wire check with this, so errors match."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import SupportsIndex

from hanoi_core.array_types import Array, Columns
from hanoi_core.errors import InvalidInputError, OutOfRangeError
from hanoi_core.limits import (
    LISTED_MOVE_BYTES,
    MAX_SHARD_DIGITS,
    MAX_SHARDS,
    number_between,
    whole_number,
)
from hanoi_core.rows import check_fits, checked_numbers, known_length
from hanoi_support.words import brief, counted

_NUMBER_BYTES = 8
_COLUMNS_BYTES = _NUMBER_BYTES + 4  # A row of `columns_at` also has a disk and two pegs.


@dataclass(frozen=True, slots=True)
class Numbering:
    """Each method returns its argument, checked and as ints, or raises."""

    disks: int
    total_moves: int

    def move(self, number: SupportsIndex) -> int:
        number = whole_number(number, "a move number")
        if not 1 <= number <= self.total_moves:
            raise self._missing("move", number, lowest=1)
        return number

    def position(self, after: SupportsIndex) -> int:
        after = whole_number(after, "a position's number")
        if not 0 <= after <= self.total_moves:
            raise self._missing("position", after, lowest=0)
        return after

    def moves(self, numbers: Iterable[SupportsIndex]) -> list[int]:
        if hasattr(numbers, "__array__"):  # NumPy checks its own arrays much faster.
            column = self.move_column(numbers)
            check_fits(known_length(column), LISTED_MOVE_BYTES)
            checked: list[int] = column.tolist()
            return checked
        valid = range(1, self.total_moves + 1)
        parts = checked_numbers(numbers, valid, self.move, LISTED_MOVE_BYTES)
        return list(chain.from_iterable(parts))

    def move_column(self, numbers: Iterable[SupportsIndex]) -> Array:
        """Returns move numbers in a new array: of uint64 if all fit, or else of Python's ints."""
        from hanoi_core.arrays.numbers import number_column

        return number_column(numbers, range(1, self.total_moves + 1), self.move, _COLUMNS_BYTES)

    def empty_columns(self, numbers: Iterable[SupportsIndex]) -> Columns:
        """Returns the columns of `columns_at`, with only the numbers filled in."""
        from hanoi_core.arrays.columns import empty_move_columns

        return empty_move_columns(self.move_column(numbers))

    def position_column(self, numbers: Iterable[SupportsIndex]) -> Array:
        """Returns the numbers of positions, which count from 0, as `move_column` does."""
        from hanoi_core.arrays.numbers import number_column

        row_bytes = _NUMBER_BYTES + self.disks
        return number_column(numbers, range(self.total_moves + 1), self.position, row_bytes)

    def range(
        self, first: SupportsIndex, last: SupportsIndex | None, count: int | None = None
    ) -> tuple[int, int]:
        """Returns the first and last move of a range, which is empty if `last == first - 1`."""
        first = whole_number(first, "first")
        if not 1 <= first <= self.total_moves + 1:
            raise self._missing("move", first, lowest=1)
        if count is not None:
            return first, min(first + count - 1, self.total_moves)
        last = self.total_moves if last is None else whole_number(last, "last")
        if not 0 <= last <= self.total_moves:
            raise self._missing("move", last, lowest=1)
        if last < first - 1:
            raise InvalidInputError(
                f"the range runs backwards: last ({brief(last)}) is before first ({brief(first)})"
            )
        return first, last

    def shards(
        self, count: SupportsIndex, first: SupportsIndex, last: SupportsIndex | None
    ) -> list[tuple[int, int]]:
        first, last = self.range(first, last)
        most = min(MAX_SHARDS, MAX_SHARD_DIGITS // len(str(last)))
        count = number_between(count, "the number of shards", 1, most)
        return [self.shard(part, count, first, last) for part in range(1, count + 1)]

    def shard(
        self, part: int, count: int, first: SupportsIndex, last: SupportsIndex | None
    ) -> tuple[int, int]:
        """Returns one of `count` shards of a range. Their lengths differ by one at most."""
        first, last = self.range(first, last)
        length = last - first + 1
        return first + length * (part - 1) // count, first + length * part // count - 1

    def _missing(self, noun: str, number: int, lowest: int) -> OutOfRangeError:
        origin = f"{noun}s count from {lowest}, and " if number < lowest else ""
        take = "takes" if self.disks == 1 else "take"
        moves = "move" if self.total_moves == 1 else "moves"
        return OutOfRangeError(
            f"{noun} {brief(number)} does not exist: "
            f"{origin}{counted(self.disks, 'disk')} {take} {brief(self.total_moves)} {moves}"
        )
