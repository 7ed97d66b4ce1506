"""What the protocols of Grbl and Marlin have in common.

Lines are sent one at a time, because after an error Grbl would run whatever else it had been sent.
"""

import math
import re
from abc import ABC, abstractmethod
from typing import ClassVar

from hanoi_robot.driver import DriverError, Handover, Stopped
from hanoi_robot.drivers.complaints import COMPLAINT, advice
from hanoi_robot.drivers.lines import ANSWER_SECONDS, countdown
from hanoi_robot.drivers.link import Link
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Commands, Point, Rig, Span
from hanoi_support.words import brief

ORIGIN = (0.0, 0.0, 0.0)
_LONGEST_BUSY_SECONDS = 600
_TOLERANCE = 0.25  # millimetres: a position is rounded to whole motor steps
_POINT = r"[\s,]*".join(rf"(?:{axis}:?\s*)?(-?[0-9]+\.[0-9]+)" for axis in "XYZ")


class FirmwareProtocol(ABC):
    banner: ClassVar[re.Pattern[str]]  # what the firmware prints as it starts
    homing_command: ClassVar[re.Pattern[str]]  # one that finds the origin by the switches
    zero_remedy: ClassVar[str]  # how to get a lost work zero back
    travel_remedy: ClassVar[str]  # how to bring the pegs within the machine's travel

    def __init__(self, link: Link, rig: Rig, homing: Commands, timeout: float) -> None:
        self._link, self._rig, self._homing, self._timeout = link, rig, homing, timeout
        self._unanswered = ""  # the command whose `ok` has not come
        self._complaint = ""  # the line that halted the run
        self._motion_seconds = 0.0  # what the latest motion needs
        self._is_starting = True
        self.homes = any(map(self.homing_command.search, homing))
        self.zero_before_homing: Point | None = None  # read only where homing might clear it

    def connect(self, handover: Handover) -> None:
        """Open the port, and raise unless the machine may be homed. Nothing moves."""
        # Opening the port resets most boards. One on native USB or a network carries on.
        self._greeting = self._link.open(self.banner)
        self.booted = any(map(self.banner.search, self._greeting))
        for line in self._greeting:
            self._check(line)
        self._check_ready(handover)
        self._is_starting = False

    @abstractmethod
    def _check_ready(self, handover: Handover) -> None:
        """Ask for the state and the settings, and raise if either is unsafe."""

    @abstractmethod
    def _is_harmless(self, complaint: str) -> bool:
        """Whether a sound machine might make this complaint just now."""

    @abstractmethod
    def home(self) -> None:
        """Send the rig's homing commands, and whatever else this firmware needs before a run."""

    @abstractmethod
    def read_zero(self) -> Point | None:
        """The work zero in the machine's own coordinates, if it can be known."""

    @abstractmethod
    def travel(self) -> list[Span] | None:
        """How far X, Y and Z reach from the work zero, if that can be known. Ask after homing."""

    @abstractmethod
    def move(self, command: str, distances: Point) -> None:
        """Start the motion of a G1 command, which takes each axis the given distance."""

    @abstractmethod
    def position(self, gripper: Commands = ()) -> Point:
        """Waits until the machine is at rest, and gives its position from the work zero.

        Raises in a bad state, or if it reports outputs that the `gripper` commands did not set.
        """

    @abstractmethod
    def stop(self) -> Stopped | None:
        """Stop, and empty the queue. Gives None if that could not be confirmed."""

    def send(self, command: str, seconds: float = 0) -> str:
        """Gives the answer, up to its `ok`. An `ok` means queued, not finished.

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
                return "\n".join(said)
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
        if not COMPLAINT.search(line) or self._is_harmless(line):
            return
        self._complaint = line
        message = f"the firmware reported {brief(line, 200)}"
        if self._unanswered:
            message += f" after {self._unanswered!r}"
        if words := advice(line):
            message += f"; {words}"
        raise DriverError(message, HaltCode.ALARM if line == "error:79" else HaltCode.FAULT)


def find_point(label: str, text: str, unit: float = 1) -> Point | None:
    """The last point with this label, whether as `MPos:1.0,2.0,3.0` or `Min: X1.0 Y2.0 Z3.0`."""
    found = re.findall(rf"{label}\s*{_POINT}", text, re.MULTILINE)
    return tuple(float(value) * unit for value in found[-1]) if found else None


def minus(one: Point, other: Point) -> Point:
    return tuple(a - b for a, b in zip(one, other, strict=True))


def same_place(one: Point, other: Point) -> bool:
    return math.dist(one, other) <= _TOLERANCE


def describe_point(point: Point) -> str:
    return " ".join(f"{axis}{value:z.2f}" for axis, value in zip("XYZ", point, strict=True))
