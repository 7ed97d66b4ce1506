"""Feeding a robot from a solution, without repeating or skipping a physical move."""

from hanoi_robot.driver import Driver
from hanoi_robot.runner import HaltError, run

__all__ = ["Driver", "HaltError", "run"]
