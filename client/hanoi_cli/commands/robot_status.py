"""`hanoi robot status`."""

import json
import shlex
import shutil
import sys
import time
from pathlib import Path

import click

from hanoi_cli.commands.robot_words import describe_halt, describe_progress
from hanoi_cli.options import FILE, json_option
from hanoi_cli.reporting import wants_colour
from hanoi_cli.terminal import full_screen, paint, read_keys
from hanoi_robot.status import RunStatus, read_status, watch_status
from hanoi_support.words import counted
from hanoi_text.drawing import draw
from hanoi_text.records import json_number, rules_record


@click.command(short_help="Say how far a run has come.")
@click.option("--journal", type=FILE, required=True, help="The run's journal.")
@click.option("--watch", is_flag=True, help="Show each change, until the run has finished.")
@json_option
def status(journal: Path, watch: bool, as_json: bool) -> None:
    """Example: hanoi robot status --journal run.db --watch

    Say how far a run has come, and whether it may carry on. It is safe during a run.
    """
    if not watch:
        _report(read_status(journal), journal, as_json)
    elif sys.stdout.isatty() and not as_json:
        with full_screen():
            for news in watch_status(journal, _wait_for_q):
                _paint(news)
        _report(news, journal, as_json)
    else:
        for news in watch_status(journal, time.sleep):
            _report(news, journal, as_json)


def _wait_for_q(seconds: float) -> bool:
    return bool({"q", "Q"} & set(read_keys(seconds)))


def _paint(status: RunStatus) -> None:
    caption = f"{_headline(status)}   q quit\n{status.halt or ''}\n"
    columns, rows = shutil.get_terminal_size()
    rows_left = rows - caption.count("\n") - 1
    paint(caption + draw(status.progress.board, wants_colour(), columns, rows_left))


def _headline(status: RunStatus) -> str:
    progress = status.progress
    text = f"{status.state.title()}: {describe_progress(progress)}"
    if progress.rules != "classic":
        text += f" under the rules {progress.rules}"
    if progress.plan > 1:
        text += f" in plan {progress.plan}"
    if progress.plan > 1 or progress.lap > 1:
        text += f"; {counted(progress.moves_made, 'move')} made in all"
    return f"{text}."


def _report(status: RunStatus, journal: Path, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(_record(status)))
        return
    if status.halt:
        command = f"hanoi robot run --journal {shlex.quote(str(journal))} ..."
        picture = describe_halt(status.halt, command, status.progress.new_zero, wants_colour())
    else:
        picture = draw(status.progress.board, wants_colour())
    click.echo(f"{_headline(status)}\n{picture}")


def _record(status: RunStatus) -> dict[str, object]:
    progress = status.progress
    plan = progress.solve_plan()
    halt = status.halt
    return {
        "state": status.state,
        "disks": plan.disks,
        "pegs": plan.pegs,
        **rules_record(plan),
        "lap": str(progress.lap),
        "plan": progress.plan,
        "done": str(progress.done),
        "total_moves": str(plan.total_moves),
        "moves_made": str(progress.moves_made),
        "in_flight": json_number(progress.done + 1 if progress.in_flight else None),
        "halt": str(halt) if halt else None,
        "observed": halt.observed.stacks if halt and halt.observed else None,
        "position": progress.board.stacks,
        "goal": plan.goal.stacks,
    }
