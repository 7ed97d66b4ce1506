"""The options of `hanoi robot run` that choose a driver, and the driver that they describe."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hanoi_cli.commands.robot_options import FIRMWARE, firmware_driver, fitting_rig
from hanoi_cli.disk import mention_partials
from hanoi_cli.reporting import remark
from hanoi_core import InvalidInputError, Position
from hanoi_robot import Rig
from hanoi_robot.drivers.program import ProgramDriver
from hanoi_robot.rig import PlainRig, SimulatorRig
from hanoi_robot.rig_file import BUILT_IN_RIG, read_rig
from hanoi_support.durable import check_replaceable
from hanoi_support.extras import require_extra

if TYPE_CHECKING:  # Each of these needs a library that is slow to import, or may be missing.
    from hanoi_robot.drivers.firmware import FirmwareDriver
    from hanoi_robot.drivers.listener import ListeningDriver
    from hanoi_robot.drivers.plain import PlainDriver
    from hanoi_robot.drivers.simulator import Simulator

_TLS_FLAGS = "--listen-cert, --listen-key and --listen-ca"


@dataclass(frozen=True)
class DriverOptions:
    listen: str | None
    listen_cert: Path | None
    listen_key: Path | None
    listen_ca: Path | None
    plaintext: bool
    command: str | None
    port: str | None
    dialect: str | None
    sim: bool
    video: Path | None
    force: bool
    rig_path: Path | None
    timeout: float
    accept_zero: tuple[float, ...] | None

    @property
    def pem_files(self) -> tuple[Path | None, Path | None, Path | None]:
        return self.listen_cert, self.listen_key, self.listen_ca


def make_driver(
    options: DriverOptions, start: Position
) -> "ListeningDriver | ProgramDriver | FirmwareDriver | PlainDriver | Simulator":
    """Returns the driver, which has touched no machine yet. The caller must close it."""
    _check_combination(options)
    if options.listen is not None:
        return _listening_driver(options.listen, options, start)
    if options.command is not None:
        return ProgramDriver(options.command, _given_rig(options, start), options.timeout)
    if options.port is None:
        return _simulator(options, start)
    if options.dialect not in FIRMWARE:
        return _plain_driver(options.port, options, start)
    return firmware_driver(
        start, options.port, options.dialect, options.rig_path, options.timeout, options.accept_zero
    )


def _check_combination(options: DriverOptions) -> None:
    named = [name for name in (options.listen, options.command, options.port) if name is not None]
    if len(named) != (0 if options.sim else 1):
        raise InvalidInputError("give exactly one of --listen, --exec, --serial and --sim")
    if options.listen is None and (options.plaintext or any(options.pem_files)):
        raise InvalidInputError("--plaintext and the --listen-... options need --listen")
    if (options.port is None) != (options.dialect is None):
        raise InvalidInputError("--serial and --dialect go together")
    if options.video and not options.sim:
        raise InvalidInputError("--video needs --sim")
    if options.accept_zero and options.dialect not in FIRMWARE:
        raise InvalidInputError("--accept-zero needs --dialect grbl or marlin")


def _given_rig(options: DriverOptions, start: Position) -> Rig | None:
    return fitting_rig(options.rig_path, Rig, start) if options.rig_path else None


def _listening_driver(listen: str, options: DriverOptions, start: Position) -> "ListeningDriver":
    from hanoi_api.transport.address import parse_address
    from hanoi_api.transport.serving import server_credentials
    from hanoi_robot.drivers.listener import ListeningDriver

    rig = _given_rig(options, start)
    address = parse_address(listen)
    has_tls = all(options.pem_files)
    if any(options.pem_files) and (options.plaintext or not has_tls):
        raise InvalidInputError(f"{_TLS_FLAGS} go together, and exclude --plaintext")
    if not (address.is_loopback or has_tls or options.plaintext):
        raise InvalidInputError(
            f"{address} is not a loopback address: give {_TLS_FLAGS}, "
            "or --plaintext to let anybody who can reach it be the controller"
        )
    credentials = server_credentials(*options.pem_files)
    return ListeningDriver(address, credentials, rig, options.timeout, _announce)


def _announce(address: object) -> None:
    click.echo(f"listening on {address}")
    remark("Waiting for a controller to connect and say `ready`.")


def _plain_driver(port: str, options: DriverOptions, start: Position) -> "PlainDriver":
    if options.rig_path:
        rig = fitting_rig(options.rig_path, PlainRig, start)
    else:  # Only its baud rate is used, so the puzzle need not fit it.
        rig = read_rig(BUILT_IN_RIG, PlainRig)
    require_extra("--serial", "serial", "serial")
    from hanoi_robot.drivers.plain import PlainDriver

    return PlainDriver(port, rig.serial_baud, options.timeout)


def _simulator(options: DriverOptions, start: Position) -> "Simulator":
    if options.video:
        check_replaceable(options.video, options.force)
        mention_partials(options.video)
    rig = fitting_rig(options.rig_path or BUILT_IN_RIG, SimulatorRig, start)
    require_extra("--sim", "sim", "mujoco", "PIL")
    from hanoi_robot.drivers.video import Recorder

    recorder = Recorder(options.video, options.force) if options.video else None
    # The import of MuJoCo must follow the recorder, which chooses how it renders.
    from hanoi_robot.drivers.simulator import Simulator

    return Simulator(rig, recorder)
