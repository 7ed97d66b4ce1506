import click

from hanoi_cli.options import RATE, disks_argument, json_option, solution_options
from hanoi_cli.quantities import duration
from hanoi_cli.reporting import report
from hanoi_core import Solution
from hanoi_core.words import counted, describe_move


@click.command(short_help="How many moves, the first one, and how long they take.")
@disks_argument
@click.option("--rate", type=RATE, default=1.0, help="For the time taken.  [default: 1]")
@json_option
@solution_options
def info(solution: Solution, rate: float, as_json: bool) -> None:
    """Example: hanoi info 64 --rate 1e9

    Say how many moves the puzzle takes, which is first, and how long they would last.
    """
    total, start = solution.total_moves, solution.start
    first = solution.move(1) if total else None
    proof = "the fewest possible" if solution.proven_shortest else "presumed shortest"
    lines = [
        f"{counted(start.disks, 'disk')} on {start.pegs} pegs: {counted(total, 'move')}, {proof}."
    ]
    if first:
        lines.append(f"The first move is {describe_move(*first[1:])}.")
        pace = "one move" if rate == 1 else f"{rate:,.12g} moves"
        lines.append(f"At {pace} a second, that is about {duration(total, rate)}.")
    fields = {
        "disks": start.disks,
        "pegs": start.pegs,
        "total_moves": str(total),
        "proven_shortest": solution.proven_shortest,
        "first_move": first and {**first._asdict(), "number": "1"},
    }
    report(as_json, fields, "\n".join(lines))
