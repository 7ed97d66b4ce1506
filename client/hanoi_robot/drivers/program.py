"""A controller in any language, which gets one JSON line for each move."""

import json
import re
import shlex

from hanoi_core import InvalidInputError, Position
from hanoi_core.internal import move_record
from hanoi_robot.driver import Handover, Order, Stopped
from hanoi_robot.drivers.child import Child
from hanoi_robot.drivers.controller import ControllerDriver
from hanoi_robot.drivers.lines import LineReader
from hanoi_robot.drivers.remarks import Remarks
from hanoi_robot.drivers.reports import Report, parse_report, read_lines
from hanoi_robot.rig import Rig
from hanoi_support.words import brief

_LONGEST_LINE = 200_000  # A board of 10,000 disks takes about 60,000 bytes.
_ANSWER = re.compile(r"(done|fault)(?![\w-])")


class ProgramDriver(ControllerDriver):
    def __init__(self, command: str, rig: Rig | None, timeout: float) -> None:
        super().__init__(rig, timeout)
        try:
            self._command = shlex.split(command)
        except ValueError as error:
            raise InvalidInputError(f"cannot split the command {brief(command)}: {error}") from None
        if not self._command:
            raise InvalidInputError("the controller's command is empty")
        self._lock: int | None = None
        self._child: Child | None = None
        self._remarks = Remarks()

    def _take_over(self, handover: Handover) -> None:
        self._lock = handover.lock

    def start(self, position: Position) -> None:
        self._child = Child(self._command, self._lock)
        self._lines = LineReader(self._child.receive, _LONGEST_LINE)

    def _send_step(self, order: Order) -> None:
        assert self._child
        fields = {
            **move_record(order.step),
            "lap": str(order.lap),
            "total_moves": str(order.plan.total_moves),
            **self._rig_fields(order.step),
            "position": order.board.stacks,
        }
        self._child.write(f"{json.dumps(fields)}\n".encode(), self._timeout)

    def _next_report(self, seconds: float) -> Report | None:
        for line in read_lines(self._lines, seconds):
            if _ANSWER.match(line):
                return parse_report(line)
            self._remarks.show(line)
        return None

    def _describe_silence(self) -> str:
        silence = super()._describe_silence()
        if self._remarks.last is None:
            return silence
        return (
            f"{silence}. An answer is a line that begins with `done` or `fault`, "
            f"and its last remark was {self._remarks.last}"
        )

    def stop(self, reason: str) -> Stopped:
        self.close(at_once=True)
        return Stopped("The controller has ended. That does not show that its machine has stopped.")

    def close(self, at_once: bool = False) -> None:
        child = self._child
        self._child = None
        if child:
            child.end(at_once)
        self._remarks.end_period()
