"""A controller's process: started, written to with a deadline, and ended with all its children."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress

from hanoi_robot.driver import DriverError, RefusedError
from hanoi_robot.drivers.controller import GoneError
from hanoi_support.words import brief

_EXIT_SECONDS = 2
_AWAIT_HANG_UP = "import select; p = select.poll(); p.register(0, select.POLLHUP); p.poll()"


class Child:
    def __init__(self, command: list[str], lock: int | None) -> None:
        """Starts it with the journal's `lock`, so that no second one starts if the runner dies."""
        shared = [] if lock is None else [lock]
        try:
            # In a session of its own, Ctrl-C does not reach it, so it can finish its move.
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                pass_fds=shared,
                start_new_session=True,
            )
        except OSError as error:
            raise RefusedError(f"cannot run {brief(command[0], 200)}: {error.strerror}") from None
        assert self._process.stdin
        assert self._process.stdout
        self._input = self._process.stdin
        self._output = self._process.stdout
        os.set_blocking(self._input.fileno(), False)
        # Some programs, such as ssh, close the descriptors that they inherit. So a keeper also
        # holds the lock, until the controller's output closes. It reads none of that output.
        self._keeper = subprocess.Popen(
            [sys.executable, "-ISc", _AWAIT_HANG_UP],
            stdin=self._output,
            pass_fds=shared,
            start_new_session=True,
        )

    def write(self, data: bytes, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while data:
            try:
                written = self._input.write(data) or 0  # A full pipe gives None.
            except BrokenPipeError:
                raise GoneError("the controller exited") from None
            data = data[written:]
            if data:
                self._await_room(deadline)

    def _await_room(self, deadline: float) -> None:
        seconds = max(0, deadline - time.monotonic())
        _, writable, _ = select.select([], [self._input], [], seconds)
        if not writable:
            raise DriverError("the controller is not reading its input")

    def receive(self, seconds: float) -> bytes:
        """Returns what it has printed, or b"" if it prints nothing in time."""
        readable, _, _ = select.select([self._output], [], [], seconds)
        if not readable:
            return b""
        data = os.read(self._output.fileno(), 65_536)
        if not data:
            raise GoneError("the controller exited")
        return data

    def end(self, at_once: bool) -> None:
        """Closes its input, then sends SIGTERM, and then SIGKILL."""
        with self._process, self._keeper:
            self._input.close()
            try:
                # macOS says PermissionError of a group in which only zombies are left.
                with suppress(ProcessLookupError, PermissionError):
                    self._signal_group(signal.SIGTERM, after=0 if at_once else _EXIT_SECONDS)
                    self._signal_group(signal.SIGKILL, after=_EXIT_SECONDS)
            finally:
                self._keeper.kill()

    def _signal_group(self, number: int, after: float) -> None:
        """Signals the whole group, since a wrapper script may die before its controller.

        It waits `after` seconds first, and raises as soon as none of the group is left.
        """
        deadline = time.monotonic() + after
        while time.monotonic() < deadline:
            self._process.poll()
            os.killpg(self._process.pid, 0)
            time.sleep(0.01)
        os.killpg(self._process.pid, number)
