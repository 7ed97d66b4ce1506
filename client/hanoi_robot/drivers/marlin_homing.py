"""Follows a rig's homing commands on paper, to see whether they could hit a peg. It does no I/O."""

import math
import re

from hanoi_robot.driver import RefusedError
from hanoi_robot.rig import Commands, Rig

_X_AND_Y = {"X", "Y"}
_ALL_AXES = {"X", "Y", "Z"}
_SIDEWAYS_TOO_LOW = "would go sideways before the gripper is above the pegs"


def parse_command(command: str) -> tuple[str, dict[str, float]]:
    """Returns its code and its other words: `g01 z5` gives "G1" and {"Z": 5}."""
    found = re.findall(r"([A-Z])\s*([-+]?[0-9]*\.?[0-9]+)?", command.upper())
    if not found:
        return "", {}
    letter, number = found[0]
    code = f"{letter}{float(number):g}" if number else ""
    return code, {name: float(value or 0) for name, value in found[1:]}


def homed_axes(words: dict[str, float]) -> set[str]:
    """Returns the axes that a G28 with these words homes."""
    named = words.keys() & _ALL_AXES
    return named or _ALL_AXES


def check_homing(rig: Rig, homing: Commands, z_ends: set[str], is_klipper: bool) -> None:
    """Refuses commands that are unsafe wherever the Z switch may be: at "min" or "max"."""
    ends = sorted(z_ends)
    hazards = [homing_hazard(rig, homing, end == "max", is_klipper) for end in ends]
    if all(hazards):
        remedies = ". ".join(safe_homing(rig, end, is_klipper) for end in ends)
        raise RefusedError(f"in serial.marlin_homing, {hazards[-1]}. {remedies}")


def safe_homing(rig: Rig, z_end: str, is_klipper: bool) -> str:
    """Returns a sentence that gives safe commands for a Z switch at that end."""
    if z_end == "max":
        return 'With the Z switch at the top, use ["G28 Z", "G28 X Y"]'
    lift = math.ceil(rig.travel_z - _lowest_z(rig))
    commands = f'"G91", "G1 Z{lift} F1000", "G90", "G28 X Y", "G28 Z"'
    if is_klipper:  # It will not move until it believes that it knows where it is.
        commands = f'"SET_KINEMATIC_POSITION Z=0", {commands}'
    return f"With the Z switch at the bottom, use [{commands}]"


def homing_hazard(rig: Rig, homing: Commands, z_homes_up: bool, is_klipper: bool) -> str | None:
    """Describes the first command that could crash a gripper that starts beside a lowest disk."""
    gripper = _Gripper(rig, z_homes_up, is_klipper)
    for command in homing:
        if hazard := gripper.follow(command):
            return f"{command} {hazard}"
    return None


def _lowest_z(rig: Rig) -> float:
    return min(rig.pegs_base) + rig.disks_thickness / 2


class _Gripper:
    """What is certain about the gripper while it is homed. Each command returns its hazard."""

    def __init__(self, rig: Rig, z_homes_up: bool, is_klipper: bool) -> None:
        self._z_homes_up = z_homes_up
        self._is_klipper = is_klipper
        self._lowest = _lowest_z(rig)
        self._above_pegs = round(rig.travel_z - rig.motion_clearance, 3)
        self._z = self._lowest  # The gripper is no lower than this.
        self._at_switch: set[str] = set()
        self._is_relative = False

    def follow(self, command: str) -> str | None:
        code, words = parse_command(command)
        if code in ("G0", "G1"):
            return self._move(words)
        if code == "G28":
            return self._home(words)
        if code in ("G90", "G91"):
            self._is_relative = code == "G91"
        return None

    def _move(self, words: dict[str, float]) -> str | None:
        before = self._z
        if "Z" in words and self._is_relative:
            self._z += words["Z"]
        elif "Z" in words:
            self._z = self._height_of(words["Z"])
        sideways = words.keys() & _X_AND_Y
        if sideways and min(before, self._z) < self._above_pegs:
            return _SIDEWAYS_TOO_LOW
        self._at_switch -= sideways
        if self._z < min(before, self._above_pegs) and not self._is_in_corner:
            return "could go down before X and Y are at their switches"
        return None

    def _home(self, words: dict[str, float]) -> str | None:
        axes = homed_axes(words)
        # Marlin homes an upward Z first, then lifts to R. Klipper always starts with X and Y.
        if not self._is_klipper:
            if "Z" in axes and self._z_homes_up:
                self._z = math.inf
            if "R" in words:
                self._z = max(self._z, self._height_of(words["R"]))
        if axes & _X_AND_Y and self._z < self._above_pegs:
            return _SIDEWAYS_TOO_LOW
        self._at_switch |= axes
        if "Z" in axes:
            self._z = math.inf if self._z_homes_up else self._lowest
            if not self._z_homes_up and not self._is_in_corner:
                return "would go down before X and Y are at their switches"
        return None

    @property
    def _is_in_corner(self) -> bool:
        return self._at_switch >= _X_AND_Y

    def _height_of(self, target: float) -> float:
        """Returns the lowest that the gripper may be, once it has gone to the Z of `target`.

        Until Z is homed, a restarted Marlin believes that it stands at its Z switch.
        """
        if "Z" in self._at_switch:
            return target
        if self._z_homes_up:
            return -math.inf
        return target + min(self._lowest, 0)
