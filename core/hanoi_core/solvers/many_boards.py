"""`best` for whole arrays of boards. It needs NumPy, so import it on first use."""

from functools import partial

from hanoi_core.arrays import Array, Columns
from hanoi_core.arrays.best_moves import (
    best_moves_one_by_one,
    by_goal,
    empty_columns,
    fill,
    formula_best_moves,
)
from hanoi_core.arrays.search import largest_misplaced_disks, table_best_moves
from hanoi_core.limits import most_searched_disks
from hanoi_core.rules import Rules
from hanoi_core.solvers import best, proven_tower
from hanoi_core.solvers.frame_stewart import endings
from hanoi_core.solvers.search import board_number, table_for


def best_moves(rules: Rules, rows: Array, goals: Array | bytes, max_search: int) -> Columns:
    """`best` for each row. There is one goal for all, or one for each."""
    if rows.size and rules.pegs == 3 and rules.is_classic and rows.shape[1] <= 64:
        return formula_best_moves(rows, goals)
    if rows.size and rules.pegs > 3:
        largest = largest_misplaced_disks(rows, goals)
        if largest.max() <= most_searched_disks(rules.pegs, max_search):
            columns = empty_columns(len(rows))
            for goal, index in by_goal(goals, len(rows)):
                if disks := int(largest[index].max()):
                    boards = rows[:, :disks].take(index, axis=0)
                    fill(columns, index, _searched(rules, boards, goal, max_search).values())
            return columns
    return best_moves_one_by_one(rows, goals, partial(best, rules, max_search=max_search))


def _searched(rules: Rules, rows: Array, goal: bytes, max_search: int) -> Columns:
    disks, pegs, target = rows.shape[1], rules.pegs, proven_tower(rules, goal)
    known = {goal[:disks]: (0, 0, 0, 0)} | (
        endings(len(goal), pegs, target, disks) if target else {}
    )
    numbered = {board_number(board, pegs): move for board, move in known.items()}
    table = partial(table_for, rules, goal, disks, max_search)
    return table_best_moves(rows, pegs, rules.pairs, numbered, table)
