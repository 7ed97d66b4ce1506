import sys

import click

from hanoi_cli.options import disks_argument, solution_options
from hanoi_core import Solution
from hanoi_text.explanation import explanation


@click.command(short_help="Show why move K is what it is.")
@disks_argument
@click.argument("number", metavar="K")
@solution_options
def explain(solution: Solution, number: str) -> None:
    """Example: hanoi explain 4 12

    Show why move K of the classic puzzle is what it is: its bits, its pegs, the Gray code,
    and the calls that the recursive solver would be inside.
    """
    click.echo(explanation(solution, number, sys.stdout.isatty()))
