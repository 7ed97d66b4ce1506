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

from hanoi_core.array_types import Array, Columns
from hanoi_core.arrays.chunks import chunks
from hanoi_core.arrays.columns import empty_move_columns

_GUESSES_A_SEGMENT = 8
_NUMBERS_A_CHUNK = 1 << 14
_BOARD_BYTES_A_CHUNK = 1 << 19


class Segment(NamedTuple):
    moves: int
    begin_below: int  # Its part begins here on the next stage's line.
    shift: int
    pegs: bytes  # There are 16 of them.
    board: bytes  # As it begins, each disk of its parent is on this peg, or is 0 if not yet moved.


class Stage:
    """The segments of one line, as arrays. A *place* on the line counts moves from 0."""

    def __init__(self, segments: Sequence[Segment], disks_below: int) -> None:
        moves, begins_below, shifts, pegs, boards = zip(*segments, strict=True)
        length = sum(moves)
        self._kind = np.dtype(np.uint64 if length < 2**64 else object)
        self._ends = np.cumsum(np.array(moves, self._kind))
        begins = self._ends - np.array(moves, self._kind)
        # In uint64 this may wrap below zero, and adding it wraps back.
        self._to_below = np.array(begins_below, self._kind) - begins
        # A place's highest bits nearly always tell its segment, far sooner than a binary search.
        self._low_bits = (length // (_GUESSES_A_SEGMENT * len(moves))).bit_length()
        marks = np.arange((length >> self._low_bits) + 1).astype(self._kind) << self._low_bits
        self._guesses = self._ends.searchsorted(marks, "right")
        self.shifts = np.array(shifts, np.uint16)
        self.pegs = np.frombuffer(b"".join(pegs), np.uint8).copy()
        self.disks = max(map(len, boards))
        # The boards are wide enough that those of the stage below fit in at every shift.
        width = max(self.disks, max(shifts) + disks_below) if self.disks else 0
        padded = b"".join([board.ljust(width, b"\0") for board in boards])
        self.boards = np.frombuffer(padded, np.uint8).reshape(len(moves), width).copy()

    def descend(self, place: Array) -> tuple[Array, Array]:
        """Returns the segment of each place on this line, and its place on the next line."""
        place = place.astype(self._kind, copy=False)
        segment: Array = self._guesses.take((place >> self._low_bits).astype(np.intp))
        wrong = np.flatnonzero(place >= self._ends.take(segment))
        segment[wrong] = self._ends.searchsorted(place[wrong], "right")
        place += self._to_below.take(segment)
        return segment, place

    def __sizeof__(self) -> int:
        long_numbers = [*self._ends, *self._to_below] if self._kind == "O" else []
        return sum(map(sys.getsizeof, [*vars(self).values(), *long_numbers]))


def _way_up(stages: Sequence[Stage], number: Array) -> list[tuple[Stage, Array]]:
    """Returns each stage with each number's segment in it, from the last stage to the first."""
    place = number - 1
    way_down = []
    for stage in stages:
        segment, place = stage.descend(place)
        way_down.append((stage, segment))
    return way_down[::-1]


def tree_columns(number: Array, stages: Sequence[Stage]) -> Columns:
    columns = empty_move_columns(number)
    for rows in chunks(len(number), _NUMBERS_A_CHUNK):
        # A single move takes its disk 1 from its peg 1 to its peg 2.
        disk = np.ones(len(number[rows]), np.uint16)
        source: Array = np.array(1)
        target: Array = np.array(2)
        for stage, segment in _way_up(stages, number[rows]):
            disk += stage.shifts.take(segment)
            its_pegs = segment << 4
            source = stage.pegs.take(its_pegs + source)
            target = stage.pegs.take(its_pegs + target)
        columns["disk"][rows] = disk
        columns["source"][rows] = source
        columns["target"][rows] = target
    return columns


def tree_placements(after: Array, start: bytes, stages: Sequence[Stage]) -> Array:
    placements = np.empty((len(after), len(start)), np.uint8)
    for rows in chunks(len(after), _BOARD_BYTES_A_CHUNK // len(start)):
        number = np.maximum(after[rows], 1)  # The start is filled in at the end.
        # A single move leaves its one disk on its peg 2.
        board: Array = np.full((len(number), 1), 2, np.uint8)
        for stage, segment in _way_up(stages, number):
            board = _in_parent(board, stage, segment)
        placements[rows] = board
    placements[np.flatnonzero(after == 0)] = list(start)
    return placements


def _in_parent(board: Array, stage: Stage, segment: Array) -> Array:
    """Writes the disks that each segment has moved over the board on which that segment began."""
    moved = stage.pegs.take((segment << 4)[:, None] + board)
    parent: Array = stage.boards.take(segment, axis=0)
    # Window w of a row is its disks from shift w on, as many as a segment's board has.
    windows = sliding_window_view(parent, moved.shape[1], axis=1, writeable=True)
    own_window = np.arange(len(segment)), stage.shifts.take(segment)
    windows[own_window] = windows[own_window] * (moved == 0) + moved
    return parent[:, : stage.disks]
