"""The packed form: one byte for a move's pegs, and one little-endian uint16 for its disk."""

import sys
from array import array
from collections.abc import Sequence

from hanoi_core.array_types import IntOrArray


def pack_move(source: IntOrArray, target: IntOrArray) -> IntOrArray:
    """Packs the pegs of a move, or NumPy arrays of them."""
    packed: IntOrArray = source * 16 + target
    return packed


def unpack_move(packed: IntOrArray) -> tuple[IntOrArray, IntOrArray]:
    """Returns the source and the target of a packed move, or of a NumPy array of them."""
    return packed >> 4, packed & 15


# These are tables for `bytes.translate`, which unpacks a whole block at once.
SOURCES = bytes(unpack_move(packed)[0] for packed in range(256))
TARGETS = bytes(unpack_move(packed)[1] for packed in range(256))


def move_byte(source: int, target: int) -> bytes:
    return pack_move(source, target).to_bytes()


def disk_bytes(disk: int) -> bytes:
    return disk.to_bytes(2, "little")


def unpack_column(column: bytes) -> Sequence[int]:
    """Returns the numbers in a column of disks or of levels."""
    numbers = array("H", column)
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers


def relabelling(old_pegs: Sequence[int], new_pegs: Sequence[int]) -> bytes:
    """Returns a `bytes.translate` table that renames the pegs of packed moves."""
    renamed = bytes.maketrans(bytes(old_pegs), bytes(new_pegs))
    # As long integers, all 256 entries are packed at once: a peg never outgrows its four bits.
    sources = int.from_bytes(SOURCES.translate(renamed))
    targets = int.from_bytes(TARGETS.translate(renamed))
    return pack_move(sources, targets).to_bytes(256)
