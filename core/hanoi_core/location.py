"""Where a board is: on the solution, and on the way to the goal."""

from typing import NamedTuple

from hanoi_core.position import Position
from hanoi_core.solution import Solution
from hanoi_core.values import Move


class Location(NamedTuple):
    after: int | None  # It is None if the solution never shows the board.
    moves_to_goal: int | None  # It is None if the board is past the search's limit.
    best_move: Move | None  # It is None at the goal, and where `moves_to_goal` is None.


def location_of(solution: Solution, position: Position, with_best_move: bool = True) -> Location:
    """Answers `locate` for the command line, gRPC and HTTP alike.

    A remote solution finds the best move in this process, which may take a search. So a caller
    that will not show that move can leave it out.
    """
    after = solution.locate(position)
    moves_to_goal = solution.moves_to_goal(position)
    if with_best_move and moves_to_goal:
        return Location(after, moves_to_goal, solution.best_move(position))
    return Location(after, moves_to_goal, None)
