"""A simulated gantry. It is given only set-points, and the board is read from the disks."""

import math

import mujoco
import numpy as np

from hanoi_core import InvalidInputError, Position, Step
from hanoi_robot.driver import Driver, DriverError
from hanoi_robot.drivers.scene import (
    AXIS_FORCE_LIMIT,
    FINGER_STIFFNESS,
    MM,
    TIMESTEP,
    open_radius,
    scene_xml,
)
from hanoi_robot.drivers.video import Recorder
from hanoi_robot.rig import Pose, Rig

_SETTLING_STEPS = 30
_JAMMED = AXIS_FORCE_LIMIT / 2
_UPRIGHT = math.cos(math.radians(5))


class Simulator(Driver):
    _is_simulated = True

    def __init__(self, rig: Rig, recorder: Recorder | None = None) -> None:
        if not rig.has_pegs or len(set(rig.pegs_base)) > 1:
            raise InvalidInputError(
                "the simulator models only rings on pegs, with one pegs.base for all: "
                "drive this rig with --exec or --serial"
            )
        self.peak_force = 0.0
        self.rig, self._recorder = rig, recorder

    def start(self, position: Position) -> None:
        self._disks, self._pegs = position.disks, self.rig.pegs_positions[: position.pegs]
        self.model = mujoco.MjModel.from_xml_string(scene_xml(self.rig, position))
        self.data = mujoco.MjData(self.model)
        home = Pose("approach", *self._pegs[0], self.rig.travel_z, False)
        self.data.qpos[:5] = self.data.ctrl[:] = self._set_points(home, disk=1)
        mujoco.mj_forward(self.model, self.data)
        if self._recorder:
            self._recorder.start(self.model, self._pegs, self.rig)

    def carry_out(self, step: Step) -> Position:
        for pose in self.rig.poses(step):
            self._go(pose, step.disk)
        return self._read_board()

    def close(self) -> None:
        if self._recorder:
            self._recorder.close()

    def _set_points(self, pose: Pose, disk: int) -> list[float]:
        rig = self.rig
        finger = open_radius(rig, self._disks) * MM
        if pose.gripping:  # just far enough inside the disk's rim to press with the rig's force
            squeeze = rig.simulator_grip_force / FINGER_STIFFNESS
            finger = rig.disks_diameters[disk - 1] / 2 * MM - squeeze
        return [pose.x * MM, pose.y * MM, pose.z * MM, finger, finger]

    def _go(self, pose: Pose, disk: int) -> None:
        rig, model, data = self.rig, self.model, self.data
        here = data.ctrl.copy()
        change = np.array(self._set_points(pose, disk)) - here
        seconds = max(
            60 * math.hypot(*change[:2]) / MM / rig.motion_travel_feed,
            60 * abs(change[2]) / MM / rig.motion_vertical_feed,
            rig.gripper_dwell if change[3] else 0,
        )
        steps = math.ceil(seconds / TIMESTEP) + 1
        control, forces = data.ctrl, data.actuator_force[:3]
        # A new set-point at every physics step: a coarser staircase shakes the disk loose.
        fractions = np.minimum(np.arange(1, steps + _SETTLING_STEPS) / steps, 1)
        for set_points in here + np.outer((1 - np.cos(np.pi * fractions)) / 2, change):
            control[:] = set_points
            mujoco.mj_step(model, data)
            self.peak_force = max(self.peak_force, *map(abs, forces.tolist()))
            if self.peak_force > _JAMMED:
                raise DriverError(f"the gantry jammed in '{pose.name}', at {self.peak_force:.0f} N")
            if self._recorder:
                self._recorder.see(data)

    def _read_board(self) -> Position:
        rig = self.rig
        stacks: list[list[int]] = [[] for _ in self._pegs]
        bodies = {disk: self.data.body(f"disk{disk}") for disk in range(1, self._disks + 1)}
        for disk, body in sorted(bodies.items(), key=lambda entry: entry[1].xpos[2]):
            x, y, z = body.xpos / MM
            off_centre, peg = min((math.dist((x, y), at), i) for i, at in enumerate(self._pegs))
            stacks[peg].append(disk)
            off_level = abs(z - rig.level_z(peg + 1, len(stacks[peg]))) / rig.disks_thickness
            if off_centre > rig.disks_hole / 2 or off_level > 0.25 or body.xmat[8] < _UPRIGHT:
                raise DriverError(f"disk {disk} is not lying on a peg")
        try:
            return Position(stacks)
        except InvalidInputError as error:
            raise DriverError(f"the board is not legal: {error}") from None
