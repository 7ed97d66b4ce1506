"""A gantry under G-code firmware. After every pose, its state and position are checked."""

from hanoi_core import InvalidInputError, Position, Step
from hanoi_robot.driver import (
    Driver,
    DriverError,
    Handover,
    RefusedError,
    Stopped,
    ZeroChangedError,
)
from hanoi_robot.drivers.grbl import Grbl
from hanoi_robot.drivers.link import Link
from hanoi_robot.drivers.marlin import Marlin
from hanoi_robot.drivers.points import ORIGIN, describe_point, minus, same_place
from hanoi_robot.drivers.protocol import FirmwareProtocol
from hanoi_robot.gcode import DIALECTS, dwell, gripper_commands, modes, motion
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Commands, GcodeRig, Point, Pose, peg_beyond

_UNTOUCHED = Stopped("No motion was sent to the machine, and it was left as it was.")
_AT_REST = Stopped("The machine is at rest, and its queue is empty.")
_UNCONFIRMED = Stopped(
    "The machine could not be stopped, nor its queue emptied: it may still be moving, or move "
    "on cycle start. Stop and reset it yourself before you reach in."
)


class FirmwareDriver(Driver):
    def __init__(
        self,
        port: str,
        dialect: str,
        rig: GcodeRig,
        timeout: float,
        accepted_zero: Point | None = None,
    ) -> None:
        """`accepted_zero` is a work zero that may take the place of the journal's."""
        self.rig = rig
        self._dialect = DIALECTS[dialect]
        self._accepted_zero = accepted_zero
        self._link = Link(port, rig.serial_baud, timeout)
        self._firmware = _protocol(dialect, self._link, rig, timeout)
        self._handover = Handover()  # A trial has no journal.
        self._standstill: Stopped | None = _UNTOUCHED  # It is None while the machine may move.
        self._target: Point = ORIGIN  # The machine should come to rest here.
        self._gripper: Commands = ()  # The gripper was last sent these.

    def _take_over(self, handover: Handover) -> None:
        self._handover = handover

    def start(self, position: Position) -> None:
        self.home(position.pegs)
        self._work_gripper(self.rig.gripper_release)

    def home(self, pegs: int) -> None:
        """Connects, homes, checks that the pegs are where they were, and goes to travel height."""
        firmware = self._firmware
        firmware.connect(self._handover)
        old_zero = self._handover.zero or firmware.zero_before_homing
        self._handover.keep_zero(old_zero)  # Homing may erase every other trace of it.

        self._standstill = None
        firmware.home()
        for command in [*modes(self.rig, self._dialect), self._dialect.wait]:
            firmware.send(command)
        zero = firmware.read_zero()
        self._target = firmware.position()

        # These checks ask the operator to send commands, which a machine in a hold would not take.
        self._standstill = _AT_REST
        self._handover.keep_zero(self._agreed_zero(old_zero, zero))
        if not firmware.homes:
            self._check_origin(self._target, zero or ORIGIN)
        self._check_travel(pegs)

        self._standstill = None
        x, y, _ = self._target
        self._move(Pose("lift", x, y, self.rig.travel_z, False))

    def _agreed_zero(self, old: Point | None, now: Point | None) -> Point | None:
        """Returns the zero for the journal. Raises if it has changed without the operator."""
        if not old or not now or same_place(old, now):
            return old or now  # The old zero is kept, so that small changes cannot add up.
        if self._accepted_zero and same_place(now, self._accepted_zero):
            return now
        raise ZeroChangedError(
            f"the work zero was {describe_point(old)}, and had become {describe_point(now)}, "
            f"so the gripper would have missed the pegs. {self._firmware.zero_remedy}",
            now,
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
            cause = "seemed to have restarted"
        if is_lost:
            raise DriverError(
                f"the machine reported {describe_point(here)}, and {cause}. The rig has no homing, "
                "so a restart makes wherever the machine stands its origin: put it back at its "
                "origin, or set its work zero again, before you carry on",
                HaltCode.ORIGIN,
            )

    def _check_travel(self, pegs: int) -> None:
        travel = self._firmware.travel()
        if travel is None:
            return
        if cause := peg_beyond(self.rig, travel, pegs):
            # A new zero is forgotten, because the remedy may be to change it.
            self._handover.keep_zero(self._handover.zero)
            raise RefusedError(
                f"a peg is beyond the machine's travel: {cause}. {self._firmware.travel_remedy}"
            )

    def go_above(self, peg: int) -> str:
        """Goes sideways at travel height, and describes the position that the machine reports."""
        self._confirm()
        here = self._move(Pose("approach", *self.rig.above(peg), False))
        return describe_point(here)

    def carry_out(self, step: Step) -> None:
        self._confirm()
        for pose in self.rig.poses(step):
            if commands := gripper_commands(self.rig, pose, step.disk):
                self._work_gripper(commands)
            else:
                self._move(pose)

    def stop(self, reason: str) -> Stopped:
        if self._standstill:
            return self._standstill
        try:
            return self._firmware.stop() or _UNCONFIRMED
        except DriverError:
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
        here = self._firmware.position(self._gripper)
        if not same_place(here, self._target):
            raise DriverError(
                f"the machine reported {describe_point(here)}, not {describe_point(self._target)}: "
                "its travel limits cut the motion short, or something else moved it"
            )
        return here


def _protocol(dialect: str, link: Link, rig: GcodeRig, timeout: float) -> FirmwareProtocol:
    """Returns the dialect's protocol. A rig needs the homing commands of that dialect alone."""
    if dialect == "grbl":
        if rig.serial_grbl_homing is None:
            raise InvalidInputError(
                'the rig lacks serial.grbl_homing: give ["$H"], or [] if the machine has no '
                "homing switches"
            )
        return Grbl(link, rig, rig.serial_grbl_homing, timeout)
    if rig.serial_marlin_homing is None:
        raise InvalidInputError(
            "no way of homing is safe on every Marlin machine, so give yours as "
            "serial.marlin_homing in the rig; `hanoi robot rig` prints examples"
        )
    return Marlin(link, rig, rig.serial_marlin_homing, timeout)
