"""The columns that `best_moves` returns, and what its ways of filling them have in common."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from hanoi_core.array_types import Array, Columns
from hanoi_core.errors import InvalidInputError, RowError
from hanoi_core.rules import BestMove

Goals: TypeAlias = "Array | bytes"  # It is a placement for each row, or one for all rows.

_TYPES = {"moves_to_goal": np.uint64, "disk": np.uint16, "source": np.uint8, "target": np.uint8}


def empty_columns(count: int) -> Columns:
    return {name: np.zeros(count, kind) for name, kind in _TYPES.items()}


def fill(columns: Columns, rows: Any, values: Iterable[Array]) -> None:
    """Fills some rows of each column. Distances become Python's ints if one outgrows 64 bits."""
    for name, value in zip(_TYPES, values, strict=True):
        if value.dtype == object and columns[name].dtype != object and value.max() >= 2**64:
            columns[name] = columns[name].astype(object)
        columns[name][rows] = value


def goal_rows(goals: Goals) -> Array:
    """Returns the goals as an array. One goal for all is a single row, which NumPy broadcasts."""
    if isinstance(goals, bytes):
        return np.frombuffer(goals, np.uint8).reshape(1, -1)
    return goals


def largest_misplaced_disks(rows: Array, goals: Goals) -> Array:
    """Returns `placement.largest_misplaced` for each row."""
    is_misplaced = rows != goal_rows(goals)
    largest = rows.shape[1] - is_misplaced[:, ::-1].argmax(axis=1)
    return np.where(is_misplaced.any(axis=1), largest, 0)


def by_goal(goals: Goals, count: int) -> Iterator[tuple[bytes, Array]]:
    """Yields each distinct goal, with the indices of its rows."""
    if isinstance(goals, bytes):
        yield goals, np.arange(count)
        return
    distinct, index, counts = np.unique(goals, axis=0, return_inverse=True, return_counts=True)
    groups = np.split(index.ravel().argsort(), counts.cumsum()[:-1])
    yield from zip(map(bytes, distinct), groups, strict=True)


def best_moves_one_by_one(
    rows: Array, goals: Goals, wanted: Array, best: Callable[[bytes, bytes], BestMove]
) -> Columns:
    """Asks `best` about the rows whose indices are `wanted`. The other rows stay 0."""
    found = []
    for index in wanted.tolist():
        goal = goals if isinstance(goals, bytes) else goals[index].tobytes()
        try:
            found.append(best(rows[index].tobytes(), goal))
        except InvalidInputError as error:
            raise RowError("placements", index, str(error)) from None
    columns = empty_columns(len(rows))
    if found:
        fill(columns, wanted, np.array(found, object).T)
    return columns
