"""`hanoi count`."""

import click

from hanoi_cli.options import json_option
from hanoi_cli.reporting import report
from hanoi_cli.solving import Solving
from hanoi_core import Solution
from hanoi_text.count_tables import count_tables
from hanoi_text.records import counts_record


@click.command(cls=Solving, ranged=True, short_help="Count a range's moves, by disk and by pegs.")
@json_option
def count(solution: Solution, first: int, last: int, as_json: bool) -> None:
    """Example: hanoi count 64 --first 1e18 --count 1e15

    Say how often each disk moves in a range, and how often each pair of pegs is used, without
    visiting the moves. With --json, give the count of each disk for each pair of pegs.
    """
    counts = solution.counts(first, last)
    if as_json:
        report(True, counts_record(counts), "")
    else:
        report(False, {}, count_tables(counts))
