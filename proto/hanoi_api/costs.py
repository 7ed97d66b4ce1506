"""A request's cost, which its kind of puzzle reckons. Servers queue by it; clients hedge by it."""

from typing import Any

from hanoi_api.limits import MAX_BATCH, MAX_VECTORISED_BATCH
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import InvalidInputError
from hanoi_core.limits import MAX_DISKS
from hanoi_core.puzzle import Rules, rules_for

TRIVIAL = 500  # up to here, a look-up takes about as long as its call does
CHEAP = 100_000  # up to here, tens of milliseconds at most: any single look-up, and small batches


def cost_of(request: Any) -> int:
    """Before any work has gone into the request's boards or numbers."""
    puzzle, numbers = request.puzzle, len(getattr(request, "numbers", ()))
    try:
        rules = rules_for(puzzle.pegs or 3, puzzle.rules or "classic")
    except InvalidInputError:
        return 0  # it will be refused as quickly
    disks, as_columns = min(puzzle.disks, MAX_DISKS), isinstance(request, pb.BatchGetColumnsRequest)
    if as_columns:
        numbers //= request.number_bytes or 8
    most = MAX_VECTORISED_BATCH if as_columns and is_vectorised(rules, disks) else MAX_BATCH
    return cost(rules, disks, min(max(numbers, 1), most), as_columns)


def is_vectorised(rules: Rules, disks: int) -> bool:
    return rules.pegs == 3 and rules.is_classic and disks <= 64


def cost(rules: Rules, disks: int, numbers: int = 1, as_columns: bool = False) -> int:
    """Roughly the work of looking up that many moves or boards, apart from any search."""
    one = (disks + 32) * (1 if rules.is_classic else 8 if rules.pegs == 3 else 32)
    return one + numbers // 16 if as_columns and is_vectorised(rules, disks) else one * numbers
