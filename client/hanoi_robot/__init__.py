"""Feeding a robot from a solution, without repeating or skipping a physical move."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hanoi_robot.driver import Driver
    from hanoi_robot.halt import HaltError
    from hanoi_robot.runner import run

__all__ = ["Driver", "HaltError", "run"]
_HOMES = {"Driver": "driver", "HaltError": "halt", "run": "runner"}


def __getattr__(name: str) -> object:
    """Imports on first use: `hanoi moves` needs `interrupts` alone, and must not load SQLite."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
