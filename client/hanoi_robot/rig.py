"""The machine's geometry, and the poses that carry out a step on it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from hanoi_core import InvalidInputError, Position, Step
from hanoi_core.internal import peg_name

Commands = tuple[str, ...]
Point = tuple[float, ...]  # X, Y and Z
Span = tuple[float, float]  # the lowest and the highest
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
    """Each field is a key of the rig file, named `table_key`, with lengths in millimetres."""

    pegs_positions: tuple[tuple[float, float], ...]
    pegs_base: tuple[float, ...]  # for each peg
    pegs_height: float = 0
    pegs_diameter: float = 0
    disks_thickness: float
    disks_hole: float = 0
    disks_diameters: tuple[float, ...]
    motion_clearance: float
    motion_travel_feed: float
    motion_vertical_feed: float
    motion_frame: str | None = None
    limits_x: Span = UNLIMITED
    limits_y: Span = UNLIMITED
    limits_z: Span = UNLIMITED
    gripper_grip: tuple[Commands, ...]  # for each disk
    gripper_release: Commands
    gripper_dwell: float
    serial_baud: int
    serial_grbl_homing: Commands
    serial_marlin_homing: Commands | None = None
    simulator_grip_force: float
    simulator_density: float

    @property
    def geometry(self) -> dict[str, object]:
        """The keys that decide where the machine goes, with their values as JSON holds them."""
        return {
            "pegs.positions": list(map(list, self.pegs_positions)),
            "pegs.base": list(self.pegs_base),
            "pegs.height": self.pegs_height,
            "disks.thickness": self.disks_thickness,
            "disks.diameters": list(self.disks_diameters),
            "motion.clearance": self.motion_clearance,
            "motion.frame": self.motion_frame,
        }

    @property
    def has_pegs(self) -> bool:
        return self.pegs_height > 0

    @property
    def height(self) -> float:
        """The height of a peg. With no pegs, the height of a stack of all the blocks."""
        return self.pegs_height or len(self.disks_diameters) * self.disks_thickness

    @property
    def travel_z(self) -> float:
        return max(self.pegs_base) + self.height + self.motion_clearance + self.disks_thickness / 2

    @property
    def feeds(self) -> Point:
        return self.motion_travel_feed, self.motion_travel_feed, self.motion_vertical_feed

    def level_z(self, peg: int, level: int) -> float:
        return self.pegs_base[peg - 1] + (level - 0.5) * self.disks_thickness

    def above(self, peg: int) -> tuple[float, float, float]:
        return *self.pegs_positions[peg - 1], self.travel_z

    def poses(self, step: Step) -> list[Pose]:
        """Each pose differs from the one before in Z alone, in X and Y alone, or in the grip."""
        if max(step.source, step.target) > (pegs := len(self.pegs_positions)):
            raise _misfit("pegs.positions", f"has only {pegs} pegs")
        level = max(step.pick_level, step.place_level)
        if (level - 0.5) * self.disks_thickness > self.height:
            raise _misfit("its pegs", f"are too short for a disk at level {level}")
        source, target = (self.pegs_positions[peg - 1] for peg in (step.source, step.target))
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

    def beyond(self, limits: Sequence[Span], pegs: int) -> str | None:
        """Describes the first of the `pegs` that lies outside these limits of X, Y and Z."""
        for peg in range(1, pegs + 1):
            lowest = (*self.pegs_positions[peg - 1], self.level_z(peg, 1))
            for point in (lowest, self.above(peg)):
                for axis, value, (low, high) in zip("XYZ", point, limits, strict=True):
                    if not low <= round(value, 3) <= high:
                        return (
                            f"{axis} runs from {low:g} to {high:g} mm, "
                            f"but peg {peg_name(peg)} needs {axis}{value:g}"
                        )
        return None

    def check_fits(self, position: Position) -> None:
        """Refuse a puzzle that the rig cannot hold or reach, however its disks come to lie."""
        disks, pegs = position.disks, self.pegs_positions[: position.pegs]
        if len(pegs) < position.pegs:
            raise _misfit("pegs.positions", f"has {len(pegs)} pegs, not {position.pegs}")
        if len(self.disks_diameters) < disks:
            raise _misfit("disks.diameters", f"has {len(self.disks_diameters)} disks, not {disks}")
        tower = round(disks * self.disks_thickness, 6)
        if self.has_pegs and tower > self.pegs_height:
            raise _misfit(
                "pegs.height",
                f"is {self.pegs_height:g} mm, but {disks} disks of disks.thickness "
                f"{self.disks_thickness:g} mm stand {tower:g} mm tall",
            )
        # The two largest disks may stand side by side. With one disk, its neighbour is a peg.
        widths = [self.pegs_diameter, self.pegs_diameter, *self.disks_diameters[:disks]]
        needed = sum(widths[-2:]) / 2
        for (one, here), (other, there) in combinations(enumerate(pegs, 1), 2):
            if (apart := math.dist(here, there)) <= needed:
                raise _misfit(
                    "pegs.positions",
                    f"has pegs {peg_name(one)} and {peg_name(other)} {apart:g} mm apart, so a disk "
                    f"would hit its neighbour: disks.diameters needs more than {needed:g} mm",
                )
        if cause := self.beyond((self.limits_x, self.limits_y, self.limits_z), position.pegs):
            raise _misfit("in [limits],", cause)


class GcodeRig(Rig):
    """A rig for a gantry that takes G-code."""


class SimulatorRig(Rig):
    """A rig for the simulated gantry."""


class PlainRig(Rig):
    """A rig for a small board that runs its own program."""


def _misfit(key: str, cause: str) -> InvalidInputError:
    return InvalidInputError(f"the puzzle does not fit the rig: {key} {cause}")
