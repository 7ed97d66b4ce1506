"""What Grbl's settings mean for a run: its hazards, its times and its travel. It does no I/O."""

import math
import re

from hanoi_robot.drivers.grbl_reports import uses_spindle
from hanoi_robot.drivers.points import ORIGIN
from hanoi_robot.rig import UNLIMITED, GcodeRig, Point, Span

# These are the numbers of the settings.
_MOTOR_IDLE_DELAY = 1
_REPORT_INCHES = 13
_SOFT_LIMITS = 20
_HARD_LIMITS = 21
_HOMING_DIRECTIONS = 23
_HOMING_FEED = 24
_HOMING_SEEK = 25
_HOMING_PAUSE = 26
_PULL_OFF = 27
_LASER_MODE = 32
_HOMED_FIRST = 44  # Only grblHAL has it.
_FORGETS_G92 = 384  # Only grblHAL has it.
# These are for X, and each further axis has the next number.
_TOP_RATE = 110
_ACCELERATION = 120
_TRAVEL = 130

_MOST_AXES = 8
_Z = 2
# A setting that lists axes has a bit for each.
_XY_BITS = 0b011
_Z_BIT = 0b100


class Settings:
    """The answers to `$$` and `$N`, whose lines are such as `$13=0`."""

    def __init__(self, answer: str) -> None:
        found = re.findall(r"^\$([0-9]+)=([0-9]+\.?[0-9]*)", answer, re.MULTILINE)
        self._values = {int(number): float(value) for number, value in found}
        self._start_up_lines = re.findall(r"\$N[01]=(.*)", answer)
        self.unit = 25.4 if self._number(_REPORT_INCHES) else 1.0  # A report's unit is so many mm.

    def _number(self, setting: int, default: float = 0) -> float:
        """Returns `default` for a setting that is missing, or 0."""
        return self._values.get(setting) or default

    def hazard(self, homed_axes: str, rig: GcodeRig) -> str | None:
        """Describes what would drop a disk or crash the machine, and the remedy.

        `homed_axes` names the axes in the order in which the rig homes them.
        """
        # FluidNC lacks this setting, and keeps its motors on.
        if self._values.get(_MOTOR_IDLE_DELAY, 255) != 255:
            return "Grbl switches its motors off at every stop, so a disk would sag: set $1=255"
        if self._number(_LASER_MODE) == 1 and any(map(uses_spindle, rig.gripper_grip)):
            return (
                "in laser mode, a hold switches the spindle's output off, so the gripper would "
                "drop its disk: set $32=0"
            )
        if "Z" not in homed_axes:
            return None
        if self._homes_downwards(_Z):
            upwards = int(self._number(_HOMING_DIRECTIONS)) & ~_Z_BIT
            return (
                "$23 makes Grbl home Z downwards, onto whatever is below: put the Z switch at "
                f"the top, and set $23={upwards}"
            )
        if homed_axes[0] != "Z":
            return "serial.grbl_homing would go sideways before it has gone up: begin with $H"
        if int(self._number(_HOMED_FIRST)) & _XY_BITS:
            return "$44 makes grblHAL go sideways before it has gone up: set $45=3, and set $44=4"
        return None

    def lost_by_reset(self, offsets: dict[str, Point], commands: list[str]) -> str | None:
        """Names an offset that a reset would lose and `commands` do not set, with its remedy."""
        frame = next(iter(offsets))
        after_reset = " ".join([*self._start_up_lines, *commands]).upper()
        keeps_g92 = self._values.get(_FORGETS_G92) == 0 or "G92" in after_reset
        store = "store the zero with G10 L20 P0 instead"
        if frame != "G54" and not re.search(r"G5[4-9]", after_reset):
            return f'{frame}: put `frame = "{frame}"` in the rig\'s [motion]'
        if offsets["G92"] != ORIGIN and not keeps_g92:
            return f"G92: clear it with G92.1, and {store}"
        if offsets["TLO"] != ORIGIN and not re.search("G43|G49", after_reset):
            return f"G43.1: clear it with G49, and {store}"
        return None

    def _homes_downwards(self, axis: int) -> bool:
        return bool(int(self._number(_HOMING_DIRECTIONS)) & (1 << axis))

    def seconds(self, axis: int, distance: float, feed: float) -> float:
        """Returns the longest that an axis needs, given its top rate and its acceleration."""
        if not distance:
            return 0
        speed = min(feed, self._number(_TOP_RATE + axis, math.inf)) / 60
        acceleration = self._number(_ACCELERATION + axis, math.inf)
        return abs(distance) / speed + speed / acceleration

    @property
    def homing_seconds(self) -> float:
        """Returns the longest that `$H` can take: one axis at a time, each from its far end.

        Grbl seeks a switch for 1.5 times the travel, pulls off, feels for it again over 5 times
        the pull-off, and pulls off again, with a pause after each. The defaults are the factory's.
        """
        slow = self._number(_HOMING_FEED, 25)
        fast = self._number(_HOMING_SEEK, 500)
        pause = self._number(_HOMING_PAUSE, 250) / 1000
        pull_off = self._number(_PULL_OFF, 1)
        seconds = 0.0
        for axis in range(_MOST_AXES):
            travel = self._number(_TRAVEL + axis, 200 if axis <= _Z else 0)
            if not travel:
                continue
            runs = [(1.5 * travel, fast), (pull_off, fast), (5 * pull_off, slow), (pull_off, fast)]
            for distance, feed in runs:
                seconds += self.seconds(axis, distance, feed) + pause
        return seconds

    def travel(self, axis: int, at: float, is_homed: bool, is_at_switch: bool) -> Span:
        """Returns the reach of an axis that stands at `at`. Both are in machine coordinates.

        Travel runs from 0 downwards. But some builds put 0 at the switches, and there an axis
        that homes downwards runs upwards. No setting says which, so the position must tell.
        """
        length = self._number(_TRAVEL + axis)
        is_grblhal = _FORGETS_G92 in self._values
        if is_grblhal and self._number(_HARD_LIMITS):  # It then keeps clear of its switches.
            length -= self._number(_PULL_OFF)
        if length <= 0 or not (is_homed or self._number(_SOFT_LIMITS)):
            return UNLIMITED
        downwards = self._homes_downwards(axis)
        has_directions = _HOMING_DIRECTIONS in self._values
        is_fluidnc = has_directions and _PULL_OFF not in self._values
        if is_fluidnc and is_at_switch:  # Its switches may have any coordinate.
            return (at, at + length) if downwards else (at - length, at)
        if at < 0 or (at == 0 and has_directions and not downwards):
            return -length, 0.0
        if at > 0 or (is_at_switch and downwards):
            return 0.0, length
        return -length, length  # It may run either way.
