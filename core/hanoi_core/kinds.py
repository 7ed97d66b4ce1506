"""The kinds of puzzle, and the routes that solve each.

               the classic rules                          other rules
three pegs     ClassicRules: a leg, or any to any         RestrictedRules: the restricted route
more pegs      MorePegs: Frame-Stewart, or else search    SearchedRules: search
"""

from collections.abc import Mapping

from hanoi_core.arrays import Array, BestMove, Columns
from hanoi_core.caches import KIB, MIB, cached
from hanoi_core.errors import InvalidInputError
from hanoi_core.leg import Leg
from hanoi_core.limits import MAX_PEGS, MAX_RESTRICTED_DISKS, MIN_PEGS, number_between
from hanoi_core.position import tower_peg
from hanoi_core.routes import Route
from hanoi_core.routes.any_to_any import AnyToAny, best_to_tower
from hanoi_core.routes.frame_stewart import (
    Branch,
    Rest,
    best_moves_along,
    rest_from,
    tower_to_tower,
)
from hanoi_core.routes.restricted import Restricted
from hanoi_core.routes.search import Listed, Search, most_disks
from hanoi_core.rules import CLASSIC, Rules, read_allowed, unknown_rules
from hanoi_core.words import counted

_LONGEST_TEXT_A_PEG = 70  # of the rules: enough to list every move


class ClassicRules(Rules):
    weight = 1

    def check(self, start: bytes, goal: bytes) -> None:
        pass

    def route(self, start: bytes, goal: bytes) -> Leg | AnyToAny:
        source, target = tower_peg(start), tower_peg(goal)
        if source is None or target is None or source == target:
            return AnyToAny(start, goal)
        return Leg(1, len(start), source, target, 6 - source - target)

    def is_vectorised(self, disks: int) -> bool:
        return disks <= 64

    def distance(self, start: bytes, goal: bytes) -> int:
        return self.best(start, goal)[0]

    def best(self, start: bytes, goal: bytes) -> BestMove:
        target = tower_peg(goal)
        return best_to_tower(start, target) if target else super().best(start, goal)

    def best_moves(self, rows: Array, goals: Array | bytes) -> Columns:
        from hanoi_core.arrays.best_moves import formula_best_moves

        if rows.size and self.is_vectorised(rows.shape[1]):
            return formula_best_moves(rows, goals)
        return super().best_moves(rows, goals)


class RestrictedRules(Rules):
    weight = 8

    def check(self, start: bytes, goal: bytes) -> None:
        if len(start) > MAX_RESTRICTED_DISKS:
            raise InvalidInputError(
                f"the rules {self.name} allow up to {MAX_RESTRICTED_DISKS:,} disks, "
                f"not {len(start):,}: they take up to 3^n moves, which soon outgrows the limit on "
                "a number's digits"
            )

    def route(self, start: bytes, goal: bytes) -> Route:
        return Restricted(self.allowed, start, goal)


class SearchedRules(Rules):
    weight = 32  # a route is walked from end to end before its first move is known

    def check(self, start: bytes, goal: bytes) -> None:
        self._check_known(start, goal)

    def _check_known(self, start: bytes, goal: bytes) -> None:
        if not self.knows_shortest(start, goal):
            raise InvalidInputError(
                f"on {self.pegs} pegs only a search finds this shortest way, and it is limited to "
                f"{counted(most_disks(self.pegs), 'disk')}, not {len(start):,}; moving a single "
                "tower under the classic rules needs no search"
            )

    def route(self, start: bytes, goal: bytes) -> Route:
        self._check_known(start, goal)
        return _searched_route(self, start, goal)

    def knows_shortest(self, start: bytes, goal: bytes) -> bool:
        return len(start) <= most_disks(self.pegs) or start == goal

    def is_searched(self, start: bytes, goal: bytes) -> bool:
        return True

    def distance(self, start: bytes, goal: bytes) -> int:
        return 0 if start == goal else self.search(goal).distance(start)

    def best(self, start: bytes, goal: bytes) -> BestMove:
        self._check_known(start, goal)
        return (0, 0, 0, 0) if start == goal else self.search(goal).best(start)

    def candidate(self, route: Route, placement: bytes) -> int:
        assert isinstance(route, Listed | Branch | Rest)
        return route.candidate(placement)

    def best_moves(self, rows: Array, goals: Array | bytes) -> Columns:
        from hanoi_core.arrays.best_moves import by_goal, empty_columns, fill

        if not 0 < rows.shape[1] <= most_disks(self.pegs):
            return super().best_moves(rows, goals)
        columns = empty_columns(len(rows))
        for goal, index in by_goal(goals, len(rows)):
            found = self.search(goal).best_moves(rows.take(index, axis=0), self.known(goal))
            fill(columns, index, found.values())
        return columns

    def search(self, goal: bytes) -> Search:
        return Search(self.pegs, self.moves, goal)

    def known(self, goal: bytes) -> Mapping[bytes, BestMove]:
        """The boards whose best move needs no search."""
        return {goal: (0, 0, 0, 0)}


class MorePegs(SearchedRules):
    """Frame and Stewart's solution from each of its own boards, and a search from the others.

    That solution is proven shortest on four pegs. On more, the search agrees as far as it reaches.
    """

    weight = 1

    def check(self, start: bytes, goal: bytes) -> None:
        if self.is_searched(start, goal):
            self._check_known(start, goal)

    def route(self, start: bytes, goal: bytes) -> Route:
        if start != goal and not self.is_searched(start, goal):
            return tower_to_tower(len(start), self.pegs, start[0], goal[0])
        return self._rest(start, goal) or super().route(start, goal)

    def knows_shortest(self, start: bytes, goal: bytes) -> bool:
        return super().knows_shortest(start, goal) or self._rest(start, goal) is not None

    def is_searched(self, start: bytes, goal: bytes) -> bool:
        return tower_peg(start) is None or tower_peg(goal) is None

    def distance(self, start: bytes, goal: bytes) -> int:
        rest = self._rest(start, goal)
        return rest.total_moves if rest else super().distance(start, goal)

    def best(self, start: bytes, goal: bytes) -> BestMove:
        rest = self._rest(start, goal)
        return (rest.total_moves, *rest.move(1)) if rest else super().best(start, goal)

    def known(self, goal: bytes) -> Mapping[bytes, BestMove]:
        target = tower_peg(goal)
        along = best_moves_along(len(goal), self.pegs, target) if target else {}
        return {**along, **super().known(goal)}

    def _rest(self, start: bytes, goal: bytes) -> Rest | None:
        target, is_shortest = tower_peg(goal), self.pegs == 4 or len(goal) <= most_disks(self.pegs)
        if target and is_shortest and start != goal:
            return rest_from(start, self.pegs, target)
        return None


@cached(2 * MIB)
def _searched_route(rules: SearchedRules, start: bytes, goal: bytes) -> Listed:
    return rules.search(goal).route(start, {} if start == goal else rules.known(goal))


def rules_for(pegs: int, text: str = CLASSIC) -> Rules:
    pegs = number_between(pegs, "the number of pegs", MIN_PEGS, MAX_PEGS)
    if not isinstance(text, str) or len(text) > _LONGEST_TEXT_A_PEG * pegs:
        raise unknown_rules(text)
    return _read(pegs, text)


@cached(512 * KIB)
def _read(pegs: int, text: str) -> Rules:
    allowed = read_allowed(pegs, text)
    is_classic = len(allowed) == pegs * (pegs - 1)
    if pegs == 3:
        return ClassicRules(pegs, allowed) if is_classic else RestrictedRules(pegs, allowed)
    return MorePegs(pegs, allowed) if is_classic else SearchedRules(pegs, allowed)
