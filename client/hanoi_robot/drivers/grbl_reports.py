"""Reading what Grbl says of itself. No I/O."""

import math
import re

from hanoi_robot.driver import DriverError
from hanoi_robot.drivers.protocol import ORIGIN, find_point
from hanoi_robot.rig import UNLIMITED, Commands, Point, Span
from hanoi_support.words import brief


def state_of(line: str) -> str:
    """Gives "Hold:0" for <Hold:0|MPos:6.700,0.000,0.000>, and "" if it is no status report."""
    report = re.fullmatch(r"<([A-Za-z]+(?::[0-9]+)?)[|,].*>", line)
    return report[1] if report else ""


class Settings:
    """From the answers to `$$` and `$N`, whose lines are such as `$13=0`."""

    def __init__(self, answer: str) -> None:
        found = re.findall(r"^\$([0-9]+)=([0-9]+\.?[0-9]*)", answer, re.MULTILINE)
        self._values = {int(number): float(value) for number, value in found}
        self.start_up_lines = re.findall(r"\$N[01]=(.*)", answer)
        self.unit = 25.4 if self._number(13) else 1.0  # millimetres in one unit of a report
        self.is_laser = self._number(32) == 1
        self.keeps_g92 = self._values.get(384) == 0

    def _number(self, setting: int, default: float = 0) -> float:
        """`default` stands in for a setting that is missing, or 0."""
        return self._values.get(setting) or default

    def hazard(self, homed_axes: str) -> str | None:
        """Describes what would crash a machine that homes these axes in this order, and the fix."""
        if self._values.get(1, 255) != 255:  # FluidNC has no $1, and keeps its motors on
            return "Grbl switches its motors off at every stop, so a disk would sag: set $1=255"
        if "Z" not in homed_axes:
            return None
        if self._homes_downwards(2):
            return (
                "$23 makes Grbl home Z downwards, onto whatever is below: put the Z switch at "
                f"the top, and set $23={int(self._number(23)) & ~4}"
            )
        if homed_axes[0] != "Z":
            return "serial.grbl_homing would go sideways before it has gone up: begin with $H"
        if int(self._number(44)) & 3:  # the axes that grblHAL homes first; 4 is Z alone
            return "$44 makes grblHAL go sideways before it has gone up: set $45=3, and set $44=4"
        return None

    def _homes_downwards(self, axis: int) -> bool:
        return bool(int(self._number(23)) >> axis & 1)

    def seconds(self, axis: int, distance: float, feed: float) -> float:
        """The most that an axis needs, given its top rate ($110) and its acceleration ($120)."""
        speed = min(feed, self._number(110 + axis, math.inf)) / 60
        return distance and abs(distance) / speed + speed / self._number(120 + axis, math.inf)

    @property
    def homing_seconds(self) -> float:
        """The most that `$H` can take: one axis at a time, each from its far end.

        Grbl seeks a switch for 1.5 times the travel, pulls off, feels for it again over 5 times
        the pull-off, and pulls off again, with a pause after each. The defaults are the factory's.
        """
        feed, seek = self._number(24, 25), self._number(25, 500)
        pause, pull = self._number(26, 250) / 1000, self._number(27, 1)
        seconds = 0.0
        for axis in range(8):
            if travel := self._number(130 + axis, 200 if axis < 3 else 0):
                legs = (1.5 * travel, seek), (pull, seek), (5 * pull, feed), (pull, seek)
                seconds += sum(self.seconds(axis, *leg) + pause for leg in legs)
        return seconds

    def travel(self, axis: int, at: float, is_homed: bool, is_at_switch: bool) -> Span:
        """The reach of an axis that stands at `at`. Both are in machine coordinates.

        Travel runs from 0 downwards. But some builds put 0 at the switches, and there an axis
        that homes downwards runs upwards. No setting says which, so the position must tell.
        """
        # With hard limits on, grblHAL, the only one with $384, keeps clear of its switches.
        margin = self._number(27) if 384 in self._values and self._number(21) else 0
        length, downwards = self._number(130 + axis) - margin, self._homes_downwards(axis)
        has_directions = 23 in self._values
        if length <= 0 or not (is_homed or self._number(20)):
            return UNLIMITED
        if is_at_switch and has_directions and 27 not in self._values:
            # This is FluidNC, whose switches may have any coordinate.
            return (at, at + length) if downwards else (at - length, at)
        if at < 0 or (at == 0 and has_directions and not downwards):
            return -length, 0.0
        if at > 0 or (is_at_switch and downwards):
            return 0.0, length
        return -length, length  # it may be either


def missing_output(commands: Commands, modes: str) -> str | None:
    """The last spindle or coolant word of `commands`, if `modes`, the answer to `$G`, lacks it."""
    for group in ("[345]", "[789]"):
        sent = re.findall(rf"M0?({group})(?![0-9.])", " ".join(commands).upper())
        if sent and not re.search(rf"\bM{sent[-1]}\b", modes):
            return f"M{sent[-1]}"
    return None


def read_offsets(modes: str, parameters: str, unit: float) -> dict[str, Point]:
    """The three offsets that add up to the work zero, from the answers to `$G` and `$#`.

    They are named as Grbl names them: the work frame (such as G54), then G92, then TLO.
    """
    if not (frame := re.search(r"\bG5[4-9](?:\.[1-3])?\b", modes)):
        raise DriverError(f"Grbl's answer to $G names no work frame: {brief(modes, 200)}")
    # grblHAL gives the tool's offset for every axis, and Grbl for Z alone.
    text = re.sub(r"TLO:([^,\]]*\])", r"TLO:0.0,0.0,\1", parameters)
    stored, g92, tool = (find_point(f"{name}:", text, unit) for name in (frame[0], "G92", "TLO"))
    if not stored or not g92:
        raise DriverError(f"Grbl's answer to $# lacks {frame[0]} or G92: {brief(text, 200)}")
    return {frame[0]: stored, "G92": g92, "TLO": tool or ORIGIN}


def lost_by_reset(offsets: dict[str, Point], settings: Settings, commands: str) -> str | None:
    """The offset that a reset would lose and `commands` do not set again, and its remedy."""
    frame, store = next(iter(offsets)), "store the zero with G10 L20 P0 instead"
    commands = " ".join([*settings.start_up_lines, commands]).upper()
    if frame != "G54" and not re.search(r"G5[4-9]", commands):
        return f'{frame}: put `frame = "{frame}"` in the rig\'s [motion]'
    if offsets["G92"] != ORIGIN and not settings.keeps_g92 and "G92" not in commands:
        return f"G92: clear it with G92.1, and {store}"
    if offsets["TLO"] != ORIGIN and not re.search("G43|G49", commands):
        return f"G43.1: clear it with G49, and {store}"
    return None
