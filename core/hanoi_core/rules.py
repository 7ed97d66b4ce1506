"""Which moves are allowed, and their name."""

import re
from dataclasses import dataclass
from itertools import permutations
from typing import SupportsIndex

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_PEGS, MIN_PEGS, number_between
from hanoi_core.names import peg_name
from hanoi_support.caches import KIB, cached, lazy
from hanoi_support.words import brief

PegPair = tuple[int, int]  # a source and a target
Allowed = frozenset[PegPair]

CLASSIC = "classic"
_LONGEST_TEXT_A_PEG = 70  # enough to list every move


@dataclass(frozen=True)
class Rules:
    pegs: int
    allowed: Allowed

    @lazy
    def is_classic(self) -> bool:
        return len(self.allowed) == self.pegs * (self.pegs - 1)

    @lazy
    def name(self) -> str:
        """As `rules=` takes it, and the same for every spelling."""
        listed = ",".join(peg_name(source) + peg_name(target) for source, target in self.pairs)
        names = (name for name, allowed in _named(self.pegs).items() if allowed == self.allowed)
        return next(names, listed)

    @lazy
    def pairs(self) -> tuple[PegPair, ...]:
        """Each source and target that a move may have, in rising order."""
        return tuple(sorted(self.allowed))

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
        "cyclic": frozenset(pair for pair in every if pair[1] == pair[0] % pegs + 1),
        "adjacent": frozenset(pair for pair in every if abs(pair[1] - pair[0]) == 1),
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


def _unknown_rules(text: object) -> InvalidInputError:
    return InvalidInputError(
        f"the rules are classic, cyclic, adjacent or the allowed moves, such as AB,BC,CA,AC; "
        f"not {brief(text)}"
    )
