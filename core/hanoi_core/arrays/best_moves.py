"""The distance to the goal and the first move, for whole arrays of boards.

On three pegs this is `solvers/any_to_any.py` a column at a time. Gathering a board into a tower
walks down the disks, and remembers only the peg on which the next disk is wanted. So one look-up
in a table takes eight disks, and gives eight bits of the distance.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from hanoi_core.arrays import Array, BestMove, Columns
from hanoi_core.arrays.columns import chunks, copy_rows, disk_of
from hanoi_support.caches import MIB, cached

_TYPES = {"moves_to_goal": np.uint64, "disk": np.uint16, "source": np.uint8, "target": np.uint8}
_CHUNK = 1 << 13


def empty_columns(count: int) -> Columns:
    return {name: np.zeros(count, kind) for name, kind in _TYPES.items()}


def fill(columns: Columns, where: Any, values: Any) -> None:
    for column, value in zip(columns.values(), values, strict=True):
        column[where] = value


def by_goal(goals: Array | bytes, count: int) -> Iterator[tuple[bytes, Array]]:
    """Each distinct goal, with the indices of its rows."""
    if isinstance(goals, bytes):
        yield goals, np.arange(count)
    elif count:
        distinct, index, counts = np.unique(goals, axis=0, return_inverse=True, return_counts=True)
        groups = np.split(index.ravel().argsort(), counts.cumsum()[:-1])
        yield from zip(map(bytes, distinct), groups, strict=True)


def best_moves_one_by_one(
    rows: Array, goals: Array | bytes, best: Callable[[bytes, bytes], BestMove]
) -> Columns:
    """The fallback. Distances are Python's ints unless all fit in 64 bits."""
    each_goal = [goals] * len(rows) if isinstance(goals, bytes) else map(bytes, goals)
    found = list(map(best, map(bytes, rows), each_goal))
    columns = empty_columns(len(found))
    if found:
        if max(found)[0] >= 2**64:
            columns["moves_to_goal"] = np.zeros(len(found), object)
        fill(columns, slice(None), np.array(found, object).T)
    return columns


def formula_best_moves(rows: Array, goals: Array | bytes) -> Columns:
    """For the classic rules on three pegs, with 1 to 64 disks."""
    columns = empty_columns(len(rows))
    for part in chunks(len(rows), _CHUNK):
        boards = rows[part]
        if not isinstance(goals, bytes):
            distance, disk, rest = _to_boards(boards, goals[part])
        elif len(set(goals)) > 1:
            each = np.frombuffer(goals * len(boards), np.uint8).reshape(boards.shape)
            distance, disk, rest = _to_boards(boards, each)
        else:
            distance, rest = _gather(boards, goals[0])
            disk = disk_of(distance)
        is_away = distance != 0
        disk = disk * is_away
        # The smaller disks all rest on one peg, so the disk goes to the only other.
        source = _peg_of(boards, disk) * is_away
        fill(columns, part, (distance, disk, source, (6 - source - rest) * is_away))
    return columns


def _to_boards(boards: Array, goals: Array) -> tuple[Array, Array, Array]:
    """The distance, the disk that moves first, and the peg on which the smaller ones rest."""
    disks = boards.shape[1]
    largest = (disks - (boards != goals)[:, ::-1].argmax(axis=1)).astype(np.uint8)
    source, target = _peg_of(boards, largest), _peg_of(goals, largest)
    is_away = source != target
    third = (6 - source - target) * is_away
    is_smaller = np.arange(1, disks + 1, dtype=np.uint8) < (largest * is_away)[:, None]
    boards, goals = boards * is_smaller, goals * is_smaller

    # Each way's length, less one move of the largest disk. By the third peg, the smaller disks
    # cross as a tower too, and that sum could pass 2^64: so `crossing` is compared by subtraction.
    aside, aside_rest = _gather(boards, third)
    ahead, ahead_rest = _gather(boards, target)
    straight, round_about = aside + _gather(goals, third)[0], ahead + _gather(goals, source)[0]
    crossing = np.uint64(1) << (largest - 1).astype(np.uint64)
    goes_round = (straight > crossing) & (round_about < straight - crossing)

    distance = np.where(goes_round, round_about + crossing, straight) + is_away
    gathering = np.where(goes_round, ahead, aside)
    disk = np.where(gathering == 0, largest, disk_of(gathering))
    return distance, disk, np.where(goes_round, ahead_rest, aside_rest)


def _peg_of(boards: Array, disk: Array) -> Array:
    return boards.take(np.arange(-1, boards.size - 1, boards.shape[1]) + disk)


def _gather(boards: Array, peg: Array | int) -> tuple[Array, Array]:
    """The distance to a tower on `peg`, and the peg on which a still smaller disk is wanted.

    A disk on peg 0 is left out.
    """
    count, disks = boards.shape
    words = (disks + 7) // 8
    padded = np.zeros((count, 8 * words), np.uint8)
    copy_rows(boards, padded[:, :disks])
    # The multiplication brings the two low bits of four bytes together in the highest byte.
    eights = (padded.view("<u4") * np.uint32(0x01041040) >> 24).astype(np.uint8).view("<u2")
    table, bits = _gathering_table(), np.zeros((count, 8), np.uint8)
    entry = np.full(count, peg, np.uint32) << 16
    for word in reversed(range(words)):
        entry = table.take(entry & 0x30000 | eights[:, word])
        bits[:, word] = entry
    return bits.view("<u8").ravel(), (entry >> 16).astype(np.uint8)


@cached(MIB + MIB // 8)
def _gathering_table() -> Array:
    """From `wanted peg << 16 | pegs of eight disks` to `peg wanted next << 16 | distance`."""
    index = np.arange(4 << 16, dtype=np.uint32)
    wanted, distance = index >> 16, np.zeros_like(index)
    for disk in reversed(range(8)):
        peg = index >> 2 * disk & 3
        is_misplaced = (peg != 0) & (peg != wanted)
        distance |= is_misplaced.astype(np.uint32) << disk
        wanted = np.where(is_misplaced, peg ^ wanted, wanted)  # of 1, 2 and 3, xor gives the third
    table: Array = wanted << 16 | distance
    return table
