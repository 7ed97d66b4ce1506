"""The shortest route where there is no formula: from a table of every board's distance to the goal.

This is the one route that needs memory for every board. The table comes from `arrays/search.py`,
and serves every question about its goal. A route then takes, from each board, the first move that
comes closer, in rising order of source and then target.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from math import comb
from typing import NamedTuple

from hanoi_core.arrays import Array, BestMove, Columns
from hanoi_core.caches import MIB, cached
from hanoi_core.limits import MAX_SEARCH_STEPS
from hanoi_core.packing import Piece, pack_disk, pack_move
from hanoi_core.routes import Hop

Watch = Callable[[int, int], None]

_SETTINGS: ContextVar[tuple[int, Watch]] = ContextVar(
    "searching", default=(MAX_SEARCH_STEPS, lambda done, steps: None)
)


@contextmanager
def searching(most: int = MAX_SEARCH_STEPS, watch: Watch = lambda *_: None) -> Iterator[None]:
    """Within it, no search of more than `most` steps is made or used.

    `watch(done, steps)` is called before a search begins, with 0 done, and then about every
    millisecond. Whatever it raises ends the search.
    """
    token = _SETTINGS.set((min(most, MAX_SEARCH_STEPS), watch))
    try:
        yield
    finally:
        _SETTINGS.reset(token)


def search_steps(disks: int, pegs: int) -> int:
    """A search tries each pair of pegs on each board."""
    boards: int = pegs**disks
    return boards * comb(pegs, 2)


def most_disks(pegs: int) -> int:
    """How far a search reaches, here and now."""
    return _most_disks(pegs, _SETTINGS.get()[0])


@cached(MIB // 64)
def _most_disks(pegs: int, steps: int) -> int:
    return next(disks for disks in range(64) if search_steps(disks + 1, pegs) > steps)


class Listed(NamedTuple):
    """A route that is short enough to keep whole, so that it need not keep its table."""

    packed: bytes
    disks: bytes
    boards: bytes  # each placement in turn, followed by a zero

    @property
    def total_moves(self) -> int:
        return len(self.packed)

    def move(self, k: int) -> tuple[int, int, int]:
        return self.disks[2 * k - 2], *divmod(self.packed[k - 1], 16)

    def placement(self, after: int) -> bytes:
        size = self.boards.index(0) + 1
        return self.boards[after * size : (after + 1) * size - 1]

    def candidate(self, placement: bytes) -> int:
        return self.boards.find(placement) // (len(placement) + 1)

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        disks = self.disks[2 * first - 2 : 2 * last] if with_disks else b""
        yield self.packed[first - 1 : last], disks


class Search(NamedTuple):
    """All the ways to one goal. The search itself waits until an answer needs it."""

    pegs: int
    hops: tuple[Hop, ...]
    goal: bytes

    def distance(self, board: bytes) -> int:
        distance: int = _table(self).item(self._number(board))
        return distance

    def best(self, board: bytes) -> BestMove:
        table, number = _table(self), self._number(board)
        distance = table.item(number)
        for source, target in self.hops:
            top = board.find(source)
            if top >= 0 and target not in board[:top]:
                after = number + (target - source) * self.pegs**top
                if table.item(after) < distance:
                    return distance, top + 1, source, target
        return 0, 0, 0, 0

    def best_moves(self, rows: Array, known: Mapping[bytes, BestMove]) -> Columns:
        """`known` has the boards whose best move is settled already, the goal among them."""
        from hanoi_core.arrays.search import table_best_moves

        numbered = {self._number(board): best for board, best in known.items()}
        return table_best_moves(rows, self.pegs, self.hops, numbered, lambda: _table(self))

    def route(self, board: bytes, known: Mapping[bytes, BestMove]) -> Listed:
        packed, disks, boards = [], [], [board]
        while board != self.goal:
            _, disk, source, target = known.get(board) or self.best(board)
            board = board[: disk - 1] + bytes([target]) + board[disk:]
            packed.append(pack_move(source, target))
            disks.append(pack_disk(disk))
            boards.append(board)
        return Listed(b"".join(packed), b"".join(disks), b"\0".join(boards) + b"\0")

    def _number(self, board: bytes) -> int:
        return int(board[::-1].translate(_DIGITS), self.pegs)


_DIGITS = bytes.maketrans(bytes(range(1, 16)), b"0123456789abcde")


@cached(36 * MIB)  # the largest table, of 32 MiB, fits
def _table(search: Search) -> Array:
    disks, pegs, watch = len(search.goal), search.pegs, _SETTINGS.get()[1]
    watch(0, steps := search_steps(disks, pegs))
    from hanoi_core.arrays.search import distances_to

    goal = search._number(search.goal)
    return distances_to(
        goal, disks, pegs, search.hops, lambda boards: watch(boards * comb(pegs, 2), steps)
    )
