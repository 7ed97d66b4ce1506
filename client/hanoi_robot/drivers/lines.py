"""Lines from a pipe or a serial port, with a deadline."""

import os
import select
import time

from hanoi_robot.driver import DriverError

_LONGEST_LINE = 4_096
_REST_OF_LINE_SECONDS = 1.0  # a line that has begun may be a fault, so it is always waited for


class LineReader:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._buffer = b""

    def read(self, seconds: float) -> str | None:
        """The next line, or None if none comes in time. EOFError once the other end has gone."""
        deadline = time.monotonic() + max(seconds, _REST_OF_LINE_SECONDS if self._buffer else 0)
        while b"\n" not in self._buffer:
            if len(self._buffer) > _LONGEST_LINE:
                raise DriverError(f"the controller sent a line of over {_LONGEST_LINE:,} bytes")
            left = max(0, deadline - time.monotonic())
            if not select.select([self._descriptor], [], [], left)[0]:
                return None
            if not (data := os.read(self._descriptor, _LONGEST_LINE)):
                raise EOFError
            self._buffer += data
        line, _, self._buffer = self._buffer.partition(b"\n")
        return line.decode(errors="replace").strip()
