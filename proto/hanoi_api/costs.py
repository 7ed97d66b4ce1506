"""What a request costs, apart from any search, in units of about 30 ns.

A server queues calls by their cost, and limits batches by it. A client hedges only cheap calls.
Costs come from a request's sizes alone, so they are known before any work has gone into it.
A row is one number or one board of a batch. The core says which batches it works out as arrays.
"""

from typing import NamedTuple

from hanoi_api.limits import (
    MAX_BATCH,
    MAX_PACKED_BATCH,
    MAX_RESPONSE_BYTES,
    MAX_WIDE_BATCH,
    WIDE_DIGITS,
)
from hanoi_api.messages import Request, decode_rules
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core.internal import (
    MAX_DISKS,
    MAX_SEARCH_STEPS,
    NUMBERS_WORTH_ARRAYS,
    Puzzle,
    Rules,
    estimated_entries,
    has_array_best_moves,
    needs_tables,
)

TRIVIAL = 500  # Up to here, a look-up takes about as long as its call does.
CHEAP = 100_000  # Up to here, it takes a few milliseconds, as any single look-up does.
_COSTLIEST = 1 << 24  # The rows of a full batch take half a second.
_PART = 1 << 18  # This much work comes between two checks that the caller is still waiting.
_MOVE_MESSAGE = 100  # Reading a number's digits and encoding its `Move` cost this much.
_ARRAY_PART_ROWS = 1 << 14  # With fewer rows in a part, setting its arrays up would cost too much.


class Price(NamedTuple):
    cost: int
    rows: int = 1
    most_rows: int = 1
    part_rows: int = 1  # The server works out this many rows at a time.


def cost(rules: Rules, disks: int) -> int:
    """Returns the cost of looking up one move or one board."""
    if rules.is_classic:
        return disks + 32
    if rules.pegs == 3:
        return 8 * (disks + 32)
    return disks + 1_400


def search_cost(steps: int) -> int:
    """Returns a search's cost, in its own steps. Even the smallest takes a millisecond."""
    return steps + 100_000


def counts_cost(puzzle: Puzzle, moves: int) -> int:
    """Returns the cost of counting a range of that many moves."""
    return 500 * puzzle.disks + 150 * estimated_entries(puzzle.rules, puzzle.disks, moves)


def price_of(request: Request, max_search: int = MAX_SEARCH_STEPS) -> Price:
    """Returns the price of a batch. Any other request costs as much as one look-up."""
    rules = decode_rules(request.puzzle)
    disks = min(max(request.puzzle.disks, 1), MAX_DISKS)
    match request:
        case pb.BatchGetMovesRequest():
            return _moves(request, rules, disks)
        case pb.BatchGetColumnsRequest():
            return _packed_numbers(request, rules, disks, board_bytes=0)
        case pb.BatchGetPlacementsRequest():
            return _packed_numbers(request, rules, disks, board_bytes=disks)
        case pb.BatchGetBestMovesRequest():
            return _best_moves(request, rules, disks, max_search)
    return Price(cost(rules, disks))


def _moves(request: pb.BatchGetMovesRequest, rules: Rules, disks: int) -> Price:
    rows = len(request.numbers)
    each = cost(rules, disks)
    if MAX_WIDE_BATCH < rows <= MAX_BATCH and max(map(len, request.numbers)) > WIDE_DIGITS:
        return Price(each * rows, rows, MAX_WIDE_BATCH)
    if rows < NUMBERS_WORTH_ARRAYS:
        return Price(each * max(rows, 1), rows, MAX_BATCH, _part_rows(each))
    return Price(_array_cost(rules, disks, rows) + _MOVE_MESSAGE * rows, rows, MAX_BATCH, MAX_BATCH)


def _packed_numbers(
    request: pb.BatchGetColumnsRequest | pb.BatchGetPlacementsRequest,
    rules: Rules,
    disks: int,
    board_bytes: int,
) -> Price:
    rows = len(request.numbers) // max(request.number_bytes or 8, 1)
    most = _most_rows(board_bytes)
    if request.number_bytes > 8:  # These numbers are too wide for an array of uint64.
        return _row_by_row(rows, cost(rules, disks), most)
    return Price(_array_cost(rules, disks, rows) + rows * board_bytes // 8, rows, most, most)


def _array_cost(rules: Rules, disks: int, rows: int) -> int:
    """Returns the cost of looking up an array of move numbers."""
    one = cost(rules, disks)
    if not needs_tables(rules):
        return one + rows // 2
    # The core builds tables only once they are cheaper than looking up each number.
    return one * min(rows + 1, NUMBERS_WORTH_ARRAYS) + 4 * rows


def _best_moves(
    request: pb.BatchGetBestMovesRequest, rules: Rules, disks: int, max_search: int
) -> Price:
    rows = len(request.placements) // disks
    one = cost(rules, disks)
    most = _most_rows(disks)
    if not has_array_best_moves(rules, disks, max_search):  # Each board is a puzzle to solve.
        price = _row_by_row(rows, one * (16 if rules.is_classic else 32), most)
    elif rules.pegs == 3 and not rules.is_classic:
        # For each disk, the first few dozen rows are slow, and the rest are quick.
        price = Price(disks * (min(170 * rows, 7_000) + 3 * rows), rows, most, _ARRAY_PART_ROWS)
    else:
        price = Price(one * min(rows, 8) + rows * max(8, disks // 8), rows, most, most)
    if rules.pegs > 3 and request.goals:
        # Each goal takes time even once its table is cached, and would take it again in each part.
        return price._replace(cost=price.cost + 10 * CHEAP + 100 * rows, part_rows=most)
    return price


def _most_rows(board_bytes: int) -> int:
    return min(MAX_PACKED_BATCH, MAX_RESPONSE_BYTES // max(board_bytes, 1))


def _row_by_row(rows: int, each: int, most: int) -> Price:
    """Prices a batch that may cost `_COSTLIEST`, or four times that if it has few rows."""
    few_rows = min(MAX_WIDE_BATCH, 4 * _COSTLIEST // each)
    affordable = max(_COSTLIEST // each, few_rows)
    return Price(each * max(rows, 1), rows, min(most, affordable), _part_rows(each))


def _part_rows(each: int) -> int:
    return max(1, _PART // each)
