"""Poses as G-code: one command a line, fixed decimals, and no line numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hanoi_core import Step
from hanoi_core.internal import describe_move
from hanoi_robot.rig import Commands, GcodeRig, Pose
from hanoi_support.words import shortened


@dataclass(frozen=True)
class GcodeDialect:
    modes: Commands
    dwell_format: str
    dwell_units_a_second: int
    wait: str  # This command is answered only once all motion has finished.
    end: Commands = ()
    before_frame: Commands = ()


DIALECTS = {
    "grbl": GcodeDialect(
        modes=("G21", "G90", "G94"),
        dwell_format="G4 P{:.3f}",
        dwell_units_a_second=1,
        wait="G4 P0.01",
    ),
    "marlin": GcodeDialect(
        modes=("G21", "G90"),
        dwell_format="G4 P{:.0f}",
        dwell_units_a_second=1000,
        wait="M400",
        # Homing clears Marlin's offset. Only a change of frame loads it again, so go by way of G53.
        before_frame=("G53",),
    ),
    "linuxcnc": GcodeDialect(
        # Without G61, LinuxCNC rounds the corner between lift and travel: through the peg.
        modes=("G21", "G90", "G94", "G61"),
        dwell_format="G4 P{:.3f}",
        dwell_units_a_second=1,
        wait="G4 P0.01",
        end=("M2",),
    ),
}


def program(rig: GcodeRig, dialect: GcodeDialect, steps: Iterable[Step]) -> Iterator[str]:
    """Yields the lines of a program that makes these steps."""

    def work_gripper(commands: Commands) -> list[str]:
        # Pin and servo commands act at once, ahead of queued motion, so wait before them.
        return [dialect.wait, *commands, dwell(rig, dialect)]

    yield from modes(rig, dialect)
    yield motion(rig, Pose("lift", 0, 0, rig.travel_z, False))  # The machine may start anywhere.
    yield from work_gripper(rig.gripper_release)
    for step in steps:
        number = shortened(step.number)  # The bracket that `brief` adds would open a comment.
        yield f"; move {number}: {describe_move(step.disk, step.source, step.target)}"
        for pose in rig.poses(step):
            if commands := gripper_commands(rig, pose, step.disk):
                yield from work_gripper(commands)
            else:
                yield motion(rig, pose)
    yield from dialect.end


def modes(rig: GcodeRig, dialect: GcodeDialect) -> list[str]:
    if rig.motion_frame is None:
        return [*dialect.modes]
    return [*dialect.modes, *dialect.before_frame, rig.motion_frame]


def gripper_commands(rig: GcodeRig, pose: Pose, disk: int) -> Commands:
    """Returns the commands that grip or release the disk, or none if the pose is a motion."""
    if pose.name == "grip":
        return rig.gripper_grip[disk - 1]
    if pose.name == "release":
        return rig.gripper_release
    return ()


def motion(rig: GcodeRig, pose: Pose) -> str:
    # Every motion is a G1, because G0 need not run straight, and ignores the feed on Grbl.
    if pose.name in ("approach", "travel"):
        return f"G1 X{pose.x:.3f} Y{pose.y:.3f} F{rig.motion_travel_feed:.1f}"
    return f"G1 Z{pose.z:.3f} F{rig.motion_vertical_feed:.1f}"


def dwell(rig: GcodeRig, dialect: GcodeDialect) -> str:
    return dialect.dwell_format.format(rig.gripper_dwell * dialect.dwell_units_a_second)
