"""Reading what Grbl says of itself. No I/O."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError
from hanoi_robot.drivers.protocol import ORIGIN
from hanoi_robot.rig import Point, Span

_NUMBER = r"-?[0-9]+\.[0-9]+"
_FRAME = r"\bG5[4-9](?:\.[1-3])?\b"


class Status(NamedTuple):
    """The answer to `?`, such as <Hold:0|MPos:6.700,0.000,0.000|FS:0,0>."""

    state: str
    text: str

    @classmethod
    def of(cls, line: str) -> "Status | None":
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

    def soft_limits(self, machine: Point, just_homed: bool) -> list[Span] | None:
        """In machine coordinates, for a machine that stands at `machine`.

        Travel runs from 0 downwards. But some builds put 0 at the switches, and there an axis
        that homes downwards runs upwards. No setting says which, so the position must tell.
        """
        if not self._number(20):
            return None
        # With hard limits on, grblHAL, the only one with $384, keeps clear of its switches.
        margin = self._number(27) if "384" in self._values and self._number(21) else 0
        limits = []
        for axis, at in enumerate(machine):
            travel = self._number(130 + axis, math.inf) - margin
            homes_downwards = int(self._number(23)) >> axis & 1
            if at < 0 or (at == 0 and not homes_downwards):
                limits.append((-travel, 0.0))
            elif at > 0 or just_homed:
                limits.append((0.0, travel))
            else:  # it may be either
                limits.append((-travel, travel))
        return limits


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
