"""Breadth-first search from the goal, a whole level at a time.

A board is a number in base `pegs`, whose lowest digit is the peg of the smallest disk, less one.
A move adds to that number. What it adds is found in two small tables, one for each half of the
disks: the smaller half decides, unless none of its disks is on either of the move's pegs.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np

from hanoi_core.arrays import Array, BestMove, Columns
from hanoi_core.arrays.best_moves import empty_columns, fill
from hanoi_core.arrays.columns import chunks
from hanoi_core.rules import PegPair

_NEIGHBOURS_A_CHUNK = 1 << 17


class _Moves:
    """Each column is some peg pairs, of which no board allows more than one."""

    def __init__(self, disks: int, pegs: int, columns: Sequence[Sequence[PegPair]]) -> None:
        self._pegs, self._columns = pegs, columns
        half = (disks + 1) // 2
        self._smaller, self._is_open = self._half(range(half))
        self._larger, _ = self._half(range(half, disks))
        self.chunk = _NEIGHBOURS_A_CHUNK // len(columns)

    def _half(self, disks: range) -> tuple[Array, Array]:
        """For each board of these disks and each column: the change, and whether it is open."""
        boards, empty = np.arange(self._pegs ** len(disks)), self._pegs**disks.stop
        worth = np.full((self._pegs + 1, len(boards)), empty)  # of the digit of each peg's top disk
        for digit, disk in reversed(list(enumerate(disks))):
            worth[boards // self._pegs**digit % self._pegs + 1, boards] = self._pegs**disk
        change, is_open = np.zeros((2, len(boards), len(self._columns)), np.int32)
        for column, pairs in enumerate(self._columns):
            for source, target in pairs:
                is_legal = worth[source] < worth[target]
                change[:, column] += is_legal * worth[source] * (target - source)
                is_open[:, column] = worth[source] == worth[target]
        return change, is_open

    def neighbours(self, boards: Array) -> Array:
        """A row for each board. Where a column has no legal move, the board stays as it is."""
        larger = boards // len(self._smaller)
        smaller = boards - larger * len(self._smaller)
        found: Array = self._larger.take(larger, axis=0)
        found *= self._is_open.take(smaller, axis=0)
        found += self._smaller.take(smaller, axis=0)
        found += boards[:, None]
        return found


def largest_misplaced_disks(rows: Array, goals: Array | bytes) -> Array:
    is_misplaced = rows != (np.frombuffer(goals, np.uint8) if isinstance(goals, bytes) else goals)
    largest = rows.shape[1] - is_misplaced[:, ::-1].argmax(axis=1)
    return np.where(is_misplaced.any(axis=1), largest, 0)


def distances_to(
    goal: int, disks: int, pegs: int, pairs: Sequence[PegPair], report: Callable[[int], None]
) -> Array:
    """The fewest moves from every board. `report` is told how many boards are done."""
    # Backwards from the goal. Between two pegs only the smaller top disk can move: one column.
    sides = combinations(range(1, pegs + 1), 2)
    backwards = [[pair[::-1] for pair in (side, side[::-1]) if pair in pairs] for side in sides]
    moves = _Moves(disks, pegs, [column for column in backwards if column])
    distances, is_new = np.zeros(pegs**disks, np.uint16), np.ones(pegs**disks, bool)
    level, distance, done = np.array([goal], np.int32), 0, 0
    is_new[goal] = False
    while len(level):
        distances[level] = distance
        reached = []
        for part in chunks(len(level), moves.chunk):
            # One column never takes two boards to the same new one, so no board is listed twice.
            for boards in moves.neighbours(level[part]).T.astype(np.intp, order="C"):
                new = boards.compress(is_new.take(boards))
                is_new[new] = False
                reached.append(new.astype(np.int32))
            report(done := done + len(level[part]))
        level, distance = np.concatenate(reached), distance + 1
    return distances.astype(np.min_scalar_type(distance))


def table_best_moves(
    rows: Array,
    pegs: int,
    pairs: Sequence[PegPair],
    known: Mapping[int, BestMove],
    table: Callable[[], Array],
) -> Columns:
    """For each board, its entry in `known`, or else the first of `pairs` that comes closer."""
    worth = pegs ** np.arange(rows.shape[1], dtype=np.int32)
    boards, columns = np.einsum("ij,j", rows - 1, worth), empty_columns(len(rows))
    is_known = np.isin(boards, list(known))
    if not is_known.all():
        distances, moves = table(), _Moves(rows.shape[1], pegs, [[pair] for pair in pairs])
        for part in chunks(len(boards), moves.chunk):
            here = boards[part]
            neighbours, distance = moves.neighbours(here), distances.take(here)
            first = (distances.take(neighbours) < distance[:, None]).argmax(axis=1)
            change = neighbours[np.arange(len(here)), first] - here
            disk = worth.searchsorted(abs(change), "right")
            fill(columns, part, (distance, disk, *np.array(pairs).take(first, axis=0).T))
    distinct, index = np.unique(boards[is_known], return_inverse=True)
    entries = np.array([known[board] for board in distinct.tolist()]).reshape(-1, 4)
    fill(columns, is_known, entries.take(index, axis=0).T)
    return columns
