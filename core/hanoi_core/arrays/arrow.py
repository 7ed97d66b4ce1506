"""Packed moves as an Arrow record batch. It needs pyarrow, so import it on first use."""

import numpy as np
import pyarrow as pa

from hanoi_core.array_types import Array
from hanoi_core.arrays.levels import array_levels
from hanoi_core.packed import unpack_move

_TYPES = {"disk": pa.uint16(), "source": pa.uint8(), "target": pa.uint8()}
_LEVEL_TYPES = {"pick_level": pa.uint16(), "place_level": pa.uint16()}
_COUNTING = np.arange(1 << 15, dtype=np.uint64)  # It is as long as the longest batch.
_PAGE = 10**18  # The numbers of one page differ only in digits that a uint64 holds.


def schema(has_text_numbers: bool, levels: bool) -> pa.Schema:
    types = {"number": pa.string() if has_text_numbers else pa.uint64(), **_TYPES}
    if levels:
        types |= _LEVEL_TYPES
    return pa.schema([pa.field(name, kind, nullable=False) for name, kind in types.items()])


def record_batch(
    schema: pa.Schema, first: int, packed: bytes, disks: bytes, heights: list[int] | None
) -> pa.RecordBatch:
    """Returns the batch of one block. It adds levels if it gets `heights`, and updates those."""
    columns = [_uint16(disks), *unpack_move(np.frombuffer(packed, np.uint8))]
    if heights:
        columns += map(_uint16, array_levels(packed, heights))
    if schema.types[0] == pa.string():
        number = _text_numbers(first, len(packed))
    else:
        number = _numbers(first, len(packed))
    return pa.record_batch([number, *map(_array, columns)], schema=schema)


def _uint16(column: bytes) -> Array:
    return np.frombuffer(column, "<u2").astype(np.uint16, copy=False)


def _numbers(first: int, count: int) -> pa.Array:
    return _array(_COUNTING[:count] + np.uint64(first))


def _text_numbers(first: int, count: int) -> pa.Array:
    if first + count <= 2**64:
        return _numbers(first, count).cast(pa.string())
    from pyarrow.compute import binary_replace_slice  # It is slow to import.

    page, low_digits = divmod(first, _PAGE)
    room = _PAGE - low_digits
    if room < count:
        pages = [_text_numbers(first, room), _text_numbers(first + room, count - room)]
        return pa.concat_arrays(pages)
    # A leading 1 keeps the zeros of the low digits. The page's digits then replace the 1.
    return binary_replace_slice(_text_numbers(_PAGE + low_digits, count), 0, 1, str(page))


def _array(column: Array) -> pa.Array:
    """Wraps a column. `pyarrow.array` would import pandas, which is slow to load."""
    kind = pa.from_numpy_dtype(column.dtype)
    return pa.Array.from_buffers(kind, len(column), [None, pa.py_buffer(column)])
