import io
import sys
from typing import Any, BinaryIO

import click

from hanoi_cli.options import json_option
from hanoi_cli.reporting import ExitCode, remark, report, wants_colour
from hanoi_cli.solving import Solving
from hanoi_core import InvalidInputError, Solution
from hanoi_text.formats import FORMATS
from hanoi_text.records import verdict_record
from hanoi_text.verdicts import describe_verdict, verify_packed, verify_text


@click.command(cls=Solving, short_help="Check somebody's list of moves.")
@click.argument("file", metavar="FILE|-", type=click.File("rb"))
@click.option("--zero-based", is_flag=True, help="The list numbers its pegs from 0.")
@click.option("--zero-based-disks", is_flag=True, help="The list numbers its disks from 0.")
@click.option(
    "--pattern",
    metavar="TEXT",
    help="A line of the list, with {number}, {disk}, {source}, {target}, and {} for anything.",
)
@click.option("--extract", is_flag=True, help="Find the answer inside prose or code.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice([name for name, form in FORMATS.items() if not form.is_table]),
    help="Needed only for packed; text in any form is recognised.",
)
@json_option
def verify(
    solution: Solution, file: BinaryIO, format_name: str | None, as_json: bool, **reading: Any
) -> None:
    """Example: hanoi verify 2 - <<< 'A->B, A->C, B->C'

    Replay a list of moves: is it legal, does it solve the puzzle, and is it shortest?
    It may hold pairs, arrows, sentences, nested lists, boards, CSV or JSON lines.
    Exits 1 if it does not solve the puzzle, and 2 if it cannot be read or might be misread.
    """
    if format_name != "packed":
        if file.isatty():
            remark("Type or paste the moves, then Ctrl-D.")
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace")
        verdict = verify_text(solution, text, **reading)
    elif given := [name for name, value in reading.items() if value not in (None, False)]:
        option = given[0].replace("_", "-")
        raise InvalidInputError(f"packed moves are read in one way only: leave out --{option}")
    else:
        verdict = verify_packed(solution, file)
    for note in verdict.notes:
        remark(f"Note: {note}.")
    description = describe_verdict(verdict, solution, wants_colour(), reading["zero_based"])
    report(as_json, verdict_record(verdict), description)
    if not verdict.solved:
        sys.exit(ExitCode.ANSWER_IS_NO)
