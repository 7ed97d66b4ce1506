"""Packed moves as an Arrow record batch. It needs pyarrow, so import it on first use."""

import numpy as np
import pyarrow as pa

from hanoi_core.arrays import Array
from hanoi_core.packed import unpack_move

_TYPES = {"disk": pa.uint16(), "source": pa.uint8(), "target": pa.uint8()}
_LEVEL_TYPES = {"pick_level": pa.uint16(), "place_level": pa.uint16()}
_COUNTING = np.arange(1 << 15, dtype=np.uint64)  # as long as the longest batch
_PAGE = 10**18  # the numbers of one page differ only in digits that a uint64 holds


def schema(has_text_numbers: bool, levels: bool) -> pa.Schema:
    number = pa.string() if has_text_numbers else pa.uint64()
    types = {"number": number, **_TYPES, **(_LEVEL_TYPES if levels else {})}
    return pa.schema([pa.field(name, kind, nullable=False) for name, kind in types.items()])


def record_batch(
    schema: pa.Schema, first: int, packed: bytes, disks: bytes, heights: list[int]
) -> pa.RecordBatch:
    pegs = np.frombuffer(packed, np.uint8)
    disk = np.frombuffer(disks, "<u2").astype(np.uint16, copy=False)
    source, target = unpack_move(pegs)
    columns = [disk, source, target, *(_levels(source, target, heights) if heights else ())]
    number = _numbers(first, len(pegs), as_text=schema.types[0] == pa.string())
    return pa.record_batch([number, *map(_array, columns)], schema=schema)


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
