"""The commands that work from a rig, and keep no journal."""

import sys
from contextlib import closing
from pathlib import Path

import click

from hanoi_cli.commands.robot_options import (
    FIRMWARE,
    accept_zero_option,
    firmware_driver,
    required_rig,
    rig_option,
    timeout_option,
)
from hanoi_cli.commands.robot_words import accepting_zero
from hanoi_cli.reporting import ExitCode, remark
from hanoi_cli.solving import Solving
from hanoi_core import Solution
from hanoi_core.internal import peg_name
from hanoi_robot.driver import DriverError, ZeroChangedError
from hanoi_robot.gcode import DIALECTS, program
from hanoi_robot.rig_file import BUILT_IN_RIG
from hanoi_support.interrupts import shielding


@click.command(short_help="Print the built-in rig, to edit.")
def rig() -> None:
    """Example: hanoi robot rig > rig.toml

    Print the built-in rig as commented TOML. Edit it to describe your machine.
    """
    click.echo(BUILT_IN_RIG.read_text(encoding="utf-8"), nl=False)


@click.command(cls=Solving, ranged=True, short_help="Write a G-code program.")
@click.option("--dialect", type=click.Choice(list(DIALECTS)), required=True, help="The controller.")
@rig_option
def gcode(solution: Solution, dialect: str, rig_path: Path | None, first: int, last: int) -> None:
    """Example: hanoi robot gcode 3 --rig rig.toml --dialect grbl > hanoi.nc

    Write a program for a machine that is already homed, with its gripper empty.
    """
    machine = required_rig(rig_path, solution.start)
    with closing(solution.steps(first, last)) as steps:
        lines = program(machine, DIALECTS[dialect], steps)
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()


@click.command(cls=Solving, short_help="Try the rig: take the empty gripper over each peg.")
@click.option("--serial", "port", metavar="PORT", required=True, help="The port or URL.")
@click.option("--dialect", type=click.Choice(FIRMWARE), required=True, help="The port's firmware.")
@rig_option
@timeout_option
@accept_zero_option
def trial(
    solution: Solution,
    port: str,
    dialect: str,
    rig_path: Path | None,
    timeout: float,
    accept_zero: tuple[float, ...] | None,
) -> None:
    """Example: hanoi robot trial 5 --rig rig.toml --serial /dev/ttyUSB0 --dialect grbl

    Home, then take the empty gripper over each peg at travel height. Make the first trial with
    no disks on the board, since homing may go down. It never grips. At a terminal it waits over
    each peg for Enter. Ctrl-C stops it. A fault is exit 4.
    """
    driver = firmware_driver(solution.start, port, dialect, rig_path, timeout, accept_zero)
    with closing(driver), shielding():  # Shielding makes SIGTERM act as Ctrl-C.
        try:
            driver.home(solution.pegs)
            for peg in range(1, solution.pegs + 1):
                place = driver.go_above(peg)
                _show(f"Over peg {peg_name(peg)}, the machine reports {place}.")
        except DriverError as error:
            stopped = driver.stop(str(error))
            remark(f"The trial halted: {error}.\n{stopped.report}")
            if isinstance(error, ZeroChangedError):
                option = accepting_zero(error.new_zero)
                remark(f"If the new zero is right, run the trial with {option}")
            sys.exit(ExitCode.ROBOT_HALTED)
        except KeyboardInterrupt:
            stopped = driver.stop("the trial was interrupted")
            remark(f"Stopped. {stopped.report}")
            raise


def _show(report: str) -> None:
    click.echo(report)
    if sys.stdin.isatty():
        remark("Is the gripper over the peg? Press Enter to go on, or Ctrl-C to stop.")
        if not sys.stdin.readline():
            raise KeyboardInterrupt
