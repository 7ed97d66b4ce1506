"""The machine's geometry, and the poses that carry out a step on it."""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from hanoi_core import InvalidInputError, Position, Step
from hanoi_core.words import peg_name


class Pose(NamedTuple):
    name: str
    x: float
    y: float
    z: float
    gripping: bool


@dataclass(frozen=True)
class Rig:
    """Each field is a key of the rig file, named `table_key`. rig.toml explains them."""

    pegs_positions: tuple[tuple[float, float], ...]
    pegs_base: float
    pegs_height: float
    pegs_diameter: float
    disks_thickness: float
    disks_hole: float
    disks_diameters: tuple[float, ...]
    motion_clearance: float
    motion_travel_feed: float
    motion_vertical_feed: float
    gripper_grip: tuple[str, ...]
    gripper_release: tuple[str, ...]
    gripper_dwell: float
    serial_baud: int
    serial_grbl_homing: tuple[str, ...]
    serial_marlin_homing: tuple[str, ...]
    simulator_grip_force: float
    simulator_density: float

    @property
    def travel_z(self) -> float:
        return self.pegs_base + self.pegs_height + self.motion_clearance + self.disks_thickness / 2

    def level_z(self, level: int) -> float:
        return self.pegs_base + (level - 0.5) * self.disks_thickness

    def poses(self, step: Step) -> list[Pose]:
        """Each pose differs from the one before in Z alone, in X and Y alone, or in the grip."""
        source, target = (self.pegs_positions[peg - 1] for peg in (step.source, step.target))
        pick, place = self.level_z(step.pick_level), self.level_z(step.place_level)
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
        """Refuse a puzzle that the rig cannot hold, however its disks come to lie."""
        disks, pegs = position.disks, self.pegs_positions[: position.pegs]
        if len(pegs) < position.pegs:
            raise _misfit("pegs.positions", f"has {len(pegs)} pegs, not {position.pegs}")
        if len(self.disks_diameters) < disks:
            raise _misfit("disks.diameters", f"has {len(self.disks_diameters)} disks, not {disks}")
        tower = round(disks * self.disks_thickness, 6)
        if tower > self.pegs_height:
            raise _misfit(
                "pegs.height",
                f"is {self.pegs_height:g} mm, but {disks} disks of disks.thickness "
                f"{self.disks_thickness:g} mm stand {tower:g} mm tall",
            )
        widths = [self.pegs_diameter, self.pegs_diameter, *self.disks_diameters[:disks]]
        needed = sum(widths[-2:]) / 2
        for (one, here), (other, there) in combinations(enumerate(pegs, 1), 2):
            if (apart := math.dist(here, there)) <= needed:
                raise _misfit(
                    "pegs.positions",
                    f"has pegs {peg_name(one)} and {peg_name(other)} {apart:g} mm apart, so a disk "
                    f"would hit its neighbour: disks.diameters needs more than {needed:g} mm",
                )


def _misfit(key: str, cause: str) -> InvalidInputError:
    return InvalidInputError(f"the puzzle does not fit the rig: {key} {cause}")
