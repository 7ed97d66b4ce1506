"""Asking Marlin for its state and position, and stopping it."""

import re

from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError, Handover, Stopped
from hanoi_robot.drivers.link import ANSWER_SECONDS
from hanoi_robot.drivers.protocol import FirmwareProtocol
from hanoi_robot.rig import Point, Span

_POINT = r"\s*".join(rf"{axis}:?\s*(-?[0-9]+\.[0-9]+)" for axis in "XYZ")
_REMEDIES = {
    "Printer stopped": "; fix its error, and send it M999",
    "Printer halted": "; fix its error, and restart the board",
    "Unknown command": "; this build lacks it: correct the rig's commands or its motion.frame",
}


class Marlin(FirmwareProtocol):
    banner = re.compile(r"(^|\W)start$")
    homing_command = re.compile(r"G28|G38", re.IGNORECASE)
    zero_remedy = (
        "Homing or a restart may have cleared Marlin's work zero. End serial.marlin_homing with "
        "the G92 that sets it, or set it again in the rig's motion.frame and save it with M500"
    )
    _killed = False

    def check_ready(self, handover: Handover) -> None:
        self.send("M400")
        # A stopped Marlin would still home. It says that it is stopped only when asked to move,
        # so ask it to move nowhere. With NO_MOTION_BEFORE_HOMING, even that draws a complaint.
        self.send("G1", harmless=r"home \w+ first")

    def zero_before_homing(self) -> Point | None:
        commands = " ".join([*self._setup.homing, self._setup.rig.motion_frame or ""]).upper()
        return None if re.search("G92|G5[3-9]|M206|M428", commands) else self.read_zero()

    def read_zero(self) -> Point | None:
        """Measured from the lowest soft endstops, which Marlin reports from the work zero."""
        lowest = _point("Min:", self._soft_endstops())
        return lowest and tuple(-value for value in lowest)

    def soft_limits(self) -> list[Span] | None:
        report = self._soft_endstops()
        lowest, highest = _point("Min:", report), _point("Max:", report)
        if lowest and highest and re.search(r"\bon\b", report, re.IGNORECASE):
            return list(zip(lowest, highest, strict=True))
        return None  # a move that it cuts short still shows in the position

    def _soft_endstops(self) -> str:
        return " ".join(self.send("M211", harmless="Unknown command"))

    def position(self) -> Point:
        said = self.send("M114")
        # The last one: Marlin may also report its position unasked.
        for line in reversed(said):
            if point := _point("^", line):
                return point
        raise DriverError(f"Marlin's answer to M114 has no position: {brief(' '.join(said), 200)}")

    def stop(self) -> Stopped | None:
        if self._killed:
            return Stopped("Marlin has shut itself down, and cannot move until it is restarted.")
        # An earlier `ok` may still be on its way, so the answer to M115 marks the end.
        self._link.write("M410\nM400\nM115\n")
        for line in self._link.listen(self._setup.motion_seconds + ANSWER_SECONDS):
            if "FIRMWARE_NAME" in line or '"M115"' in line:
                return Stopped(
                    "Marlin is at rest, and its queue is empty. It may have finished its motion "
                    "first, or lost steps in stopping."
                )
        return None

    def _fault(self, line: str, message: str) -> DriverError:
        self._killed |= "Printer halted" in line
        remedy = next((remedy for words, remedy in _REMEDIES.items() if words in line), "")
        return DriverError(message + remedy)


def _point(label: str, text: str) -> Point | None:
    found = re.search(rf"{label}\s*{_POINT}", text)
    return tuple(map(float, found.groups())) if found else None
