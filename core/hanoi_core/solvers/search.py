"""The shortest way where there is no formula: from a table of every board's distance to the goal.

This is the one solver that needs memory for every board. The table comes from `arrays/search.py`,
and serves every question about its goal. It covers only the disks up to the largest misplaced
one, since no larger disk has to move. From each board, the solution takes the first move that
comes closer, in rising order of source and then target.
"""

from collections.abc import Callable, Iterator
from math import comb
from typing import NamedTuple

from hanoi_core.arrays import Array, BestMove
from hanoi_core.blocks import Piece
from hanoi_core.board import is_legal
from hanoi_core.limits import most_searched_disks, search_steps
from hanoi_core.packed import disk_bytes, move_byte
from hanoi_core.position import largest_misplaced, stacks_of
from hanoi_core.rules import Rules
from hanoi_core.search_watcher import search_watcher
from hanoi_core.solvers.solver import Solver
from hanoi_support.caches import MIB, Cache

_DIGITS = bytes.maketrans(bytes(range(1, 16)), b"0123456789abcde")


class Search(NamedTuple):
    rules: Rules
    goal: bytes  # of the disks that the search covers


tables = Cache[Search, Array](36 * MIB)  # the largest table, of 32 MiB, fits


def board_number(board: bytes, pegs: int) -> int:
    """Where a board is in a table."""
    return int(board[::-1].translate(_DIGITS), pegs)


def table_for(rules: Rules, goal: bytes, disks: int, max_search: int) -> Array:
    """The distances of all boards on which only that many disks, the smallest, are misplaced."""
    pegs = rules.pegs
    for size in range(disks, min(len(goal), most_searched_disks(pegs, max_search)) + 1):
        if (table := tables.get(Search(rules, goal[:size]))) is not None:
            # A table for more disks has these boards side by side, where the others are home.
            begin = board_number(bytes([1]) * disks + goal[disks:size], pegs)
            return table[begin : begin + pegs**disks]
    search, steps = Search(rules, goal[:disks]), search_steps(disks, pegs)

    def report(boards: int) -> None:
        if watch := search_watcher.get():
            watch(search, boards * comb(pegs, 2), steps)

    report(0)
    from hanoi_core.arrays.search import distances_to

    end = board_number(search.goal, pegs)
    return tables.keep(search, distances_to(end, disks, pegs, rules.pairs, report))


def searched_best(rules: Rules, board: bytes, goal: bytes, max_search: int) -> BestMove:
    disks = largest_misplaced(board, goal)
    table, board = table_for(rules, goal, disks, max_search), board[:disks]
    number = board_number(board, rules.pegs)
    distance, stacks = table.item(number), stacks_of(board, rules.pegs)
    for source, target in rules.pairs:
        if is_legal(rules.allowed, stacks, source, target):
            disk = stacks[source - 1][-1]
            if table.item(number + (target - source) * rules.pegs ** (disk - 1)) < distance:
                return distance, disk, source, target
    raise AssertionError("no move comes closer")


class Listed(Solver):
    """A solution that is short enough to keep whole, so that it need not keep its table."""

    def __init__(self, board: bytes, goal: bytes, best: Callable[[bytes], BestMove]) -> None:
        moving = largest_misplaced(board, goal)
        packed, disks, boards = [], [], [board[:moving]]
        while board != goal:
            _, disk, source, target = best(board)
            board = board[: disk - 1] + bytes([target]) + board[disk:]
            packed.append(move_byte(source, target))
            disks.append(disk_bytes(disk))
            boards.append(board[:moving])
        self._packed, self._disks = b"".join(packed), b"".join(disks)
        self._boards = b"\0".join(boards)  # no peg is 0, so a search for a board finds whole ones
        self._moving, self._resting, self.total_moves = moving, goal[moving:], len(packed)

    def move(self, k: int) -> tuple[int, int, int]:
        return self._disks[2 * k - 2], *divmod(self._packed[k - 1], 16)

    def placement(self, after: int) -> bytes:
        begin = after * (self._moving + 1)
        return self._boards[begin : begin + self._moving] + self._resting

    def candidate(self, placement: bytes) -> int:
        return self._boards.find(placement[: self._moving]) // (self._moving + 1)

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        disks = self._disks[2 * first - 2 : 2 * last] if with_disks else b""
        yield self._packed[first - 1 : last], disks

    def __sizeof__(self) -> int:
        return 500 + sum(map(len, (self._packed, self._disks, self._boards, self._resting)))
