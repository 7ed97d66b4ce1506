"""Lines from a pipe or a serial port, with a deadline."""

import time
from collections.abc import Callable, Iterator

from hanoi_robot.driver import DriverError

ANSWER_SECONDS = 2.0  # A question that needs no motion may take this long.
_REST_OF_LINE_SECONDS = 1.0  # A line that has begun may be a fault, so we always wait for it.


class LineReader:
    def __init__(self, receive: Callable[[float], bytes], longest: int) -> None:
        """`receive` gives what has arrived, and may wait the given seconds for it."""
        self._receive = receive
        self._longest = longest
        self._buffer = b""

    def read(self, seconds: float) -> str | None:
        """Returns the next line, or None if none comes in time."""
        began = time.monotonic()
        while b"\n" not in self._buffer:
            if len(self._buffer) > self._longest:
                raise DriverError(f"the controller sent a line of over {self._longest:,} bytes")
            wait = max(seconds, _REST_OF_LINE_SECONDS if self._buffer else 0)
            left = max(0, began + wait - time.monotonic())
            data = self._receive(left)
            if not data and not left:
                return None
            self._buffer += data
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line.decode(errors="replace").strip()

    def listen(self, seconds: float, quiet: float | None = None) -> Iterator[str]:
        """Yields every line of the next `seconds`, or until none has come for `quiet` seconds."""
        for left in countdown(seconds):
            line = self.read(left if quiet is None else quiet)
            if line is None:
                return
            yield line

    def skip(self, seconds: float) -> None:
        for _ in self.listen(seconds):
            pass


def countdown(seconds: float) -> Iterator[float]:
    """Yields the seconds that are left, for as long as any are."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        yield left
