"""The machine's geometry, and the poses that carry out a step on it.

Each field is a key of the rig file, named `table_key`. `Rig` has the keys that every driver uses,
and each subclass adds those of one driver. A file must give each field that has no default.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from hanoi_core import InvalidInputError, Position, Step
from hanoi_core.internal import peg_name

Commands = tuple[str, ...]
Point = tuple[float, ...]  # It holds X, Y and Z.
Span = tuple[float, float]  # It holds the lowest value and the highest.
UNLIMITED = (-math.inf, math.inf)


class Pose(NamedTuple):
    """A place for the gripper, in millimetres, and whether it holds the disk there."""

    name: str
    x: float
    y: float
    z: float
    gripping: bool


@dataclass(frozen=True, kw_only=True)
class Rig:
    """The geometry of a machine and its board, in millimetres. `load_rig` reads one."""

    pegs_positions: tuple[tuple[float, float], ...]
    pegs_base: tuple[float, ...]  # Each peg has its own.
    pegs_height: float = 0
    pegs_diameter: float = 0
    disks_thickness: float
    disks_hole: float = 0
    disks_diameters: tuple[float, ...]
    motion_clearance: float
    motion_frame: str | None = None
    limits_x: Span = UNLIMITED
    limits_y: Span = UNLIMITED
    limits_z: Span = UNLIMITED

    @property
    def geometry(self) -> dict[str, object]:
        """Returns the keys that decide where the machine goes, as the journal remembers them."""
        return {
            "pegs.positions": [list(position) for position in self.pegs_positions],
            "pegs.base": list(self.pegs_base),
            "pegs.height": self.pegs_height,
            "disks.thickness": self.disks_thickness,
            "disks.diameters": list(self.disks_diameters),
            "motion.clearance": self.motion_clearance,
            "motion.frame": self.motion_frame,
        }

    @property
    def has_pegs(self) -> bool:
        """Returns False for blocks that are stacked with no pegs."""
        return self.pegs_height > 0

    @property
    def height(self) -> float:
        """Returns the height of a peg or, with no pegs, of a stack of all the blocks."""
        if self.has_pegs:
            return self.pegs_height
        return len(self.disks_diameters) * self.disks_thickness

    @property
    def travel_z(self) -> float:
        """Returns the Z at which the gripper goes sideways."""
        return max(self.pegs_base) + self.height + self.motion_clearance + self.disks_thickness / 2

    def level_z(self, peg: int, level: int) -> float:
        """Returns the Z of the middle of a disk at that level of the peg."""
        return self.pegs_base[peg - 1] + (level - 0.5) * self.disks_thickness

    def above(self, peg: int) -> tuple[float, float, float]:
        """Returns the X, Y and Z of the gripper when it waits over the peg."""
        x, y = self.pegs_positions[peg - 1]
        return x, y, self.travel_z

    def poses(self, step: Step) -> list[Pose]:
        """Returns the eight poses of a step.

        Each differs from the one before in Z alone, in X and Y alone, or in the grip.
        """
        pegs = len(self.pegs_positions)
        if max(step.source, step.target) > pegs:
            raise _misfit(f"pegs.positions has only {pegs} pegs")
        level = max(step.pick_level, step.place_level)
        if (level - 0.5) * self.disks_thickness > self.height:
            raise _misfit(f"its pegs are too short for a disk at level {level}")
        source = self.pegs_positions[step.source - 1]
        target = self.pegs_positions[step.target - 1]
        pick = self.level_z(step.source, step.pick_level)
        place = self.level_z(step.target, step.place_level)
        return [
            Pose("approach", *source, self.travel_z, False),
            Pose("descend", *source, pick, False),
            Pose("grip", *source, pick, True),
            Pose("lift", *source, self.travel_z, True),
            Pose("travel", *target, self.travel_z, True),
            Pose("descend", *target, place, True),
            Pose("release", *target, place, False),
            Pose("retreat", *target, self.travel_z, False),
        ]

    def check_fits(self, position: Position) -> None:
        """Refuses a puzzle that the rig cannot hold or reach, however its disks come to lie."""
        disks = position.disks
        pegs = position.pegs
        if len(self.pegs_positions) < pegs:
            raise _misfit(f"pegs.positions has {len(self.pegs_positions)} pegs, not {pegs}")
        if len(self.disks_diameters) < disks:
            raise _misfit(f"disks.diameters has {len(self.disks_diameters)} disks, not {disks}")
        tower = round(disks * self.disks_thickness, 6)
        if self.has_pegs and tower > self.pegs_height:
            raise _misfit(
                f"pegs.height is {self.pegs_height:g} mm, but {disks} disks of disks.thickness "
                f"{self.disks_thickness:g} mm stand {tower:g} mm tall"
            )
        self._check_spacing(disks, pegs)
        if cause := peg_beyond(self, (self.limits_x, self.limits_y, self.limits_z), pegs):
            raise _misfit(f"in [limits], {cause}")

    def _check_spacing(self, disks: int, pegs: int) -> None:
        # The two largest disks may stand side by side. With one disk, its neighbour is a peg.
        widths = [self.pegs_diameter, self.pegs_diameter, *self.disks_diameters[:disks]]
        needed = sum(widths[-2:]) / 2
        for one, other in combinations(range(1, pegs + 1), 2):
            apart = math.dist(self.above(one), self.above(other))
            if apart <= needed:
                raise _misfit(
                    f"pegs.positions has pegs {peg_name(one)} and {peg_name(other)} {apart:g} mm "
                    "apart, so a disk would hit its neighbour: disks.diameters needs more than "
                    f"{needed:g} mm"
                )


@dataclass(frozen=True, kw_only=True)
class GcodeRig(Rig):
    """A rig for a gantry that takes G-code. Only the port's own firmware needs its homing."""

    motion_travel_feed: float
    motion_vertical_feed: float
    gripper_grip: tuple[Commands, ...]  # Each disk has its own.
    gripper_release: Commands
    gripper_dwell: float
    serial_baud: int
    serial_grbl_homing: Commands | None = None
    serial_marlin_homing: Commands | None = None

    @property
    def feeds(self) -> Point:
        """Returns the feeds of X, Y and Z."""
        return self.motion_travel_feed, self.motion_travel_feed, self.motion_vertical_feed


@dataclass(frozen=True, kw_only=True)
class SimulatorRig(Rig):
    """A rig for the simulated gantry."""

    motion_travel_feed: float
    motion_vertical_feed: float
    gripper_dwell: float
    simulator_grip_force: float
    simulator_density: float


@dataclass(frozen=True, kw_only=True)
class PlainRig(Rig):
    """A rig for a small board that runs its own program."""

    serial_baud: int = 115200


def peg_beyond(rig: Rig, limits: Sequence[Span], pegs: int) -> str | None:
    """Describes the first of the `pegs` that lies outside these limits of X, Y and Z."""
    for peg in range(1, pegs + 1):
        x, y, top = rig.above(peg)
        for point in ((x, y, rig.level_z(peg, 1)), (x, y, top)):
            for axis, value, span in zip("XYZ", point, limits, strict=True):
                low, high = span
                if not low <= round(value, 3) <= high:
                    return (
                        f"{axis} runs from {low:g} to {high:g} mm, "
                        f"but peg {peg_name(peg)} needs {axis}{value:g}"
                    )
    return None


def _misfit(cause: str) -> InvalidInputError:
    return InvalidInputError(f"the puzzle does not fit the rig: {cause}")
