"""A simulated gantry. It is given only set-points, and the board is read from the disks."""

import math

import mujoco
import numpy as np
from numpy.typing import NDArray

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
from hanoi_robot.rig import Pose, SimulatorRig

_SETTLING_STEPS = 30
_JAMMED = AXIS_FORCE_LIMIT / 2
_UPRIGHT = math.cos(math.radians(5))


class Simulator(Driver):
    _is_simulated = True

    def __init__(self, rig: SimulatorRig, recorder: Recorder | None = None) -> None:
        if not rig.has_pegs or len(set(rig.pegs_base)) > 1:
            raise InvalidInputError(
                "the simulator models only rings on pegs, with one pegs.base for all: "
                "drive this rig with --exec or --serial"
            )
        self.peak_force = 0.0
        self.rig = rig
        self._recorder = recorder

    def start(self, position: Position) -> None:
        self._disks = position.disks
        self._pegs = self.rig.pegs_positions[: position.pegs]
        self.model = mujoco.MjModel.from_xml_string(scene_xml(self.rig, position))
        self.data = mujoco.MjData(self.model)
        home = Pose("approach", *self._pegs[0], self.rig.travel_z, False)
        set_points = self._set_points(home, disk=1)
        self.data.ctrl[:] = set_points
        self.data.qpos[: len(set_points)] = set_points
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
        """Returns the targets of X, Y, Z and the two fingers, in metres."""
        rig = self.rig
        finger = open_radius(rig, self._disks) * MM
        if pose.gripping:  # Fingers aim far enough inside the rim to press with the rig's force.
            squeeze = rig.simulator_grip_force / FINGER_STIFFNESS
            finger = rig.disks_diameters[disk - 1] / 2 * MM - squeeze
        return [pose.x * MM, pose.y * MM, pose.z * MM, finger, finger]

    def _go(self, pose: Pose, disk: int) -> None:
        control = self.data.ctrl
        forces = self.data.actuator_force[:3]
        for set_points in self._path_to(self._set_points(pose, disk)):
            control[:] = set_points
            mujoco.mj_step(self.model, self.data)
            self.peak_force = max(self.peak_force, *map(abs, forces.tolist()))
            if self.peak_force > _JAMMED:
                raise DriverError(f"the gantry jammed in '{pose.name}', at {self.peak_force:.0f} N")
            if self._recorder:
                self._recorder.see(self.data)

    def _path_to(self, target: list[float]) -> NDArray[np.float64]:
        """Returns set-points for every physics step, as a coarser staircase shakes a disk loose."""
        here = self.data.ctrl.copy()
        change = np.array(target) - here
        x, y, z, finger, _ = change
        seconds = max(
            60 * math.hypot(x, y) / MM / self.rig.motion_travel_feed,
            60 * abs(z) / MM / self.rig.motion_vertical_feed,
            self.rig.gripper_dwell if finger else 0,
        )
        steps = math.ceil(seconds / TIMESTEP) + 1
        fractions = np.minimum(np.arange(1, steps + _SETTLING_STEPS) / steps, 1)
        eased = (1 - np.cos(np.pi * fractions)) / 2
        path: NDArray[np.float64] = here + np.outer(eased, change)
        return path

    def _read_board(self) -> Position:
        stacks: list[list[int]] = [[] for _ in self._pegs]
        bodies = {disk: self.data.body(f"disk{disk}") for disk in range(1, self._disks + 1)}
        for disk in sorted(bodies, key=lambda disk: bodies[disk].xpos[2]):  # The lowest is first.
            x, y, z = bodies[disk].xpos / MM
            distances = [math.dist((x, y), place) for place in self._pegs]
            nearest = distances.index(min(distances))
            stacks[nearest].append(disk)
            level_z = self.rig.level_z(nearest + 1, len(stacks[nearest]))
            is_on_peg = distances[nearest] <= self.rig.disks_hole / 2
            is_at_level = abs(z - level_z) <= self.rig.disks_thickness / 4
            is_flat = bodies[disk].xmat[8] >= _UPRIGHT  # That entry is the cosine of its tilt.
            if not (is_on_peg and is_at_level and is_flat):
                raise DriverError(f"disk {disk} is not lying on a peg")
        try:
            return Position(stacks)
        except InvalidInputError as error:
            raise DriverError(f"the board is not legal: {error}") from None
