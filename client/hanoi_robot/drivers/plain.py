"""A small board that runs its own program, and is told only pegs and levels.

    hello                                        ->  ready [BOARD]
    move NUMBER DISK SOURCE TARGET PICK PLACE    ->  done NUMBER [BOARD], or fault NUMBER REASON
    stop                                         ->  stopped

It says `boot` as it starts, and any line that begins with # is a remark.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from hanoi_core import Position, Step
from hanoi_robot.driver import DriverError, MachineDriver, Stopped
from hanoi_robot.drivers.answers import (
    AT_REST,
    MAYBE_MOVING,
    STOPPING_SECONDS,
    is_answer,
    read_answer,
    seen_board,
    unasked,
    unexpected,
)
from hanoi_robot.drivers.lines import ANSWER_SECONDS
from hanoi_robot.drivers.link import Link

_BOOT = re.compile(r"^(?!#|fault )(.*\W)?boot$")  # line noise may come before it


class PlainDriver(MachineDriver):
    def __init__(self, port: str, baud: int, timeout: float) -> None:
        self._port, self._baud, self._timeout = port, baud, timeout
        self._link: Link | None = None
        self._hellos = 0  # how many were sent and not yet answered

    def start(self, position: Position) -> Position | None:
        self._link = Link(self._port, self._baud, self._timeout)
        for line in self._link.read_greeting(_BOOT):
            if line.startswith(("done ", "fault ")):  # it was still moving, for an earlier run
                raise unasked(line)
        match (answer := self._greet()).split(maxsplit=1):
            case ["ready"]:
                return None
            case ["ready", board]:
                return seen_board(board)
            case _:
                raise unexpected(answer, "ready")

    def _greet(self) -> str:
        self._hello()
        for line in self._listen(self._timeout):
            if not _BOOT.search(line):
                self._hellos -= 1
                return line
            self._hello()  # it was slow to start, and may have missed the first
        raise DriverError(
            f"the controller gave no answer to 'hello' in {self._timeout:g} s: check the port, "
            f"and that it runs at {self._baud} baud"
        )

    def _hello(self) -> None:
        self._send("hello")
        self._hellos += 1

    def carry_out(self, step: Step) -> Position | None:
        self._expect_nothing()
        self._send("move", *step)
        if (answer := self._next_line(self._timeout)) is None:
            raise DriverError(f"the controller gave no answer in {self._timeout:g} s")
        self._hellos = 0
        seen = read_answer(answer, step.number)
        self._expect_nothing()
        return seen

    def stop(self, reason: str) -> Stopped:
        with suppress(DriverError):
            if self._link:
                self._send("stop")
                if "stopped" in self._listen(min(self._timeout, STOPPING_SECONDS)):
                    return AT_REST
        return MAYBE_MOVING

    def close(self) -> None:
        if self._link:
            self._link.close()

    def _expect_nothing(self) -> None:
        if (line := self._next_line(ANSWER_SECONDS, quiet=0)) is not None:
            raise unasked(line)

    def _next_line(self, seconds: float, quiet: float | None = None) -> str | None:
        """The next answer after `ready`. By then, a `boot` means that the board has reset."""
        for line in self._listen(seconds, quiet):
            if _BOOT.search(line):
                raise DriverError("the controller has reset, and may have dropped a disk")
            if not (self._hellos and line.startswith("ready")):
                return line
            self._hellos -= 1  # a late answer to an earlier `hello`
        return None

    def _listen(self, seconds: float, quiet: float | None = None) -> Iterator[str]:
        assert self._link
        return filter(is_answer, self._link.listen(seconds, quiet))

    def _send(self, *words: object) -> None:
        assert self._link
        self._link.write(" ".join(map(str, words)) + "\n")
