from pathlib import Path

import click

from hanoi_cli.commands.robot_rig import gcode, rig, trial
from hanoi_cli.commands.robot_run import describe_halt, run
from hanoi_cli.options import (
    FILE,
    json_option,
)
from hanoi_cli.reporting import report, wants_colour
from hanoi_core.support.words import counted, grouped
from hanoi_robot.status import read_status
from hanoi_text.drawing import draw
from hanoi_text.records import json_number, rules_record


@click.group(short_help="Drive a robot or a simulator.", commands=[gcode, rig, run, trial])
def robot() -> None:
    """Example: hanoi robot run 3 --sim

    Drive a robot or a simulator, without repeating or skipping a physical move.
    """


@robot.command(short_help="Say how far a run has come.")
@click.option("--journal", type=FILE, required=True, help="The run's journal.")
@json_option
def status(journal: Path, as_json: bool) -> None:
    """Example: hanoi robot status --journal run.db

    Say how far a run has come, and whether it may carry on. It is safe during a run.
    """
    state, progress, halt = read_status(journal)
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
        "position": position.stacks,
        "goal": plan.goal.stacks,
    }
    text = f"{state.title()}: {grouped(done)} of {counted(plan.total_moves, 'move')} done"
    if plan.rules != "classic":
        text += f" under the rules {plan.rules}"
    if progress.plan > 1:
        text += f" in plan {progress.plan}; {counted(progress.moves_made, 'move')} made in all"
    if halt:
        picture = describe_halt(halt, "hanoi robot run ...", wants_colour())
    else:
        picture = draw(position, wants_colour())
    report(as_json, fields, f"{text}.\n{picture}")
