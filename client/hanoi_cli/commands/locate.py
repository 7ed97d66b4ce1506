import sys

import click

from hanoi_cli.options import POSITION, json_option
from hanoi_cli.reporting import ExitCode, report
from hanoi_cli.solving import Solving
from hanoi_core import Position, Solution
from hanoi_core.support.words import counted
from hanoi_text.records import location_record


@click.command(cls=Solving, short_help="Which move leads to this board, and how far is the goal?")
@click.argument("position", type=POSITION)
@json_option
def locate(solution: Solution, position: Position, as_json: bool) -> None:
    """Example: hanoi locate 3 3/2,1/

    Say after how many moves the solution shows POSITION, and how far that is from the goal.
    POSITION lists each peg's stack from bottom to top: 3,2/1/ or [[3,2],[1],[]].
    Exits 1 if the solution does not pass through it.
    """
    after, moves_to_goal = solution.locate(position), solution.moves_to_goal(position)
    best_move = solution.best_move(position) if moves_to_goal else None
    text = "This board is not on the solution."
    if after is not None:
        text = f"This is the board after {counted(after, 'move')}."
    if moves_to_goal is not None:
        text += f"\nThe goal is {counted(moves_to_goal, 'move')} away."
    report(as_json, location_record(after, moves_to_goal, best_move), text)
    if after is None:
        sys.exit(ExitCode.ANSWER_IS_NO)
