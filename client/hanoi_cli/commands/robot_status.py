import json
import shlex
import shutil
import sys
import time
from pathlib import Path

import click

from hanoi_cli.commands.robot_run import describe_halt
from hanoi_cli.options import FILE, json_option
from hanoi_cli.reporting import wants_colour
from hanoi_cli.terminal import full_screen, paint, read_keys
from hanoi_core.support.words import counted, grouped
from hanoi_robot.status import RunStatus, poll_status, read_status
from hanoi_text.drawing import draw
from hanoi_text.records import json_number, rules_record

_POLL_SECONDS = 0.1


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
            last = _animate(journal)
        if last:
            _report(last, journal, as_json)
    else:
        for news in poll_status(journal):
            if news:
                _report(news, journal, as_json)
                if news.state == "finished":
                    return
            time.sleep(_POLL_SECONDS)


def _animate(journal: Path) -> RunStatus | None:
    """Returns the last status, once the run has finished or q is pressed."""
    last = None
    for news in poll_status(journal):
        if last := news or last:
            caption = f"{_headline(last)}   q quit\n{f'The run {last.halt}' if last.halt else ''}\n"
            columns, rows = shutil.get_terminal_size()
            board = last.progress.solve_plan().position(last.progress.done)
            paint(caption + draw(board, wants_colour(), columns, rows - caption.count("\n") - 1))
        if (last and last.state == "finished") or {"q", "Q"} & set(read_keys(_POLL_SECONDS)):
            break
    return last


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
