"""Boards as an array, with a placement in each row."""

from collections.abc import Callable

import numpy as np

from hanoi_core.array_types import Array


def placements_one_by_one(after: Array, disks: int, placement: Callable[[int], bytes]) -> Array:
    """Looks up each distinct number with `placement`. A short solution has few, so it is quick."""
    distinct, index = np.unique(after, return_inverse=True)
    boards = bytearray()
    for number in distinct.tolist():
        boards += placement(number)
    return np.frombuffer(boards, np.uint8).reshape(len(distinct), disks).take(index, axis=0)
