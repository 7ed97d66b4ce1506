import click

from hanoi_cli.options import RATE, json_option
from hanoi_cli.reporting import report
from hanoi_cli.solving import Solving
from hanoi_core import Solution
from hanoi_core.support.words import counted, describe_move
from hanoi_text.quantities import duration
from hanoi_text.records import info_record


@click.command(cls=Solving, short_help="How many moves, the first one, and how long they take.")
@click.option("--rate", type=RATE, default=1.0, help="For the time taken.  [default: 1]")
@json_option
def info(solution: Solution, rate: float, as_json: bool) -> None:
    """Example: hanoi info 64 --rate 1e9

    Say how many moves the puzzle takes, which is first, and how long they would last.
    """
    if as_json:
        return report(True, info_record(solution), "")
    total = solution.total_moves
    proof = "the fewest possible" if solution.proven_shortest else "presumed shortest"
    puzzle = f"{counted(solution.disks, 'disk')} on {solution.pegs} pegs"
    if solution.rules != "classic":
        puzzle += f", under the rules {solution.rules}"
    click.echo(f"{puzzle}: {counted(total, 'move')}, {proof}.")
    if total:
        click.echo(f"The first move is {describe_move(*solution.move(1)[1:])}.")
        pace = "one move" if rate == 1 else f"{rate:,.12g} moves"
        click.echo(f"At {pace} a second, that is about {duration(total, rate)}.")
