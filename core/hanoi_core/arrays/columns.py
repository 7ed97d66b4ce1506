"""Moves as columns: a dict of arrays, each with one entry a move."""

from collections.abc import Callable
from typing import Any

import numpy as np

from hanoi_core.array_types import Array, Columns
from hanoi_core.formula import disk_of
from hanoi_core.packed import unpack_move

_LOW_BITS = 2**30 - 1  # This is one digit of a Python int, which is the quickest to take.


def empty_move_columns(number: Array) -> Columns:
    """Returns columns for these move numbers, with the others yet to be filled in."""
    return {
        "number": number,
        "disk": np.empty(len(number), np.uint16),
        "source": np.empty(len(number), np.uint8),
        "target": np.empty(len(number), np.uint8),
    }


def block_columns(first: int, packed: bytes, disks: bytes | None) -> Columns:
    count = len(packed)
    if first + count <= 2**64:
        columns: Columns = {"number": np.arange(count, dtype=np.uint64) + np.uint64(first)}
    else:
        columns = {"number": np.arange(count, dtype=object) + first}
    if disks is not None:
        columns["disk"] = np.frombuffer(disks, "<u2").astype(np.uint16)
    columns["source"], columns["target"] = unpack_move(np.frombuffer(packed, np.uint8))
    return columns


def columns_one_by_one(number: Array, move: Callable[[int], tuple[int, int, int]]) -> Columns:
    """Looks up each distinct number with `move`. A short solution has few, so it is quick."""
    distinct, index = np.unique(number, return_inverse=True)
    moves = np.array(list(map(move, distinct.tolist())), np.uint16).reshape(-1, 3)
    disks, sources, targets = moves.T
    return {
        "number": number,
        "disk": disks.take(index),
        "source": sources.astype(np.uint8).take(index),
        "target": targets.astype(np.uint8).take(index),
    }


def exact_row(move: tuple[int, ...], dtype: Any) -> Array:
    """Returns a `Move` or a `Step` as an array, of a type that holds its number exactly."""
    exact = np.int64 if move[0] < 2**63 else object
    return np.array(tuple(move), dtype or exact)


def move_rows(columns: Columns) -> Array:
    """Returns an int64 array with a row for each move. The numbers must be known to fit."""
    return np.stack(list(columns.values()), axis=1, dtype=np.int64, casting="unsafe")


def disks_of(k: Array) -> Array:
    """Returns `formula.disk_of` for each number. What it gives for 0 has no meaning."""
    if k.dtype == object:
        # The lowest bits of a long number nearly always tell.
        low_bits = (k & _LOW_BITS).astype(np.uint64)
        disk = disks_of(low_bits).astype(np.uint16)
        is_round = low_bits == 0
        disk[is_round] = list(map(disk_of, k[is_round]))
        return disk
    # The lowest 1 of k is a power of two, so a float holds it exactly, and its exponent counts.
    lowest_one = (k & -k).view(np.int64).astype(np.float32)
    exponent = (lowest_one.view(np.uint32) >> 23).astype(np.uint8)
    return exponent - np.uint8(126)
