"""`best` for whole arrays of boards. It needs NumPy, so import it on first use.

`rows` has a placement in each row. `goals` is one placement for all, or has a row for each.
"""

from functools import partial

import numpy as np

from hanoi_core.array_types import Array, Columns
from hanoi_core.arrays.best_moves import (
    Goals,
    best_moves_one_by_one,
    by_goal,
    empty_columns,
    fill,
    largest_misplaced_disks,
)
from hanoi_core.arrays.classic_best_moves import classic_best_moves
from hanoi_core.arrays.restricted_best_moves import restricted_best_moves
from hanoi_core.arrays.search import table_best_moves
from hanoi_core.limits import most_searched_disks
from hanoi_core.rules import Rules
from hanoi_core.solvers import AT_THE_GOAL, best, proven_tower
from hanoi_core.solvers.frame_stewart import endings
from hanoi_core.solvers.search import board_number, table_for

# Setting arrays up takes about as long as this many single boards do.
_CLASSIC_ROWS_WORTH_ARRAYS = 8
_OTHER_ROWS_WORTH_ARRAYS = 64


def best_moves(rules: Rules, rows: Array, goals: Goals, max_search: int) -> Columns:
    if not rows.size:
        return empty_columns(len(rows))
    if rules.pegs > 3:
        return _on_more_pegs(rules, rows, goals, max_search)
    if rules.is_classic and len(rows) >= _CLASSIC_ROWS_WORTH_ARRAYS:
        return classic_best_moves(rows, goals)
    if len(rows) >= _OTHER_ROWS_WORTH_ARRAYS:
        return restricted_best_moves(rules.allowed, rows, goals)
    every = np.arange(len(rows))
    return best_moves_one_by_one(rows, goals, every, partial(best, rules, max_search=max_search))


def _on_more_pegs(rules: Rules, rows: Array, goals: Goals, max_search: int) -> Columns:
    largest = largest_misplaced_disks(rows, goals)
    # A board past the limit has an answer only if a proven solution shows it. Those go first,
    # so that a refusal does not wait for a search.
    far = np.flatnonzero(largest > most_searched_disks(rules.pegs, max_search))
    columns = best_moves_one_by_one(rows, goals, far, partial(best, rules, max_search=max_search))
    largest[far] = 0
    for goal, index in by_goal(goals, len(rows)):
        index = index[largest[index] > 0]
        if len(index):
            boards = rows[:, : largest[index].max()].take(index, axis=0)
            fill(columns, index, _searched(rules, boards, goal, max_search).values())
    return columns


def _searched(rules: Rules, rows: Array, goal: bytes, max_search: int) -> Columns:
    """Looks up boards in a search's table. The rows have only the disks that may be misplaced."""
    disks, pegs = rows.shape[1], rules.pegs
    known = {goal[:disks]: AT_THE_GOAL}
    if target := proven_tower(rules, goal):
        known |= endings(len(goal), pegs, target, disks)
    numbered = {board_number(board, pegs): move for board, move in known.items()}
    table = partial(table_for, rules, goal, disks, max_search)
    return table_best_moves(rows, pegs, rules.pairs, numbered, table)
