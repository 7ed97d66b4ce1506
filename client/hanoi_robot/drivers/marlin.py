"""Marlin, and Klipper, which takes nearly the same commands."""

import re
from collections.abc import Iterator

from hanoi_robot.driver import DriverError, Handover, Stopped
from hanoi_robot.drivers.lines import ANSWER_SECONDS, countdown
from hanoi_robot.drivers.link import Link
from hanoi_robot.drivers.marlin_homing import (
    check_homing,
    homed_axes,
    homing_hazard,
    parse_command,
    safe_homing,
)
from hanoi_robot.drivers.points import ORIGIN, find_point, minus, plus
from hanoi_robot.drivers.protocol import FirmwareProtocol
from hanoi_robot.rig import Commands, GcodeRig, Point, Span
from hanoi_support.words import brief

_LONGEST_BUSY_SECONDS = 600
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

    def __init__(self, link: Link, rig: GcodeRig, homing: Commands, timeout: float) -> None:
        super().__init__(link, rig, homing, timeout)
        self._sets_zero = bool(rig.motion_frame or _SETS_ZERO.search(" ".join(homing)))
        self._is_klipper = False
        self._z_ends = {"min", "max"}  # The Z switch may be at each of these ends.
        self._from_switches: Point | None = None  # Homing left the machine this far from them.

    def _is_harmless(self, complaint: str) -> bool:
        if "Unknown command" in complaint:  # Some builds lack these questions.
            return self._unanswered in ("M115", "M119", "M211")
        return self._is_starting and bool(_START_UP_NOTICE.search(complaint))

    def _replies(self, seconds: float) -> Iterator[str]:
        """Starts the time again whenever Marlin says that it is busy, up to a limit."""
        time_left = countdown(seconds)
        for _ in countdown(_LONGEST_BUSY_SECONDS + seconds):
            line = self._link.read(next(time_left, 0))
            if line is None:
                return
            yield line
            if "busy: processing" in line:
                time_left = countdown(seconds)

    def _check_ready(self, handover: Handover) -> None:
        self.send("M400")
        # A stopped Marlin would still home. It says that it is stopped only when asked to move,
        # so ask it to move nowhere.
        self.send("G1")
        self._is_klipper = "Klipper" in self.send("M115")
        # Z may home either way if it has a switch at both ends, or if Klipper names the switches.
        if ends := re.findall("z_(min|max):", self.send("M119")):
            self._z_ends = set(ends)
        check_homing(self._rig, self._homing, self._z_ends, self._is_klipper)
        if not self._sets_zero:
            self.zero_before_homing = self.read_zero()

    def home(self) -> None:
        if not self._is_klipper:  # To Klipper, this command means "motors off".
            self.send("M84 S0")  # It keeps the motors on at rest.
        self.send("G21")  # `check_homing` assumed these two modes.
        self.send("G90")
        for count, command in enumerate(self._homing, 1):
            code, words = parse_command(command)
            before = self.position()
            self.send(command)
            here = self.position()
            if code == "G28":
                axes = homed_axes(words)
                self._note_at_switches(axes)
                if "Z" in axes and here[2] < self._rig.travel_z:
                    self._check_downward_homing(self._homing[:count])
            elif self._from_switches and code in ("G0", "G1"):
                self._from_switches = plus(self._from_switches, minus(here, before))

    def _note_at_switches(self, axes: set[str]) -> None:
        distances = zip("XYZ", self._from_switches or ORIGIN, strict=True)
        self._from_switches = tuple(0 if axis in axes else away for axis, away in distances)

    def _check_downward_homing(self, sent: Commands) -> None:
        """Raises if Z has turned out to home downwards, and the rig's homing does not suit that."""
        if len(self._z_ends) == 1 or self._sets_zero:
            return  # Either the end was known, or Z may read low until the zero is set.
        if homing_hazard(self._rig, sent, z_homes_up=False, is_klipper=self._is_klipper):
            raise DriverError(
                f"{sent[-1]} moved the gripper down to a Z switch at the bottom, which "
                "serial.marlin_homing does not suit. It may have hit a peg or the disks, so check "
                f"them and the gripper. {safe_homing(self._rig, 'min', self._is_klipper)}"
            )
        check_homing(self._rig, self._homing, {"min"}, self._is_klipper)

    def read_zero(self) -> Point | None:
        if self._is_klipper:
            return find_point("gcode base:", self.send("GET_POSITION"))
        # Marlin measures every point from the work zero, so any fixed point shows where that is:
        # the lowest soft endstop or, without those, the switches.
        if lowest := find_point("Min:", self.send("M211")):
            return minus(ORIGIN, lowest)
        if self._from_switches:
            return minus(self._from_switches, self.position())
        return None

    def travel(self) -> list[Span] | None:
        report = self.send("M211")
        lowest = find_point("Min:", report)
        highest = find_point("Max:", report)
        are_limits_on = re.search(r"\bon\b", report, re.IGNORECASE)
        if lowest and highest and (self.homes or are_limits_on):
            return list(zip(lowest, highest, strict=True))
        return None  # If Marlin cuts a motion short, its position will show that.

    def move(self, command: str, distances: Point) -> None:
        axes = zip(distances, self._rig.feeds, strict=True)
        self._motion_seconds = sum(60 * abs(distance) / feed for distance, feed in axes)
        self.send(command, self._motion_seconds)

    def position(self, gripper: Commands = ()) -> Point:
        self.send("M400", self._motion_seconds)  # M114 gives the target, even in mid-motion.
        answer = self.send("M114")
        if point := find_point("^X:", answer):
            return point
        raise DriverError(f"Marlin's answer to M114 has no position: {brief(answer, 200)}")

    def stop(self) -> Stopped | None:
        if "Printer halted" in self._complaint or "state: Shutdown" in self._complaint:
            return Stopped("The firmware has shut itself down, and cannot move until it restarts.")
        # An earlier `ok` may still be on its way, so the answer to M115 marks the end.
        self._link.write("M410\nM400\nM115\n")
        quiet = self._motion_seconds + 2 * ANSWER_SECONDS  # A busy Marlin says so every 2 s.
        for line in self._link.listen(self._timeout + quiet, quiet):
            if "FIRMWARE_NAME" in line or '"M115"' in line:
                return Stopped(
                    "The machine is at rest, and its queue is empty. It may have finished its "
                    "motion first, or lost steps in stopping."
                )
        return None
