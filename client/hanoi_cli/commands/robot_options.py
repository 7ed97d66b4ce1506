"""The options that the robot's commands share, and the driver that they describe."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import click

from hanoi_cli.options import FILE, Typed
from hanoi_core import InvalidInputError, Position
from hanoi_robot.rig import GcodeRig
from hanoi_robot.rig_file import SomeRig, read_rig
from hanoi_support.extras import require_extra
from hanoi_support.words import brief
from hanoi_text.notation import parse_amount

if TYPE_CHECKING:
    from hanoi_robot.drivers.firmware import FirmwareDriver

FIRMWARE = ["grbl", "marlin"]
_LONGEST_TIMEOUT = 86_400
_COORDINATE = r"\s*([-+]?[0-9]{1,6}(?:\.[0-9]*)?)\s*"


def _parse_timeout(text: str) -> float:
    seconds = parse_amount(text)
    if seconds > _LONGEST_TIMEOUT:
        raise InvalidInputError(f"it is at most {_LONGEST_TIMEOUT:,} s, not {seconds:g}")
    return seconds


def _parse_point(text: str) -> tuple[float, ...]:
    found = re.fullmatch(f"{_COORDINATE},{_COORDINATE},{_COORDINATE}", text)
    if not found:
        raise InvalidInputError(f"give X,Y,Z in millimetres, such as 10,0,-2.5; not {brief(text)}")
    return tuple(map(float, found.groups()))


rig_option = click.option("--rig", "rig_path", type=FILE, help="The machine's geometry (TOML).")
timeout_option = click.option(
    "--timeout",
    type=Typed("seconds", _parse_timeout),
    default=60.0,
    help="Halt after this much silence.  [default: 60]",
)
accept_zero_option = click.option(
    "--accept-zero", type=Typed("x,y,z", _parse_point), help="This new work zero is right."
)


def fitting_rig(path: Path, kind: type[SomeRig], start: Position) -> SomeRig:
    """Reads a rig for one kind of driver, and refuses it unless the puzzle fits."""
    rig = read_rig(path, kind)
    rig.check_fits(start)
    return rig


def required_rig(path: Path | None, start: Position) -> GcodeRig:
    if path is None:
        raise InvalidInputError(
            "G-code needs --rig FILE, which describes your machine: "
            "write one with `hanoi robot rig > rig.toml`, and edit it"
        )
    return fitting_rig(path, GcodeRig, start)


def firmware_driver(
    start: Position,
    port: str,
    dialect: str,
    rig_path: Path | None,
    timeout: float,
    accept_zero: tuple[float, ...] | None,
) -> "FirmwareDriver":
    rig = required_rig(rig_path, start)
    require_extra("--serial", "serial", "serial")
    from hanoi_robot.drivers.firmware import FirmwareDriver

    return FirmwareDriver(port, dialect, rig, timeout, accept_zero)
