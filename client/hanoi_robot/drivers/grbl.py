"""Grbl, grblHAL and FluidNC.

Motion is plain G1, because only that always obeys the hold button. A hold keeps the queue and the
grip, so it is a pause, and it is also how a halt stops the machine. Only a reset empties the queue,
but a reset drops the disk. So it waits for the operator, except in homing, which ignores a hold.
"""

import logging
import re
from collections.abc import Iterator

from hanoi_robot.driver import DriverError, Handover, RefusedError, Stopped
from hanoi_robot.drivers.complaints import DOOR_ADVICE, advice
from hanoi_robot.drivers.grbl_queue import Queue, is_homing, is_motion
from hanoi_robot.drivers.grbl_reports import Report, missing_output, parse_report, read_offsets
from hanoi_robot.drivers.grbl_settings import Settings
from hanoi_robot.drivers.lines import ANSWER_SECONDS, countdown
from hanoi_robot.drivers.link import BOOT_SECONDS, QUIET_SECONDS, Link
from hanoi_robot.drivers.points import ORIGIN, describe_point, find_point, minus, plus, same_place
from hanoi_robot.drivers.protocol import FirmwareProtocol
from hanoi_robot.gcode import DIALECTS
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Commands, GcodeRig, Point, Span
from hanoi_support.words import brief

# These characters act at once, ahead of any line, and get no `ok`.
_ASK = "?"
_HOLD = "!"
_RESET = "\x18"

_POLL_SECONDS = 0.05
_BRAKING_SECONDS = 10.0
_HOW_TO_EMPTY = "hold any disk that is in the gripper, and reset Grbl (Ctrl-X)"
# grblHAL asks to be homed with ALARM:11, and FluidNC with ALARM:14. Each code is a real fault in
# the other firmware, which this table names.
_IS_FAULT_IN = {"ALARM:11": "FluidNC", "ALARM:14": "GrblHAL"}

_log = logging.getLogger(__name__)


class Grbl(FirmwareProtocol):
    banner = re.compile(r"Grbl\w* \d")
    homing_command = re.compile(r"\$H|G38", re.IGNORECASE)
    zero_remedy = "To put it back, send G10 L2 P0 with the old X, Y and Z"
    travel_remedy = (
        "To set the work zero, home the machine, jog it to the rig's X0 Y0 Z0, and send "
        "G10 L20 P0 X0 Y0 Z0. If the zero is right, correct the rig or the travel in $130 to $132"
    )

    def __init__(self, link: Link, rig: GcodeRig, homing: Commands, timeout: float) -> None:
        super().__init__(link, rig, homing, timeout)
        self._settings = Settings("")
        self._queue = Queue(self.banner)
        self._zero: Point | None = None  # It is unknown until homing has finished.
        self._is_paused = False

    # Starting

    def _is_harmless(self, complaint: str) -> bool:
        other = _IS_FAULT_IN.get(complaint)
        return self._is_starting and other is not None and other not in " ".join(self._greeting)

    def _check_ready(self, handover: Handover) -> None:
        self._check_state(handover)
        answers = [self.send("$$"), self.send("$N")]
        self._settings = Settings("\n".join(answers))
        if hazard := self._settings.hazard(self._homed_axes, self._rig):
            raise RefusedError(hazard)
        # Recovery takes a reset, and the run must then find the same work zero.
        commands = [*self._homing, self._rig.motion_frame or ""]
        if lost := self._settings.lost_by_reset(self._offsets(), commands):
            raise RefusedError(f"a reset would lose Grbl's work zero, which depends on {lost}")

    def _check_state(self, handover: Handover) -> None:
        """Raises unless Grbl may be homed. It is reset first, if the last halt said that."""
        report = self._ask()
        _check_switches(report)
        was_reset = handover.answered is not None and handover.answered is _needed_reset(report)
        if was_reset:
            report = self._reset()
            _check_switches(report)  # A locked Grbl may have been silent about them.
        if report.state == "Idle":
            return
        if not report.state:
            raise DriverError(
                "Grbl does not answer `?`: either a limit alarm has locked it, or the port or "
                "serial.baud is wrong",
                HaltCode.ALARM,
            )
        if report.is_held:
            raise DriverError(
                f"Grbl is in the state {report.state}, and cycle start would run whatever it has "
                f"queued. To empty its queue, {_HOW_TO_EMPTY}",
                HaltCode.HOLD,
            )
        if not report.is_alarm:
            raise DriverError(f"Grbl is in the state {report.state}, not Idle: stop or reset it")
        if not self._homing:
            raise DriverError(
                "Grbl is locked, and the rig's serial.grbl_homing is empty: home it yourself, "
                "or unlock it with $X"
            )
        # With homing on, Grbl starts in an alarm that homing clears. Only grblHAL says which alarm
        # it is in. On Grbl, an alarm with no restart to explain it may be a limit switch.
        is_unexplained = handover.last_move is not None and not self.booted
        is_homing_lock = report.state in ("Alarm", "Alarm:11") and not is_unexplained
        if not (is_homing_lock or was_reset):
            cause = advice(report.state) or "it hit a limit or restarted since the last move"
            raise DriverError(f"Grbl is in the state {report.state}; {cause}", HaltCode.ALARM)

    @property
    def _homed_axes(self) -> str:
        """Returns the axes in the order in which the rig homes them. `$HX` homes X alone."""
        commands = filter(is_homing, self._homing)
        return "".join(command[2:].upper() or "ZXY" for command in commands)

    def home(self) -> None:
        for command in self._homing:
            self.send(command)

    def read_zero(self) -> Point:
        self._zero = plus(*self._offsets().values())
        return self._zero

    def _offsets(self) -> dict[str, Point]:
        return read_offsets(self.send("$G"), self.send("$#"), self._settings.unit)

    def travel(self) -> list[Span]:
        is_at_switches = bool(self._homing) and is_homing(self._homing[-1])
        zero = self._zero or ORIGIN
        here = plus(self.position(), zero)
        spans = []
        for axis, name in enumerate("XYZ"):
            is_homed = name in self._homed_axes
            low, high = self._settings.travel(axis, round(here[axis], 1), is_homed, is_at_switches)
            spans.append((low - zero[axis], high - zero[axis]))
        return spans

    # Moving

    def move(self, command: str, distances: Point) -> None:
        self._motion_seconds = sum(
            self._settings.seconds(axis, distances[axis], feed)
            for axis, feed in enumerate(self._rig.feeds)
        )
        super().send(command)

    def send(self, command: str, seconds: float = 0) -> str:
        if is_homing(command) or is_motion(command):  # The rig's own may cross the whole machine.
            self._motion_seconds = self._settings.homing_seconds
        elif not self._queue.has_motion:
            self._motion_seconds = 0
        return super().send(command, seconds + self._motion_seconds)

    def position(self, gripper: Commands = ()) -> Point:
        self.send(DIALECTS["grbl"].wait)
        modes = self.send("$G")
        report = self._wait_until_idle()
        if word := missing_output(gripper, modes):
            raise DriverError(
                f"the gripper was sent {word}, but Grbl's answer to $G does not show it: give "
                "that output a pin in the firmware, or correct the rig's gripper commands"
            )
        # The setting $10 chooses between MPos and WPos.
        if machine := find_point("MPos:", report.text, self._settings.unit):
            return minus(machine, self._zero or ORIGIN)
        if work := find_point("WPos:", report.text, self._settings.unit):
            return work
        raise DriverError(f"Grbl's report has no position: {brief(report.text, 200)}")

    def _wait_until_idle(self) -> Report:
        self._link.write(_ASK)
        for line in self._replies(self._timeout):
            self._check_unasked(line)
            report = parse_report(line)
            if not report.state or report.state == "Run" or self._is_paused:
                continue
            if report.state != "Idle":
                raise DriverError(f"Grbl is in the state {report.state}, not Idle")
            return report
        raise DriverError("silence: Grbl did not say in time that it was idle")

    def _write_line(self, command: str) -> None:
        self._queue.add(command)
        super()._write_line(command)

    def _replies(self, seconds: float) -> Iterator[str]:
        """Asks for reports meanwhile. Each report of a pause starts the time again."""
        seconds = max(seconds, ANSWER_SECONDS)
        time_left = countdown(seconds)
        while next(time_left, 0):
            for line in self._link.listen(_POLL_SECONDS):
                yield line
                if parse_report(line).is_pause:
                    time_left = countdown(seconds)
            self._link.write(_ASK)

    def _check(self, line: str) -> None:
        self._queue.hear(line)
        super()._check(line)
        report = parse_report(line)
        if not report.state:
            return
        if report.shows_door:
            raise DriverError(DOOR_ADVICE)
        self._check_zero(report)
        self._follow_pause(report)

    def _check_zero(self, report: Report) -> None:
        zero = find_point("WCO:", report.text, self._settings.unit)  # Only some reports have it.
        if zero and self._zero and not same_place(zero, self._zero):
            # The reset may change it again, so only the next start offers to accept a zero.
            raise DriverError(
                f"Grbl's work zero changed from {describe_point(self._zero)} to "
                f"{describe_point(zero)} during the run",
                HaltCode.ZERO,
            )

    def _follow_pause(self, report: Report) -> None:
        if report.is_pause and not report.state.startswith("Hold"):
            self._link.write(_HOLD)  # Grbl ignored the button, which went down during homing.
        if report.is_pause and not self._is_paused:
            _log.warning("Paused by a hold. Cycle start carries on, and Ctrl-C twice halts.")
        if self._is_paused and not report.is_pause:
            _log.warning("The hold has ended.")
        self._is_paused = report.is_pause

    # Stopping

    def stop(self) -> Stopped | None:
        has_alarm = self._complaint.lower().startswith("alarm")
        if self._queue.is_homing and not has_alarm:
            return self._abort_homing()
        report = self._brake()
        if report.is_alarm or (has_alarm and not report.state):
            return Stopped("Grbl is locked by an alarm, and cannot move.", HaltCode.ALARM)
        if not report.is_held:
            return None  # A reset in motion would lose the position, and drop the disk.
        if report.state.startswith("Door"):
            state = (
                "Grbl is at rest. The door switched its outputs off, so a held disk may have "
                "dropped. Once the door is shut, cycle start would switch them on again, and"
            )
        else:
            state = "Grbl is at rest in a hold, which keeps its grip. Cycle start would"
        return Stopped(
            f"{state} {self._queue.describe(self._rig)}.\nTo empty its queue, {_HOW_TO_EMPTY}.",
            HaltCode.HOLD,
        )

    def _abort_homing(self) -> Stopped | None:
        report = self._reset()
        if not report.state:
            return None
        return Stopped(
            "Grbl was homing, which only a reset stops. It was reset, so it is at rest, with its "
            "queue empty and its outputs off.",
            _needed_reset(report),
        )

    def _brake(self) -> Report:
        """Sends holds until Grbl is at rest, and returns its last report.

        One hold may not be enough: Grbl ignores it while it carries on after a door.
        """
        for _ in countdown(_BRAKING_SECONDS + self._motion_seconds):
            self._link.write(_HOLD)
            for line in self._link.listen(_POLL_SECONDS):
                self._queue.hear(line)
            report = self._ask()
            if report.is_held or report.is_alarm or not report.state:
                break
        return report

    def _reset(self) -> Report:
        """Returns the report after a reset. It is empty if no banner confirmed the reset."""
        self._link.write(_RESET)
        if not any(map(self.banner.search, self._link.listen(BOOT_SECONDS))):
            return Report()
        self._link.skip(QUIET_SECONDS)
        return self._ask()

    def _ask(self) -> Report:
        """Returns a report, heeding no complaint. It is empty in homing or a critical alarm."""
        for _ in range(4):  # grblHAL can miss a `?`.
            self._link.write(_ASK)
            for line in self._link.listen(ANSWER_SECONDS / 4):
                self._queue.hear(line)
                report = parse_report(line)
                if report.state:
                    return report
        return Report()


def _needed_reset(report: Report) -> HaltCode | None:
    """Returns the code of the halt that a reset would clear in this state, if there is one."""
    if report.is_held:
        return HaltCode.HOLD
    if report.is_alarm or not report.state:
        return HaltCode.ALARM
    return None


def _check_switches(report: Report) -> None:
    """Raises if the door is open or the hold button is down, since homing may ignore either."""
    code = HaltCode.HOLD if report.is_held else HaltCode.FAULT
    if report.shows_door and report.state != "Door:0":  # In Door:0, it has been shut again.
        raise DriverError(DOOR_ADVICE, code)
    if "H" in report.pins:
        raise DriverError("Grbl's hold button is down: release it when that is safe", code)
