"""Marlin, and Klipper, which takes nearly the same commands."""

import re

from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError, Handover, Stopped
from hanoi_robot.drivers.lines import ANSWER_SECONDS
from hanoi_robot.drivers.marlin_homing import check_homing, homed_axes, parse_command
from hanoi_robot.drivers.protocol import ORIGIN, FirmwareProtocol, minus
from hanoi_robot.rig import Point, Span

_POINT = r"\s*".join(rf"{axis}:?\s*(-?[0-9]+\.[0-9]+)" for axis in "XYZ")
_SETS_ZERO = re.compile("G92|G5[3-9]|M206|M428|SET_GCODE_OFFSET", re.IGNORECASE)
_REMEDIES = {
    "Printer stopped": "; fix its error, and send it M999",
    "Printer halted": "; fix its error, and restart the board",
    "state: Shutdown": "; fix its error, and send it FIRMWARE_RESTART",
    "Unknown command": "; this build lacks it: correct the rig's commands or its motion.frame",
}


class Marlin(FirmwareProtocol):
    banner = re.compile(r"(^|\W)start$")
    homing_command = re.compile(r"G28|G38", re.IGNORECASE)
    zero_remedy = (
        "Homing or a restart may have cleared the work zero. End serial.marlin_homing with "
        "the G92 that sets it, or set it again in the rig's motion.frame and save it with M500"
    )
    travel_remedy = "Move the pegs and correct the rig, or correct the work zero"
    _is_klipper = False
    _killed = False
    _from_switches: Point | None = None  # where the homing commands left the machine

    def _start_up_notices(self, greeting: str) -> list[str]:
        # A sound board may complain of its SD card or its EEPROM, or that it is not yet homed.
        return ["^Error:(?!.*(halted|stopped))", r"Home \w+ First"]

    def _check_ready(self, handover: Handover) -> None:
        self.send("M400")
        # A stopped Marlin would still home. It says that it is stopped only when asked to move,
        # so ask it to move nowhere.
        self.send("G1")
        self._is_klipper = "Klipper" in self._ask("M115")
        check_homing(self._rig, self._homing, switches=self._ask("M119"))

    def _ask(self, command: str) -> str:
        """The answer to a question that some builds do not know."""
        self._harmless.append("Unknown command")
        answer = " ".join(self.send(command))
        self._harmless.pop()
        return answer

    def zero_before_homing(self) -> Point | None:
        sets_zero = self._rig.motion_frame or any(map(_SETS_ZERO.search, self._homing))
        return None if sets_zero else self.read_zero()

    def home(self) -> None:
        if not self._is_klipper:  # to Klipper, this command means "motors off"
            self.send("M84 S0")  # never switch the motors off at rest
        for command in self._homing:
            code, words = parse_command(command)
            before = self.position()
            self.send(command)
            away = self._from_switches
            if code == "G28":
                axes = zip("XYZ", away or ORIGIN, strict=True)
                away = tuple(0 if axis in homed_axes(words) else at for axis, at in axes)
            elif away and code in ("G0", "G1"):
                away = minus(away, minus(before, self.position()))
            self._from_switches = away

    def read_zero(self) -> Point | None:
        if self._is_klipper:
            return _point("gcode base:", self._ask("GET_POSITION"))
        # Marlin gives every point from the work zero, so any fixed point of the machine shows it.
        if lowest := _point("Min:", self._ask("M211")):
            return minus(ORIGIN, lowest)
        return self._from_switches and minus(self._from_switches, self.position())

    def travel(self) -> list[Span] | None:
        report = self._ask("M211")
        lowest, highest = _point("Min:", report), _point("Max:", report)
        if lowest and highest and (self.homes or re.search(r"\bon\b", report, re.IGNORECASE)):
            return list(zip(lowest, highest, strict=True))
        return None  # a motion that it cuts short still shows in the position

    def move(self, command: str, distances: Point) -> None:
        axes = zip(distances, self._rig.feeds, strict=True)
        self._motion_seconds = sum(60 * abs(distance) / feed for distance, feed in axes)
        self.send(command, self._motion_seconds)
        self.send("M400", self._motion_seconds)

    def position(self) -> Point:
        said = self.send("M114")
        # The last one: Marlin may also report its position unasked.
        for line in reversed(said):
            if point := _point("^", line):
                return point
        raise DriverError(f"Marlin's answer to M114 has no position: {brief(' '.join(said), 200)}")

    def stop(self) -> Stopped | None:
        if self._killed:
            return Stopped("The firmware has shut itself down, and cannot move until it restarts.")
        # An earlier `ok` may still be on its way, so the answer to M115 marks the end.
        self._link.write("M410\nM400\nM115\n")
        quiet = self._motion_seconds + 2 * ANSWER_SECONDS  # a busy Marlin says so every 2 s
        for line in self._link.listen(self._timeout + quiet, quiet):
            if "FIRMWARE_NAME" in line or '"M115"' in line:
                return Stopped(
                    "The machine is at rest, and its queue is empty. It may have finished its "
                    "motion first, or lost steps in stopping."
                )
        return None

    def _fault(self, line: str, message: str) -> DriverError:
        self._killed |= "Printer halted" in line or "state: Shutdown" in line
        remedy = next((remedy for words, remedy in _REMEDIES.items() if words in line), "")
        return DriverError(message + remedy)


def _point(label: str, text: str) -> Point | None:
    found = re.search(rf"{label}\s*{_POINT}", text)
    return tuple(map(float, found.groups())) if found else None
