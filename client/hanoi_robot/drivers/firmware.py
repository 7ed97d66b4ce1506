"""A gantry under G-code firmware. After every pose, its state and position are checked."""

from contextlib import suppress

from hanoi_core import InvalidInputError, Position, Step
from hanoi_robot.driver import Driver, DriverError, Handover, RefusedError, Stopped
from hanoi_robot.drivers.grbl import Grbl
from hanoi_robot.drivers.link import Link
from hanoi_robot.drivers.marlin import Marlin
from hanoi_robot.drivers.protocol import ORIGIN, describe_point, minus, same_place
from hanoi_robot.gcode import DIALECTS, dwell, modes, motion
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Commands, Point, Pose, Rig

_UNCONFIRMED = Stopped(
    "The machine could not be stopped, nor its queue emptied: it may still be moving, or move "
    "on cycle start. Stop and reset it yourself before you reach in."
)


class FirmwareDriver(Driver):
    def __init__(
        self, port: str, dialect: str, rig: Rig, timeout: float, accepted_zero: Point | None = None
    ) -> None:
        """`accepted_zero` is a work zero that may take the place of the journal's."""
        homing = rig.serial_grbl_homing if dialect == "grbl" else rig.serial_marlin_homing
        if homing is None:
            raise InvalidInputError(
                "no way of homing is safe on every Marlin machine, so give yours as "
                "serial.marlin_homing in the rig; `hanoi robot rig` prints examples"
            )
        self.rig, self._dialect, self._accepted_zero = rig, DIALECTS[dialect], accepted_zero
        self._link = Link(port, rig.serial_baud, timeout)
        self._firmware = (Grbl if dialect == "grbl" else Marlin)(self._link, rig, homing, timeout)
        self._handover = Handover()  # A trial has no journal.
        self._may_have_moved = False
        self._gripper: Commands = ()  # the latest commands to the gripper

    def _take_over(self, handover: Handover) -> None:
        self._handover = handover

    def start(self, position: Position) -> None:
        self.home(position.pegs)
        self._work_gripper(self.rig.gripper_release)

    def home(self, pegs: int) -> None:
        """Connect, home, check that the pegs are where they were, and go to travel height."""
        rig, handover, firmware = self.rig, self._handover, self._firmware
        firmware.connect(handover)
        old_zero = handover.zero or firmware.zero_before_homing
        handover.keep_zero(old_zero)  # now, since homing may erase every other trace of it
        self._may_have_moved = True
        firmware.home()
        for command in [*modes(rig, self._dialect), self._dialect.wait]:
            firmware.send(command)
        zero = firmware.read_zero()
        handover.keep_zero(self._agreed_zero(old_zero, zero))
        x, y, _ = self._target = firmware.position()
        if not firmware.homes:
            self._check_origin(self._target, zero or ORIGIN)
        if (travel := firmware.travel()) and (cause := rig.beyond(travel, pegs)):
            handover.keep_zero(handover.zero)  # forget a new zero: the remedy may be to change it
            raise RefusedError(
                f"a peg is beyond the machine's travel: {cause}. {firmware.travel_remedy}"
            )
        self._move(Pose("lift", x, y, rig.travel_z, False))

    def _agreed_zero(self, old: Point | None, now: Point | None) -> Point | None:
        """The zero for the journal. Raises if it has changed and the operator has not agreed."""
        if not old or not now or same_place(old, now):
            return old or now  # keep the old zero, so that small changes cannot add up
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
        handover = self._handover
        if handover.last_move:
            left_at = self.rig.above(handover.last_move.target)
            is_lost = not same_place(here, left_at)
            cause = f"the last move left it at {describe_point(left_at)}"
        else:
            is_at_origin = same_place(here, ORIGIN) or same_place(here, minus(ORIGIN, zero))
            was_put_back = not handover.begun or handover.answered is HaltCode.ORIGIN
            is_lost = (self._firmware.booted or is_at_origin) and not was_put_back
            cause = "seems to have restarted"
        if is_lost:
            raise DriverError(
                f"the machine reports {describe_point(here)}, and {cause}. The rig has no homing, "
                "so a restart makes wherever the machine stands its origin: put it back at its "
                "origin, or set its work zero again, before you carry on",
                HaltCode.ORIGIN,
            )

    def go_above(self, peg: int) -> str:
        """Go sideways at travel height. Describes the position that the machine reports there."""
        self._confirm()
        return describe_point(self._move(Pose("approach", *self.rig.above(peg), False)))

    def carry_out(self, step: Step) -> None:
        self._confirm()
        for pose in self.rig.poses(step):
            if pose.name == "grip":
                self._work_gripper(self.rig.gripper_grip[step.disk - 1])
            elif pose.name == "release":
                self._work_gripper(self.rig.gripper_release)
            else:
                self._move(pose)

    def stop(self, reason: str) -> Stopped:
        if not self._may_have_moved:
            return Stopped("No motion was sent to the machine, and it was left as it was.")
        with suppress(DriverError):
            return self._firmware.stop() or _UNCONFIRMED
        return _UNCONFIRMED

    def close(self) -> None:
        self._link.close()

    def _move(self, pose: Pose) -> Point:
        target = pose.x, pose.y, pose.z
        self._firmware.move(motion(self.rig, pose), minus(target, self._target))
        self._target = target
        return self._confirm()

    def _work_gripper(self, commands: Commands) -> None:
        for command in [*commands, dwell(self.rig, self._dialect)]:
            self._firmware.send(command, self.rig.gripper_dwell)
        self._gripper = commands
        self._confirm()

    def _confirm(self) -> Point:
        if not same_place(here := self._firmware.position(self._gripper), self._target):
            raise DriverError(
                f"the machine reports {describe_point(here)}, not {describe_point(self._target)}: "
                "a hold or its travel limits cut the motion short, or something else moved it"
            )
        return here
