"""Grbl, grblHAL and FluidNC.

Every motion is sent as a jog, because a jog can be cancelled. Other motion leaves the queue only
by a reset, which also switches the gripper off and drops the disk.
"""

import re

from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError, Handover, RefusedError, Stopped
from hanoi_robot.drivers.grbl_codes import meaning
from hanoi_robot.drivers.grbl_reports import Offsets, Settings, StatusReport, missing_output
from hanoi_robot.drivers.lines import ANSWER_SECONDS, countdown
from hanoi_robot.drivers.link import BOOT_SECONDS, QUIET_SECONDS
from hanoi_robot.drivers.protocol import ORIGIN, FirmwareProtocol, describe_point, minus, same_place
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Commands, Point, Span

# These act at once, ahead of any line, and get no `ok`.
_ASK, _HOLD, _RESET, _CANCEL_JOG = "?", "!", "\x18", "\x85"
_POLL_SECONDS = 0.05
_BRAKING_SECONDS = 10.0
_AT_REST = ("Idle", "Hold:0", "Door:0", "Door:1")
_DOOR = " The door switched its outputs off, so a held disk may have dropped."
_GCODE_MOTION = re.compile(r"G(0?[0-3]|28|30|38)(?![0-9])", re.IGNORECASE)
_HOMING_LOCKS = ("Alarm", "Alarm:11")  # only grblHAL may say which alarm it is
# grblHAL announces its homing lock as alarm 11, and FluidNC as 14. To the other, each is a fault.
_IS_FAULT_OF = {"^ALARM:11$": "FluidNC", "^ALARM:14$": "GrblHAL"}


class Grbl(FirmwareProtocol):
    banner = re.compile(r"Grbl\w* \d")
    homing_command = re.compile(r"\$H|G38", re.IGNORECASE)
    zero_remedy = "Set it back with G10 L2 P0"
    travel_remedy = (
        "To set the work zero, home the machine, jog it to the rig's X0 Y0 Z0, and send "
        "G10 L20 P0 X0 Y0 Z0. If the zero is right, correct the rig or the travel in $130 to $132"
    )
    _settings = Settings([])
    _zero: Point = ORIGIN
    _alarmed = False
    _has_gcode_motion = False  # one of the rig's own commands may still be in the queue

    def _start_up_notices(self, greeting: str) -> list[str]:
        return [notice for notice, firmware in _IS_FAULT_OF.items() if firmware not in greeting]

    def _check_ready(self, handover: Handover) -> None:
        state = self._state()
        if handover.answered is HaltCode.ALARM and (not state or state.startswith("Alarm")):
            state = self._reset()
        if not state:
            raise DriverError(
                "Grbl does not answer `?`: either a limit alarm has locked it, or the port or "
                "serial.baud is wrong",
                HaltCode.ALARM,
            )
        if state.startswith("Alarm"):
            self._check_alarm(state, handover)
        elif state != "Idle":
            raise DriverError(f"Grbl is in the state {state}, not Idle: release or reset it first")
        self._settings = Settings([*self.send("$$"), *self.send("$N")])
        if remedy := self._settings.unsafe(self._homed_axes):
            raise RefusedError(remedy)
        self._check_zero_lasts()

    def _check_alarm(self, state: str, handover: Handover) -> None:
        """With homing on, Grbl starts in an alarm that homing clears. Any other alarm halts."""
        if not self._homing:
            raise DriverError(
                "Grbl is locked, and the rig's serial.grbl_homing is empty: home it yourself, "
                "or unlock it with $X"
            )
        if state not in _HOMING_LOCKS or (handover.last_move and not self.booted):
            cause = meaning(state) or "it hit a limit or restarted since the last move"
            raise DriverError(f"Grbl is in the state {state}; {cause}", HaltCode.ALARM)

    def _check_zero_lasts(self) -> None:
        """Clearing an alarm takes a reset, and the run must then find the same work zero."""
        settings = self._settings
        commands = " ".join([*settings.start_up, *self._homing, self._rig.motion_frame or ""])
        if lost := self._offsets().lost_by_reset(commands.upper(), settings.keeps_g92):
            raise RefusedError(f"a reset would lose Grbl's work zero, which depends on {lost}")

    @property
    def _homed_axes(self) -> str:
        return "".join(command[2:].upper() or "XYZ" for command in filter(_homes, self._homing))

    def home(self) -> None:
        for command in self._homing:
            self.send(command)
        if self._settings.is_laser:  # it keeps a servo on M3 off until the motion mode is G1
            self.send(f"G1 F{self._rig.motion_vertical_feed:.1f}")

    def read_zero(self) -> Point:
        self._zero = self._offsets().total
        return self._zero

    def _offsets(self) -> Offsets:
        return Offsets.of(self.send("$G"), self.send("$#"), self._settings.unit)

    def travel(self) -> list[Span]:
        here = zip(self.position(), self._zero, strict=True)
        machine = tuple(round(at + zero, 1) for at, zero in here)
        just_homed = any(map(_homes, self._homing[-1:]))
        spans = self._settings.travel(machine, self._homed_axes, just_homed)
        return [
            (low - zero, high - zero) for (low, high), zero in zip(spans, self._zero, strict=True)
        ]

    def move(self, command: str, distances: Point) -> None:
        self._motion_seconds = self._settings.motion_seconds(distances, self._rig.feeds)
        self.send(command.replace("G1", "$J=G90"))
        self._idle_status(self._motion_seconds)  # Grbl refuses a G4 during a jog

    def position(self) -> Point:
        status, unit = self._idle_status(), self._settings.unit
        if machine := status.point("MPos", unit):
            return minus(machine, self._zero)
        if work := status.point("WPos", unit):
            return work
        raise DriverError(f"Grbl's report has no position: {brief(status.text, 200)}")

    def _check_zero(self, status: StatusReport) -> None:
        zero = status.point("WCO", self._settings.unit)
        if zero and not same_place(zero, self._zero):
            raise DriverError(
                f"Grbl's work zero has changed from {describe_point(self._zero)} to "
                f"{describe_point(zero)} since the run started",
                HaltCode.ZERO,
            )

    def check_gripper(self, commands: Commands) -> None:
        if word := missing_output(commands, self.send("$G")):
            raise DriverError(
                f"the gripper was sent {word}, but Grbl's answer to $G does not show it: give "
                "that output a pin in the firmware, or correct the rig's gripper commands"
            )

    def send(self, command: str, seconds: float = 0) -> list[str]:
        self._has_gcode_motion |= bool(_GCODE_MOTION.search(command))
        if self._has_gcode_motion or _homes(command):  # either may cross the whole machine
            seconds += self._settings.homing_seconds
        return super().send(command, seconds)

    def _idle_status(self, seconds: float = 0) -> StatusReport:
        """Waits for a motion of `seconds`, and then for the time-out, which allows a pause."""
        for _ in countdown(seconds + max(self._timeout, ANSWER_SECONDS)):
            self._expect_nothing()
            if not (status := self._status(heed_faults=True)):
                raise DriverError("silence: the firmware gave no answer to '?' in time")
            self._check_zero(status)
            if status.state == "Idle":
                self._has_gcode_motion = False
                return status
            if not status.state.startswith(("Jog", "Hold", "Run")):
                break
            for line in self._link.listen(_POLL_SECONDS):
                self._check_unasked(line)
        raise DriverError(f"Grbl is in the state {status and status.state}, not Idle")

    def stop(self) -> Stopped | None:
        if (state := self._brake(_CANCEL_JOG, ("Jog",))) == "Jog":
            return None
        if state.startswith("Alarm") or (not state and self._alarmed):
            return Stopped("Grbl is locked by an alarm, and cannot move.", in_alarm=True)
        # In a hold, Grbl keeps G-code motion and any unanswered line, and runs them on cycle start.
        would_act = self._has_gcode_motion or not re.match(r"$|G4 |\$G", self._unanswered)
        if state == "Idle" or (state in _AT_REST and not would_act):
            report = f"Grbl is at rest in the state {state}, and its queue is empty."
            return Stopped(report + _DOOR * state.startswith("Door"))
        # A reset in motion loses the position, so brake first. Homing alone ignores a hold.
        is_safe = _homes(self._unanswered) or self._brake(_HOLD, ("Run", "Hold:1")) in _AT_REST
        if not is_safe or not self._reset():
            return None
        return Stopped(
            f"Grbl was in the state {state or 'Home'}. It was stopped and reset, so its queue is "
            "empty. A reset switches its outputs off, so a held disk may have dropped."
        )

    def _brake(self, command: str, moving: tuple[str, ...]) -> str:
        """Sends the command, and gives the state once that is none of `moving`, or time is up."""
        for _ in range(2):  # the first may be ignored, if Grbl has yet to begin the motion
            self._link.write(command)
            self._ignore(_POLL_SECONDS)
        for _ in countdown(_BRAKING_SECONDS + self._motion_seconds):
            if (state := self._state()) not in moving:
                break
            self._ignore(_POLL_SECONDS)
        return state

    def _reset(self) -> str:
        """Gives the state after the reset, or "" if no banner confirmed it."""
        self._link.write(_RESET)
        if not any(map(self.banner.search, self._link.listen(BOOT_SECONDS))):
            return ""
        self._ignore(QUIET_SECONDS)
        return self._state()

    def _ignore(self, seconds: float) -> None:
        for _ in self._link.listen(seconds):
            pass

    def _state(self) -> str:
        status = self._status(heed_faults=False)
        return status.state if status else ""

    def _status(self, heed_faults: bool) -> StatusReport | None:
        """Grbl is silent in a critical alarm, and while homing."""
        self._link.write(_ASK)
        for line in self._link.listen(ANSWER_SECONDS):
            if status := StatusReport.of(line):
                return status
            if heed_faults:
                self._check_unasked(line)
        return None

    def _fault(self, line: str, message: str) -> DriverError:
        self._alarmed |= line.startswith("ALARM")
        if line.startswith("error"):
            self._unanswered = ""
        if words := meaning(line):
            message += f"; {words}"
        return DriverError(message, HaltCode.ALARM if line == "error:79" else HaltCode.FAULT)


def _homes(command: str) -> bool:
    return command.upper().startswith("$H")
