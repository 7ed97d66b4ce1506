import shlex
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol

import click

import hanoi_robot
from hanoi_cli.commands.robot_options import (
    FIRMWARE,
    accept_zero_option,
    firmware_driver,
    rig_option,
    timeout_option,
)
from hanoi_cli.options import FILE, NUMBER, POSITION, disks_argument, solution_options
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import ExitCode, remark
from hanoi_core import InvalidInputError, Position, Solution
from hanoi_core.support.extras import require_extra
from hanoi_core.support.words import counted, grouped
from hanoi_robot import Driver, HaltError
from hanoi_robot.drivers.program import ProgramDriver
from hanoi_robot.rig_file import BUILT_IN_RIG, load_rig
from hanoi_robot.status import read_status
from hanoi_text.drawing import draw

_SAID_ONCE = ("--observed", "--accept-zero")


class _ClosingDriver(Driver, Protocol):
    def close(self) -> None: ...


@click.command(short_help="Carry the solution out, resuming from the journal.")
@disks_argument
@click.option("--journal", type=FILE, help="Where progress is kept; optional with --sim.")
@click.option("--exec", "command", metavar="CMD", help="Feed this controller JSON lines.")
@click.option("--serial", "port", metavar="PORT", help="Drive the board on this port or URL.")
@click.option("--dialect", type=click.Choice([*FIRMWARE, "plain"]), help="What the board speaks.")
@click.option("--sim", is_flag=True, help="Drive a simulated gantry.")
@click.option("--video", type=FILE, help="Record the simulator as a GIF.")
@rig_option
@click.option("--count", type=NUMBER, help="Stop cleanly after this many moves.")
@click.option("--observed", type=POSITION, help="What the board shows, with the gripper empty.")
@accept_zero_option
@timeout_option
@solution_options
def run(
    solution: Solution,
    journal: Path | None,
    count: int | None,
    observed: Position | None,
    **driver_options: Any,
) -> None:
    """Example: hanoi robot run 3 --journal run.db --serial /dev/ttyUSB0 --dialect grbl

    Carry the solution out with one of --exec, --serial and --sim. Run the same command again
    to carry on. After a halt (exit 4), no move is sent until --observed says what the board shows.
    """
    if journal is None and not driver_options["sim"]:
        raise InvalidInputError("--journal is required, except with --sim")
    tally = "Stopped."

    def on_progress(done: int, total: int) -> None:
        nonlocal tally
        word = "Finished" if done == total else "Stopped"
        tally = f"{word}: {grouped(done)} of {counted(total, 'move')} done."
        bar.update(done, total)

    try:
        with closing(_driver(solution.start, **driver_options)) as driver, ProgressBar() as bar:
            hanoi_robot.run(
                solution,
                driver,
                journal=journal,
                observed=observed,
                count=count,
                on_progress=on_progress,
            )
    except HaltError as halt:
        if journal:
            remark(describe_halt(halt, _same_command()))
        else:
            remark(f"The run {halt}\nWith no journal, carry on from the last certain board with:")
            remark(f"  {_same_command()} --observed {halt.before}")
        sys.exit(ExitCode.ROBOT_HALTED)
    except KeyboardInterrupt:
        if journal and journal.exists() and (latched := read_status(journal).halt):
            remark(describe_halt(latched, _same_command()))
        else:
            remark(f"{tally} Carry on with:\n  {_same_command()}" if journal else tally)
        raise
    remark(tally)


def _driver(
    start: Position,
    command: str | None,
    port: str | None,
    dialect: str | None,
    sim: bool,
    video: Path | None,
    rig_path: Path | None,
    timeout: float,
    accept_zero: tuple[float, ...] | None,
) -> _ClosingDriver:
    if [command is not None, port is not None, sim].count(True) != 1:
        raise InvalidInputError("give exactly one of --exec, --serial and --sim")
    if (port is None) != (dialect is None):
        raise InvalidInputError("--serial and --dialect go together")
    if video and not sim:
        raise InvalidInputError("--video needs --sim")
    if port is not None and dialect in FIRMWARE:
        return firmware_driver(start, port, dialect, rig_path, timeout, accept_zero)
    if accept_zero:
        raise InvalidInputError("--accept-zero needs --dialect grbl or marlin")
    rig = load_rig(rig_path or BUILT_IN_RIG)
    if rig_path or sim:
        rig.check_fits(start)
    if command is not None:
        return ProgramDriver(command, rig if rig_path else None, timeout)
    if port is not None:
        require_extra("--serial", "serial", "serial")
        from hanoi_robot.drivers.plain import PlainDriver

        return PlainDriver(port, rig.serial_baud, timeout)
    require_extra("--sim", "sim", "mujoco", "PIL")
    from hanoi_robot.drivers.video import Recorder

    recorder = Recorder(video) if video else None
    from hanoi_robot.drivers.simulator import Simulator

    return Simulator(rig, recorder)


def _same_command() -> str:
    """The command that was typed, less what the operator vouched for, which counts only once."""
    words, kept = iter(sys.argv), []
    for word in words:
        if word in _SAID_ONCE:
            next(words, None)
        elif word.partition("=")[0] not in _SAID_ONCE:
            kept.append(word)
    return shlex.join(kept)


def describe_halt(halt: HaltError, command: str, colour: bool = False) -> str:
    boards = {"is untouched": halt.before}
    if halt.after:
        boards = {"is as before that move": halt.before, "is as after it": halt.after}
    parts = [
        f"The run {halt}\nNo more moves will be sent. "
        "Once the machine is safe, empty the gripper and look at the board."
    ]
    parts += [
        f"If it {case}:\n{draw(board, colour)}\n  {command} --observed {board}"
        for case, board in boards.items()
    ]
    parts.append("If it shows another board, give that one: each stack from bottom to top.")
    return "\n\n".join(parts)
