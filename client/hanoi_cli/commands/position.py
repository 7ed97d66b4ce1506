import click

from hanoi_cli.options import json_option
from hanoi_cli.reporting import report, wants_colour
from hanoi_cli.solving import Solving
from hanoi_core import InvalidInputError, Solution
from hanoi_core.support.svg import draw_svg
from hanoi_text.drawing import draw
from hanoi_text.notation import parse_number
from hanoi_text.records import position_record


@click.command(cls=Solving, short_help="Draw the board after K moves.")
@click.argument("number", metavar="K")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "svg"]),
    default="text",
    help="An SVG picture holds up to 64 disks.",
)
@json_option
def position(solution: Solution, number: str, format_name: str, as_json: bool) -> None:
    """Example: hanoi position 8 100

    Draw the board after K moves; 0 is the start.
    """
    if as_json and format_name == "svg":
        raise InvalidInputError("give --json or --format svg, not both")
    after = parse_number(number, solution.total_moves)
    board = solution.position(after)
    picture = draw_svg(board.stacks) if format_name == "svg" else draw(board, wants_colour())
    report(as_json, position_record(after, board), picture.rstrip("\n"))
