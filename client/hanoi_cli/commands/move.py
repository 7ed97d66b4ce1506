import sys

import click

from hanoi_cli.formats import Format, format_option
from hanoi_cli.notation import parse_number
from hanoi_cli.options import disks_argument, solution_options
from hanoi_core import Solution


@click.command(short_help="Look up moves by number.")
@disks_argument
@click.argument("numbers", metavar="K...", nargs=-1, required=True)
@format_option
@solution_options
def move(solution: Solution, numbers: tuple[str, ...], format_name: str) -> None:
    """Example: hanoi move 64 1 2^63 last

    Look up each move K, in the same time whatever its number.
    """
    form = Format(format_name, solution.start.pegs)
    form.check_destination(sys.stdout.isatty())
    found = solution.moves_at(parse_number(text, solution.total_moves) for text in numbers)
    click.echo(form.header + b"".join(map(form.line, found)), nl=False)
