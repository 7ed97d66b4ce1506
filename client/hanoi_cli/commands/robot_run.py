import shlex
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import hanoi_robot
from hanoi_cli.commands.robot_options import (
    FIRMWARE,
    accept_zero_option,
    firmware_driver,
    rig_option,
    timeout_option,
)
from hanoi_cli.options import FILE, NUMBER, POSITION, force_option
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import ExitCode, remark
from hanoi_cli.solving import Solving
from hanoi_cli.whole_file import check_replaceable
from hanoi_core import InvalidInputError, Position, Solution
from hanoi_robot import Driver, HaltError, Rig, load_rig
from hanoi_robot.drivers.program import ProgramDriver
from hanoi_robot.rig_file import BUILT_IN_RIG
from hanoi_robot.status import read_status
from hanoi_support.extras import require_extra
from hanoi_support.words import counted, grouped
from hanoi_text.drawing import draw

_SAID_ONCE = ("--observed", "--accept-zero")


class _Resuming(Solving):
    """With no DISKS, the journal supplies each part of the puzzle that was not typed."""

    def invoke(self, ctx: click.Context) -> None:
        if (given := ctx.params)["disks"] is None:
            if not (given["journal"] and given["journal"].exists()):
                raise InvalidInputError("give DISKS, or a --journal that exists already")
            puzzle = read_status(given["journal"]).progress.puzzle
            stored = {
                "disks": puzzle.disks,
                "pegs": puzzle.pegs,
                "rules": puzzle.rules.name,
                "start": None if given["source"] else puzzle.position(puzzle.start),
                "goal": None if given["target"] else puzzle.position(puzzle.goal),
            }
            source_of = ctx.get_parameter_source
            given |= {k: v for k, v in stored.items() if source_of(k) is ParameterSource.DEFAULT}
        super().invoke(ctx)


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
@click.option("--observed", type=POSITION, help="What the board shows, with the gripper empty.")
@click.option(
    "--replans",
    type=NUMBER,
    default=0,
    help="How often an unplanned board may start a new plan, in place of a halt.  [default: 0]",
)
@accept_zero_option
@timeout_option
def run(
    solution: Solution,
    journal: Path | None,
    count: int | None,
    observed: Position | None,
    replans: int,
    **driver_options: Any,
) -> None:
    """Example: hanoi robot run 3 --journal run.db --listen 127.0.0.1:50052

    Carry the solution out with one of --listen, --exec, --serial and --sim. Run the same command
    again to carry on; with no DISKS, the puzzle is the journal's. After a halt (exit 4), no move
    is sent until --observed says what the board shows.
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
                replans=replans,
                on_progress=on_progress,
            )
    except HaltError as halt:
        if journal:
            remark(describe_halt(halt, _same_command()))
        else:
            remark(f"The run {halt}\nWith no journal, carry on from the last known board with:")
            remark(f"  {_same_command()} --observed {halt.observed or halt.before}")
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
    listen: str | None,
    listen_cert: Path | None,
    listen_key: Path | None,
    listen_ca: Path | None,
    plaintext: bool,
    command: str | None,
    port: str | None,
    dialect: str | None,
    sim: bool,
    video: Path | None,
    force: bool,
    rig_path: Path | None,
    timeout: float,
    accept_zero: tuple[float, ...] | None,
) -> Any:
    """A `Driver` that has `close`."""
    if sum(choice is not None for choice in (listen, command, port)) + sim != 1:
        raise InvalidInputError("give exactly one of --listen, --exec, --serial and --sim")
    pem_files = listen_cert, listen_key, listen_ca
    if listen is None and (plaintext or any(pem_files)):
        raise InvalidInputError("--plaintext and the --listen-... options need --listen")
    if (port is None) != (dialect is None):
        raise InvalidInputError("--serial and --dialect go together")
    if video and not sim:
        raise InvalidInputError("--video needs --sim")
    if video:
        check_replaceable(video, force)
    if port is not None and dialect in FIRMWARE:
        return firmware_driver(start, port, dialect, rig_path, timeout, accept_zero)
    if accept_zero:
        raise InvalidInputError("--accept-zero needs --dialect grbl or marlin")
    rig = load_rig(rig_path or BUILT_IN_RIG)
    if rig_path or sim:
        rig.check_fits(start)
    if listen is not None:
        return _listening_driver(listen, pem_files, plaintext, rig if rig_path else None, timeout)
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


def _listening_driver(
    listen: str,
    pem_files: tuple[Path | None, ...],
    plaintext: bool,
    rig: Rig | None,
    timeout: float,
) -> Driver:
    from hanoi_api.transport.address import parse_address
    from hanoi_api.transport.serving import server_credentials
    from hanoi_robot.drivers.listener import ListeningDriver

    address, flags = parse_address(listen), "--listen-cert, --listen-key and --listen-ca"
    if any(pem_files) and (plaintext or not all(pem_files)):
        raise InvalidInputError(f"{flags} go together, and exclude --plaintext")
    if not (address.is_loopback or all(pem_files) or plaintext):
        raise InvalidInputError(
            f"{address} is not a loopback address: give {flags}, "
            "or --plaintext to let anybody who can reach it be the controller"
        )
    return ListeningDriver(address, server_credentials(*pem_files), rig, timeout, _announce)


def _announce(address: object) -> None:
    click.echo(f"listening on {address}")
    remark("Waiting for a controller to connect and say `ready`.")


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
    known = [(halt.before, "is untouched")]
    if halt.after:
        known = [(halt.before, "is as before that move"), (halt.after, "is as after it")]
    if halt.observed:
        others = [(board, case) for board, case in known if board != halt.observed]
        known = [(halt.observed, "is as the robot reported"), *others]
    parts = [
        f"The run {halt}\nNo more moves will be sent. "
        "Once the machine is safe, empty the gripper and look at the board."
    ]
    parts += [
        f"If it {case}:\n{draw(board, colour)}\n  {command} --observed {board}"
        for board, case in known
    ]
    parts.append("If it shows another board, give that one: each stack from bottom to top.")
    return "\n\n".join(parts)
