"""A gantry under Grbl or Marlin. It is believed only when it reports its state and position."""

import math
from collections.abc import Iterable
from contextlib import suppress
from itertools import combinations

from hanoi_core import InvalidInputError, Position, Step
from hanoi_core.support.words import peg_name
from hanoi_robot.driver import DriverError, MachineDriver, RefusedError, Stopped
from hanoi_robot.drivers.grbl import Grbl
from hanoi_robot.drivers.link import Link
from hanoi_robot.drivers.marlin import Marlin
from hanoi_robot.drivers.protocol import ORIGIN, FirmwareProtocol, Setup, describe_point, same_place
from hanoi_robot.gcode import DIALECTS, gripper_commands, modes, pose_commands, sideways, vertical
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Point, Rig

_PROTOCOLS: dict[str, type[FirmwareProtocol]] = {"grbl": Grbl, "marlin": Marlin}
_UNSAFE_HOMING = ("G28 Z", "G28 X Y")  # older built-in rigs had it, so saved ones do
# These poses follow a motion, and would do harm if it had fallen short.
_AFTER_MOTION = {
    "descend": "going down",
    "grip": "gripping",
    "travel": "going sideways",
    "release": "releasing",
}
_FIND_ORIGIN = (
    "The rig has no homing, and a restart makes wherever the machine stands its origin: "
    "put it back at its origin, or set its work zero again, before you carry on"
)
_UNCONFIRMED = Stopped(
    "The machine could not be stopped, nor its queue emptied: it may still be moving, or move "
    "on cycle start. Stop and reset it yourself before you reach in."
)


class FirmwareDriver(MachineDriver):
    def __init__(
        self, port: str, dialect: str, rig: Rig, timeout: float, accepted_zero: Point | None = None
    ) -> None:
        """`accepted_zero` is a work zero that may take the place of the journal's."""
        homing = rig.serial_grbl_homing if dialect == "grbl" else rig.serial_marlin_homing
        if homing is None:
            raise InvalidInputError(
                "no way of homing is safe on every Marlin machine, so give yours as "
                "serial.marlin_homing in a --rig file; `hanoi robot rig` prints one to edit"
            )
        self.warning = None
        if dialect == "marlin" and homing == _UNSAFE_HOMING:
            self.warning = (
                "serial.marlin_homing is G28 Z, then G28 X Y. On most machines that goes down "
                "onto whatever is below, and then sideways through the pegs. Check it."
            )
        self._port, self.rig, self._dialect = port, rig, DIALECTS[dialect]
        self._kind, self._setup = _PROTOCOLS[dialect], Setup(rig, homing, timeout, _seconds(rig))
        self._accepted_zero = accepted_zero
        self._link: Link | None = None
        self._touched = False

    def start(self, position: Position) -> None:
        self.home(position.pegs)
        self._send(gripper_commands(self.rig, self._dialect, self.rig.gripper_release))

    def home(self, pegs: int) -> None:
        """Connect, home, check that the pegs are where they were, and go to travel height."""
        rig, dialect, handover = self.rig, self._dialect, self.handover
        self._link = Link(self._port, rig.serial_baud, self._setup.timeout)
        self._firmware = firmware = self._kind(self._link, self._setup)
        firmware.await_boot()
        firmware.check_ready(handover)
        old_zero = handover.zero or firmware.zero_before_homing()
        handover.keep_zero(old_zero)  # now, since homing may erase every other trace of it
        self._touched = True
        self._send([*self._setup.homing, *modes(rig, dialect), dialect.wait])
        zero = firmware.read_zero()
        handover.keep_zero(self._agreed_zero(old_zero, zero))
        x, y, _ = here = firmware.position()
        if not any(map(firmware.homing_command.search, self._setup.homing)):
            self._check_origin(here, zero or ORIGIN)
        if (limits := firmware.soft_limits()) and (cause := rig.beyond(limits, pegs)):
            handover.keep_zero(handover.zero)  # a new run's remedy may well be another zero
            raise RefusedError(f"the rig does not fit within the firmware's soft limits: {cause}")
        self._send([vertical(rig, rig.travel_z)])
        self._target: Point = (x, y, rig.travel_z)
        self._arrive("leaving home")

    def _agreed_zero(self, old: Point | None, now: Point | None) -> Point | None:
        """The one to remember. Raises if it has changed without the operator's word."""
        if not old or not now or same_place(old, now):
            return old or now  # the old one, or small changes could add up from run to run
        if self._accepted_zero and same_place(now, self._accepted_zero):
            return now
        numbers = ",".join(f"{value:z.2f}" for value in now)
        raise DriverError(
            f"the work zero was {describe_point(old)}, and is now {describe_point(now)}, "
            f"so the gripper would miss the pegs. {self._firmware.zero_remedy}. "
            f"Or, if the new zero is right, add --accept-zero={numbers} to the command",
            HaltCode.ZERO,
        )

    def _check_origin(self, here: Point, zero: Point) -> None:
        """With no homing, the only sign that the origin still holds is where the machine stands."""
        firmware, handover = self._firmware, self.handover
        if handover.last_move:
            left_at = self.rig.above(handover.last_move.target)
            if not same_place(here, left_at):
                raise DriverError(
                    f"the machine reports {describe_point(here)}, but the last move left it at "
                    f"{describe_point(left_at)}. {_FIND_ORIGIN}",
                    HaltCode.ORIGIN,
                )
        elif handover.begun and handover.answered is not HaltCode.ORIGIN:
            machine_zero = tuple(-value for value in zero)
            if firmware.booted or same_place(here, machine_zero) or same_place(here, ORIGIN):
                message = f"the firmware seems to have restarted. {_FIND_ORIGIN}"
                raise DriverError(message, HaltCode.ORIGIN)

    def go_above(self, peg: int) -> Point:
        """At travel height. Gives the position that the machine reports there."""
        self._confirm("going sideways")
        x, y, _ = self._target = self.rig.above(peg)
        self._send([sideways(self.rig, x, y)])
        return self._arrive(f"stopping over peg {peg_name(peg)}")

    def carry_out(self, step: Step) -> None:
        self._confirm("the move")
        for pose in self.rig.poses(step):
            if pose.name in _AFTER_MOTION:
                self._arrive(_AFTER_MOTION[pose.name])
            self._send(pose_commands(self.rig, self._dialect, pose, step.disk))
            self._target = (pose.x, pose.y, pose.z)
        self._arrive("the end of the move")

    def stop(self, reason: str = "") -> Stopped:
        if not self._touched:
            return Stopped("No motion was sent to the machine, and it was left as it was.")
        with suppress(DriverError):
            return self._firmware.stop() or _UNCONFIRMED
        return _UNCONFIRMED

    def close(self) -> None:
        if self._link:
            self._link.close()

    def _send(self, commands: Iterable[str]) -> None:
        for command in commands:
            self._firmware.send(command)

    def _arrive(self, before: str) -> Point:
        self._firmware.send(self._dialect.wait)
        return self._confirm(before)

    def _confirm(self, before: str) -> Point:
        if not same_place(here := self._firmware.position(), self._target):
            raise DriverError(
                f"before {before}, the machine reports {describe_point(here)}, not "
                f"{describe_point(self._target)}: check its travel limits against the rig"
            )
        return here


def _seconds(rig: Rig) -> float:
    """Grbl is silent while it moves, so the time-out starts once the motion must be over."""
    reach = max(math.dist(*pair) for pair in combinations(rig.pegs_positions, 2))
    drop = rig.travel_z - min(rig.pegs_base)
    minutes = reach / rig.motion_travel_feed + 2 * drop / rig.motion_vertical_feed
    return 60 * minutes + rig.gripper_dwell
