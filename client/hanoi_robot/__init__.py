"""Feeding a robot from a solution, without repeating or skipping a physical move."""

from hanoi_robot.driver import Driver
from hanoi_robot.halts import HaltError
from hanoi_robot.rig import Pose, Rig
from hanoi_robot.rig_file import load_rig
from hanoi_robot.running import run

__all__ = ["Driver", "HaltError", "Pose", "Rig", "load_rig", "run"]
