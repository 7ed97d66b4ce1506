import sys

import click

from hanoi_cli.options import check_format, format_option
from hanoi_cli.solving import Solving
from hanoi_core import Solution
from hanoi_text.moves_file import MovesFile
from hanoi_text.notation import parse_number


@click.command(cls=Solving, short_help="Look up moves by number.")
@click.argument("numbers", metavar="K...", nargs=-1, required=True)
@format_option
def move(solution: Solution, numbers: tuple[str, ...], format_name: str) -> None:
    """Example: hanoi move 64 1 2^63 last

    Look up each move K, without visiting the moves before it.
    """
    check_format(format_name, sys.stdout.fileno())
    found = solution.moves_at(parse_number(text, solution.total_moves) for text in numbers)
    file = MovesFile(solution, min(found).number, max(found).number, format_name)
    click.echo(file.encoder().encode_moves(found), nl=False)
