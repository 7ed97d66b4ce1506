"""The bit formula for whole arrays of move numbers, by the tables of `formula_tables.py`.

A solution is a few stretches of legs. Each number is first turned into its number k in its own leg.
Three disks from peg 1 to peg 3 are one stretch, which is all of one leg:

>>> from hanoi_core.leg import Leg
>>> whole = Stretch(Leg(1, 3, 1, 3, 2), first=1, last=7)
>>> columns = formula_columns(np.array([4, 6, 7], np.uint64), [whole])
>>> [columns[name].tolist() for name in ("disk", "source", "target")]
[[3, 2, 1], [1, 2, 1], [3, 3, 3]]
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from hanoi_core.array_types import Array, Columns
from hanoi_core.arrays.chunks import CHUNK, chunks, copy_rows
from hanoi_core.arrays.columns import disks_of, empty_move_columns
from hanoi_core.formula_tables import CARRIES, ENTRIES, eight_disks, six_moves
from hanoi_core.leg import Stretch
from hanoi_core.packed import pack_move, unpack_move

_BOARD_BYTES_A_CHUNK = 1 << 21
_CARRIES = np.array(CARRIES)


class _Chunk(NamedTuple):
    """Some of the numbers that were asked for."""

    rows: slice  # This says which they are.
    stretch: Any  # It is the index of each number's stretch, or 0 if there is only one.
    k: Array  # It is each number within its own leg.


def _in_legs(number: Array, stretches: Sequence[Stretch], size: int = CHUNK) -> Iterator[_Chunk]:
    if len(stretches) == 1 and stretches[0].first == 1:
        for rows in chunks(len(number), size):
            yield _Chunk(rows, 0, number[rows])
        return
    is_wide = any(stretch.last >= 2**64 for stretch in stretches)
    kind = object if is_wide else number.dtype
    ends = np.cumsum(np.array([stretch.moves for stretch in stretches], kind))
    # In uint64 a shift may wrap below zero, and adding it wraps back.
    shifts = np.array([stretch.last for stretch in stretches], kind) - ends
    for rows in chunks(len(number), size):
        numbers = number[rows].astype(kind, copy=False)
        index = ends.searchsorted(numbers)
        yield _Chunk(rows, index, numbers + shifts[index])


def formula_columns(number: Array, stretches: Sequence[Stretch]) -> Columns:
    """Returns `Leg.move` for each number, in a solution that is those stretches in turn."""
    legs = [stretch.leg for stretch in stretches]
    smaller_disks = np.array([leg.smallest - 1 for leg in legs], np.uint16)
    pegs = np.array([six_moves(leg.peg_order) for leg in legs], np.uint8).reshape(-1, 2)
    packed_moves = pack_move(pegs[:, 0], pegs[:, 1])
    columns = empty_move_columns(number)
    for rows, stretch, k in _in_legs(number, stretches):
        disk = disks_of(k)
        packed = packed_moves.take(3 * (disk & 1) + _remainders(k) + 6 * stretch)
        columns["disk"][rows] = disk + smaller_disks[stretch]
        columns["source"][rows], columns["target"][rows] = unpack_move(packed)
    return columns


def _remainders(k: Array) -> Array:
    """Returns k % 3, as uint8."""
    if k.dtype == object:
        return np.frombuffer(bytes((k % 3).tolist()), np.uint8)
    # NumPy's % is slower than its division.
    remainder: Array = k.astype(np.uint8) - 3 * (k // np.uint64(3)).astype(np.uint8)
    return remainder


def formula_placements(after: Array, start: bytes, stretches: Sequence[Stretch]) -> Array:
    """Returns `Leg.placement` for each number, in a solution that is those stretches in turn."""
    disks = len(start)
    orders = sorted({stretch.leg.peg_order for stretch in stretches})
    tables = np.frombuffer(b"".join(b"".join(eight_disks(order)) for order in orders), np.uint64)
    offsets = ENTRIES * np.array([orders.index(stretch.leg.peg_order) for stretch in stretches])
    resting = np.frombuffer(b"".join(map(_resting, stretches)), np.uint8).reshape(-1, disks)
    has_resting_disks = resting.any()
    placements = np.empty((len(after), disks), np.uint8)
    for rows, stretch, k in _in_legs(after, stretches, _BOARD_BYTES_A_CHUNK // max(disks, 64)):
        pegs = _pegs(k, tables, offsets[stretch], disks)
        if has_resting_disks:
            at_rest = resting.take(stretch, axis=0)
            pegs = pegs * (at_rest == 0) + at_rest  # This is `np.where`, several times as fast.
        copy_rows(pegs, placements[rows])
    placements[np.flatnonzero(after == 0)] = list(start)
    return placements


def _pegs(k: Array, tables: Array, offset: Array, disks: int) -> Array:
    """Places the disks eight at a time. `offset` is where each number's table begins."""
    groups = (disks + 7) // 8
    if k.dtype == object or groups > 8:
        as_bytes = b"".join([number.to_bytes(groups, "little") for number in k.tolist()])
        bytes_of_k = np.frombuffer(as_bytes, np.uint8).reshape(-1, groups)
    else:
        bytes_of_k = np.asarray(k, "<u8").view(np.uint8).reshape(-1, 8)
    pegs = np.empty((len(k), groups), np.uint64)
    carry: Array | int = 0
    for group in reversed(range(groups)):
        entry = bytes_of_k[:, group].astype(np.intp) + carry
        pegs[:, group] = tables.take(entry + offset)
        carry = _CARRIES.take(entry)
    return pegs.view(np.uint8)[:, :disks]


def _resting(stretch: Stretch) -> bytes:
    """Returns the peg of each disk that needs no formula, and 0 for each of the others."""
    leg = stretch.leg
    # A leg of one disk is a single move, and need not be of the smallest disk.
    moving = bytes([leg.target]) if leg.disks == 1 else bytes(leg.disks)
    return stretch.smaller + moving + stretch.larger
