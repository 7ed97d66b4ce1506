"""Grbl, grblHAL and FluidNC.

Every motion is sent as a jog, because a jog can be cancelled. Other motion leaves the queue only
by a reset, which also switches the gripper off and drops the disk.
"""

import re

from hanoi_robot.driver import DriverError, Handover, RefusedError, Stopped
from hanoi_robot.drivers import grbl_reports as reports
from hanoi_robot.drivers.complaints import advice
from hanoi_robot.drivers.grbl_reports import Settings, state_of
from hanoi_robot.drivers.lines import ANSWER_SECONDS, countdown
from hanoi_robot.drivers.link import BOOT_SECONDS, QUIET_SECONDS
from hanoi_robot.drivers.protocol import (
    FirmwareProtocol,
    describe_point,
    find_point,
    minus,
    same_place,
)
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Commands, Point, Span
from hanoi_support.words import brief

# These act at once, ahead of any line, and get no `ok`.
_ASK, _HOLD, _RESET, _CANCEL_JOG = "?", "!", "\x18", "\x85"
_POLL_SECONDS = 0.05
_BRAKING_SECONDS = 10.0
_AT_REST = ("Idle", "Hold:0", "Door:0", "Door:1")
_DOOR = " The door switched its outputs off, so a held disk may have dropped."
_GCODE_MOTION = re.compile(r"G(0?[0-3]|28|30|38)(?![0-9])", re.IGNORECASE)
# grblHAL asks to be homed with ALARM:11, and FluidNC with ALARM:14. Each code is a real fault in
# the other firmware, which this table names.
_IS_FAULT_IN = {"ALARM:11": "FluidNC", "ALARM:14": "GrblHAL"}


class Grbl(FirmwareProtocol):
    banner = re.compile(r"Grbl\w* \d")
    homing_command = re.compile(r"\$H|G38", re.IGNORECASE)
    zero_remedy = "Set it back with G10 L2 P0"
    travel_remedy = (
        "To set the work zero, home the machine, jog it to the rig's X0 Y0 Z0, and send "
        "G10 L20 P0 X0 Y0 Z0. If the zero is right, correct the rig or the travel in $130 to $132"
    )
    _settings = Settings("")
    _zero: Point = (0, 0, 0)
    _has_gcode_motion = False  # one of the rig's own commands may still be in the queue

    def _is_harmless(self, complaint: str) -> bool:
        other = _IS_FAULT_IN.get(complaint)
        return self._is_starting and other is not None and other not in " ".join(self._greeting)

    def _check_ready(self, handover: Handover) -> None:
        self._check_state(handover)
        self._settings = settings = Settings(self.send("$$") + "\n" + self.send("$N"))
        if hazard := settings.hazard(self._homed_axes):
            raise RefusedError(hazard)
        # Clearing an alarm takes a reset, and the run must then find the same work zero.
        commands = " ".join([*self._homing, self._rig.motion_frame or ""])
        if lost := reports.lost_by_reset(self._offsets(), settings, commands):
            raise RefusedError(f"a reset would lose Grbl's work zero, which depends on {lost}")

    def _check_state(self, handover: Handover) -> None:
        """With homing on, Grbl starts in an alarm that homing clears. Any other alarm halts."""
        state = self._state()
        if handover.answered is HaltCode.ALARM and (not state or state.startswith("Alarm")):
            state = self._reset()
        if state == "Idle":
            return
        if not state:
            raise DriverError(
                "Grbl does not answer `?`: either a limit alarm has locked it, or the port or "
                "serial.baud is wrong",
                HaltCode.ALARM,
            )
        if not state.startswith("Alarm"):
            raise DriverError(f"Grbl is in the state {state}, not Idle: release or reset it first")
        if not self._homing:
            raise DriverError(
                "Grbl is locked, and the rig's serial.grbl_homing is empty: home it yourself, "
                "or unlock it with $X"
            )
        # Only grblHAL says which alarm it is. On Grbl, one that has come since the last move,
        # with no restart to explain it, may be a limit switch.
        if state not in ("Alarm", "Alarm:11") or (handover.last_move and not self.booted):
            cause = advice(state) or "it hit a limit or restarted since the last move"
            raise DriverError(f"Grbl is in the state {state}; {cause}", HaltCode.ALARM)

    @property
    def _homed_axes(self) -> str:
        return "".join(command[2:].upper() or "ZXY" for command in filter(_homes, self._homing))

    def home(self) -> None:
        for command in self._homing:
            self.send(command)
        if self._settings.is_laser:  # laser mode ignores a servo's M3 until the first G1
            self.send(f"G1 F{self._rig.motion_vertical_feed:.1f}")

    def read_zero(self) -> Point:
        self._zero = tuple(map(sum, zip(*self._offsets().values(), strict=True)))
        return self._zero

    def _offsets(self) -> dict[str, Point]:
        return reports.read_offsets(self.send("$G"), self.send("$#"), self._settings.unit)

    def travel(self) -> list[Span]:
        is_at_switches = any(map(_homes, self._homing[-1:]))
        spans = []
        for axis, (at, zero) in enumerate(zip(self.position(), self._zero, strict=True)):
            is_homed = "XYZ"[axis] in self._homed_axes
            low, high = self._settings.travel(axis, round(at + zero, 1), is_homed, is_at_switches)
            spans.append((low - zero, high - zero))
        return spans

    def move(self, command: str, distances: Point) -> None:
        self._motion_seconds = sum(
            map(self._settings.seconds, range(3), distances, self._rig.feeds)
        )
        self.send(command.replace("G1", "$J=G90"))

    def position(self, gripper: Commands = ()) -> Point:
        report, unit = self._wait_until_idle(), self._settings.unit
        if word := reports.missing_output(gripper, self.send("$G")):
            raise DriverError(
                f"the gripper was sent {word}, but Grbl's answer to $G does not show it: give "
                "that output a pin in the firmware, or correct the rig's gripper commands"
            )
        if machine := find_point("MPos:", report, unit):  # $10 chooses between MPos and WPos
            return minus(machine, self._zero)
        if work := find_point("WPos:", report, unit):
            return work
        raise DriverError(f"Grbl's report has no position: {brief(report, 200)}")

    def send(self, command: str, seconds: float = 0) -> str:
        self._has_gcode_motion |= bool(_GCODE_MOTION.search(command))
        if self._has_gcode_motion or _homes(command):  # either may cross the whole machine
            seconds += self._settings.homing_seconds
        return super().send(command, seconds)

    def _wait_until_idle(self) -> str:
        """Gives the first report that says Idle. Grbl refuses a G4 during a jog, so this polls."""
        for _ in countdown(self._motion_seconds + max(self._timeout, ANSWER_SECONDS)):
            self._expect_nothing()
            if not (report := self._report(heed_faults=True)):
                raise DriverError("silence: the firmware gave no answer to '?' in time")
            zero = find_point("WCO:", report, self._settings.unit)  # only some reports have it
            if zero and not same_place(zero, self._zero):
                raise DriverError(
                    f"Grbl's work zero has changed from {describe_point(self._zero)} to "
                    f"{describe_point(zero)} since the run started",
                    HaltCode.ZERO,
                )
            if (state := state_of(report)) == "Idle":
                self._has_gcode_motion = False
                return report
            if state == "Jog" and re.search(r"\|Pn:\w*H", report):  # grblHAL would jog on
                raise DriverError("the hold button was pressed")
            if not state.startswith(("Jog", "Hold", "Run")):
                break
            for line in self._link.listen(_POLL_SECONDS):
                self._check_unasked(line)
        raise DriverError(f"Grbl is in the state {state}, not Idle")

    def stop(self) -> Stopped | None:
        if (state := self._brake(_CANCEL_JOG, while_in=("Jog",))) == "Jog":
            return None
        if (state or self._complaint).lower().startswith("alarm"):
            return Stopped("Grbl is locked by an alarm, and cannot move.", HaltCode.ALARM)
        # In a hold, Grbl keeps G-code motion and any unanswered line, and runs them on cycle start.
        waiting = "" if self._complaint.startswith("error") else self._unanswered
        would_act = self._has_gcode_motion or (waiting and not waiting.startswith(("G4 ", "$G")))
        if state == "Idle" or (state in _AT_REST and not would_act):
            report = f"Grbl is at rest in the state {state}, and its queue is empty."
            return Stopped(report + _DOOR * state.startswith("Door"))
        # Only a reset empties that queue. A reset in motion loses the position, so brake first,
        # unless Grbl is homing, when it ignores a hold.
        is_safe = _homes(waiting) or self._brake(_HOLD, while_in=("Run", "Hold:1")) in _AT_REST
        if not is_safe or not self._reset():
            return None
        return Stopped(
            f"Grbl was in the state {state or 'Home'}. It was stopped and reset, so its queue is "
            "empty. A reset switches its outputs off, so a held disk may have dropped."
        )

    def _brake(self, command: str, while_in: tuple[str, ...]) -> str:
        """Sends the command, waits while Grbl is in one of those states, and gives its state."""
        for _ in range(2):  # the first may be ignored, if Grbl has yet to begin the motion
            self._link.write(command)
            self._link.skip(_POLL_SECONDS)
        for _ in countdown(_BRAKING_SECONDS + self._motion_seconds):
            if (state := self._state()) not in while_in:
                break
            self._link.skip(_POLL_SECONDS)
        return state

    def _reset(self) -> str:
        """Gives the state after the reset, or "" if no banner confirmed it."""
        self._link.write(_RESET)
        if not any(map(self.banner.search, self._link.listen(BOOT_SECONDS))):
            return ""
        self._link.skip(QUIET_SECONDS)
        return self._state()

    def _state(self) -> str:
        return state_of(self._report(heed_faults=False))

    def _report(self, heed_faults: bool) -> str:
        """The answer to `?`, or "" if Grbl is silent, as it is in a critical alarm and homing."""
        for _ in range(4):  # grblHAL can miss a `?`, so ask again
            self._link.write(_ASK)
            for line in self._link.listen(ANSWER_SECONDS / 4):
                if state_of(line):
                    return line
                if heed_faults:
                    self._check_unasked(line)
        return ""


def _homes(command: str) -> bool:
    return command.upper().startswith("$H")
