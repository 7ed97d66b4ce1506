"""Moves as Arrow record batches.

>>> from hanoi_core import solve
>>> blocks = solve(100).blocks(2**64 - 1, 2**64, with_disks=True)
>>> next(record_batches(blocks, 2**64, None)).to_pydict()["number"]
['18446744073709551615', '18446744073709551616']
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from hanoi_core.arrays import Array

if TYPE_CHECKING:
    from hanoi_core import Block

_TYPES = {"disk": pa.uint16(), "source": pa.uint8(), "target": pa.uint8()}
_LEVEL_TYPES = {"pick_level": pa.uint16(), "place_level": pa.uint16()}
_COUNTING = np.arange(1 << 15, dtype=np.uint64)  # as long as the longest batch
_MOST_DIGITS = 20 << 15  # in one batch, so that long numbers take no more memory than short ones
_PAGE = 10**18  # the numbers of one page differ only in digits that a uint64 holds


def schema_for(highest: int, levels: bool) -> pa.Schema:
    number = pa.uint64() if highest < 2**64 else pa.string()
    types = {"number": number, **_TYPES, **(_LEVEL_TYPES if levels else {})}
    return pa.schema([pa.field(name, kind, nullable=False) for name, kind in types.items()])


def batch_rows(highest: int) -> int:
    return min(len(_COUNTING), _MOST_DIGITS // len(str(highest)))


def record_batches(
    blocks: Iterator["Block"], highest: int, heights: Sequence[int] | None
) -> Iterator[pa.RecordBatch]:
    """A batch for each block, which holds at most `batch_rows` moves.

    `highest` is the move number that decides the type of that column. `heights` is the size of
    each stack before the first move, or None where levels are not wanted.
    """
    heights = list(heights or ())
    schema = schema_for(highest, bool(heights))
    for block in blocks:
        pegs = np.frombuffer(block.packed, np.uint8)
        disk = np.frombuffer(block.disks or b"", "<u2").astype(np.uint16, copy=False)
        source, target = pegs >> 4, pegs & 15
        columns = [disk, source, target, *(_levels(source, target, heights) if heights else ())]
        number = _numbers(block.first, len(pegs), as_text=highest >= 2**64)
        yield pa.record_batch([number, *map(_array, columns)], schema=schema)


def _numbers(first: int, count: int, as_text: bool = True) -> pa.Array:
    if first + count <= 2**64:
        numbers = _array(_COUNTING[:count] + np.uint64(first))
        return numbers.cast(pa.string()) if as_text else numbers
    from pyarrow.compute import binary_replace_slice  # slow to import

    page, low = divmod(first, _PAGE)
    if (room := _PAGE - low) < count:
        return pa.concat_arrays([_numbers(first, room), _numbers(first + room, count - room)])
    # A leading 1 keeps the zeros of the low digits. The page's digits then replace the 1.
    return binary_replace_slice(_numbers(_PAGE + low, count), 0, 1, str(page))


def _levels(source: Array, target: Array, heights: list[int]) -> list[Array]:
    """The pick levels and the place levels. It keeps `heights` up to date."""
    pick, place = np.zeros((2, len(source)), np.int16)
    for peg, before in enumerate(heights, 1):
        leaves, arrives = source == peg, target == peg
        height = np.cumsum(arrives.astype(np.int16) - leaves, dtype=np.int16) + before
        pick += (height + 1) * leaves
        place += height * arrives
        heights[peg - 1] = int(height[-1])
    return [pick.view(np.uint16), place.view(np.uint16)]


def _array(column: Array) -> pa.Array:
    """`pyarrow.array` would import pandas, which takes longer than millions of moves."""
    kind = pa.from_numpy_dtype(column.dtype)
    return pa.Array.from_buffers(kind, len(column), [None, pa.py_buffer(column)])
