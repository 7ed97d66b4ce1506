"""A controller in any language: one JSON line a move in, `done NUMBER [BOARD]` out."""

import json
import shlex
from contextlib import suppress

from hanoi_core import InvalidInputError, Position, Step
from hanoi_core.support.words import brief, move_record
from hanoi_robot.driver import DriverError, MachineDriver, Stopped
from hanoi_robot.drivers.answers import is_answer, read_answer, unasked
from hanoi_robot.drivers.child import Child
from hanoi_robot.drivers.lines import ANSWER_SECONDS, LineReader
from hanoi_robot.rig import Rig

_LONGEST_ANSWER = 200_000  # a board of 10,000 disks takes about 60,000 bytes


class ProgramDriver(MachineDriver):
    def __init__(self, command: str, rig: Rig | None, timeout: float) -> None:
        try:
            self._command = shlex.split(command)
        except ValueError as error:
            raise InvalidInputError(f"cannot split the command {brief(command)}: {error}") from None
        if not self._command:
            raise InvalidInputError("the controller's command is empty")
        self.rig, self._timeout = rig, timeout
        self._child: Child | None = None

    def start(self, position: Position) -> None:
        self._child = Child(self._command, self.handover.lock)
        self._answers = LineReader(self._child.receive, _LONGEST_ANSWER)

    def carry_out(self, step: Step) -> Position | None:
        assert self._child
        try:
            self._expect_nothing()
            self._child.write(self._line(step), self._timeout)
            answer = self._next_answer(self._timeout)
        except (EOFError, BrokenPipeError):
            raise DriverError("the controller exited") from None
        if answer is None:
            raise DriverError(f"the controller gave no answer in {self._timeout:g} s")
        seen = read_answer(answer, step.number)
        with suppress(EOFError):  # it may leave once its work is done
            self._expect_nothing()
        return seen

    def stop(self, reason: str) -> Stopped:
        self._end(at_once=True)
        return Stopped("The controller has ended. That does not show that its machine has stopped.")

    def close(self) -> None:
        self._end(at_once=False)

    def _end(self, at_once: bool) -> None:
        child, self._child = self._child, None
        if child:
            child.end(at_once)

    def _expect_nothing(self) -> None:
        if (line := self._next_answer(ANSWER_SECONDS, quiet=0)) is not None:
            raise unasked(line)

    def _next_answer(self, seconds: float, quiet: float | None = None) -> str | None:
        return next(filter(is_answer, self._answers.listen(seconds, quiet)), None)

    def _line(self, step: Step) -> bytes:
        fields = move_record(step)
        if rig := self.rig:
            fields["poses"] = [pose._asdict() for pose in rig.poses(step)]
            fields["diameter"] = rig.disks_diameters[step.disk - 1]
            fields["thickness"] = rig.disks_thickness
        fields["position"] = self.board.stacks
        return json.dumps(fields).encode() + b"\n"
