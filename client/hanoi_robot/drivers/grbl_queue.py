"""Follows what Grbl has been sent and has not finished, to say what cycle start would do."""

import re

from hanoi_robot.drivers.protocol import is_ok
from hanoi_robot.rig import GcodeRig

_MOTION = re.compile(r"G(0?[0-3]|28|30|38)(?![0-9])", re.IGNORECASE)
_DWELL = re.compile(r"G0?4(?![0-9])", re.IGNORECASE)


def is_homing(command: str) -> bool:
    return command.upper().startswith("$H")


def is_motion(command: str) -> bool:
    return bool(_MOTION.search(command))


class Queue:
    def __init__(self, banner: re.Pattern[str]) -> None:
        self._banner = banner
        self._motions: list[str] = []  # Grbl has answered these, and may still be making them.
        self._waiting = ""  # Grbl has not answered this command.

    def add(self, command: str) -> None:
        self._waiting = command

    def hear(self, line: str) -> None:
        """Takes note of a line from Grbl."""
        if self._banner.search(line):
            self._motions.clear()
            self._waiting = ""
        elif line.startswith("error"):
            self._waiting = ""
        elif is_ok(line):
            if is_motion(self._waiting):
                self._motions.append(self._waiting)
            elif _DWELL.match(self._waiting):  # A dwell is answered after all earlier motion.
                self._motions.clear()
            self._waiting = ""

    @property
    def has_motion(self) -> bool:
        return bool(self._motions)

    @property
    def is_homing(self) -> bool:
        """Tells whether Grbl is homing. Behind a motion, it would refuse to."""
        return is_homing(self._waiting) and not self._motions

    def describe(self, rig: GcodeRig) -> str:
        """Returns the words that complete "cycle start would"."""
        actions = [f"finish the motion {motion!r}" for motion in self._motions]
        if action := _action_of(self._waiting, rig):
            actions.append(action)
        return ", and then ".join(actions) or "end the hold, with no motion"


def _action_of(command: str, rig: GcodeRig) -> str | None:
    if is_motion(command):
        return f"make the motion {command!r}"
    if not command or command.startswith("$") or _DWELL.match(command):
        return None
    if command in rig.gripper_release:
        return f"open the gripper with {command!r}"
    if any(command in grip for grip in rig.gripper_grip):
        return f"close the gripper with {command!r}"
    return f"run {command!r}"
