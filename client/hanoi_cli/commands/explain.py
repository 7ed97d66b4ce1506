import sys

import click

from hanoi_cli.solving import Solving
from hanoi_core import Solution
from hanoi_text.explanation import explanation


@click.command(cls=Solving, short_help="Explain the recursion, or why move K is what it is.")
@click.argument("number", metavar="[K]", required=False)
def explain(solution: Solution, number: str | None) -> None:
    """Example: hanoi explain 4 12

    For the classic puzzle. With K, explain that move by its bits, the Gray code and the recursive
    solver's calls. Without K, show the recursion and why n disks take 2^n - 1 moves.
    """
    click.echo(explanation(solution, number, sys.stdout.isatty()))
