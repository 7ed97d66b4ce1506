"""The shortest way where there is no formula: from a table of every board's distance to the goal.

This is the one solver that needs memory for every board. The table comes from `arrays/search.py`,
and serves every question about its goal. It covers only the disks up to the largest misplaced
one, since no larger disk has to move. From each board, the solution takes the first move that
comes closer, in rising order of source and then target.
"""

from collections.abc import Callable, Iterator
from math import comb
from typing import NamedTuple

from hanoi_core.array_types import Array
from hanoi_core.blocks import Piece, count_blocks, join_pieces
from hanoi_core.limits import most_searched_disks, search_steps
from hanoi_core.packed import disk_bytes, move_byte, unpack_move
from hanoi_core.placement import largest_misplaced, stacks_of
from hanoi_core.rules import BestMove, Rules, can_move
from hanoi_core.search_watcher import search_watcher
from hanoi_core.solvers.solver import Solver
from hanoi_core.values import Counts
from hanoi_support.caches import MIB, Cache

_DIGITS = bytes.maketrans(bytes(range(1, 16)), b"0123456789abcde")


class Search(NamedTuple):
    rules: Rules
    goal: bytes  # It has only the disks that the search covers.


tables = Cache[Search, Array](36 * MIB)  # The largest table, of 32 MiB, fits.


def board_number(board: bytes, pegs: int) -> int:
    """Returns a board's index in a table: its pegs are digits, and disk 1's is the lowest."""
    return int(board[::-1].translate(_DIGITS), pegs)


def table_for(rules: Rules, goal: bytes, disks: int, max_search: int) -> Array:
    """Returns the distances of all boards on which only the `disks` smallest are misplaced."""
    pegs = rules.pegs
    largest = min(len(goal), most_searched_disks(pegs, max_search))
    for size in range(disks, largest + 1):
        table = tables.get(Search(rules, goal[:size]))
        if table is not None:
            # A table for more disks has these boards side by side, where the others are home.
            begin = board_number(bytes([1]) * disks + goal[disks:size], pegs)
            return table[begin : begin + pegs**disks]
    search = Search(rules, goal[:disks])
    return tables.keep(search, _searched_table(search))


def _searched_table(search: Search) -> Array:
    disks, pegs = len(search.goal), search.rules.pegs
    watch = search_watcher.get()

    def report(boards: int) -> None:
        if watch:
            watch(search, boards * comb(pegs, 2), search_steps(disks, pegs))

    report(0)  # The watcher may end the search here, before NumPy is loaded.
    from hanoi_core.arrays.search import distances_to

    return distances_to(board_number(search.goal, pegs), disks, pegs, search.rules.pairs, report)


def searched_best(rules: Rules, board: bytes, goal: bytes, max_search: int) -> BestMove:
    """Returns the distance of a board that is not the goal, and the first move that is closer."""
    disks = largest_misplaced(board, goal)
    table = table_for(rules, goal, disks, max_search)
    number = board_number(board[:disks], rules.pegs)
    distance = table.item(number)
    stacks = stacks_of(board[:disks], rules.pegs)
    for source, target in rules.pairs:
        if can_move(stacks[source - 1], stacks[target - 1]):
            disk = stacks[source - 1][-1]
            neighbour = number + (target - source) * rules.pegs ** (disk - 1)
            if table.item(neighbour) < distance:
                return distance, disk, source, target
    raise AssertionError("no move comes closer")


class Listed(Solver):
    """A solution that is short enough to keep whole, so that it need not keep its table."""

    def __init__(self, board: bytes, goal: bytes, best: Callable[[bytes], BestMove]) -> None:
        moving = largest_misplaced(board, goal)
        packed = []
        disks = []
        boards = [board[:moving]]
        while board != goal:
            _, disk, source, target = best(board)
            board = board[: disk - 1] + bytes([target]) + board[disk:]
            packed.append(move_byte(source, target))
            disks.append(disk_bytes(disk))
            boards.append(board[:moving])
        self._packed = b"".join(packed)
        self._disks = b"".join(disks)
        self._boards = b"\0".join(boards)  # No peg is 0, so `find` matches only a whole board.
        self._moving = moving
        self._resting = goal[moving:]
        self.total_moves = len(packed)

    def move(self, k: int) -> tuple[int, int, int]:
        disk = self._disks[2 * k - 2]  # A searched disk is small, so its low byte is all of it.
        source, target = unpack_move(self._packed[k - 1])
        return disk, source, target

    def placement(self, after: int) -> bytes:
        begin = after * (self._moving + 1)
        return self._boards[begin : begin + self._moving] + self._resting

    def locate(self, placement: bytes) -> int | None:
        begin = self._boards.find(placement[: self._moving])
        return self._if_shown(placement, begin // (self._moving + 1))

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        disks = self._disks[2 * first - 2 : 2 * last] if with_disks else b""
        yield self._packed[first - 1 : last], disks

    def counts(self, first: int, last: int, check: Callable[[], None]) -> Counts:
        pieces = self.pieces(first, last, with_disks=True)
        return count_blocks(join_pieces(pieces, first, self.total_moves + 1))

    def __sizeof__(self) -> int:
        return 500 + sum(map(len, (self._packed, self._disks, self._boards, self._resting)))
