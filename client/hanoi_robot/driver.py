"""What the runner needs from a robot."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from hanoi_core import HanoiError, InvalidInputError, Move, Position, Step
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Point


class Driver(Protocol):
    """Any exception from a driver halts the run."""

    def start(self, position: Position) -> Position | None:
        """Connect and home, and return the board if it can be seen.

        Called once, and only when a move is due. `position` is the board that the plan expects.
        """
        return None

    def carry_out(self, step: Step) -> Position | None:
        """Make the move and return once it has finished, with the board if it can be seen."""


@dataclass(frozen=True)
class Handover:
    """What the runner knows of the time before `start`."""

    begun: bool = False  # an earlier run of this journal moved a real machine
    last_move: Move | None = None  # None if the board has been observed since
    answered: HaltCode | None = None  # the halt that this run's observation answers
    lock: int | None = None  # the journal stays locked while any process has this descriptor
    zero: Point | None = None  # the journal's work zero
    keep_zero: Callable[[Point | None], None] = lambda zero: None  # puts one in the journal


class Stopped(NamedTuple):
    report: str  # in sentences, and only what was confirmed
    in_alarm: bool = False  # it will not move again until it is reset


class MachineDriver(Driver):
    """A machine that outlives the runner. Not part of `Driver`, whose members are all users'."""

    handover = Handover()
    board: Position  # before the move in flight; the runner sets it

    def connect(self) -> None:
        """Wait for the machine, before `start`. Nothing moves, so Ctrl-C ends this at once."""

    @abstractmethod
    def stop(self, reason: str) -> Stopped:
        """Stop the machine, because the run has halted for that reason."""


class SimulatedDriver(Driver):
    """Its moves say nothing about where a real machine's disks are."""


class RefusedError(InvalidInputError):
    """A wrong port, command or set-up. No disk was touched, so the run need not halt."""


class DriverError(HanoiError):
    """The robot failed, or may have."""

    def __init__(self, message: str, code: HaltCode = HaltCode.FAULT) -> None:
        super().__init__(message)
        self.code = code
