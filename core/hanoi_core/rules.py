"""Which moves are allowed, and what every kind of puzzle can say. Boards are placements."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from itertools import permutations
from typing import ClassVar

from hanoi_core.arrays import Array, BestMove, Columns
from hanoi_core.caches import lazy
from hanoi_core.errors import InvalidInputError
from hanoi_core.routes import Allowed, Hop, Route
from hanoi_core.words import brief, peg_name

CLASSIC = "classic"


@dataclass(frozen=True)
class Rules(ABC):
    """A kind of puzzle. The kinds are in `kinds.py`, and each says which routes solve it."""

    pegs: int
    allowed: Allowed

    weight: ClassVar[int]  # how much work a look-up is for each disk, where the formula's is 1

    @lazy
    def name(self) -> str:
        """As `rules=` takes it, and the same for every spelling."""
        listed = ",".join(peg_name(source) + peg_name(target) for source, target in self.moves)
        names = (name for name, allowed in named(self.pegs).items() if allowed == self.allowed)
        return next(names, listed)

    @lazy
    def moves(self) -> tuple[Hop, ...]:
        """Each source and target that a move may have, in rising order."""
        return tuple(sorted(self.allowed))

    def __sizeof__(self) -> int:
        return 600 + 200 * len(self.allowed)

    @abstractmethod
    def check(self, start: bytes, goal: bytes) -> None:
        """Refuses, with no work, a puzzle that has no route."""

    @abstractmethod
    def route(self, start: bytes, goal: bytes) -> Route: ...

    def knows_shortest(self, start: bytes, goal: bytes) -> bool:
        """Whether `distance` and `best` may be asked. This never searches."""
        return True

    def is_searched(self, start: bytes, goal: bytes) -> bool:
        """Whether it is one of the puzzles that, as a rule, only a search solves."""
        return False

    def is_vectorised(self, disks: int) -> bool:
        """Whether whole arrays of its moves can be worked out in 64-bit arithmetic."""
        return False

    def cost(self, disks: int, numbers: int = 1, as_columns: bool = False) -> int:
        """Roughly the work of looking up that many moves or boards, apart from any search."""
        one = (disks + 32) * self.weight
        return one + numbers // 16 if as_columns and self.is_vectorised(disks) else one * numbers

    def distance(self, start: bytes, goal: bytes) -> int:
        return self.route(start, goal).total_moves

    def best(self, start: bytes, goal: bytes) -> BestMove:
        route = self.route(start, goal)
        return (route.total_moves, *route.move(1)) if route.total_moves else (0, 0, 0, 0)

    def candidate(self, route: Route, placement: bytes) -> int:
        """The only number of moves after which `route` could show `placement`."""
        # A shortest route reaches each of its boards in the fewest moves.
        return self.distance(route.placement(0), placement)

    def best_moves(self, rows: Array, goals: Array | bytes) -> Columns:
        """`best` for each row. There is one goal for all, or one for each."""
        from hanoi_core.arrays.best_moves import best_moves_one_by_one

        return best_moves_one_by_one(rows, goals, self.best)


def named(pegs: int) -> dict[str, Allowed]:
    every = list(permutations(range(1, pegs + 1), 2))
    return {
        CLASSIC: frozenset(every),
        "cyclic": frozenset(hop for hop in every if hop[1] == hop[0] % pegs + 1),
        "adjacent": frozenset(hop for hop in every if abs(hop[1] - hop[0]) == 1),
    }


def read_allowed(pegs: int, text: str) -> Allowed:
    if allowed := named(pegs).get(text.strip().lower()):
        return allowed
    moves = re.split(r"[\s,]+", text.strip().upper().strip(", "))
    if not all(re.fullmatch("[A-O]{2}", move) for move in moves):
        raise unknown_rules(text)
    names = {peg_name(peg): peg for peg in range(1, pegs + 1)}
    for move in moves:
        if move[0] == move[1] or max(move) not in names:
            raise InvalidInputError(
                f"{move} in the rules is no move between two of the pegs A to {peg_name(pegs)}"
            )
    allowed = frozenset((names[move[0]], names[move[1]]) for move in moves)
    _check_connected(pegs, allowed)
    return allowed


def _check_connected(pegs: int, allowed: Allowed) -> None:
    every = range(1, pegs + 1)
    reach = {peg: {peg, *(target for source, target in allowed if source == peg)} for peg in every}
    for via, source in permutations(every, 2):  # Warshall's algorithm
        if via in reach[source]:
            reach[source] |= reach[via]
    for source, target in permutations(every, 2):
        if target not in reach[source]:
            raise InvalidInputError(
                f"these rules strand a peg: no disk can get from {peg_name(source)} to "
                f"{peg_name(target)}, and every peg must be able to reach every other"
            )


def unknown_rules(text: object) -> InvalidInputError:
    return InvalidInputError(
        f"the rules are classic, cyclic, adjacent or the allowed moves, such as AB,BC,CA,AC; "
        f"not {brief(text)}"
    )
