"""What gRPC and HTTP share of counting a range: its limit, its cost and its work.

The cost depends on the range's length, which only the solved puzzle tells. So a count takes two
turns. The first checks the range, as a single look-up. The second counts it, in the queue for its
cost. The limit on an answer's size also keeps that work under about two seconds.
"""

from collections.abc import Callable
from typing import NamedTuple

from hanoi_api.costs import counts_cost
from hanoi_api.limits import MAX_RESPONSE_BYTES
from hanoi_core import InvalidInputError
from hanoi_core.internal import Counts, LocalSolution, counts_of, estimated_entries

# One entry of an answer takes at most this much, apart from the digits of its count.
PROTOBUF_ENTRY_BYTES = 13
JSON_ENTRY_BYTES = len('{"disk": 10000, "source": 15, "target": 15, "count": ""}, ')


class Count(NamedTuple):
    """A range that is checked, and is still to be counted."""

    solution: LocalSolution
    first: int
    last: int

    @property
    def moves(self) -> int:
        return self.last - self.first + 1

    @property
    def cost(self) -> int:
        return counts_cost(self.solution.puzzle, self.moves)

    def most_bytes(self, entry_bytes: int) -> int:
        """Returns a bound on the answer's size, if an entry takes `entry_bytes` and its digits."""
        rules = self.solution.puzzle.rules
        digits = len(str(self.moves))
        if rules.pegs == 3:  # Each larger disk moves at most half as often, so digits fall evenly.
            digits = digits // 2 + 1
        return estimated_entries(rules, self.solution.disks, self.moves) * (entry_bytes + digits)

    def check_size(self, entry_bytes: int) -> None:
        size = self.most_bytes(entry_bytes)
        if size > MAX_RESPONSE_BYTES:
            raise InvalidInputError(
                f"the counts of this range may take {size:,} bytes, and a server's limit is "
                f"{MAX_RESPONSE_BYTES:,}: count a shorter range, or count without a server"
            )

    def run(self, check_wanted: Callable[[], None]) -> Counts:
        return counts_of(self.solution, self.first, self.last, check_wanted)
