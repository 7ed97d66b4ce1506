"""What a request costs, apart from any search, in units of about 30 ns.

A server queues calls by their cost, and limits batches by it. A client hedges only cheap calls.
Costs come from a request's sizes alone, so they are known before any work has gone into it.
A row is one number or one board of a batch.
"""

from typing import Any, NamedTuple

from hanoi_api.limits import MAX_BATCH, MAX_BOARD_BYTES, MAX_PACKED_BATCH
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core.internal import (
    MAX_DISKS,
    MAX_SEARCH_STEPS,
    Rules,
    most_searched_disks,
    rules_for,
)

TRIVIAL = 500  # up to here, a look-up takes about as long as its call does
CHEAP = 100_000  # up to here, a few milliseconds: any single look-up, and small batches
_COSTLIEST = 1 << 24  # the rows of a full batch: half a second
_PART = 1 << 18  # the work between two checks that the caller is still waiting
_ROWS_WORTH_TABLES = 2_048  # the core walks a tree for each of fewer rows, and builds no tables


class Price(NamedTuple):
    cost: int
    rows: int = 1
    most_rows: int = 1
    part_rows: int = 1  # how many to work out at a time


def cost(rules: Rules, disks: int) -> int:
    """The cost of looking up one move or one board."""
    if rules.is_classic:
        return disks + 32
    return 8 * (disks + 32) if rules.pegs == 3 else disks + 1_400


def search_cost(steps: int) -> int:
    """A search is measured in its own steps. Even the smallest takes a millisecond to set up."""
    return steps + 100_000


def price_of(request: Any, max_search: int = MAX_SEARCH_STEPS) -> Price:
    puzzle, kind = request.puzzle, type(request)
    rules = rules_for(puzzle.pegs or 3, puzzle.rules or "classic")
    disks = min(max(puzzle.disks, 1), MAX_DISKS)
    if kind is pb.BatchGetMovesRequest:
        return _row_by_row(len(request.numbers), cost(rules, disks), MAX_BATCH)
    if kind is pb.BatchGetColumnsRequest:
        return _numbers(request, rules, disks, board_bytes=0)
    if kind is pb.BatchGetPlacementsRequest:
        return _numbers(request, rules, disks, board_bytes=disks)
    if kind is pb.BatchGetBestMovesRequest:
        return _best_moves(request, rules, disks, max_search)
    return Price(cost(rules, disks))


def _numbers(request: Any, rules: Rules, disks: int, board_bytes: int) -> Price:
    rows = len(request.numbers) // max(request.number_bytes or 8, 1)
    one, most = cost(rules, disks), _most_rows(board_bytes)
    if request.number_bytes > 8:  # too wide for an array of uint64
        return _row_by_row(rows, one, most)
    is_formula = rules.is_classic and rules.pegs == 3
    work = one + rows // 2 if is_formula else one * min(rows + 1, _ROWS_WORTH_TABLES) + 4 * rows
    return Price(work + rows * board_bytes // 8, rows, most, most)


def _best_moves(request: Any, rules: Rules, disks: int, max_search: int) -> Price:
    rows, one, most = len(request.placements) // disks, cost(rules, disks), _most_rows(disks)
    is_formula = rules.is_classic and rules.pegs == 3 and disks <= 64
    if is_formula or (rules.pegs > 3 and disks <= most_searched_disks(rules.pegs, max_search)):
        price = Price(one + 8 * rows, rows, most, most)
    else:  # each board is a puzzle to solve
        price = _row_by_row(rows, one * (16 if rules.is_classic else 64), most)
    if rules.pegs > 3 and request.goals:
        # Each goal takes time even once its table is cached, and would take it again in each part.
        return price._replace(cost=price.cost + 10 * CHEAP + 100 * rows, part_rows=most)
    return price


def _most_rows(board_bytes: int) -> int:
    return min(MAX_PACKED_BATCH, MAX_BOARD_BYTES // max(board_bytes, 1))


def _row_by_row(rows: int, each: int, most: int) -> Price:
    """A batch may cost `_COSTLIEST`, or four times as much if it has at most 1,024 rows."""
    affordable = max(_COSTLIEST // each, min(MAX_BATCH, 4 * _COSTLIEST // each))
    return Price(each * max(rows, 1), rows, min(most, affordable), max(1, _PART // each))
