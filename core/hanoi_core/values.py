"""What a solution is read as. Moves, disks, pegs and levels all count from 1."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hanoi_core.array_types import Array, Columns

# How many times a range has each (disk, source, target).
Counts = dict[tuple[int, int, int], int]

# Makes a named tuple without its own constructor, which is written in Python and is slower.
new_tuple = tuple.__new__


class Move(NamedTuple):
    """Move `number` takes `disk` (1 is the smallest) from peg `source` to peg `target`."""

    number: int
    disk: int
    source: int
    target: int

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return _exact_array(self, dtype)


class Step(NamedTuple):
    """A move with the heights at which the disk is picked and placed; level 1 is on the base."""

    number: int
    disk: int
    source: int
    target: int
    pick_level: int
    place_level: int

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return _exact_array(self, dtype)


@dataclass(frozen=True, slots=True)
class Block:
    """Consecutive moves, from move `first`.

    `packed` has one byte a move, `source * 16 + target`. `disks`, where asked for,
    has one little-endian uint16 a move.
    """

    first: int
    packed: bytes = field(repr=False)
    disks: bytes | None = field(default=None, repr=False)

    def columns(self) -> Columns:
        """Returns the moves as NumPy arrays. It has "disk" only if the block has that column."""
        from hanoi_core.arrays.columns import block_columns

        return block_columns(self.first, self.packed, self.disks)


def _exact_array(move: tuple[int, ...], dtype: Any) -> Array:
    """Keeps NumPy from making floats of a list that has numbers on both sides of 2^63."""
    from hanoi_core.arrays.columns import exact_row

    return exact_row(move, dtype)
