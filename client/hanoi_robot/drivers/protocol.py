"""What the protocols of Grbl and Marlin have in common.

Lines are sent one at a time, because after an error Grbl would run whatever else it had been sent.
"""

import re
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from typing import ClassVar

from hanoi_robot.driver import DriverError, Handover, Stopped
from hanoi_robot.drivers.complaints import COMPLAINT, advice
from hanoi_robot.drivers.lines import ANSWER_SECONDS
from hanoi_robot.drivers.link import Link
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Commands, GcodeRig, Point, Span
from hanoi_support.words import brief

_MOST_LINES_IN_ANSWER = 1000


class FirmwareProtocol(ABC):
    banner: ClassVar[re.Pattern[str]]  # The firmware prints this as it starts.
    homing_command: ClassVar[re.Pattern[str]]  # Such a command finds the origin by the switches.
    zero_remedy: ClassVar[str]  # It says how to get a lost work zero back.
    travel_remedy: ClassVar[str]  # It says how to bring the pegs within the machine's travel.

    def __init__(self, link: Link, rig: GcodeRig, homing: Commands, timeout: float) -> None:
        self._link = link
        self._rig = rig
        self._homing = homing
        self._timeout = timeout
        self._greeting: list[str] = []
        self._unanswered = ""  # This command's `ok` has not come.
        self._complaint = ""  # This line halted the run.
        self._motion_seconds = 0.0  # The latest motion needs this long.
        self._is_starting = True
        self.booted = False
        self.homes = any(map(self.homing_command.search, homing))
        self.zero_before_homing: Point | None = None  # It is read only if homing might clear it.

    def connect(self, handover: Handover) -> None:
        """Opens the port, and raises unless the machine may be homed. Nothing moves."""
        # Opening the port resets most boards. One on native USB or a network carries on.
        self._greeting = self._link.open(self.banner)
        self.booted = any(map(self.banner.search, self._greeting))
        for line in self._greeting:
            self._check_complaint(line)
        self._check_ready(handover)
        self._is_starting = False

    @abstractmethod
    def _check_ready(self, handover: Handover) -> None:
        """Asks for the state and the settings, and raises if either is unsafe."""

    @abstractmethod
    def _is_harmless(self, complaint: str) -> bool:
        """Tells whether a sound machine might make this complaint just now."""

    @abstractmethod
    def _replies(self, seconds: float) -> Iterator[str]:
        """Yields each line that comes, until `seconds` pass with no good reason for the wait."""

    @abstractmethod
    def home(self) -> None:
        """Sends the rig's homing commands, and whatever else this firmware needs before a run."""

    @abstractmethod
    def read_zero(self) -> Point | None:
        """Returns the work zero in the machine's own coordinates, if it can be known."""

    @abstractmethod
    def travel(self) -> list[Span] | None:
        """Returns how far X, Y and Z reach from the work zero, if that is known after homing."""

    @abstractmethod
    def move(self, command: str, distances: Point) -> None:
        """Starts the motion of a G1 command, which takes each axis the given distance."""

    @abstractmethod
    def position(self, gripper: Commands = ()) -> Point:
        """Waits until the machine is at rest, and returns its position from the work zero.

        It raises in a bad state, or if the outputs are not as the `gripper` commands set them.
        """

    @abstractmethod
    def stop(self) -> Stopped | None:
        """Brings the machine to rest. Returns None if that could not be confirmed."""

    def send(self, command: str, seconds: float = 0) -> str:
        """Returns the answer, up to its `ok`. An `ok` means queued, not finished.

        The time-out starts after `seconds`, which the command needs for its work.
        """
        for line in self._link.listen(ANSWER_SECONDS, quiet=0):
            self._check_unasked(line)
        self._write_line(command)
        answer = deque[str](maxlen=_MOST_LINES_IN_ANSWER)
        for line in self._replies(self._timeout + seconds):
            self._check(line)
            answer.append(line)
            if is_ok(line):
                self._unanswered = ""
                return "\n".join(answer)
        raise DriverError(f"silence: the firmware gave no answer to {command!r} in time")

    def _write_line(self, command: str) -> None:
        self._unanswered = command
        self._link.write(f"{command}\n")  # CRLF would get two answers.

    def _check_unasked(self, line: str) -> None:
        self._check(line)
        if is_ok(line):
            raise DriverError("the firmware sent an `ok` that no command asked for")

    def _check(self, line: str) -> None:
        """Raises if a line that came after the greeting shows a fault."""
        if self.banner.search(line):
            raise DriverError("the firmware has reset: its position and any held disk are lost")
        self._check_complaint(line)

    def _check_complaint(self, line: str) -> None:
        if not COMPLAINT.search(line) or self._is_harmless(line):
            return
        self._complaint = line
        message = f"the firmware reported {brief(line, 200)}"
        if self._unanswered:
            message += f" after {self._unanswered!r}"
        if words := advice(line):
            message += f"; {words}"
        is_locked = line == "error:79"  # grblHAL answers so in a critical alarm.
        raise DriverError(message, HaltCode.ALARM if is_locked else HaltCode.FAULT)


def is_ok(line: str) -> bool:
    return line == "ok" or line.startswith("ok ")
