"""A request's cost, which its kind of puzzle reckons. Servers queue by it; clients hedge by it."""

from typing import Any

from hanoi_api.limits import MAX_BATCH, MAX_VECTORISED_BATCH
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import InvalidInputError
from hanoi_core.kinds import rules_for
from hanoi_core.limits import MAX_DISKS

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
    most = MAX_VECTORISED_BATCH if as_columns and rules.is_vectorised(disks) else MAX_BATCH
    return rules.cost(disks, min(max(numbers, 1), most), as_columns)
