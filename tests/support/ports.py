"""Ways to reach a model of firmware: in this process, on a pseudo-terminal, or on loopback."""

import os
import select
import socket
import threading
import tty
from contextlib import contextmanager, suppress

import pytest


class Clock:
    """Stands in for `time`, so that a time-out takes none."""

    now = 0.0

    def monotonic(self):
        self.now += 1e-6
        return self.now


class Port:
    """As much of pyserial's port as the driver uses. Waiting on it moves the clock on."""

    def __init__(self, firmware, clock, timeout):
        self._firmware, self._clock, self._timeout = firmware, clock, timeout
        self._deadline = clock.now + 3600
        firmware.open()

    @property
    def in_waiting(self):
        if not self._firmware.plugged_in:
            raise OSError("unplugged")
        return len(self._firmware.output)

    def read(self, size):
        data, self._firmware.output = self._firmware.output[:size], self._firmware.output[size:]
        if not data:
            if self._clock.now > self._deadline:
                pytest.fail("the driver waits for ever")
            self._clock.now += self._timeout
            self._firmware.pass_time(self._timeout)
        return data.encode()

    def write(self, data):
        if not self._firmware.plugged_in:
            raise OSError("unplugged")
        self._firmware.feed(data.decode("latin-1"))

    def close(self):
        pass


@contextmanager
def _serving(serve):
    done = threading.Event()
    thread = threading.Thread(target=serve, args=[done])
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _talk(firmware, descriptor, done):
    with suppress(OSError):  # the runner has gone
        while not done.is_set():
            if select.select([descriptor], [], [], 0.02)[0]:
                if not (data := os.read(descriptor, 4096)):
                    return
                firmware.feed(data.decode("latin-1"))
            output, firmware.output = firmware.output, ""
            os.write(descriptor, output.encode())


@contextmanager
def on_terminal(firmware):
    """Gives the name of a port that was open before, so no banner comes."""
    master, slave = os.openpty()
    tty.setraw(slave)
    firmware.open()
    try:
        with _serving(lambda done: _talk(firmware, master, done)):
            yield os.ttyname(slave)
    finally:
        os.close(master)
        os.close(slave)


@contextmanager
def on_loopback(firmware):
    def serve(done):
        while not done.is_set():
            if select.select([listener], [], [], 0.02)[0]:
                with listener.accept()[0] as connection:
                    firmware.open()
                    _talk(firmware, connection.fileno(), done)

    with socket.create_server(("127.0.0.1", 0)) as listener, _serving(serve):
        yield f"socket://127.0.0.1:{listener.getsockname()[1]}"
