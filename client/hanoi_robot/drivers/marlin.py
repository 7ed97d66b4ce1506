"""Marlin, and Klipper, which takes nearly the same commands."""

import re

from hanoi_robot.driver import DriverError, Handover, Stopped
from hanoi_robot.drivers.lines import ANSWER_SECONDS
from hanoi_robot.drivers.marlin_homing import check_homing, homed_axes, parse_command
from hanoi_robot.drivers.protocol import ORIGIN, FirmwareProtocol, find_point, minus
from hanoi_robot.rig import Commands, Point, Span
from hanoi_support.words import brief

_SETS_ZERO = re.compile("G92|G5[3-9]|M206|M428|SET_GCODE_OFFSET", re.IGNORECASE)
# A sound board may start by complaining of its SD card or its EEPROM, or that it is not homed.
_START_UP_NOTICE = re.compile(r"^Error:(?!.*(halted|stopped))|Home \w+ First")


class Marlin(FirmwareProtocol):
    banner = re.compile(r"(^|\W)start$")
    homing_command = re.compile(r"G28|G38", re.IGNORECASE)
    zero_remedy = (
        "Homing or a restart may have cleared it: end serial.marlin_homing with the G92 that "
        "sets it. On Marlin, you may instead set it in the rig's motion.frame, and send M500"
    )
    travel_remedy = "Move the pegs and correct the rig, or correct the work zero"
    _from_switches: Point | None = None  # how far from its switches homing left the machine

    def _is_harmless(self, complaint: str) -> bool:
        if "Unknown command" in complaint:  # some builds lack these questions
            return self._unanswered in ("M115", "M119", "M211")
        return self._is_starting and bool(_START_UP_NOTICE.search(complaint))

    def _check_ready(self, handover: Handover) -> None:
        self.send("M400")
        # A stopped Marlin would still home. It says that it is stopped only when asked to move,
        # so ask it to move nowhere.
        self.send("G1")
        self._is_klipper = "Klipper" in self.send("M115")
        # Z may home either way if it has a switch at both ends, or if Klipper names the switches.
        self._z_ends = set(re.findall("z_(min|max):", self.send("M119"))) or {"min", "max"}
        check_homing(self._rig, self._homing, self._z_ends, self._is_klipper)
        self._sets_zero = bool(self._rig.motion_frame or _SETS_ZERO.search(" ".join(self._homing)))
        if not self._sets_zero:
            self.zero_before_homing = self.read_zero()

    def home(self) -> None:
        if not self._is_klipper:  # to Klipper, this command means "motors off"
            self.send("M84 S0")  # never switch the motors off at rest
        for command in ("G21", "G90", *self._homing):  # the modes that check_homing assumed
            code, words = parse_command(command)
            before = self.position()
            self.send(command)
            here, away = self.position(), self._from_switches
            if code == "G28":
                homed, axes = homed_axes(words), zip("XYZ", away or ORIGIN, strict=True)
                self._from_switches = tuple(0 if axis in homed else at for axis, at in axes)
                is_low = "Z" in homed and here[2] < self._rig.travel_z and not self._sets_zero
                if is_low and len(self._z_ends) == 2:  # now we know that Z homes downwards
                    check_homing(self._rig, self._homing, {"min"}, self._is_klipper)
            elif away and code in ("G0", "G1"):
                self._from_switches = minus(away, minus(before, here))

    def read_zero(self) -> Point | None:
        if self._is_klipper:
            return find_point("gcode base:", self.send("GET_POSITION"))
        # Marlin measures every point from the work zero, so any fixed point shows where that is:
        # the lowest soft endstop or, without those, the switches.
        if lowest := find_point("Min:", self.send("M211")):
            return minus(ORIGIN, lowest)
        return self._from_switches and minus(self._from_switches, self.position())

    def travel(self) -> list[Span] | None:
        report = self.send("M211")
        lowest, highest = find_point("Min:", report), find_point("Max:", report)
        if lowest and highest and (self.homes or re.search(r"\bon\b", report, re.IGNORECASE)):
            return list(zip(lowest, highest, strict=True))
        return None  # if Marlin cuts a motion short, its position will show that

    def move(self, command: str, distances: Point) -> None:
        axes = zip(distances, self._rig.feeds, strict=True)
        self._motion_seconds = sum(60 * abs(distance) / feed for distance, feed in axes)
        self.send(command, self._motion_seconds)

    def position(self, gripper: Commands = ()) -> Point:
        self.send("M400", self._motion_seconds)  # M114 gives the target, even in mid-motion
        if point := find_point("^X:", answer := self.send("M114")):
            return point
        raise DriverError(f"Marlin's answer to M114 has no position: {brief(answer, 200)}")

    def stop(self) -> Stopped | None:
        if "Printer halted" in self._complaint or "state: Shutdown" in self._complaint:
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
