"""What the protocols of Grbl and Marlin have in common.

Lines are sent one at a time, because after an error Grbl would run whatever else it had been sent.
"""

import math
import re
from abc import ABC, abstractmethod
from typing import ClassVar

from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError, Handover, Stopped
from hanoi_robot.drivers.lines import ANSWER_SECONDS, countdown
from hanoi_robot.drivers.link import Link
from hanoi_robot.rig import Commands, Point, Rig, Span

ORIGIN = (0.0, 0.0, 0.0)
_LONGEST_BUSY_SECONDS = 600
_TOLERANCE = 0.25  # millimetres: a position is rounded to whole motor steps
# Marlin and Klipper follow most of their complaints with `ok`, so each must be recognised.
_FAULT = re.compile(
    r"^(error|alarm|resend|rs |!!)|unknown command|printer (halted|stopped)|reset to continue"
    r"|endstops hit|check (door|limits)|busy: paused|home \w+ first|klipper state: (?!ready)",
    re.IGNORECASE,
)


class FirmwareProtocol(ABC):
    banner: ClassVar[re.Pattern[str]]  # line noise may come before it
    homing_command: ClassVar[re.Pattern[str]]  # one that finds the origin by the switches
    zero_remedy: ClassVar[str]  # how to get a lost work zero back
    travel_remedy: ClassVar[str]  # how to bring the pegs within the machine's travel

    def __init__(self, link: Link, rig: Rig, homing: Commands, timeout: float) -> None:
        self._link, self._rig, self._homing, self._timeout = link, rig, homing, timeout
        self._unanswered = ""  # the command whose `ok` has not come
        self._harmless: list[str] = []  # patterns of complaints that are no fault at present
        self._motion_seconds = 0.0  # what the latest motion needs
        self.homes = any(map(self.homing_command.search, homing))
        self.booted = False

    def connect(self, handover: Handover) -> None:
        """Raise unless the machine may be homed. Nothing moves."""
        # Opening the port resets most boards. One on native USB or a network carries on.
        greeting = self._link.read_greeting(self.banner)
        self.booted = any(map(self.banner.search, greeting))
        self._harmless = self._start_up_notices(" ".join(greeting))
        for line in greeting:
            self._check(line)
        self._check_ready(handover)
        self._harmless = []

    @abstractmethod
    def _start_up_notices(self, greeting: str) -> list[str]:
        """Patterns of the complaints that a sound machine may make as it starts."""

    @abstractmethod
    def _check_ready(self, handover: Handover) -> None:
        """Ask for the state and the settings, and raise if either is unsafe."""

    def zero_before_homing(self) -> Point | None:
        """The work zero, if homing might clear it."""
        return None

    @abstractmethod
    def home(self) -> None:
        """Send the rig's homing commands, and whatever else this firmware needs before a run."""

    @abstractmethod
    def read_zero(self) -> Point | None:
        """The work zero in the machine's own coordinates, if it can be known. Ask after homing."""

    @abstractmethod
    def travel(self) -> list[Span] | None:
        """How far X, Y and Z reach from the work zero, if that can be known. Ask after homing."""

    @abstractmethod
    def move(self, command: str, distances: Point) -> None:
        """Make the motion of a G1 command, and wait for its end. `distances` are for each axis."""

    @abstractmethod
    def position(self) -> Point:
        """In millimetres from the work zero, once motion has finished. Raises in a bad state."""

    def check_gripper(self, commands: Commands) -> None:
        """Raise if the firmware reports outputs that are not as these commands left them."""
        return

    @abstractmethod
    def stop(self) -> Stopped | None:
        """Stop, and empty the queue. None if that could not be confirmed."""

    def send(self, command: str, seconds: float = 0) -> list[str]:
        """Gives the lines up to the `ok`, which means queued, not finished.

        The time-out starts after `seconds`, which the command needs for its work.
        """
        self._expect_nothing()
        self._unanswered = command
        self._link.write(f"{command}\n")  # CRLF would get two answers
        allowance = self._timeout + seconds
        said: list[str] = []
        silence = countdown(allowance)
        for _ in countdown(_LONGEST_BUSY_SECONDS + allowance):
            if (line := self._link.read(next(silence, 0))) is None:
                break
            said = [*said[-999:], line]
            if self._is_ok(line):
                self._unanswered = ""
                return said
            if "busy: processing" in line:
                silence = countdown(allowance)
        raise DriverError(f"silence: the firmware gave no answer to {command!r} in time")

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

    def _check(self, line: str) -> None:
        if _FAULT.search(line) and not any(re.search(notice, line) for notice in self._harmless):
            cause = f" after {self._unanswered!r}" if self._unanswered else ""
            raise self._fault(line, f"the firmware reported {brief(line, 200)}{cause}")

    @abstractmethod
    def _fault(self, line: str, message: str) -> DriverError:
        """Take note of a complaint, and add its meaning to the message."""


def minus(one: Point, other: Point) -> Point:
    return tuple(a - b for a, b in zip(one, other, strict=True))


def same_place(one: Point, other: Point) -> bool:
    return math.dist(one, other) <= _TOLERANCE


def describe_point(point: Point) -> str:
    return " ".join(f"{axis}{value:z.2f}" for axis, value in zip("XYZ", point, strict=True))
