"""Defines `hanoi verify`, which judges somebody's list of moves."""

import io
import sys
from typing import BinaryIO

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
    solution: Solution,
    file: BinaryIO,
    zero_based: bool,
    zero_based_disks: bool,
    pattern: str | None,
    extract: bool,
    format_name: str | None,
    as_json: bool,
) -> None:
    """Example: hanoi verify 2 - <<< 'A->B, A->C, B->C'

    Replay a list of moves: is it legal, does it solve the puzzle, and is it shortest?
    It may hold pairs, arrows, sentences, nested lists, boards, CSV or JSON lines.
    Exits 1 if it does not solve the puzzle, and 2 if it cannot be read or might be misread.
    """
    if format_name and FORMATS[format_name].is_binary:
        _refuse_text_options(
            {
                "--zero-based": zero_based,
                "--zero-based-disks": zero_based_disks,
                "--pattern": pattern is not None,
                "--extract": extract,
            }
        )
        verdict = verify_packed(solution, file)
    else:
        if file.isatty():
            remark("Type or paste the moves, then Ctrl-D.")
        verdict = verify_text(
            solution,
            io.TextIOWrapper(file, "utf-8-sig", errors="replace"),
            zero_based=zero_based,
            zero_based_disks=zero_based_disks,
            pattern=pattern,
            extract=extract,
        )
    for note in verdict.notes:
        remark(f"Note: {note}.")
    description = describe_verdict(verdict, solution, wants_colour(), zero_based)
    report(as_json, verdict_record(verdict), description)
    if not verdict.solved:
        sys.exit(ExitCode.ANSWER_IS_NO)


def _refuse_text_options(is_given: dict[str, bool]) -> None:
    for option in is_given:
        if is_given[option]:
            raise InvalidInputError(f"packed moves are read in one way only: leave out {option}")
