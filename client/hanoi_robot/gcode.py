"""Poses as G-code: one command a line, fixed decimals, and no line numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hanoi_core import Step
from hanoi_core.internal import describe_move
from hanoi_robot.rig import Commands, Pose, Rig
from hanoi_support.words import brief


@dataclass(frozen=True)
class GcodeDialect:
    modes: tuple[str, ...]
    dwell_format: str
    dwell_units_a_second: int
    wait: str  # a command that is answered only once all motion has finished
    end: tuple[str, ...] = ()
    before_frame: tuple[str, ...] = ()


DIALECTS = {
    "grbl": GcodeDialect(("G21", "G90", "G94"), "G4 P{:.3f}", 1, "G4 P0.01"),
    # Homing clears Marlin's offset. Only a change of frame loads it again, so go by way of G53.
    "marlin": GcodeDialect(("G21", "G90"), "G4 P{:.0f}", 1000, "M400", before_frame=("G53",)),
    # Without G61, LinuxCNC rounds the corner between lift and travel: through the peg.
    "linuxcnc": GcodeDialect(("G21", "G90", "G94", "G61"), "G4 P{:.3f}", 1, "G4 P0.01", ("M2",)),
}


def program(rig: Rig, dialect: GcodeDialect, steps: Iterable[Step]) -> Iterator[str]:
    def gripper(commands: Commands) -> list[str]:
        # Pin and servo commands act at once, ahead of queued motion, so wait before them.
        return [dialect.wait, *commands, dwell(rig, dialect)]

    yield from modes(rig, dialect)
    yield motion(rig, Pose("lift", 0, 0, rig.travel_z, False))  # the machine may start anywhere
    yield from gripper(rig.gripper_release)
    for step in steps:
        yield f"; move {brief(step.number).split()[0]}: {describe_move(*step[1:4])}"
        for pose in rig.poses(step):
            if pose.name == "grip":
                yield from gripper(rig.gripper_grip[step.disk - 1])
            elif pose.name == "release":
                yield from gripper(rig.gripper_release)
            else:
                yield motion(rig, pose)
    yield from dialect.end


def modes(rig: Rig, dialect: GcodeDialect) -> list[str]:
    frame = [*dialect.before_frame, rig.motion_frame] if rig.motion_frame else []
    return [*dialect.modes, *frame]


def motion(rig: Rig, pose: Pose) -> str:
    # G1 throughout: G0 need not run straight, and ignores the feed on Grbl.
    if pose.name in ("approach", "travel"):
        return f"G1 X{pose.x:.3f} Y{pose.y:.3f} F{rig.motion_travel_feed:.1f}"
    return f"G1 Z{pose.z:.3f} F{rig.motion_vertical_feed:.1f}"


def dwell(rig: Rig, dialect: GcodeDialect) -> str:
    return dialect.dwell_format.format(rig.gripper_dwell * dialect.dwell_units_a_second)
