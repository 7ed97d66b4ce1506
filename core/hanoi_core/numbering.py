"""Which move numbers a solution has. Both ends of the wire check with this, so errors match."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsIndex

from hanoi_core.arrays import Array
from hanoi_core.errors import InvalidInputError, OutOfRangeError
from hanoi_core.limits import (
    MAX_LISTED_MOVES,
    MAX_SHARD_DIGITS,
    MAX_SHARDS,
    in_parts,
    number_between,
    whole_number,
)
from hanoi_support.words import brief, counted


@dataclass(frozen=True, slots=True)
class Numbering:
    disks: int
    total_moves: int

    def move(self, number: SupportsIndex) -> int:
        number = whole_number(number, "a move number")
        if not 1 <= number <= self.total_moves:
            raise self._missing("move", number, lowest=1)
        return number

    def moves(self, numbers: Iterable[SupportsIndex]) -> list[int]:
        parts = in_parts(numbers, MAX_LISTED_MOVES, self.move)
        return [self.move(number) for part in parts for number in part]

    def position(self, after: SupportsIndex) -> int:
        after = whole_number(after, "a position's number")
        if not 0 <= after <= self.total_moves:
            raise self._missing("position", after, lowest=0)
        return after

    def move_column(self, numbers: Iterable[SupportsIndex]) -> Array:
        """Returns move numbers in a new array: of uint64 if all fit, or else of Python's ints."""
        from hanoi_core.arrays.checks import number_column

        return number_column(numbers, range(1, self.total_moves + 1), self.move)

    def position_column(self, numbers: Iterable[SupportsIndex]) -> Array:
        """Returns the numbers of positions, which count from 0, as `move_column` does."""
        from hanoi_core.arrays.checks import number_column

        return number_column(numbers, range(self.total_moves + 1), self.position)

    def range(
        self, first: SupportsIndex, last: SupportsIndex | None, count: int | None = None
    ) -> tuple[int, int]:
        """The first and last move of a range, which is empty where `last == first - 1`."""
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
        digits = len(str(self.range(first, last)[1]))
        most = min(MAX_SHARDS, MAX_SHARD_DIGITS // digits)
        count = number_between(count, "the number of shards", 1, most)
        return [self.shard(part, count, first, last) for part in range(1, count + 1)]

    def shard(
        self, part: int, count: int, first: SupportsIndex, last: SupportsIndex | None
    ) -> tuple[int, int]:
        """One part of `count`, however many there are. Their lengths differ by one at most."""
        first, last = self.range(first, last)
        length = last - first + 1
        return first + length * (part - 1) // count, first + length * part // count - 1

    def _missing(self, noun: str, number: int, lowest: int) -> OutOfRangeError:
        origin = f"{noun}s count from {lowest}, and " if number < lowest else ""
        return OutOfRangeError(
            f"{noun} {brief(number)} does not exist: {origin}{counted(self.disks, 'disk')} "
            f"take{'s' if self.disks == 1 else ''} {brief(self.total_moves)} "
            f"move{'' if self.total_moves == 1 else 's'}"
        )
