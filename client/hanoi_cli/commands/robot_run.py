"""`hanoi robot run`: its options, and what it says when the run ends."""

import math
import sys
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from hanoi_cli.commands.robot_driver import DriverOptions, make_driver
from hanoi_cli.commands.robot_options import (
    FIRMWARE,
    accept_zero_option,
    rig_option,
    timeout_option,
)
from hanoi_cli.commands.robot_words import describe_halt, describe_progress, same_command
from hanoi_cli.options import FILE, NUMBER, POSITION, Typed, force_option
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import ExitCode, remark
from hanoi_cli.solving import Solving
from hanoi_core import InvalidInputError, Position, Solution
from hanoi_robot import HaltError
from hanoi_robot.progress import Progress
from hanoi_robot.runner import Limits
from hanoi_robot.running import run_within
from hanoi_robot.status import RunStatus, read_status
from hanoi_support.words import grouped
from hanoi_text.notation import parse_number


def _parse_times(text: str) -> float:
    if text.strip().lower() == "forever":
        return math.inf
    try:
        return parse_number(text)
    except InvalidInputError as error:
        raise InvalidInputError(f"give a number, or forever. {error}") from None


_TIMES = Typed("n|forever", _parse_times)


class _Resuming(Solving):
    """With no DISKS, the journal supplies each part of the puzzle that was not typed."""

    def invoke(self, ctx: click.Context) -> None:
        if ctx.params["disks"] is None:
            for name, value in _stored_puzzle(ctx.params).items():
                if ctx.get_parameter_source(name) is ParameterSource.DEFAULT:
                    ctx.params[name] = value
        super().invoke(ctx)


def _stored_puzzle(given: dict[str, Any]) -> dict[str, object]:
    """Returns the journal's puzzle as options. A peg that was typed takes the place of a board."""
    journal = given["journal"]
    if not (journal and journal.exists()):
        raise InvalidInputError("give DISKS, or a --journal that exists already")
    puzzle = read_status(journal).progress.puzzle
    return {
        "disks": puzzle.disks,
        "pegs": puzzle.pegs,
        "rules": puzzle.rules.name,
        "start": None if given["source"] else puzzle.position(puzzle.start),
        "goal": None if given["target"] else puzzle.position(puzzle.goal),
    }


@click.command(cls=_Resuming, needs_disks=False, short_help="Carry the solution out, or resume it.")
@click.option("--journal", type=FILE, help="Where progress is kept; optional with --sim.")
@click.option("--listen", metavar="HOST:PORT", help="Wait here for a controller that speaks gRPC.")
@click.option("--listen-cert", type=FILE, help="The runner's certificate chain (PEM).")
@click.option("--listen-key", type=FILE, help="Its private key (PEM).")
@click.option("--listen-ca", type=FILE, help="Accept only controllers that this authority signed.")
@click.option("--plaintext", is_flag=True, help="Listen beyond loopback with no TLS, for anybody.")
@click.option("--exec", "command", metavar="CMD", help="Feed this controller JSON lines.")
@click.option("--serial", "port", metavar="PORT", help="Drive the board on this port or URL.")
@click.option("--dialect", type=click.Choice([*FIRMWARE, "plain"]), help="What the board speaks.")
@click.option("--sim", is_flag=True, help="Drive a simulated gantry.")
@click.option("--video", type=FILE, help="Record the simulator as a GIF.")
@force_option
@rig_option
@click.option("--count", type=NUMBER, help="Stop cleanly after this many moves.")
@click.option(
    "--laps",
    type=_TIMES,
    metavar="N|forever",
    default=1,
    help="Go there and back until the journal has this many laps.  [default: 1]",
)
@click.option("--observed", type=POSITION, help="What the board shows, with the gripper empty.")
@click.option(
    "--replans",
    type=NUMBER,
    default=0,
    help="How often an unplanned board may start a new plan, in place of a halt.  [default: 0]",
)
@click.option(
    "--reconnects",
    type=_TIMES,
    metavar="N|forever",
    default=0,
    help="How often a controller that sees the board may carry on after a lost connection "
    "or a crash.  [default: 0]",
)
@accept_zero_option
@timeout_option
def run(
    solution: Solution,
    journal: Path | None,
    count: int | None,
    laps: float,
    observed: Position | None,
    replans: int,
    reconnects: float,
    **driver_options: Any,
) -> None:
    """Example: hanoi robot run 3 --journal run.db --listen 127.0.0.1:50052

    Carry the solution out with one of --listen, --exec, --serial and --sim. Run the same command
    again to carry on; with no DISKS, the puzzle is the journal's. After a halt (exit 4), no move
    is sent until --observed says what the board shows.
    """
    options = DriverOptions(**driver_options)
    if journal is None and not options.sim:
        raise InvalidInputError("--journal is required, except with --sim")
    if reconnects and options.listen is None:
        raise InvalidInputError("--reconnects needs --listen")
    limits = Limits(count, laps, replans, reconnects)
    tally = _Tally()
    try:
        with closing(make_driver(options, solution.start)) as driver, closing(tally):
            run_within(limits, solution, driver, journal, observed, tally.update)
    except HaltError as halt:
        _report_halt(halt, journal)
        sys.exit(ExitCode.ROBOT_HALTED)
    except KeyboardInterrupt:
        _report_interruption(tally, journal)
        raise
    remark(tally.describe())


class _Tally:
    """The latest progress, with a bar for its plan."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._shown = ExitStack()

    def update(self, progress: Progress) -> None:
        last = self._progress
        if last is None or (last.lap, last.plan) != (progress.lap, progress.plan):
            self._shown.close()
            self._bar = self._shown.enter_context(ProgressBar())
        self._progress = progress
        self._bar.update(progress.done, progress.solve_plan().total_moves)

    def close(self) -> None:
        self._shown.close()

    def describe(self) -> str:
        progress = self._progress
        if progress is None:
            return "Stopped."
        if progress.is_finished:
            return f"Finished: {describe_progress(progress)}."
        text = f"Stopped: {describe_progress(progress)}."
        if progress.lap > progress.laps:
            text += f" Nothing moved: that lap needs --laps {grouped(progress.lap)} or more."
        return text


def _report_halt(halt: HaltError, journal: Path | None) -> None:
    if journal is None:
        remark(f"The run {halt}\nWith no journal, carry on from the last known board with:")
        remark(f"  {same_command()} --observed {halt.observed or halt.before}")
        return
    status = _stored_status(journal)
    remark(describe_halt(halt, same_command(), status.progress.new_zero if status else None))


def _report_interruption(tally: _Tally, journal: Path | None) -> None:
    if journal is None:
        remark(tally.describe())
        return
    status = _stored_status(journal)
    if status and status.halt:
        _report_halt(status.halt, journal)
    else:
        remark(f"{tally.describe()} Carry on with:\n  {same_command()}")


def _stored_status(journal: Path) -> RunStatus | None:
    """Returns None if the journal cannot be read, which may be why the run has ended."""
    with suppress(InvalidInputError):
        return read_status(journal)
    return None
