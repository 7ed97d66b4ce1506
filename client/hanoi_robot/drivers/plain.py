"""A small board that runs its own program, and is told only pegs and levels.

    hello                                        ->  ready [BOARD]
    move NUMBER DISK SOURCE TARGET PICK PLACE    ->  done NUMBER [BOARD], or fault NUMBER REASON
    stop                                         ->  stopped

It says `boot` as it starts, and any line that begins with # is a remark.
"""

import re
from contextlib import suppress

from hanoi_core import Position, Step
from hanoi_robot.driver import DriverError, MachineDriver, Stopped
from hanoi_robot.drivers import answers
from hanoi_robot.drivers.lines import ANSWER_SECONDS
from hanoi_robot.drivers.link import Link

_BOOT = re.compile(r"^(?!#|fault )(.*\W)?boot$")  # line noise may come before it


class PlainDriver(MachineDriver):
    def __init__(self, port: str, baud: int, timeout: float) -> None:
        self._link, self._timeout = Link(port, baud, timeout), timeout
        self._may_repeat_ready = False  # true after a second `hello`, until a move is answered

    def start(self, position: Position) -> Position | None:
        for line in self._link.open(_BOOT):
            if line.startswith(("done ", "fault ")):  # it was still moving, for an earlier run
                raise answers.unasked(line)
        word, *board = (answer := self._greet()).split(maxsplit=1)
        if word != "ready":
            raise answers.unexpected(answer, "ready")
        return answers.seen_board(board[0]) if board else None

    def _greet(self) -> str:
        self._link.write("hello\n")
        for line in filter(answers.is_answer, self._link.listen(self._timeout)):
            if not _BOOT.search(line):
                return line
            self._link.write("hello\n")  # the board was slow to start, and may have missed one
            self._may_repeat_ready = True
        raise DriverError(
            f"the controller gave no answer to 'hello' in {self._timeout:g} s: check the port, "
            f"and that it runs at {self._link.baud} baud"
        )

    def carry_out(self, step: Step) -> Position | None:
        self._expect_nothing()
        self._link.write(f"move {' '.join(map(str, step))}\n")
        if (answer := self._next_answer(self._timeout)) is None:
            raise DriverError(f"the controller gave no answer in {self._timeout:g} s")
        self._may_repeat_ready = False
        seen = answers.read_answer(answer, step.number)
        self._expect_nothing()
        return seen

    def stop(self, reason: str) -> Stopped:
        with suppress(DriverError):
            self._link.write("stop\n")
            if "stopped" in self._link.listen(min(self._timeout, answers.STOPPING_SECONDS)):
                return answers.AT_REST
        return answers.MAYBE_MOVING

    def close(self) -> None:
        self._link.close()

    def _expect_nothing(self) -> None:
        if (line := self._next_answer(ANSWER_SECONDS, quiet=0)) is not None:
            raise answers.unasked(line)

    def _next_answer(self, seconds: float, quiet: float | None = None) -> str | None:
        for line in filter(answers.is_answer, self._link.listen(seconds, quiet)):
            if _BOOT.search(line):
                raise DriverError("the controller has reset, and may have dropped a disk")
            if not (self._may_repeat_ready and line.startswith("ready")):
                return line
        return None
