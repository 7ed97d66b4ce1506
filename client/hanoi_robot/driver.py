"""What the runner needs from a robot."""

from typing import Protocol

from hanoi_core import HanoiError, InvalidInputError, Position, Step


class Driver(Protocol):
    """Any exception from a driver halts the run."""

    def start(self, position: Position) -> None:
        """Connect and home. Called once, and only when a move is due; `position` is the board."""
        return

    def carry_out(self, step: Step) -> Position | None:
        """Make the move and return once it has finished, with the board if it can be seen."""


class SimulatedDriver(Driver):
    """Its moves say nothing about where a real machine's disks are."""


class NotConnectedError(InvalidInputError):
    """A wrong port or command. No machine was reached, so the run need not halt."""


class DriverError(HanoiError):
    """The robot failed, or may have."""
