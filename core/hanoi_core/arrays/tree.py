"""Whole arrays of move numbers, going down a tree of parts together.

They go down in stages, each many levels deep. A stage lays some parts end to end on one line, and
cuts that line into much shorter parts, its segments. The distinct segments make the line of the
next stage, and the segments of the last stage are single moves. On the way down, each number notes
its segment at every stage. On the way back up, those segments rename its pegs and raise its disk.
"""

import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hanoi_core.arrays import Array, Columns
from hanoi_core.arrays.columns import chunks

_GUESSES_A_SEGMENT = 8
_BOARD_BYTES_A_CHUNK = 1 << 19


class Segment(NamedTuple):
    moves: int
    begin_below: int  # where its part begins on the next stage's line
    shift: int
    pegs: bytes  # 16 of them
    board: bytes  # as it begins: where each disk of its parent has gone, or 0 if nowhere yet


class Stage:
    def __init__(self, segments: Sequence[Segment], disks_below: int) -> None:
        moves, begins_below, shifts, pegs, boards = zip(*segments, strict=True)
        self._ends = np.cumsum(np.array(moves, np.uint64))
        begins = self._ends - np.array(moves, np.uint64)
        self._to_below = np.array(begins_below, np.uint64) - begins  # it may wrap
        # A number's highest bits nearly always tell its segment, far sooner than a binary search.
        length = int(self._ends[-1])
        self._low_bits = np.uint64((length // (_GUESSES_A_SEGMENT * len(moves))).bit_length())
        marks = np.arange((length >> int(self._low_bits)) + 1, dtype=np.uint64) << self._low_bits
        self._guesses = self._ends.searchsorted(marks, "right")
        self.shifts = np.array(shifts, np.uint16)
        self.pegs = np.frombuffer(b"".join(pegs), np.uint8).copy()
        # Wide enough that the boards of the stage below fit in at every shift.
        self.disks = max(map(len, boards))
        width = self.disks and max(self.disks, max(shifts) + disks_below)
        padded = b"".join([board.ljust(width, b"\0") for board in boards])
        self.boards = np.frombuffer(padded, np.uint8).reshape(len(moves), width).copy()

    def descend(self, place: Array) -> Array:
        """The segment of each place on the line. It changes them to places on the next line."""
        index: Array = self._guesses.take((place >> self._low_bits).view(np.intp))
        wrong = np.flatnonzero(place >= self._ends.take(index))
        index[wrong] = self._ends.searchsorted(place[wrong], "right")
        place += self._to_below.take(index)
        return index

    def __sizeof__(self) -> int:
        return sum(map(sys.getsizeof, vars(self).values()))


def _way_up(stages: Sequence[Stage], number: Array) -> list[tuple[Stage, Array]]:
    place = number - np.uint64(1)
    return [(stage, stage.descend(place)) for stage in stages][::-1]


def tree_columns(number: Array, stages: Sequence[Stage]) -> Columns:
    disks = np.ones(len(number), np.uint16)
    sources, targets = np.empty(len(number), np.uint8), np.empty(len(number), np.uint8)
    for part in chunks(len(number), 1 << 14):
        source: Array = np.array(1)  # a single move goes from its peg 1 to its peg 2
        target: Array = np.array(2)
        for stage, index in _way_up(stages, number[part]):
            disks[part] += stage.shifts.take(index)
            index <<= 4
            source, target = stage.pegs.take(index + source), stage.pegs.take(index + target)
        sources[part], targets[part] = source, target
    return {"number": number, "disk": disks, "source": sources, "target": targets}


def tree_placements(after: Array, start: bytes, stages: Sequence[Stage]) -> Array:
    placements = np.empty((len(after), len(start)), np.uint8)
    for part in chunks(len(after), _BOARD_BYTES_A_CHUNK // len(start)):
        number = np.maximum(after[part], np.uint64(1))
        rows = np.arange(len(number))
        below: Array = np.full((len(number), 1), 2, np.uint8)
        for stage, index in _way_up(stages, number):
            moved = stage.pegs.take((index << 4)[:, None] + below)
            below = stage.boards.take(index, axis=0)
            windows = sliding_window_view(below, moved.shape[1], axis=1, writeable=True)
            place = rows, stage.shifts.take(index)
            windows[place] = windows[place] * (moved == 0) + moved
            below = below[:, : stage.disks]
        placements[part] = below
    placements[np.flatnonzero(after == 0)] = list(start)
    return placements
