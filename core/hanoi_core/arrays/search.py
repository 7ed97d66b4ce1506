"""Breadth-first search from the goal, a whole level at a time.

A board is a number in base `pegs`, whose lowest digit is the peg of the smallest disk, less one.
A move adds to that number. What it adds is found in two small tables, one for each half of the
disks: the smaller half decides, unless none of its disks is on either of the move's pegs.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

import numpy as np

from hanoi_core.array_types import Array, Columns
from hanoi_core.arrays.best_moves import empty_columns, fill
from hanoi_core.arrays.chunks import chunks
from hanoi_core.rules import BestMove, PegPair

_NEIGHBOURS_A_CHUNK = 1 << 17


class _Moves:
    """Finds the neighbours of boards. A column is some peg pairs, of which at most one is legal."""

    def __init__(self, disks: int, pegs: int, columns: Sequence[Sequence[PegPair]]) -> None:
        self._pegs = pegs
        self._columns = columns
        half = (disks + 1) // 2
        self._smaller_change, self._is_open = self._half(range(half))
        self._larger_change, _ = self._half(range(half, disks))
        self.chunk = _NEIGHBOURS_A_CHUNK // len(columns)

    def _half(self, disks: range) -> tuple[Array, Array]:
        """Returns two tables, with a row for each board of these disks.

        One says what each column's move adds to the board. The other says whether the column is
        open to the larger half, because none of these disks is on its pegs.
        """
        pegs = self._pegs
        boards = np.arange(pegs ** len(disks))
        # A disk is worth its digit's place value. An empty peg is worth more than any disk.
        top_worth = np.full((pegs + 1, len(boards)), pegs**disks.stop)
        for digit, disk in reversed(list(enumerate(disks))):
            peg = boards // pegs**digit % pegs + 1
            top_worth[peg, boards] = pegs**disk
        change = np.zeros((len(boards), len(self._columns)), np.int32)
        is_open = np.zeros_like(change)
        for column, pairs in enumerate(self._columns):
            for source, target in pairs:
                is_legal = top_worth[source] < top_worth[target]
                change[:, column] += is_legal * top_worth[source] * (target - source)
                is_open[:, column] = top_worth[source] == top_worth[target]
        return change, is_open

    def neighbours(self, boards: Array) -> Array:
        """Returns a row for each board. A column with no legal move holds the board itself."""
        larger = boards // len(self._smaller_change)
        smaller = boards - larger * len(self._smaller_change)
        found: Array = self._larger_change.take(larger, axis=0)
        found *= self._is_open.take(smaller, axis=0)
        found += self._smaller_change.take(smaller, axis=0)
        found += boards[:, None]
        return found


def _backwards(pegs: int, pairs: Sequence[PegPair]) -> list[list[PegPair]]:
    """Returns the moves that undo the allowed ones, with a column for each two pegs.

    Between two pegs only the smaller top disk can move, so both directions share a column.
    """
    columns = []
    for one, other in combinations(range(1, pegs + 1), 2):
        both = (one, other), (other, one)
        if column := [(target, source) for source, target in both if (source, target) in pairs]:
            columns.append(column)
    return columns


def distances_to(
    goal: int, disks: int, pegs: int, pairs: Sequence[PegPair], report: Callable[[int], None]
) -> Array:
    """Returns the fewest moves from every board. `report` is told how many boards are done."""
    moves = _Moves(disks, pegs, _backwards(pegs, pairs))
    distances = np.zeros(pegs**disks, np.uint16)
    is_new = np.ones(pegs**disks, bool)
    is_new[goal] = False
    level = np.array([goal], np.int32)
    distance = 0
    done = 0
    while len(level):
        distances[level] = distance
        reached = []
        for part in chunks(len(level), moves.chunk):
            # One column never takes two boards to the same new one, so no board is listed twice.
            for boards in moves.neighbours(level[part]).T.astype(np.intp, order="C"):
                new = boards.compress(is_new.take(boards))
                is_new[new] = False
                reached.append(new.astype(np.int32))
            done += len(level[part])
            report(done)
        level = np.concatenate(reached)
        distance += 1
    return distances.astype(np.min_scalar_type(distance))


def table_best_moves(
    rows: Array,
    pegs: int,
    pairs: Sequence[PegPair],
    known: Mapping[int, BestMove],
    table: Callable[[], Array],
) -> Columns:
    """Returns each board's entry in `known`, or else the first of `pairs` that comes closer.

    `table` gives the distances. It may search, so it is called only if some board is not known.
    """
    worth = pegs ** np.arange(rows.shape[1], dtype=np.int32)
    boards = np.einsum("ij,j", rows - 1, worth)
    columns = empty_columns(len(rows))
    is_known = np.isin(boards, list(known))
    if not is_known.all():
        distances = table()
        moves = _Moves(rows.shape[1], pegs, [[pair] for pair in pairs])
        for part in chunks(len(boards), moves.chunk):
            here = boards[part]
            neighbours = moves.neighbours(here)
            distance = distances.take(here)
            first = (distances.take(neighbours) < distance[:, None]).argmax(axis=1)
            change = neighbours[np.arange(len(here)), first] - here
            disk = worth.searchsorted(abs(change), "right")
            source, target = np.array(pairs).take(first, axis=0).T
            fill(columns, part, (distance, disk, source, target))
    distinct, index = np.unique(boards[is_known], return_inverse=True)
    entries = np.array([known[board] for board in distinct.tolist()]).reshape(-1, 4)
    fill(columns, is_known, entries.take(index, axis=0).T)
    return columns
