"""Users' numbers and placements, as checked arrays."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from hanoi_core.arrays import Array
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_ARRAY_ROWS, checked_placement, in_parts
from hanoi_support.words import brief, counted


def number_column(numbers: Iterable[Any], valid: range, check: Callable[[int], int]) -> Array:
    if not hasattr(numbers, "__array__"):
        parts = in_parts(numbers, MAX_ARRAY_ROWS, check)
        # With any Python int among them, the uint64s become Python's ints too.
        return np.concatenate(
            [np.empty(0, np.uint64), *(_listed(one, valid, check) for one in parts)]
        )
    if (found := np.asanyarray(numbers)).ndim != 1:
        raise InvalidInputError(f"move numbers must have one dimension, not {found.ndim}")
    found = _plain(found, "numbers")
    is_whole = found.dtype.kind in "iu" and found.size
    if is_whole and int(found.min()) in valid and int(found.max()) in valid:
        return found.astype(np.uint64)
    return number_column(found.tolist(), valid, check)


def _listed(numbers: Sequence[int], valid: range, check: Callable[[int], int]) -> Array:
    """Never `np.array(numbers)`, which would round a mix of large and small numbers to floats."""
    if set(map(type, numbers)) != {int} or min(numbers) not in valid:
        numbers = [check(number) for number in numbers]  # names the first that is wrong
    if (highest := max(numbers)) not in valid:
        check(next(number for number in numbers if number not in valid))
    if highest < 2**64:
        return np.frombuffer(array("Q", numbers), np.uint64)
    return np.fromiter(numbers, object, len(numbers))


def _plain(found: Array, name: str) -> Array:
    """Refuses what NumPy would pass off as numbers: dates, and the values under a mask.

    One missing value turns a column of pandas into floats, so it is named before any float is.
    """
    if found.dtype.kind in "mM":
        raise InvalidInputError(f"{name} must be whole numbers, not {found.dtype}")
    missing = np.isnan(found) if found.dtype.kind == "f" else getattr(found, "mask", False)
    if np.any(missing := np.asarray(missing)):
        raise InvalidInputError(f"{_row(name, np.argwhere(missing)[0, 0])} has a missing value")
    return np.asarray(found)


def placement_rows(placements: Any, disks: int, pegs: int, name: str) -> Array:
    """A uint8 array with a row for each placement."""
    if hasattr(placements, "__array__") and np.ndim(placements):
        rows: Any = _plain(np.asanyarray(placements), name)
        found = rows
    elif isinstance(placements, Iterable) and not hasattr(placements, "__array__"):
        rows = list(placements)
        found = _whole_array(rows)
    else:
        raise InvalidInputError(f"{name} must have a row for each board, not {brief(placements)}")
    first = 0
    if found.dtype.kind in "iu" and found.shape[1:] == (disks,) and found.size:
        if found.min() >= 1 and found.max() <= pegs:
            return np.ascontiguousarray(found, np.uint8)
        first = int(((found < 1) | (found > pegs)).any(axis=1).argmax())
    checked = [_checked_row(rows, index, disks, pegs, name) for index in range(first, len(rows))]
    return np.frombuffer(b"".join(checked), np.uint8).reshape(len(rows), disks)


def _whole_array(rows: list[Any]) -> Array:
    """Empty unless the rows are of one length, and hold nothing but Python's ints."""
    with suppress(TypeError, ValueError):
        if set(map(type, chain.from_iterable(rows))) == {int}:
            return np.array(rows)
    return np.empty(0)


def _checked_row(rows: Any, index: int, disks: int, pegs: int, name: str) -> bytes:
    try:
        placement = checked_placement(rows[index], pegs)
    except InvalidInputError as error:
        raise InvalidInputError(f"{_row(name, index)}: {error}") from None
    if len(placement) != disks:
        raise InvalidInputError(
            f"{_row(name, index)} places {counted(len(placement), 'disk')}, "
            f"but the puzzle has {disks:,}"
        )
    return placement


def _row(name: str, index: int) -> str:
    return f"row {index + 1} ({name}[{index}])"
