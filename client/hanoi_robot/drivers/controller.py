"""The conversation with a controller, which is the same over `--exec`, a serial port and gRPC.

Each step gets one report: `done`, with the board if the controller can see, or `fault`. Any other
report, or a report at any other time, halts the run.
"""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Any

from hanoi_core import Position, Step
from hanoi_robot.driver import Driver, DriverError, Order, Stopped
from hanoi_robot.drivers.lines import countdown
from hanoi_robot.drivers.reports import Report, board_in, unexpected
from hanoi_robot.rig import Rig

_STOPPING_SECONDS = 10.0
UNANSWERED_STOP = Stopped(
    "The controller did not answer `stop`, so the machine may still be moving. "
    "Stop it yourself before you reach in."
)


class GoneError(DriverError):
    """No more reports can come."""


class ControllerDriver(Driver, ABC):
    def __init__(self, rig: Rig | None, timeout: float) -> None:
        self.rig = rig
        self._timeout = timeout

    @abstractmethod
    def _send_step(self, order: Order) -> None:
        """Tells the controller to make a move."""

    @abstractmethod
    def _next_report(self, seconds: float) -> Report | None:
        """Returns None if no report comes in time. With 0 seconds, it must have come already."""

    def _obey(self, order: Order) -> Position | None:
        self._expect_nothing()
        self._send_step(order)
        report = self._next_report(self._timeout)
        if report is None:
            raise DriverError(self._describe_silence())
        seen = board_in(report, Report("done", str(order.step.number)))
        with suppress(GoneError):  # It may leave once its work is done.
            self._expect_nothing()
        return seen

    def _describe_silence(self) -> str:
        return f"the controller gave no answer in {self._timeout:g} s"

    def _expect_nothing(self) -> None:
        report = self._next_report(0)
        if report is not None:
            raise unexpected(report)

    def _await_stopped(self) -> Stopped:
        """Waits for the answer to a `stop`, and passes over any other report."""
        with suppress(DriverError):
            for left in countdown(min(self._timeout, _STOPPING_SECONDS)):
                if self._next_report(left) == Report("stopped"):
                    return Stopped("The controller says that it is at rest.")
        return UNANSWERED_STOP

    def _rig_fields(self, step: Step) -> dict[str, Any]:
        """Returns what the rig adds to a step, under the names that JSON and gRPC share."""
        if self.rig is None:
            return {}
        return {
            "poses": [pose._asdict() for pose in self.rig.poses(step)],
            "diameter": self.rig.disks_diameters[step.disk - 1],
            "thickness": self.rig.disks_thickness,
        }
