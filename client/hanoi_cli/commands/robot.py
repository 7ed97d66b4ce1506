import json
import shlex
import shutil
import sys
import time
from pathlib import Path

import click

from hanoi_cli.commands.robot_rig import gcode, rig, trial
from hanoi_cli.commands.robot_run import describe_halt, run
from hanoi_cli.options import FILE, json_option
from hanoi_cli.reporting import wants_colour
from hanoi_cli.terminal import full_screen, paint, read_keys
from hanoi_robot.status import RunStatus, read_status, watch_status
from hanoi_support.words import counted, grouped
from hanoi_text.drawing import draw
from hanoi_text.records import json_number, rules_record


@click.group(short_help="Drive a robot or a simulator.", commands=[gcode, rig, run, trial])
def robot() -> None:
    """Example: hanoi robot run 3 --sim

    Drive a robot or a simulator, without repeating or skipping a physical move.
    """


@robot.command(short_help="Say how far a run has come.")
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
    board = status.progress.solve_plan().position(status.progress.done)
    paint(caption + draw(board, wants_colour(), columns, rows - caption.count("\n") - 1))


def _headline(status: RunStatus) -> str:
    progress, plan = status.progress, status.progress.solve_plan()
    text = f"{status.state.title()}: {grouped(progress.done)} of "
    text += f"{counted(plan.total_moves, 'move')} done"
    if plan.rules != "classic":
        text += f" under the rules {plan.rules}"
    if progress.plan > 1:
        text += f" in plan {progress.plan}; {counted(progress.moves_made, 'move')} made in all"
    return f"{text}."


def _report(status: RunStatus, journal: Path, as_json: bool) -> None:
    state, progress, halt = status
    plan, done = progress.solve_plan(), progress.done
    position = plan.position(done)
    fields = {
        "state": state,
        "disks": position.disks,
        "pegs": position.pegs,
        **rules_record(plan),
        "plan": progress.plan,
        "done": str(done),
        "total_moves": str(plan.total_moves),
        "moves_made": str(progress.moves_made),
        "in_flight": json_number(done + 1 if progress.in_flight else None),
        "halt": str(halt) if halt else None,
        "observed": halt.observed.stacks if halt and halt.observed else None,
        "position": position.stacks,
        "goal": plan.goal.stacks,
    }
    if halt:
        command = f"hanoi robot run --journal {shlex.quote(str(journal))} ..."
        picture = describe_halt(halt, command, wants_colour())
    else:
        picture = draw(position, wants_colour())
    click.echo(json.dumps(fields) if as_json else f"{_headline(status)}\n{picture}")
