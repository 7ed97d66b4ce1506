"""Following a rig's homing commands on paper, to see whether they could hit a peg. No I/O."""

import math
import re

from hanoi_robot.driver import RefusedError
from hanoi_robot.rig import Commands, Rig


def parse_command(command: str) -> tuple[str, dict[str, float]]:
    """Its code and its other words: `g01 z5` gives "G1" and {"Z": 5}."""
    found = re.findall(r"([A-Z])\s*([-+]?[0-9]*\.?[0-9]+)?", command.upper())
    (letter, number), *words = found or [("", "")]
    code = f"{letter}{float(number):g}" if number else ""
    return code, {letter: float(number or 0) for letter, number in words}


def homed_axes(words: dict[str, float]) -> set[str]:
    """The axes that a G28 with these words homes."""
    return words.keys() & set("XYZ") or set("XYZ")


def check_homing(rig: Rig, homing: Commands, z_ends: set[str], is_klipper: bool) -> None:
    """Refuse commands that are unsafe wherever the Z switch may be: at "min" or "max"."""
    ends = sorted(z_ends)
    if all(hazards := [homing_hazard(rig, homing, end == "max", is_klipper) for end in ends]):
        lift = math.ceil(rig.travel_z - min(rig.pegs_base) - rig.disks_thickness / 2)
        unlock = '"SET_KINEMATIC_POSITION Z=0", ' * is_klipper  # or it will not move unhomed
        safe = {
            "max": 'top, use ["G28 Z", "G28 X Y"]',
            "min": f'bottom, use [{unlock}"G91", "G1 Z{lift} F1000", "G90", "G28 X Y", "G28 Z"]',
        }
        remedies = "".join(f". With the Z switch at the {safe[end]}" for end in ends)
        raise RefusedError(f"in serial.marlin_homing, {hazards[-1]}{remedies}")


def homing_hazard(rig: Rig, homing: Commands, z_homes_up: bool, is_klipper: bool) -> str | None:
    """Describes the first command that could crash a gripper that starts beside a lowest disk."""
    lowest = min(rig.pegs_base) + rig.disks_thickness / 2
    clear = round(rig.travel_z - rig.motion_clearance, 3)
    z, at_switch, is_relative = lowest, set[str](), False  # the gripper is no lower than z

    def height_of(target: float) -> float:
        """Until Z is homed, a restarted Marlin believes that it stands at its Z switch."""
        if "Z" in at_switch:
            return target
        return -math.inf if z_homes_up else target + min(lowest, 0)

    for command in homing:
        code, words = parse_command(command)
        if code in ("G90", "G91"):
            is_relative = code == "G91"
        elif code in ("G0", "G1"):
            before = z
            if "Z" in words:
                z = z + words["Z"] if is_relative else height_of(words["Z"])
            if words.keys() & set("XY") and min(before, z) < clear:
                return f"{command} would go sideways before the gripper is above the pegs"
            at_switch -= words.keys() & set("XY")
            if z < min(before, clear) and not at_switch >= set("XY"):
                return f"{command} could go down before X and Y are at their switches"
        elif code == "G28":
            axes = homed_axes(words)
            # Marlin homes an upward Z first, then lifts to R. Klipper always starts with X and Y.
            if not is_klipper:
                z = math.inf if "Z" in axes and z_homes_up else z
                z = max(z, height_of(words.get("R", -math.inf)))
            if axes - {"Z"} and z < clear:
                return f"{command} would go sideways before the gripper is above the pegs"
            at_switch |= axes
            if "Z" in axes:
                z = math.inf if z_homes_up else lowest
                if not z_homes_up and not at_switch >= set("XY"):
                    return f"{command} would go down before X and Y are at their switches"
    return None
