"""A small board that runs its own program, and is told only pegs and levels.

    hello                                        ->  ready [BOARD]
    move NUMBER DISK SOURCE TARGET PICK PLACE    ->  done NUMBER [BOARD], or fault NUMBER REASON
    stop                                         ->  stopped

It says `boot` as it starts, and any line that begins with # is a remark.
"""

import re

from hanoi_core import Position
from hanoi_robot.driver import DriverError, Order
from hanoi_robot.drivers.controller import Answer, ControllerDriver, board_in, read_answer
from hanoi_robot.drivers.lines import countdown
from hanoi_robot.drivers.link import Link
from hanoi_support.words import brief

_BOOT = re.compile(r"^(?!#|fault )(.*\W)?boot$")  # line noise may come before it


class PlainDriver(ControllerDriver):
    def __init__(self, port: str, baud: int, timeout: float) -> None:
        super().__init__(None, timeout)
        self._link = Link(port, baud, timeout)
        self._extra_hellos = 0  # each may still get a `ready`, until the first move is answered

    def start(self, position: Position) -> Position | None:
        for line in self._link.open(_BOOT):
            if line.startswith(("done ", "fault ")):  # it was still moving, for an earlier run
                raise DriverError(f"the controller said {brief(line, 200)} without being asked")
        self._link.write("hello\n")
        for left in countdown(self._timeout):
            if answer := read_answer(self._link, left):
                if not _BOOT.search(" ".join(answer)):
                    return board_in(answer, "ready")
                self._link.write("hello\n")  # the board was slow to start, and may have missed one
                self._extra_hellos += 1
        raise DriverError(
            f"the controller gave no answer to 'hello' in {self._timeout:g} s: check the port, "
            f"and that it runs at {self._link.baud} baud"
        )

    def _send_step(self, order: Order) -> None:
        self._link.write(f"move {' '.join(map(str, order.step))}\n")

    def _send_stop(self, reason: str) -> None:
        self._link.write("stop\n")

    def _next_answer(self, seconds: float) -> Answer | None:
        while answer := read_answer(self._link, seconds):
            if _BOOT.search(" ".join(answer)):
                raise DriverError("the controller has reset, and may have dropped a disk")
            if answer[0] != "ready" or not self._extra_hellos:
                self._extra_hellos = 0
                return answer
            self._extra_hellos -= 1
        return None

    def close(self) -> None:
        self._link.close()
