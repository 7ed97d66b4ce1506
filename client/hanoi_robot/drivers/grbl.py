"""Asking Grbl, grblHAL and FluidNC for their state and position, and stopping them."""

import re

from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError, Handover, RefusedError, Stopped
from hanoi_robot.drivers.grbl_codes import meaning
from hanoi_robot.drivers.grbl_reports import Offsets, Settings, Status
from hanoi_robot.drivers.link import ANSWER_SECONDS, BOOT_SECONDS, QUIET_SECONDS, countdown
from hanoi_robot.drivers.protocol import ORIGIN, FirmwareProtocol, describe_point, same_place
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Point, Span

# These act at once, ahead of any line, and get no `ok`.
_ASK, _HOLD, _RESET = "?", "!", "\x18"
_POLL_SECONDS = 0.1
_BRAKING_SECONDS = 10.0
_AT_REST = ("Idle", "Hold:0", "Door:0", "Door:1")
_HOMING_LOCKS = ("Alarm", "Alarm:11")  # only grblHAL may say which alarm it is
# grblHAL announces its homing lock as alarm 11, and FluidNC as 14. To the other, each is a fault.
_IS_FAULT_OF = {"ALARM:11": "FluidNC", "ALARM:14": "GrblHAL"}


class Grbl(FirmwareProtocol):
    banner = re.compile(r"Grbl\w* \d")
    homing_command = re.compile(r"\$H|G38", re.IGNORECASE)
    zero_remedy = "Set it back with G10 L2 P0"
    _settings = Settings([])
    _zero: Point = ORIGIN
    _alarmed = False
    _lock_notices: frozenset[str] = frozenset()  # lines that are no fault until homing begins

    def _check_greeting(self, lines: list[str]) -> None:
        greeting = " ".join(lines)
        self._lock_notices = frozenset(
            notice for notice, firmware in _IS_FAULT_OF.items() if firmware not in greeting
        )
        super()._check_greeting(lines)

    def check_ready(self, handover: Handover) -> None:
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
        self._check_zero_lasts()
        self._lock_notices = frozenset()

    def _check_alarm(self, state: str, handover: Handover) -> None:
        """With homing on, Grbl boots into an alarm. Only that one may be homed away unseen."""
        if not self._setup.homing:
            raise DriverError(
                "Grbl is locked, and the rig's serial.grbl_homing is empty: home it yourself, "
                "or unlock it with $X"
            )
        if state not in _HOMING_LOCKS or (handover.last_move and not self.booted):
            cause = meaning(state) or "it hit a limit or restarted since the last move"
            raise DriverError(f"Grbl is in the state {state}; {cause}", HaltCode.ALARM)

    def _check_zero_lasts(self) -> None:
        """Stopping Grbl takes a reset, after which the run would go on in another frame."""
        settings, setup = self._settings, self._setup
        commands = " ".join([*settings.start_up, *setup.homing, setup.rig.motion_frame or ""])
        if lost := self._offsets().lost_by_reset(commands.upper(), settings.keeps_g92):
            raise RefusedError(f"a reset would lose Grbl's work zero, which depends on {lost}")

    def read_zero(self) -> Point:
        self._zero = self._offsets().total
        return self._zero

    def _offsets(self) -> Offsets:
        return Offsets.of(self.send("$G"), self.send("$#"), self._settings.unit)

    def soft_limits(self) -> list[Span] | None:
        here = zip(self.position(), self._zero, strict=True)
        machine = tuple(round(at + zero, 1) for at, zero in here)
        just_homed = any(map(_homes, self._setup.homing[-1:]))
        limits = self._settings.soft_limits(machine, just_homed)
        return limits and [
            (low - zero, high - zero) for (low, high), zero in zip(limits, self._zero, strict=True)
        ]

    def position(self) -> Point:
        status, unit = self._idle_status(), self._settings.unit
        if not same_place(zero := status.point("WCO", unit) or self._zero, self._zero):
            raise DriverError(
                f"Grbl's work zero has changed from {describe_point(self._zero)} to "
                f"{describe_point(zero)} since the run started",
                HaltCode.ZERO,
            )
        if machine := status.point("MPos", unit):
            return tuple(at - zero for at, zero in zip(machine, self._zero, strict=True))
        if work := status.point("WPos", unit):
            return work
        raise DriverError(f"Grbl's report has no position: {brief(status.text, 200)}")

    def _motion_seconds(self, command: str) -> float:
        return self._settings.homing_seconds if _homes(command) else self._setup.motion_seconds

    def _idle_status(self) -> Status:
        """An operator may pause the run with a hold, for as long as the time-out."""
        for _ in countdown(max(self._setup.timeout, ANSWER_SECONDS)):
            self._expect_nothing()
            if not (status := self._status(heed_faults=True)):
                raise DriverError("silence: the firmware gave no answer to '?' in time")
            if status.state == "Idle":
                return status
            if not status.state.startswith(("Hold", "Run")):
                break
            for line in self._link.listen(_POLL_SECONDS):
                self._check_unasked(line)
        raise DriverError(f"Grbl is in the state {status and status.state}, not Idle")

    def stop(self) -> Stopped | None:
        state = self._state()
        # Asked twice, since Grbl is still idle for a moment after it has queued a motion.
        if state == "Idle" and (state := self._state()) == "Idle":
            return Stopped("Grbl is idle, with nothing queued.")
        if state.startswith("Alarm") or (not state and self._alarmed):
            return Stopped("Grbl is locked by an alarm, and cannot move.", in_alarm=True)
        # A reset in motion loses the position, so brake first. Homing alone ignores a hold.
        if not _homes(self._unanswered) and not self._brake():
            return None
        if not self._reset():
            return None
        return Stopped(
            f"Grbl was in the state {state or 'Home'}. It was stopped and reset, so its queue is "
            "empty. A reset switches its outputs off, so a held disk may have dropped."
        )

    def _brake(self) -> bool:
        self._link.write(_HOLD)
        for _ in countdown(_BRAKING_SECONDS):
            if (state := self._state()) in _AT_REST or not state:
                return bool(state)
            self._ignore(_POLL_SECONDS)
        return False

    def _reset(self) -> str:
        """Gives the state after it; nothing unless the banner confirmed it."""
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

    def _status(self, heed_faults: bool) -> Status | None:
        """Grbl is silent in a critical alarm, and while homing."""
        self._link.write(_ASK)
        for line in self._link.listen(ANSWER_SECONDS):
            if status := Status.of(line):
                return status
            if heed_faults:
                self._check_unasked(line)
        return None

    def _check(self, line: str) -> None:
        if line not in self._lock_notices:
            super()._check(line)

    def _fault(self, line: str, message: str) -> DriverError:
        self._alarmed |= line.startswith("ALARM")
        if line.startswith("error"):
            self._unanswered = ""
        if words := meaning(line):
            message += f"; {words}"
        return DriverError(message, HaltCode.ALARM if line == "error:79" else HaltCode.FAULT)


def _homes(command: str) -> bool:
    return command.upper().startswith("$H")
