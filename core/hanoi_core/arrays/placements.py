"""The boards after whole arrays of move numbers.

In a leg, disk d has made (k + 2^(d-1)) >> d moves after move k, each of 2^d pegs round the circle.
As 256 % 3 is 1, the pegs of eight disks depend only on their own byte of k, and on the sum of the
higher bytes modulo 3. So one look-up in a small table places eight disks.
"""

from collections.abc import Callable, Sequence

import numpy as np

from hanoi_core.arrays import Array
from hanoi_core.arrays.columns import copy_rows, in_legs
from hanoi_core.formula import peg_order, placement_after
from hanoi_core.leg import Stretch
from hanoi_support.caches import KIB, cached

_BYTES_A_CHUNK = 1 << 21
_ENTRIES = 3 * 256  # of one table: the higher bytes modulo 3, and then this byte
_CARRIED = np.arange(_ENTRIES) % 3 * 256


def placements_one_by_one(after: Array, disks: int, placement: Callable[[int], bytes]) -> Array:
    """The fallback. A short solution is quick all the same, as each board is looked up once."""
    distinct, index = np.unique(after, return_inverse=True)
    boards = b"".join(map(placement, distinct.tolist()))
    return np.frombuffer(boards, np.uint8).reshape(len(distinct), disks).take(index, axis=0)


def formula_placements(after: Array, start: bytes, stretches: Sequence[Stretch]) -> Array:
    """`Leg.placement` for each number, in a solution that is those stretches in turn."""
    disks = len(start)
    placements = np.empty((len(after), disks), np.uint8)
    tables = np.concatenate([_table(peg_order(*leg[1:])) for leg, *_ in stretches])
    resting = np.frombuffer(b"".join(map(_resting, stretches)), np.uint8).reshape(-1, disks)
    for part, stretch, k in in_legs(after, stretches, _BYTES_A_CHUNK // max(disks, 64)):
        pegs = _pegs(k, tables, stretch * _ENTRIES, disks)
        if resting.any():
            at_rest = resting.take(stretch, axis=0)
            pegs = pegs * (at_rest == 0) + at_rest
        copy_rows(pegs, placements[part])
    placements[np.flatnonzero(after == 0)] = list(start)
    return placements


def _pegs(k: Array, tables: Array, offset: Array, disks: int) -> Array:
    words = (disks + 7) // 8
    if k.dtype == object or words > 8:
        as_bytes = b"".join([number.to_bytes(words, "little") for number in k.tolist()])
        octets = np.frombuffer(as_bytes, np.uint8).reshape(-1, words)
    else:
        octets = np.asarray(k, "<u8").view(np.uint8).reshape(-1, 8)
    pegs = np.empty((len(k), words), np.uint64)
    carried: Array | int = 0
    for word in reversed(range(words)):
        entry = octets[:, word].astype(np.intp) + carried
        pegs[:, word] = tables.take(entry + offset)
        carried = _CARRIED.take(entry)
    return pegs.view(np.uint8)[:, :disks]


def _resting(stretch: Stretch) -> bytes:
    """The peg of each disk that needs no formula, and 0 for the others."""
    (_, disks, _, target, _), _, _, smaller, larger = stretch
    return smaller + (bytes([target]) if disks == 1 else bytes(disks)) + larger


@cached(64 * KIB)
def _table(order: tuple[int, int, int]) -> Array:
    """Each entry is the pegs of eight disks: the smallest of ten, as ten bits hold its index."""
    boards = b"".join([placement_after(k, 10, *order)[:8] for k in range(_ENTRIES)])
    return np.frombuffer(boards, np.uint64).copy()
