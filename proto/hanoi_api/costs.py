"""What a request costs, apart from any search, in units of about 30 ns.

A server queues calls by their cost, and limits batches by it. A client hedges only cheap calls.
Costs come from a request's sizes alone, so they are known before any work has gone into it.
A row is one number or one board of a batch.
"""

from typing import Any, NamedTuple

from hanoi_api.limits import MAX_BATCH, MAX_BOARD_BYTES, MAX_PACKED_BATCH
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core.limits import DEFAULT_SEARCH_LIMIT, MAX_DISKS, SearchLimit
from hanoi_core.puzzle import Rules, rules_for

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


def price_of(request: Any, limit: SearchLimit = DEFAULT_SEARCH_LIMIT) -> Price:
    puzzle = request.puzzle
    rules = rules_for(puzzle.pegs or 3, puzzle.rules or "classic")
    disks = min(max(puzzle.disks, 1), MAX_DISKS)
    one, is_formula = cost(rules, disks), rules.is_classic and rules.pegs == 3
    if isinstance(request, pb.BatchGetMovesRequest):
        return _row_by_row(len(request.numbers), one, MAX_BATCH)
    most_boards = min(MAX_PACKED_BATCH, MAX_BOARD_BYTES // disks)
    if isinstance(request, pb.BatchGetBestMovesRequest):
        rows = len(request.placements) // disks
        is_searched = rules.pegs > 3 and disks <= limit.most_disks(rules.pegs)
        if is_searched or (is_formula and disks <= 64):
            price = Price(one + 8 * rows, rows, most_boards, most_boards)
        else:  # each board is a puzzle to solve
            price = _row_by_row(rows, one * (16 if rules.is_classic else 64), most_boards)
        if rules.pegs > 3 and request.goals:  # a goal takes time even once its table is cached
            return price._replace(cost=price.cost + 10 * CHEAP + 100 * rows, part_rows=most_boards)
        return price
    if isinstance(request, pb.BatchGetColumnsRequest | pb.BatchGetPlacementsRequest):
        rows = len(request.numbers) // max(request.number_bytes or 8, 1)
        as_boards = isinstance(request, pb.BatchGetPlacementsRequest)
        most = most_boards if as_boards else MAX_PACKED_BATCH
        if request.number_bytes > 8:  # too wide for an array of uint64
            return _row_by_row(rows, one, most)
        work = one + rows // 2 if is_formula else one * min(rows, _ROWS_WORTH_TABLES) + 4 * rows
        return Price(work + as_boards * rows * disks // 8, rows, most, most)
    return Price(one)


def _row_by_row(rows: int, each: int, most: int) -> Price:
    """A batch of the usual size may cost a few times more than a larger one may."""
    affordable = max(_COSTLIEST // each, min(MAX_BATCH, 4 * _COSTLIEST // each))
    return Price(each * max(rows, 1), rows, min(most, affordable), max(1, _PART // each))
