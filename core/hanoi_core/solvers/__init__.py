"""Which solver each kind of puzzle gets.

             the classic rules                          other rules
three pegs   classic.py, or any_to_any.py               restricted.py
more pegs    frame_stewart.py, or else search.py        search.py

Boards are placements here. `max_search` is the largest search allowed, in steps.
"""

from functools import partial

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_RESTRICTED_DISKS, most_searched_disks
from hanoi_core.placement import largest_misplaced, tower_peg
from hanoi_core.puzzle import Puzzle
from hanoi_core.rules import BestMove, Rules
from hanoi_core.solvers.any_to_any import AnyToAny, best_to_tower
from hanoi_core.solvers.classic import OneLeg
from hanoi_core.solvers.frame_stewart import FrameStewart, Sighting, is_proven_shortest, sighting_of
from hanoi_core.solvers.restricted import Restricted
from hanoi_core.solvers.search import Listed, searched_best
from hanoi_core.solvers.solver import Solver
from hanoi_support.caches import MIB, Cache

AT_THE_GOAL: BestMove = 0, 0, 0, 0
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
    if rules.pegs == 3:
        return _on_three_pegs(rules, start, goal)
    source, target = puzzle.source, puzzle.target
    if rules.is_classic and source and target and source != target:
        return FrameStewart(puzzle.disks, rules.pegs, source, target)
    if listed := _searched.get(puzzle):
        return listed
    if seen := _on_a_proven_solution(rules, start, goal):
        return FrameStewart(puzzle.disks, rules.pegs, seen.source, goal[0], seen.made)
    best_from = partial(best, rules, goal=goal, max_search=max_search)
    return _searched.keep(puzzle, Listed(start, goal, best_from))


def _on_three_pegs(rules: Rules, start: bytes, goal: bytes) -> Solver:
    if not rules.is_classic:
        return Restricted(rules.allowed, start, goal)
    source, target = tower_peg(start), tower_peg(goal)
    if source and target and source != target:
        return OneLeg(len(start), source, target)
    return AnyToAny(start, goal)


def is_proven(puzzle: Puzzle) -> bool:
    """Returns whether our solution of a puzzle is proven shortest."""
    return puzzle.is_searched or is_proven_shortest(puzzle.moving_disks, puzzle.pegs)


def is_known(rules: Rules, board: bytes, goal: bytes, max_search: int) -> bool:
    """Returns whether `best` has an answer. This never searches."""
    if rules.pegs == 3 or _is_in_reach(rules, board, goal, max_search):
        return True
    return _on_a_proven_solution(rules, board, goal) is not None


def distance(rules: Rules, board: bytes, goal: bytes, max_search: int) -> int | None:
    """Returns the fewest moves from a board to the goal, or None if that is not known."""
    found = _best_if_known(rules, board, goal, max_search)
    return None if found is None else found[0]


def best(rules: Rules, board: bytes, goal: bytes, max_search: int) -> BestMove:
    """Returns the distance from a board to the goal, and the first move of the shortest way."""
    found = _best_if_known(rules, board, goal, max_search)
    if found is None:
        raise past_the_limit(rules, board, goal, max_search)
    return found


def _best_if_known(rules: Rules, board: bytes, goal: bytes, max_search: int) -> BestMove | None:
    if board == goal:
        return AT_THE_GOAL
    if rules.pegs == 3:
        if rules.is_classic and (target := tower_peg(goal)):
            return best_to_tower(board, target)
        solver = _on_three_pegs(rules, board, goal)
        return solver.total_moves, *solver.move(1)
    if seen := _on_a_proven_solution(rules, board, goal):
        return seen.best_move
    if _is_in_reach(rules, board, goal, max_search):
        return searched_best(rules, board, goal, max_search)
    return None


def _is_in_reach(rules: Rules, board: bytes, goal: bytes, max_search: int) -> bool:
    return largest_misplaced(board, goal) <= most_searched_disks(rules.pegs, max_search)


def proven_tower(rules: Rules, goal: bytes) -> int | None:
    """Returns the goal's peg, if Frame and Stewart's solutions to this goal are proven shortest.

    From a board that one of them shows, the rest of it is then shortest, and needs no search.
    """
    if rules.is_classic and is_proven_shortest(len(goal), rules.pegs):
        return tower_peg(goal)
    return None


def _on_a_proven_solution(rules: Rules, board: bytes, goal: bytes) -> Sighting | None:
    target = proven_tower(rules, goal)
    if target is None or board == goal:
        return None
    return sighting_of(board, rules.pegs, target)


def past_the_limit(rules: Rules, board: bytes, goal: bytes, max_search: int) -> InvalidInputError:
    most = most_searched_disks(rules.pegs, max_search)
    reach = f"a search is limited to the {most} smallest disks" if most else "searches are off"
    return InvalidInputError(
        f"on {rules.pegs} pegs only a search finds this shortest way. Disk "
        f"{largest_misplaced(board, goal):,} has to move, but {reach}. Moving a single tower "
        "under the classic rules needs no search"
    )


def needs_tables(rules: Rules) -> bool:
    """Returns whether arrays of numbers need tables, which only many numbers are worth building."""
    return not (rules.is_classic and rules.pegs == 3)


def has_array_best_moves(rules: Rules, disks: int, max_search: int) -> bool:
    """Returns whether `best_moves` runs at array speed for every board of that many disks."""
    if rules.pegs > 3:
        return disks <= most_searched_disks(rules.pegs, max_search)
    # Under other rules, more disks may need Python's ints for each step of the work.
    return rules.is_classic or disks <= 40
