"""A controller in any language, which gets one JSON line for each move."""

import json
import shlex

from hanoi_core import InvalidInputError, Position
from hanoi_core.internal import move_record
from hanoi_robot.driver import Handover, Order, Stopped
from hanoi_robot.drivers.child import Child
from hanoi_robot.drivers.controller import Answer, ControllerDriver, read_answer
from hanoi_robot.drivers.lines import LineReader
from hanoi_robot.rig import Rig
from hanoi_support.words import brief

_LONGEST_ANSWER = 200_000  # a board of 10,000 disks takes about 60,000 bytes


class ProgramDriver(ControllerDriver):
    def __init__(self, command: str, rig: Rig | None, timeout: float) -> None:
        super().__init__(rig, timeout)
        try:
            self._command = shlex.split(command)
        except ValueError as error:
            raise InvalidInputError(f"cannot split the command {brief(command)}: {error}") from None
        if not self._command:
            raise InvalidInputError("the controller's command is empty")
        self._child: Child | None = None

    def _take_over(self, handover: Handover) -> None:
        self._lock = handover.lock

    def start(self, position: Position) -> None:
        self._child = Child(self._command, self._lock)
        self._lines = LineReader(self._child.receive, _LONGEST_ANSWER)

    def _send_step(self, order: Order) -> None:
        step = order.step
        assert self._child
        fields = {**move_record(step), **self._rig_fields(step), "position": order.board.stacks}
        self._child.write(f"{json.dumps(fields)}\n".encode(), self._timeout)

    def _next_answer(self, seconds: float) -> Answer | None:
        return read_answer(self._lines, seconds)

    def stop(self, reason: str) -> Stopped:
        self.close(at_once=True)
        return Stopped("The controller has ended. That does not show that its machine has stopped.")

    def close(self, at_once: bool = False) -> None:
        child, self._child = self._child, None
        if child:
            child.end(at_once)
