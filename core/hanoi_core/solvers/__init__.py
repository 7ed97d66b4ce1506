"""Which solver each kind of puzzle gets.

             the classic rules                          other rules
three pegs   classic.py, or any_to_any.py               restricted.py
more pegs    frame_stewart.py, or else search.py        search.py
"""

from functools import partial

from hanoi_core.arrays import BestMove
from hanoi_core.errors import InvalidInputError
from hanoi_core.leg import Leg
from hanoi_core.limits import MAX_RESTRICTED_DISKS, most_searched_disks
from hanoi_core.position import largest_misplaced, tower_peg
from hanoi_core.puzzle import Puzzle
from hanoi_core.rules import Rules
from hanoi_core.solvers.any_to_any import AnyToAny, best_to_tower
from hanoi_core.solvers.classic import OneLeg
from hanoi_core.solvers.frame_stewart import FrameStewart, is_proven_shortest, rest_from
from hanoi_core.solvers.restricted import restricted
from hanoi_core.solvers.search import Listed, searched_best
from hanoi_core.solvers.solver import Solver
from hanoi_support.caches import MIB, Cache

_searched = Cache[Puzzle, Listed](2 * MIB)


def check_solvable(puzzle: Puzzle, max_search: int) -> None:
    """Refuses a puzzle that `solver_for` cannot solve. This never searches."""
    if puzzle.is_searched and not is_known(puzzle.rules, puzzle.start, puzzle.goal, max_search):
        raise past_the_limit(puzzle.rules, puzzle.start, puzzle.goal, max_search)
    if puzzle.disks > MAX_RESTRICTED_DISKS and puzzle.pegs == 3 and not puzzle.rules.is_classic:
        raise InvalidInputError(
            f"the rules {puzzle.rules.name} allow up to {MAX_RESTRICTED_DISKS:,} disks, "
            f"not {puzzle.disks:,}: they take up to 3^n moves, which soon outgrows the limit on "
            "a number's digits"
        )


def solver_for(puzzle: Puzzle, max_search: int) -> Solver:
    rules, start, goal = puzzle.rules, puzzle.start, puzzle.goal
    source, target = tower_peg(start), tower_peg(goal)
    if rules.is_classic and source and target and source != target:
        if rules.pegs == 3:
            return OneLeg(Leg(1, len(start), source, target, 6 - source - target))
        return FrameStewart(len(start), rules.pegs, source, target)
    if rules.pegs == 3:
        return AnyToAny(start, goal) if rules.is_classic else restricted(rules.allowed, start, goal)
    return (
        _searched.get(puzzle)
        or _rest(rules, start, goal)
        or _searched.keep(
            puzzle, Listed(start, goal, partial(best, rules, goal=goal, max_search=max_search))
        )
    )


def is_known(rules: Rules, board: bytes, goal: bytes, max_search: int) -> bool:
    """Whether `best` has an answer. This never searches."""
    is_in_reach = rules.pegs == 3 or largest_misplaced(board, goal) <= most_searched_disks(
        rules.pegs, max_search
    )
    return is_in_reach or _rest(rules, board, goal) is not None


def is_proven(puzzle: Puzzle) -> bool:
    """Returns whether our solution of a puzzle is proven shortest."""
    return puzzle.is_searched or is_proven_shortest(puzzle.moving_disks, puzzle.pegs)


def distance(rules: Rules, board: bytes, goal: bytes, max_search: int) -> int | None:
    """Returns the fewest moves from a board to the goal, or None if that is not known."""
    if not is_known(rules, board, goal, max_search):
        return None
    return best(rules, board, goal, max_search)[0]


def best(rules: Rules, board: bytes, goal: bytes, max_search: int) -> BestMove:
    """The distance from a board to the goal, and the first move of the shortest way."""
    if rules.pegs == 3 and rules.is_classic and (target := tower_peg(goal)):
        return best_to_tower(board, target)
    if board == goal:
        return 0, 0, 0, 0
    is_three = rules.pegs == 3
    solver = (
        solver_for(Puzzle(rules, board, goal), max_search)
        if is_three
        else _rest(rules, board, goal)
    )
    if solver:
        return solver.total_moves, *solver.move(1)
    if largest_misplaced(board, goal) > most_searched_disks(rules.pegs, max_search):
        raise past_the_limit(rules, board, goal, max_search)
    return searched_best(rules, board, goal, max_search)


def proven_tower(rules: Rules, goal: bytes) -> int | None:
    """The goal's peg, if Frame and Stewart's solutions to this goal are proven shortest.

    From a board that one of them shows, the rest of it is then shortest, and needs no search.
    """
    is_proven = rules.is_classic and is_proven_shortest(len(goal), rules.pegs)
    return tower_peg(goal) if is_proven else None


def _rest(rules: Rules, board: bytes, goal: bytes) -> Solver | None:
    target = proven_tower(rules, goal)
    return rest_from(board, rules.pegs, target) if target and board != goal else None


def past_the_limit(rules: Rules, board: bytes, goal: bytes, max_search: int) -> InvalidInputError:
    most = most_searched_disks(rules.pegs, max_search)
    reach = f"a search is limited to the {most} smallest disks" if most else "searches are off"
    return InvalidInputError(
        f"on {rules.pegs} pegs only a search finds this shortest way. Disk "
        f"{largest_misplaced(board, goal):,} has to move, but {reach}. Moving a single tower "
        "under the classic rules needs no search"
    )
