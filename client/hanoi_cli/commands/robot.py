"""`hanoi robot`, which only gathers its commands."""

import click

from hanoi_cli.commands.robot_rig import gcode, rig, trial
from hanoi_cli.commands.robot_run import run
from hanoi_cli.commands.robot_status import status


@click.group(short_help="Drive a robot or a simulator.", commands=[gcode, rig, run, status, trial])
def robot() -> None:
    """Example: hanoi robot run 3 --sim

    Drive a robot or a simulator, without repeating or skipping a physical move.
    """
