"""Which moves are legal: the rule of the game, and the pairs of pegs that a puzzle allows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import SupportsIndex

from hanoi_core.array_types import IntOrArray
from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_PEGS, MIN_PEGS, number_between
from hanoi_core.names import peg_name
from hanoi_support.caches import KIB, cached, lazy
from hanoi_support.words import brief

PegPair = tuple[int, int]  # It is a source and a target.
Allowed = frozenset[PegPair]

# It is the distance to the goal, and the first move's disk, source and target; all 0 at the goal.
BestMove = tuple[int, int, int, int]

CLASSIC = "classic"
_LONGEST_TEXT_A_PEG = 70  # This is enough to list every move.


def third_peg(one: IntOrArray, other: IntOrArray) -> IntOrArray:
    """Of the pegs 1, 2 and 3, returns the one that is neither of these two."""
    third: IntOrArray = 6 - one - other
    return third


def can_move(here: Sequence[int], there: Sequence[int]) -> bool:
    """Applies the rule of the game: a top disk may go to an empty peg, or onto a larger disk."""
    if not here:
        return False
    return not there or there[-1] > here[-1]


@dataclass(frozen=True)
class Rules:
    pegs: int
    allowed: Allowed

    @lazy
    def is_classic(self) -> bool:
        return len(self.allowed) == self.pegs * (self.pegs - 1)

    @lazy
    def name(self) -> str:
        """The name that `rules=` takes. It is the same for every spelling of these rules."""
        for name, allowed in _named(self.pegs).items():
            if allowed == self.allowed:
                return name
        return ",".join(peg_name(source) + peg_name(target) for source, target in self.pairs)

    @lazy
    def pairs(self) -> tuple[PegPair, ...]:
        """Each source and target that a move may have, in rising order."""
        return tuple(sorted(self.allowed))

    def legal_moves(self, stacks: Sequence[Sequence[int]]) -> list[PegPair]:
        """Returns each legal move on a board, in rising order."""
        return [pair for pair in self.pairs if can_move(stacks[pair[0] - 1], stacks[pair[1] - 1])]

    def __sizeof__(self) -> int:
        return 600 + 200 * len(self.allowed)


def rules_for(pegs: SupportsIndex, text: str = CLASSIC) -> Rules:
    pegs = number_between(pegs, "the number of pegs", MIN_PEGS, MAX_PEGS)
    if not isinstance(text, str) or len(text) > _LONGEST_TEXT_A_PEG * pegs:
        raise _unknown_rules(text)
    return _read(pegs, text)


def _named(pegs: int) -> dict[str, Allowed]:
    every = list(permutations(range(1, pegs + 1), 2))
    return {
        CLASSIC: frozenset(every),
        "cyclic": frozenset((a, b) for a, b in every if b == a % pegs + 1),
        "adjacent": frozenset((a, b) for a, b in every if abs(a - b) == 1),
    }


@cached(512 * KIB)
def _read(pegs: int, text: str) -> Rules:
    if allowed := _named(pegs).get(text.strip().lower()):
        return Rules(pegs, allowed)
    moves = re.split(r"[\s,]+", text.strip().upper().strip(", "))
    if not all(re.fullmatch("[A-O]{2}", move) for move in moves):
        raise _unknown_rules(text)
    names = {peg_name(peg): peg for peg in range(1, pegs + 1)}
    for move in moves:
        if move[0] == move[1] or max(move) not in names:
            raise InvalidInputError(
                f"{move} in the rules is no move between two of the pegs A to {peg_name(pegs)}"
            )
    allowed = frozenset((names[move[0]], names[move[1]]) for move in moves)
    _check_connected(pegs, allowed)
    return Rules(pegs, allowed)


def _check_connected(pegs: int, allowed: Allowed) -> None:
    every = range(1, pegs + 1)
    reach = {peg: {peg} for peg in every}
    for source, target in allowed:
        reach[source].add(target)
    for via, source in permutations(every, 2):  # This is Warshall's algorithm.
        if via in reach[source]:
            reach[source] |= reach[via]
    for source, target in permutations(every, 2):
        if target not in reach[source]:
            raise InvalidInputError(
                f"these rules strand a peg: no disk can get from {peg_name(source)} to "
                f"{peg_name(target)}, and every peg must be able to reach every other"
            )


def _unknown_rules(text: object) -> InvalidInputError:
    return InvalidInputError(
        f"the rules are classic, cyclic, adjacent or the allowed moves, such as AB,BC,CA,AC; "
        f"not {brief(text)}"
    )
