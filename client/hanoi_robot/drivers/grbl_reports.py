"""Reading what Grbl says of itself. No I/O."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError
from hanoi_robot.drivers.protocol import ORIGIN
from hanoi_robot.rig import UNLIMITED, Commands, Point, Span

_NUMBER = r"-?[0-9]+\.[0-9]+"
_FRAME = r"\bG5[4-9](?:\.[1-3])?\b"


class StatusReport(NamedTuple):
    """The answer to `?`, such as <Hold:0|MPos:6.700,0.000,0.000|FS:0,0>."""

    state: str
    text: str

    @classmethod
    def of(cls, line: str) -> "StatusReport | None":
        report = re.fullmatch(r"<([A-Za-z]+(?::[0-9]+)?)[|,].*>", line)
        return cls(report[1], line) if report else None

    def point(self, name: str, unit: float) -> Point | None:
        """MPos or WPos, as $10 chooses; or WCO, which only some reports have."""
        found = re.search(rf"{name}:({_NUMBER}),({_NUMBER}),({_NUMBER})", self.text)
        return tuple(float(value) * unit for value in found.groups()) if found else None


class Settings:
    """From the answers to `$$` and `$N`, whose lines are such as `$13=0`."""

    def __init__(self, lines: Iterable[str]) -> None:
        found = (re.match(r"\$(\w+)=([^(]*)", line) for line in lines)
        self._values = {setting[1]: setting[2].strip() for setting in found if setting}

    def _number(self, name: int, default: float = 0) -> float:
        """`default` stands in for one that is missing, or 0."""
        number = re.match(r"[0-9]+(\.[0-9]+)?", self._values.get(str(name), ""))
        return float(number[0] if number else 0) or default

    @property
    def unit(self) -> float:
        """Millimetres in one of the reports' units."""
        return 25.4 if self._number(13) else 1.0

    @property
    def start_up(self) -> list[str]:
        return [self._values.get(name, "") for name in ("N0", "N1")]

    @property
    def keeps_g92(self) -> bool:
        return self._values.get("384") == "0"

    @property
    def is_laser(self) -> bool:
        return self._number(32) == 1

    def unsafe(self, homed_axes: str) -> str | None:
        """Describes a setting that would crash the machine, with its remedy."""
        if self._values.get("1", "255") != "255":  # FluidNC has no $1, and keeps its motors on
            return "Grbl switches its motors off at every stop, so a disk would sag: set $1=255"
        if "Z" in homed_axes and self._homes_downwards(2):
            return (
                "$23 makes Grbl home Z downwards, onto whatever is below: put the Z switch at "
                f"the top, and set $23={int(self._number(23)) & ~4}"
            )
        return None

    def _homes_downwards(self, axis: int) -> bool:
        return bool(int(self._number(23)) >> axis & 1)

    def motion_seconds(self, distances: Point, feeds: Point) -> float:
        """The most that a motion needs, with each axis held to its top rate and acceleration."""
        seconds = 0.0
        for axis, (distance, feed) in enumerate(zip(distances, feeds, strict=True)):
            speed = min(feed, self._number(110 + axis, math.inf)) / 60
            if distance:
                seconds += abs(distance) / speed + speed / self._number(120 + axis, math.inf)
        return seconds

    @property
    def homing_seconds(self) -> float:
        """The most that `$H` can take: one axis at a time, each from its far end.

        Grbl seeks a switch for 1.5 times the travel, pulls off, feels for it again over 5 times
        the pull-off, and pulls off again, with a pause after each. The defaults are the factory's.
        """
        feed, seek, pull_off = self._number(24, 25), self._number(25, 500), self._number(27, 1)
        pauses = 4 * self._number(26, 250) / 1000
        travels = [self._number(130 + axis, 200 if axis < 3 else 0) for axis in range(8)]
        return sum(
            60 * ((1.5 * travel + 2 * pull_off) / seek + 5 * pull_off / feed) + pauses
            for travel in travels
            if travel
        )

    def travel(self, machine: Point, homed_axes: str, just_homed: bool) -> list[Span]:
        """In machine coordinates, for a machine that stands at `machine`.

        Travel runs from 0 downwards. But some builds put 0 at the switches, and there an axis
        that homes downwards runs upwards. No setting says which, so the position must tell.
        """
        # With hard limits on, grblHAL, the only one with $384, keeps clear of its switches.
        margin = self._number(27) if "384" in self._values and self._number(21) else 0
        has_directions = "23" in self._values
        spans = []
        for axis, at in enumerate(machine):
            length, downwards = self._number(130 + axis) - margin, self._homes_downwards(axis)
            if length <= 0 or not ("XYZ"[axis] in homed_axes or self._number(20)):
                spans.append(UNLIMITED)
            elif just_homed and has_directions and "27" not in self._values:
                # FluidNC, whose switches may have any coordinate
                spans.append((at, at + length) if downwards else (at - length, at))
            elif at < 0 or (at == 0 and has_directions and not downwards):
                spans.append((-length, 0.0))
            elif at > 0 or (just_homed and downwards):
                spans.append((0.0, length))
            else:  # it may be either
                spans.append((-length, length))
        return spans


def missing_output(commands: Commands, modes: list[str]) -> str | None:
    """The last spindle or coolant word of `commands`, if `modes`, the answer to `$G`, lacks it."""
    for group in ("[345]", "[789]"):
        sent = re.findall(rf"M0?({group})(?![0-9.])", " ".join(commands).upper())
        if sent and not re.search(rf"\bM{sent[-1]}\b", " ".join(modes)):
            return f"M{sent[-1]}"
    return None


class Offsets(NamedTuple):
    """The three parts of the work zero, in millimetres."""

    frame: str
    stored: Point
    g92: Point
    tool: Point

    @classmethod
    def of(cls, modes: list[str], parameters: list[str], unit: float) -> "Offsets":
        """From the answers to `$G` and `$#`."""
        frame, text = re.search(_FRAME, " ".join(modes)), " ".join(parameters)

        def point(name: str) -> Point:
            found = re.search(rf"\[{re.escape(name)}:([^]]*)", text)
            values = [float(n) * unit for n in re.findall(_NUMBER, found[1] if found else "")]
            if name == "TLO" and len(values) < 3:  # Grbl gives Z alone, and grblHAL every axis
                return 0, 0, sum(values)
            if len(values) < 3:
                raise DriverError(f"Grbl's answer to $# has no {name}: {brief(text, 200)}")
            return tuple(values[:3])

        if not frame:
            raise DriverError(f"Grbl's answer to $G names no work frame: {brief(modes)}")
        return cls(frame[0], point(frame[0]), point("G92"), point("TLO"))

    @property
    def total(self) -> Point:
        return tuple(map(sum, zip(self.stored, self.g92, self.tool, strict=True)))

    def lost_by_reset(self, commands: str, keeps_g92: bool) -> str | None:
        """The part that a reset would lose and `commands` do not set again, and its remedy."""
        store = "store the zero with G10 L20 P0 instead"
        if self.frame != "G54" and not re.search(r"G5[4-9]", commands):
            return f'{self.frame}: put `frame = "{self.frame}"` in the rig\'s [motion]'
        if self.g92 != ORIGIN and not keeps_g92 and "G92" not in commands:
            return f"G92: clear it with G92.1, and {store}"
        if self.tool != ORIGIN and not re.search("G43|G49", commands):
            return f"G43.1: clear it with G49, and {store}"
        return None
