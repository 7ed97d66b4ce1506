"""Users' move numbers, as a checked array."""

from array import array
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from hanoi_core.array_types import Array
from hanoi_core.errors import InvalidInputError, RowError
from hanoi_core.rows import check_fits, checked_numbers, known_length


def number_column(
    numbers: Iterable[Any], valid: range, check: Callable[[Any], int], row_bytes: int
) -> Array:
    """Returns a new array: of uint64 if all the numbers fit, or else of Python's ints.

    `check` raises for a number that is not in `valid`. Each number adds `row_bytes` to an answer.
    """
    if hasattr(numbers, "__array__"):
        return _from_array(np.asanyarray(numbers), valid, check)
    if isinstance(numbers, range) and numbers.step == 1 and _is_within(numbers, valid):
        check_fits(known_length(numbers), row_bytes)
        column = np.arange(len(numbers), dtype=np.uint64)
        column += np.uint64(numbers.start)
        return column
    return _joined(checked_numbers(numbers, valid, check, row_bytes))


def _is_within(numbers: range, valid: range) -> bool:
    return valid.start <= numbers.start < numbers.stop <= min(valid.stop, 2**64)


def _from_array(numbers: Array, valid: range, check: Callable[[Any], int]) -> Array:
    """An array may have any length, since it is in memory already."""
    if numbers.ndim != 1:
        raise InvalidInputError(f"move numbers must have one dimension, not {numbers.ndim}")
    numbers = plain_array(numbers, "numbers")
    are_whole = numbers.dtype.kind in "iu" and numbers.size
    if are_whole and int(numbers.min()) in valid and int(numbers.max()) in valid:
        return numbers.astype(np.uint64)
    return _joined(checked_numbers(numbers.tolist(), valid, check, row_bytes=1))


def _joined(parts: Iterable[list[int]]) -> Array:
    # Next to a part of Python's ints, a part of uint64 becomes Python's ints too.
    return np.concatenate([np.empty(0, np.uint64), *map(as_column, parts)])


def as_column(numbers: list[int]) -> Array:
    """Converts checked numbers. `np.array` would round a mix of large and small ones to floats."""
    try:
        return np.frombuffer(array("Q", numbers), np.uint64)
    except OverflowError:
        return np.fromiter(numbers, object, len(numbers))


def plain_array(found: Array, name: str) -> Array:
    """Refuses what NumPy would pass off as numbers: dates, and the values under a mask.

    One missing value turns a column of pandas into floats, so it is named before any float is.
    """
    if found.dtype.kind in "mM":
        raise InvalidInputError(f"{name} must be whole numbers, not {found.dtype}")
    missing = np.isnan(found) if found.dtype.kind == "f" else getattr(found, "mask", False)
    missing = np.asarray(missing)
    if missing.any():
        raise RowError(name, int(np.argwhere(missing)[0, 0]), "it has a missing value")
    return np.asarray(found)
