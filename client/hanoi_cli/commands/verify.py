import io
import sys
from dataclasses import asdict, replace
from typing import BinaryIO

import click

from hanoi_cli.drawing import draw, wants_colour
from hanoi_cli.formats import FORMAT_NAMES
from hanoi_cli.lists.reader import TextList, read_packed
from hanoi_cli.options import disks_argument, json_option, solution_options
from hanoi_cli.reporting import ExitCode, json_number, remark, report
from hanoi_core import InvalidInputError, Solution, Verdict
from hanoi_core.board import Board
from hanoi_core.verdict import replay
from hanoi_core.words import counted, grouped


@click.command(short_help="Check somebody's list of moves.")
@disks_argument
@click.argument("file", metavar="FILE|-", type=click.File("rb"))
@click.option("--zero-based", is_flag=True, help="The list numbers its pegs from 0.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMAT_NAMES),
    help="Needed only for packed; text in any form is recognised.",
)
@json_option
@solution_options
def verify(
    solution: Solution, file: BinaryIO, zero_based: bool, format_name: str | None, as_json: bool
) -> None:
    """Example: hanoi verify 2 - <<< 'A->B, A->C, B->C'

    Replay a list of moves: is it legal, does it solve the puzzle, and is it shortest?
    It may hold pairs, arrows, sentences, nested lists, CSV or JSON lines.
    Exits 1 if it does not solve the puzzle.
    """
    if format_name != "packed":
        verdict = _replay_text(solution, file, zero_based)
    elif zero_based:
        raise InvalidInputError("packed moves count pegs from 1: leave out --zero-based")
    else:
        verdict = replay(solution, Board(solution.start), read_packed(file))
    illegal = verdict.illegal
    fields = {
        "solved": verdict.solved,
        "optimal": verdict.optimal,
        "legal_moves": str(verdict.legal_moves),
        "illegal": illegal and {**asdict(illegal), "number": str(illegal.number)},
        "first_wasted": json_number(verdict.first_wasted),
        "moves_to_goal": json_number(verdict.moves_to_goal),
        "position": verdict.position.stacks,
    }
    report(as_json, fields, _describe(verdict, solution))
    if not verdict.solved:
        sys.exit(ExitCode.ANSWER_IS_NO)


def _replay_text(solution: Solution, file: BinaryIO, zero_based: bool) -> Verdict:
    if file.isatty():
        remark("Type or paste the moves, then Ctrl-D.")
    board = Board(solution.start)
    moves = TextList(io.TextIOWrapper(file, "utf-8-sig", errors="replace"), board, zero_based)
    verdict = replay(solution, board, moves)
    if verdict.illegal:
        if verdict.illegal.reason == "not the top disk" and moves.leading_numbers_are_disks:
            remark("Note: the leading numbers do not count the moves, so they were read as disks.")
        return replace(verdict, illegal=replace(verdict.illegal, line=moves.line))
    if moves.announced is not None and moves.announced != verdict.legal_moves:
        miscount = (
            f"the count on its first line is {grouped(moves.announced)}, "
            f"but the list holds {counted(verdict.legal_moves, 'move')}"
        )
        if verdict.solved:  # a list that contradicts itself is never passed
            raise InvalidInputError(miscount)
        remark(f"Note: {miscount}.")
    return verdict


def _describe(verdict: Verdict, solution: Solution) -> str:
    made = counted(verdict.legal_moves, "move")
    shortest = "shortest" if solution.proven_shortest else "presumed shortest"
    if verdict.optimal:
        return f"Solved in {made}, which is {shortest}."
    if verdict.solved:
        lines = [f"Solved in {made}, but the {shortest} takes {grouped(solution.total_moves)}."]
    else:
        lines = [f"Not solved after {counted(verdict.legal_moves, 'legal move')}."]
    if illegal := verdict.illegal:
        line = "" if illegal.line is None else f", on line {illegal.line},"
        lines.append(
            f"Move {illegal.number}{line} is illegal ({illegal.reason}): {illegal.detail}."
        )
    if verdict.first_wasted:
        lines.append(f"Move {verdict.first_wasted} is the first wasted one.")
    if not verdict.solved:
        if verdict.moves_to_goal is not None:
            lines.append(f"The goal is {counted(verdict.moves_to_goal, 'move')} from this board:")
        lines.append(draw(verdict.position, wants_colour()))
    return "\n".join(lines)
