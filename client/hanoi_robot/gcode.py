"""Poses as G-code: one command a line, fixed decimals, and no line numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hanoi_core import Step
from hanoi_core.words import brief, describe_move
from hanoi_robot.rig import Rig


@dataclass(frozen=True)
class Dialect:
    modes: tuple[str, ...]
    dwell_format: str
    dwell_units_a_second: int
    wait: str  # is answered only once all motion has finished
    end: tuple[str, ...] = ()


DIALECTS = {
    "grbl": Dialect(("G21", "G90", "G94"), "G4 P{:.3f}", 1, "G4 P0.01"),
    "marlin": Dialect(("G21", "G90"), "G4 P{:.0f}", 1000, "M400"),
    # Without G61, LinuxCNC rounds the corner between lift and travel: through the peg.
    "linuxcnc": Dialect(("G21", "G90", "G94", "G61"), "G4 P{:.3f}", 1, "G4 P0.01", ("M2",)),
}


def program(rig: Rig, dialect: Dialect, steps: Iterable[Step]) -> Iterator[str]:
    yield from preamble(rig, dialect)
    for step in steps:
        yield f"; move {brief(step.number).split()[0]}: {describe_move(*step[1:4])}"
        yield from step_commands(rig, dialect, step)
    yield from dialect.end


def preamble(rig: Rig, dialect: Dialect) -> list[str]:
    """Z rises alone before any sideways move, wherever the machine stands."""
    return [*dialect.modes, _vertical(rig, rig.travel_z), *_gripper(rig, dialect, grip=False)]


def step_commands(rig: Rig, dialect: Dialect, step: Step) -> Iterator[str]:
    # G1 throughout: G0 need not run straight, and ignores the feed on Grbl.
    for pose in rig.poses(step):
        if pose.name in ("approach", "travel"):
            yield f"G1 X{pose.x:.3f} Y{pose.y:.3f} F{rig.motion_travel_feed:.1f}"
        elif pose.name in ("grip", "release"):
            yield from _gripper(rig, dialect, pose.gripping)
        else:
            yield _vertical(rig, pose.z)


def _vertical(rig: Rig, z: float) -> str:
    return f"G1 Z{z:.3f} F{rig.motion_vertical_feed:.1f}"


def _gripper(rig: Rig, dialect: Dialect, grip: bool) -> list[str]:
    # Pin and servo commands act at once, ahead of queued motion, so wait first.
    commands = rig.gripper_grip if grip else rig.gripper_release
    dwell = dialect.dwell_format.format(rig.gripper_dwell * dialect.dwell_units_a_second)
    return [dialect.wait, *commands, dwell]
