"""Users' placements, as a checked array with a row for each."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from hanoi_core.array_types import Array
from hanoi_core.arrays.numbers import plain_array
from hanoi_core.errors import InvalidInputError, RowError
from hanoi_core.placement import checked_placement
from hanoi_core.rows import check_fits, in_parts, known_length
from hanoi_support.words import brief, counted

_BEST_MOVE_BYTES = 12  # A row of the answer has a distance, a disk and two pegs.
_LEAST_VALUES_A_ROW = 8  # Reading even an empty row takes as long as this many pegs do.


def placement_rows(placements: Any, disks: int, pegs: int, name: str) -> Array:
    """Returns a uint8 array. `name` is the argument's name, for errors."""
    is_array = hasattr(placements, "__array__")
    if is_array and np.ndim(placements):
        return _from_array(plain_array(np.asanyarray(placements), name), disks, pegs, name)
    if is_array or not isinstance(placements, Iterable):
        raise InvalidInputError(f"{name} must have a row for each board, not {brief(placements)}")
    check_fits(known_length(placements), disks + _BEST_MOVE_BYTES)
    checked = bytearray()
    count = 0
    for part in in_parts(placements, max(disks, _LEAST_VALUES_A_ROW)):
        checked += _plain_rows(part, disks, pegs) or _checked_rows(part, count, disks, pegs, name)
        count += len(part)
    return np.frombuffer(checked, np.uint8).reshape(count, disks)


def _from_array(rows: Array, disks: int, pegs: int, name: str) -> Array:
    first_wrong = 0
    if rows.dtype.kind in "iu" and rows.shape[1:] == (disks,) and rows.size:
        if rows.min() >= 1 and rows.max() <= pegs:
            return np.ascontiguousarray(rows, np.uint8)
        is_wrong = (rows < 1) | (rows > pegs)
        first_wrong = int(is_wrong.any(axis=1).argmax())
    checked = _checked_rows(rows[first_wrong:], first_wrong, disks, pegs, name)
    return np.frombuffer(checked, np.uint8).reshape(len(rows), disks)


def _plain_rows(rows: list[Any], disks: int, pegs: int) -> bytes:
    """Joins rows quickly. Returns b"" unless each is a sequence of ints, or an array, and fits."""
    kinds = set(map(type, rows))
    with suppress(TypeError, ValueError):
        if set(map(len, rows)) != {disks}:
            return b""
        if kinds == {np.ndarray} and all(row.dtype.kind in "iu" for row in rows):
            return _from_array(np.array(rows), disks, pegs, "").tobytes()
        if kinds <= {list, tuple, bytes} and set(map(type, chain(*rows))) == {int}:
            joined = b"".join(map(bytes, rows))
            wrong_pegs = joined.translate(None, delete=bytes(range(1, pegs + 1)))
            return b"" if wrong_pegs else joined
    return b""


def _checked_rows(
    rows: Sequence[Any] | Array, first: int, disks: int, pegs: int, name: str
) -> bytes:
    """Checks rows one by one, and names the first that is wrong. `first` is the index of row 0."""
    checked = []
    for index, row in enumerate(rows, first):
        try:
            placement = checked_placement(row, pegs)
        except InvalidInputError as error:
            raise RowError(name, index, str(error)) from None
        if len(placement) != disks:
            reason = f"it places {counted(len(placement), 'disk')}, but the puzzle has {disks:,}"
            raise RowError(name, index, reason)
        checked.append(placement)
    return b"".join(checked)
