"""The levels of a long run of moves, from running sums of what each move does to the heights."""

import numpy as np

from hanoi_core.array_types import Array
from hanoi_core.packed import SOURCES, TARGETS, unpack_move
from hanoi_support.caches import KIB, cached

_PEGS_A_WORD = 4


def array_levels(packed: bytes, heights: list[int]) -> tuple[bytes, bytes]:
    """Returns `levels.level_columns`, and brings `heights` up to date.

    Four heights share one uint64, so that one running sum follows four pegs. No height is ever
    below zero, so none borrows from its neighbour.
    """
    moves = np.frombuffer(packed, np.uint8)
    words = (len(heights) + _PEGS_A_WORD - 1) // _PEGS_A_WORD
    width = words * _PEGS_A_WORD
    before = np.zeros(width, "<u2")
    before[: len(heights)] = heights
    changes = _changes(words).take(moves, axis=0)
    changes[0] += before.view("<u8")
    after = changes.cumsum(axis=0, out=changes).view("<u2")  # It has a row of heights a move.
    heights[:] = after[-1, : len(heights)].tolist()
    source, target = unpack_move(moves)
    peg_0 = np.arange(-1, after.size - 1, width)  # Each row would have its peg 0 here.
    picks = after.take(peg_0 + source)
    picks += 1
    return picks.tobytes(), after.take(peg_0 + target).tobytes()


@cached(32 * KIB)
def _changes(words: int) -> Array:
    """Returns what each packed move adds to a row of heights. A subtraction wraps."""
    pegs = np.arange(1, words * _PEGS_A_WORD + 1)

    def one_disk_on(ends: bytes) -> Array:
        is_the_peg = np.frombuffer(ends, np.uint8)[:, None] == pegs
        disks: Array = is_the_peg.astype("<u2").view("<u8")
        return disks

    changes: Array = one_disk_on(TARGETS) - one_disk_on(SOURCES)
    return changes
