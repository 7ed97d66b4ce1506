"""`best_moves` on three pegs where only some moves are allowed, as in `solvers/restricted.py`.

From the smallest disk up, it keeps the shortest way from each `begin` to each `end`. A way begins
on a tower or on the row's own board, and ends on a tower or on the row's goal. A tower is named by
its peg. Of a way we keep only the length and the first move. A way that is the same for all rows
has arrays of one entry, which NumPy broadcasts.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from hanoi_core.array_types import Array, Columns
from hanoi_core.arrays.best_moves import (
    Goals,
    empty_columns,
    fill,
    goal_rows,
    largest_misplaced_disks,
)
from hanoi_core.arrays.chunks import chunks
from hanoi_core.packed import pack_move, unpack_move
from hanoi_core.rules import Allowed, third_peg

_BOARD = _GOAL = 0  # No tower is on peg 0.
_PEGS = (1, 2, 3)
_ENDS = list(product((_BOARD, *_PEGS), (_GOAL, *_PEGS)))
_CHUNK = 1 << 14
# A move is the number `disk << 8 | packed pegs`. This one is above all real moves.
_NO_MOVE = 2**32 - 1


class _Way(NamedTuple):
    length: Array
    first_move: Array


_Ways = dict[tuple[int, int], _Way]


def restricted_best_moves(allowed: Allowed, rows: Array, goals: Goals) -> Columns:
    """Returns each row's distance from its goal, and the first move of the shortest way."""
    columns = empty_columns(len(rows))
    for part in chunks(len(rows), _CHUNK):
        its_goals = goal_rows(goals if isinstance(goals, bytes) else goals[part])
        disks = largest_misplaced_disks(rows[part], its_goals).max()
        way = _board_to_goal(allowed, rows[part, :disks], its_goals[:, :disks])
        move = np.where(way.first_move == _NO_MOVE, 0, way.first_move)
        source, target = unpack_move(move & 255)
        fill(columns, part, (way.length, move >> 8, source, target))
    return columns


def _board_to_goal(allowed: Allowed, boards: Array, goals: Array) -> _Way:
    no_moves = _Way(np.zeros(1, np.uint64), np.full(1, _NO_MOVE, np.uint32))
    ways = dict.fromkeys(_ENDS, no_moves)
    for disk in range(1, boards.shape[1] + 1):
        level = _Level(allowed, disk, _wide_enough(ways, disk), boards, goals)
        ways = {ends: level.shortest(*ends) for ends in _ENDS}
    return ways[_BOARD, _GOAL]


def _wide_enough(ways: _Ways, disk: int) -> _Ways:
    """Turns the lengths into Python's ints, once a sum of three of them could outgrow 64 bits."""
    # With n disks, no way is longer than 3^n - 1 moves.
    if 3**disk <= 2**64 or ways[_BOARD, _GOAL].length.dtype == object:
        return ways
    if 3 * max(int(way.length.max()) for way in ways.values()) + 2 < 2**64:
        return ways
    return {ends: _Way(way.length.astype(object), way.first_move) for ends, way in ways.items()}


class _Level:
    """Finds the ways for `disk` and the smaller disks, from the ways for the smaller ones alone."""

    def __init__(
        self, allowed: Allowed, disk: int, smaller: _Ways, boards: Array, goals: Array
    ) -> None:
        self._allowed = allowed
        self._disk = disk
        self._smaller = smaller
        self._sources = _Choice(boards[:, disk - 1])
        self._targets = _Choice(goals[:, disk - 1])

    def shortest(self, begin: int, end: int) -> _Way:
        """Finds the way for each peg that the disk is on in any row. Each row picks its own."""
        if begin == _BOARD:
            return self._sources.pick([self._from(begin, end, peg) for peg in self._sources.pegs])
        return self._from(begin, end, source=begin)

    def _from(self, begin: int, end: int, source: int) -> _Way:
        if end == _GOAL:
            ways = [self._between(begin, end, source, peg) for peg in self._targets.pegs]
            return self._targets.pick(ways)
        return self._between(begin, end, source, target=end)

    def _between(self, begin: int, end: int, source: int, target: int) -> _Way:
        """Takes the disk from `source` to `target`. Any rules allow at least one of two ways."""
        smaller = self._smaller
        if source == target:
            return smaller[begin, end]
        third = third_peg(source, target)
        ways = []
        if (source, target) in self._allowed:
            # The smaller disks go to the third peg, the disk moves, and they go to the end.
            rest = smaller[third, end].length + 1
            ways.append(self._way(smaller[begin, third], pack_move(source, target), rest))
        if (source, third) in self._allowed and (third, target) in self._allowed:
            # They go to the target, the disk steps aside, they go to the source, the disk steps
            # home, and they go to the end.
            rest = smaller[target, source].length + 2 + smaller[source, end].length
            ways.append(self._way(smaller[begin, target], pack_move(source, third), rest))
        if len(ways) == 1:
            return ways[0]
        straight, round_about = ways
        goes_round = round_about.length < straight.length  # A tie goes to the straight way.
        return _Way(
            np.minimum(round_about.length, straight.length),
            np.where(goes_round, round_about.first_move, straight.first_move),
        )

    def _way(self, before: _Way, packed: int, rest: Array) -> _Way:
        """Returns `before` and then `rest` moves, of which the first is the disk's own."""
        own_move = np.uint32(self._disk << 8 | packed)
        # If `before` has a move, it is of a smaller disk, and so it is the lower number.
        return _Way(before.length + rest, np.minimum(before.first_move, own_move))


class _Choice:
    """The peg of one disk in each row, by which each row picks one of several ways."""

    def __init__(self, peg: Array) -> None:
        self._rows = len(peg)
        self.pegs: Sequence[int] = _PEGS if self._rows > 1 else [int(peg[0])]
        # This is each row's place in a flattened table, which has a line for each peg.
        self._index = (peg.astype(np.intp) - 1) * self._rows + np.arange(self._rows)

    def pick(self, ways: list[_Way]) -> _Way:
        """Takes a way for each of `pegs`."""
        if len(ways) == 1:
            return ways[0]
        lengths, first_moves = zip(*ways, strict=True)
        return _Way(self._picked(lengths), self._picked(first_moves))

    def _picked(self, options: Sequence[Array]) -> Array:
        """Does what `np.choose` would, several times as fast."""
        table = np.empty((len(options), self._rows), options[0].dtype)
        for row, option in zip(table, options, strict=True):
            row[:] = option
        picked: Array = table.take(self._index)
        return picked
