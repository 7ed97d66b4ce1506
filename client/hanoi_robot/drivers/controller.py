"""The conversation with a controller, which is the same over `--exec`, a serial port and gRPC.

Each step gets one answer: `done NUMBER [BOARD]`, or `fault NUMBER REASON`. Anything else, at any
other time, halts the run.
"""

from abc import abstractmethod
from contextlib import suppress
from typing import Any

from hanoi_core import InvalidInputError, Position, Step
from hanoi_robot.driver import Driver, DriverError, Order, Stopped
from hanoi_robot.drivers.lines import ANSWER_SECONDS, LineReader, countdown
from hanoi_robot.rig import Rig
from hanoi_support.words import brief

Answer = list[str]  # its first two words, and then the rest

_STOPPING_SECONDS = 10.0


class GoneError(DriverError):
    """No more answers can come."""


class ControllerDriver(Driver):
    def __init__(self, rig: Rig | None, timeout: float) -> None:
        self.rig, self._timeout = rig, timeout

    @abstractmethod
    def _send_step(self, order: Order) -> None: ...

    @abstractmethod
    def _next_answer(self, seconds: float) -> Answer | None:
        """None if none comes in time. With 0 seconds, only an answer that has come already."""

    def _send_stop(self, reason: str) -> None:
        """Asks for `stopped`, where the controller has such a word."""

    def _obey(self, order: Order) -> Position | None:
        self._expect_nothing()
        self._send_step(order)
        if (answer := self._next_answer(self._timeout)) is None:
            raise DriverError(f"the controller gave no answer in {self._timeout:g} s")
        seen = board_in(answer, "done", str(order.step.number))
        with suppress(GoneError):  # it may leave once its work is done
            self._expect_nothing()
        return seen

    def stop(self, reason: str) -> Stopped:
        with suppress(DriverError):
            self._send_stop(reason)
            for left in countdown(min(self._timeout, _STOPPING_SECONDS)):
                if self._next_answer(left) == ["stopped"]:
                    return Stopped("The controller says that it is at rest.")
        return Stopped(
            "The controller did not answer `stop`, so the machine may still be moving. "
            "Stop it yourself before you reach in."
        )

    def _expect_nothing(self) -> None:
        if answer := self._next_answer(0):
            raise _unexpected(answer)

    def _rig_fields(self, step: Step) -> dict[str, Any]:
        if not (rig := self.rig):
            return {}
        return {
            "poses": [pose._asdict() for pose in rig.poses(step)],
            "diameter": rig.disks_diameters[step.disk - 1],
            "thickness": rig.disks_thickness,
        }


def read_answer(lines: LineReader, seconds: float) -> Answer | None:
    """Blank lines, and remarks that begin with #, are for people."""
    for line in lines.listen(seconds) if seconds else lines.listen(ANSWER_SECONDS, quiet=0):
        if line and not line.startswith("#"):
            return line.split(maxsplit=2)
    return None


def board_in(answer: Answer, *expected: str) -> Position | None:
    """Raises unless the answer begins with those words. Gives the board that follows, if any."""
    if answer[: len(expected)] != list(expected):
        raise _unexpected(answer, " ".join(expected))
    try:
        return Position(board) if (board := " ".join(answer[len(expected) :])) else None
    except InvalidInputError as error:
        raise DriverError(
            f"the controller sees {brief(board, 200)}, which is no legal board: {error}"
        ) from None


def _unexpected(answer: Answer, expected: str = "") -> DriverError:
    if answer[0] == "fault":
        return DriverError(f"the controller reported a fault: {brief(answer[-1], 200)}")
    when = f", not {brief(expected)}" if expected else " without being asked"
    return DriverError(f"the controller said {brief(' '.join(answer), 200)}{when}")
