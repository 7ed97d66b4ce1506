"""`solvers/any_to_any.py` for whole arrays of boards.

Gathering a board into a tower walks down the disks, and remembers only the peg on which the next
disk is wanted. So one look-up in a table takes eight disks, and gives eight bits of the distance.

Past 64 disks, distances are Python's ints.

Multiplying by a mask is NumPy's quickest way to set the other rows to 0.
"""

from typing import NamedTuple

import numpy as np

from hanoi_core.array_types import Array, Columns
from hanoi_core.arrays.best_moves import Goals, empty_columns, fill, goal_rows
from hanoi_core.arrays.chunks import chunks, copy_rows
from hanoi_core.arrays.columns import disks_of
from hanoi_core.placement import tower_peg
from hanoi_core.rules import third_peg
from hanoi_support.caches import MIB, cached

_CHUNK = 1 << 13
_MOST_CHUNK_BYTES = 1 << 22


class _Way(NamedTuple):
    """The shortest way from each board."""

    distance: Array
    disk: Array  # This disk moves first.
    aside: Array  # Meanwhile all the smaller disks rest on this peg.


def classic_best_moves(rows: Array, goals: Goals) -> Columns:
    tower = tower_peg(goals) if isinstance(goals, bytes) else None
    each_goal = np.broadcast_to(goal_rows(goals), rows.shape)
    columns = empty_columns(len(rows))
    for part in chunks(len(rows), min(_CHUNK, _MOST_CHUNK_BYTES // rows.shape[1])):
        boards = rows[part]
        if tower:
            distance, aside = _gather(boards, tower)
            way = _Way(distance, disks_of(distance), aside)
        else:
            way = _to_boards(boards, np.ascontiguousarray(each_goal[part]))
        is_away = way.distance != 0
        disk = way.disk * is_away
        source = _peg_of(boards, disk) * is_away
        target = third_peg(source, way.aside) * is_away
        fill(columns, part, (way.distance, disk, source, target))
    return columns


def _to_boards(boards: Array, goals: Array) -> _Way:
    disks = boards.shape[1]
    disk_type = np.min_scalar_type(disks)
    largest = (disks - (boards != goals)[:, ::-1].argmax(axis=1)).astype(disk_type)
    source = _peg_of(boards, largest)
    target = _peg_of(goals, largest)
    is_away = source != target
    third = third_peg(source, target) * is_away
    is_smaller = np.arange(1, disks + 1, dtype=disk_type) < (largest * is_away)[:, None]
    boards = boards * is_smaller
    goals = goals * is_smaller

    # Both lengths leave out one move of the largest disk.
    to_third, straight_aside = _gather(boards, third)
    to_target, round_aside = _gather(boards, target)
    straight = to_third + _gather(goals, third)[0]
    round_about = to_target + _gather(goals, source)[0]
    # By the third peg, the smaller disks also cross as a tower. Adding that could pass 2^64,
    # so it is subtracted from the other side.
    crossing = 1 << (largest - 1).astype(straight.dtype)
    goes_round = (straight > crossing) & (round_about < straight - crossing)

    gathering = np.where(goes_round, to_target, to_third)
    return _Way(
        distance=np.where(goes_round, round_about + crossing, straight) + is_away,
        disk=np.where(gathering == 0, largest, disks_of(gathering)),
        aside=np.where(goes_round, round_aside, straight_aside),
    )


def _peg_of(boards: Array, disk: Array) -> Array:
    """Returns the peg of one disk in each row."""
    disk_0 = np.arange(-1, boards.size - 1, boards.shape[1])  # Each row would have its disk 0 here.
    pegs: Array = boards.take(disk_0 + disk)
    return pegs


def _gather(boards: Array, peg: Array | int) -> tuple[Array, Array]:
    """Returns the distance to a tower on `peg`, and the peg where a still smaller disk is wanted.

    A disk on peg 0 is left out.
    """
    count, disks = boards.shape
    groups = (disks + 7) // 8
    padded = np.zeros((count, 8 * groups), np.uint8)
    copy_rows(boards, padded[:, :disks])
    # The multiplication brings the two low bits of four bytes together in the highest byte.
    four_pegs = (padded.view("<u4") * np.uint32(0x01041040) >> 24).astype(np.uint8)
    eight_pegs = four_pegs.view("<u2")
    table = _gathering_table()
    distance_bytes = np.zeros((count, max(groups, 8)), np.uint8)
    entry = np.full(count, peg, np.uint32) << 16
    for group in reversed(range(groups)):
        entry = table.take(entry & 0x30000 | eight_pegs[:, group])
        distance_bytes[:, group] = entry
    return _as_numbers(distance_bytes), (entry >> 16).astype(np.uint8)


def _as_numbers(rows: Array) -> Array:
    """Reads each row of bytes as one little-endian number."""
    if rows.shape[1] == 8:
        return rows.view("<u8").ravel()
    as_bytes = rows.view(f"V{rows.shape[1]}").ravel().tolist()
    return np.array([int.from_bytes(row, "little") for row in as_bytes], object)


@cached(MIB + MIB // 8)
def _gathering_table() -> Array:
    """Maps `wanted peg << 16 | pegs of eight disks` to `peg wanted next << 16 | distance`."""
    index = np.arange(4 << 16, dtype=np.uint32)
    wanted = index >> 16
    distance = np.zeros_like(index)
    for disk in reversed(range(8)):
        peg = index >> 2 * disk & 3
        is_misplaced = (peg != 0) & (peg != wanted)
        distance |= is_misplaced.astype(np.uint32) << disk
        wanted = np.where(is_misplaced, third_peg(peg, wanted), wanted)
    table: Array = wanted << 16 | distance
    return table
