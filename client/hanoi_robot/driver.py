"""What the runner needs from a robot."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from hanoi_core import HanoiError, InvalidInputError, Move, Position, Solution, Step
from hanoi_robot.progress import HaltCode
from hanoi_robot.rig import Point


@dataclass(frozen=True)
class Handover:
    """What the runner knows of the time before `start`."""

    begun: bool = False  # An earlier run of this journal moved a real machine.
    last_move: Move | None = None  # It is None if the board has been observed since.
    answered: HaltCode | None = None  # This run's observation answers that halt.
    lock: int | None = None  # The journal stays locked while any process has this descriptor.
    zero: Point | None = None  # The journal holds this work zero.
    keep_zero: Callable[[Point | None], None] = lambda zero: None  # It puts one in the journal.


class Order(NamedTuple):
    """A step, and where it stands in the run."""

    step: Step
    plan: Solution
    lap: int

    @property
    def board(self) -> Position:
        """Returns the board before the move."""
        return self.plan.position(self.step.number - 1)


class Stopped(NamedTuple):
    """How a halt left the machine."""

    report: str  # It is in sentences, and says only what was confirmed.
    code: HaltCode | None = None  # It replaces the halt's code, if the next run must know.


class Driver:
    """A robot, as `run` sees it. Subclass it, and define `carry_out`.

    Any exception from `start` or `carry_out` halts the run.
    """

    def start(self, position: Position) -> Position | None:
        """Connects and homes, and returns the board if it can be seen.

        It is called once, and only when a move is due. `position` is the board that the plan
        expects.
        """
        return None

    def carry_out(self, step: Step) -> Position | None:
        """Makes the move, and returns once it has finished, with the board if it can be seen."""
        raise NotImplementedError(f"{type(self).__name__} must define carry_out(step)")

    def stop(self, reason: str) -> Stopped | None:
        """Brings the machine to rest, because the run has halted for that reason."""
        return None

    # The runner also calls the hooks below, which only the built-in drivers override. They begin
    # with an underscore so that they take no name from a user's subclass.

    _is_simulated = False  # A simulator's moves say nothing about where the real disks are.

    def _take_over(self, handover: Handover) -> None:
        """Waits for the machine, before `start`. Nothing moves, so Ctrl-C ends this at once."""

    def _obey(self, order: Order) -> Position | None:
        """Makes the move. A driver that needs more than the step overrides this."""
        return self.carry_out(order.step)

    def _bring_to_rest(self, reason: str, record_halt: Callable[[], None]) -> Stopped | None:
        """Stops the machine. The halt is recorded afterwards, or sooner by `record_halt`."""
        return self.stop(reason)

    def _hand_back(self, is_finished: bool) -> None:
        """Learns whether the last lap is complete, once the runner has ended for any reason."""


class RefusedError(InvalidInputError):
    """A port, command or set-up is wrong. No disk was touched, so the run need not halt."""


class DriverError(HanoiError):
    """The robot failed, or may have."""

    def __init__(self, message: str, code: HaltCode = HaltCode.FAULT) -> None:
        super().__init__(message)
        self.code = code


class ZeroChangedError(DriverError):
    """The machine's work zero is not the journal's. The halt offers a command that accepts it."""

    def __init__(self, message: str, new_zero: Point) -> None:
        super().__init__(message, HaltCode.ZERO)
        self.new_zero = new_zero
