"""What the protocols of Grbl and Marlin have in common.

One line at a time, because after an error Grbl would run whatever else it had been sent.
"""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError, Handover, Stopped
from hanoi_robot.drivers.link import ANSWER_SECONDS, Link, countdown
from hanoi_robot.rig import Commands, Point, Rig, Span

ORIGIN = (0.0, 0.0, 0.0)
_LONGEST_BUSY_SECONDS = 600
_TOLERANCE = 0.25  # millimetres: a position is rounded to whole motor steps
# Marlin follows most of its complaints with `ok`, so they must be recognised.
_FAULT = re.compile(
    r"^(error|alarm|resend|rs |!!)|unknown command|printer (halted|stopped)|reset to continue"
    r"|endstops hit|check (door|limits)|busy: paused|home \w+ first",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Setup:
    rig: Rig
    homing: Commands
    timeout: float
    motion_seconds: float  # the most that a move's motion between two waits needs


class FirmwareProtocol(ABC):
    banner: ClassVar[re.Pattern[str]]  # line noise may come before it
    homing_command: ClassVar[re.Pattern[str]]  # one that finds the origin by the switches
    zero_remedy: ClassVar[str]  # how to get a lost work zero back

    def __init__(self, link: Link, setup: Setup) -> None:
        self._link, self._setup = link, setup
        self._unanswered = ""
        self.booted = False

    @abstractmethod
    def check_ready(self, handover: Handover) -> None:
        """Ask for the state, and raise unless the machine may be homed."""

    def zero_before_homing(self) -> Point | None:
        """The work zero, if homing might clear it."""
        return None

    @abstractmethod
    def read_zero(self) -> Point | None:
        """The work zero in the machine's own coordinates, if it tells. Ask once it is homed."""

    @abstractmethod
    def soft_limits(self) -> list[Span] | None:
        """Of X, Y and Z from the work zero, if they are on and it tells."""

    @abstractmethod
    def position(self) -> Point:
        """In millimetres from the work zero, once motion has finished. Raises in a bad state."""

    @abstractmethod
    def stop(self) -> Stopped | None:
        """Stop, and empty the queue. None if that could not be confirmed."""

    def await_boot(self) -> None:
        """Opening the port resets most boards. One on native USB or a network carries on."""
        greeting = self._link.read_greeting(self.banner)
        self.booted = any(map(self.banner.search, greeting))
        self._check_greeting(greeting)

    def send(self, command: str, harmless: str | None = None) -> list[str]:
        """Gives the lines before the `ok`, which means queued, not finished.

        A complaint that matches the pattern `harmless` is no fault.
        """
        self._expect_nothing()
        self._unanswered = command
        self._link.write(f"{command}\n")  # CRLF would get two answers
        allowance = self._setup.timeout + self._motion_seconds(command)
        said: list[str] = []
        silence = countdown(allowance)
        for _ in countdown(_LONGEST_BUSY_SECONDS + allowance):
            if (line := self._link.read(next(silence, 0))) is None:
                break
            if harmless and re.search(harmless, line, re.IGNORECASE):
                continue
            if self._is_ok(line):
                self._unanswered = ""
                return said
            if "busy: processing" in line:
                silence = countdown(allowance)
            said = [*said[-999:], line]
        raise DriverError(f"silence: the firmware gave no answer to {command!r} in time")

    def _motion_seconds(self, command: str) -> float:
        return self._setup.motion_seconds

    def _expect_nothing(self) -> None:
        for line in self._link.listen(ANSWER_SECONDS, quiet=0):
            self._check_unasked(line)

    def _check_unasked(self, line: str) -> None:
        if self._is_ok(line):
            raise DriverError("the firmware sent an `ok` that no command asked for")

    def _is_ok(self, line: str) -> bool:
        if self.banner.search(line):
            raise DriverError("the firmware has reset: its position and any held disk are lost")
        self._check(line)
        return line == "ok" or line.startswith("ok ")

    def _check_greeting(self, lines: list[str]) -> None:
        for line in lines:
            self._check(line)

    def _check(self, line: str) -> None:
        if _FAULT.search(line):
            cause = f" after {self._unanswered!r}" if self._unanswered else ""
            raise self._fault(line, f"the firmware reported {brief(line, 200)}{cause}")

    @abstractmethod
    def _fault(self, line: str, message: str) -> DriverError:
        """Take note of a complaint, and add its meaning to the message."""


def same_place(one: Point, other: Point) -> bool:
    return math.dist(one, other) <= _TOLERANCE


def describe_point(point: Point) -> str:
    return " ".join(f"{axis}{value:z.2f}" for axis, value in zip("XYZ", point, strict=True))
