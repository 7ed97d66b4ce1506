"""The commands that answer one question about a solution."""

import sys

import click

from hanoi_cli.options import POSITION, RATE, check_format, format_option, json_option
from hanoi_cli.reporting import ExitCode, report, wants_colour
from hanoi_cli.solving import Solving
from hanoi_core import InvalidInputError, Position, Solution
from hanoi_core.internal import describe_move, draw_svg, location_of
from hanoi_support.words import counted
from hanoi_text.drawing import draw
from hanoi_text.explanation import explanation
from hanoi_text.moves_file import MovesFile
from hanoi_text.notation import parse_number
from hanoi_text.quantities import duration
from hanoi_text.records import info_record, location_record, position_record


@click.command(cls=Solving, short_help="How many moves, the first one, and how long they take.")
@click.option("--rate", type=RATE, default=1.0, help="For the time taken.  [default: 1]")
@json_option
def info(solution: Solution, rate: float, as_json: bool) -> None:
    """Example: hanoi info 64 --rate 1e9

    Say how many moves the puzzle takes, which is first, and how long they would last.
    """
    if as_json:
        report(True, info_record(solution), "")
        return
    total = solution.total_moves
    proof = "the fewest possible" if solution.proven_shortest else "presumed shortest"
    puzzle = f"{counted(solution.disks, 'disk')} on {solution.pegs} pegs"
    if solution.rules != "classic":
        puzzle += f", under the rules {solution.rules}"
    click.echo(f"{puzzle}: {counted(total, 'move')}, {proof}.")
    if total:
        _, disk, source, target = solution.move(1)
        click.echo(f"The first move is {describe_move(disk, source, target)}.")
        pace = "one move" if rate == 1 else f"{rate:,.12g} moves"
        click.echo(f"At {pace} a second, that is about {duration(total, rate)}.")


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


@click.command(cls=Solving, short_help="Which move leads to this board, and how far is the goal?")
@click.argument("position", type=POSITION)
@json_option
def locate(solution: Solution, position: Position, as_json: bool) -> None:
    """Example: hanoi locate 3 3/2,1/

    Say after how many moves the solution shows POSITION, and how far that is from the goal.
    POSITION lists each peg's stack from bottom to top: 3,2/1/ or [[3,2],[1],[]].
    Exits 1 if the solution does not pass through it.
    """
    location = location_of(solution, position, with_best_move=as_json)
    text = "This board is not on the solution."
    if location.after is not None:
        text = f"This is the board after {counted(location.after, 'move')}."
    if location.moves_to_goal is not None:
        text += f"\nThe goal is {counted(location.moves_to_goal, 'move')} away."
    report(as_json, location_record(location), text)
    if location.after is None:
        sys.exit(ExitCode.ANSWER_IS_NO)


@click.command(cls=Solving, short_help="Explain the recursion, or why move K is what it is.")
@click.argument("number", metavar="[K]", required=False)
def explain(solution: Solution, number: str | None) -> None:
    """Example: hanoi explain 4 12

    For the classic puzzle. With K, explain that move by its bits, the Gray code and the recursive
    solver's calls. Without K, show the recursion and why n disks take 2^n - 1 moves.
    """
    click.echo(explanation(solution, number, sys.stdout.isatty()))
