"""A small board that runs its own program, and is told only pegs and levels.

    hello                                        ->  ready [BOARD]
    move NUMBER DISK SOURCE TARGET PICK PLACE    ->  done NUMBER [BOARD], or fault NUMBER REASON
    stop                                         ->  stopped

It says `boot` as it starts, and any line that begins with # is a remark.
"""

import re

from hanoi_core import Position
from hanoi_robot.driver import DriverError, Order, Stopped
from hanoi_robot.drivers.controller import UNANSWERED_STOP, ControllerDriver
from hanoi_robot.drivers.link import Link
from hanoi_robot.drivers.reports import Report, board_in, parse_report, read_lines
from hanoi_support.words import brief

_BOOT = re.compile(r"^(?!#|fault )(.*\W)?boot$")  # Line noise may come before the word.


class PlainDriver(ControllerDriver):
    def __init__(self, port: str, baud: int, timeout: float) -> None:
        super().__init__(None, timeout)
        self._link = Link(port, baud, timeout)
        self._extra_hellos = 0  # Each may still get a `ready`, until the first move is answered.

    def start(self, position: Position) -> Position | None:
        for line in self._link.open(_BOOT):
            if line.startswith(("done ", "fault ")):  # It was still moving, for an earlier run.
                raise DriverError(f"the controller said {brief(line, 200)} without being asked")
        self._link.write("hello\n")
        for line in read_lines(self._link, self._timeout):
            if not _BOOT.search(line):
                return board_in(parse_report(line), Report("ready"))
            self._link.write("hello\n")  # The board was slow to start, and may have missed one.
            self._extra_hellos += 1
        raise DriverError(
            f"the controller gave no answer to 'hello' in {self._timeout:g} s: check the port, "
            f"and that it runs at {self._link.baud} baud"
        )

    def _send_step(self, order: Order) -> None:
        numbers = " ".join(map(str, order.step))
        self._link.write(f"move {numbers}\n")

    def _next_report(self, seconds: float) -> Report | None:
        for line in read_lines(self._link, seconds):
            if _BOOT.search(line):
                raise DriverError("the controller has reset, and may have dropped a disk")
            report = parse_report(line)
            if report.kind != "ready" or not self._extra_hellos:
                self._extra_hellos = 0
                return report
            self._extra_hellos -= 1
        return None

    def stop(self, reason: str) -> Stopped:
        try:
            self._link.write("stop\n")
        except DriverError:
            return UNANSWERED_STOP
        return self._await_stopped()

    def close(self) -> None:
        self._link.close()
