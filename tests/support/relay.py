"""A TCP relay on loopback that counts what crosses it, and can be a slow or a faulty link."""

import math
import socket
import threading
import time
from contextlib import suppress


class Relay:
    """The first `unanswered` connections are accepted and then ignored.

    `bits_a_second` limits the way down from the server, and `bits_up` the way to it.
    Past `stall_after` bytes from the server, the rest is lost, until `cut` ends the connections.
    """

    def __init__(
        self, server, bits_a_second=None, unanswered=0, stall_after=math.inf, bits_up=None
    ):
        self._stall_after = stall_after
        self.connections = self.bytes_down = self.bytes_up = 0
        self._port, self._unanswered = server.port, unanswered
        self._speeds = {True: bits_a_second, False: bits_up}
        self._sockets = [socket.create_server(("127.0.0.1", 0))]
        self.port = self._sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        _start(self._accept)

    def _accept(self):
        with suppress(OSError):
            while True:
                self._sockets.append(near := self._sockets[0].accept()[0])
                self.connections += 1
                if self.connections > self._unanswered:
                    self._join(near)

    def _join(self, near):
        self._sockets.append(far := socket.socket())
        if far.connect_ex(("127.0.0.1", self._port)):
            return _close([near])
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        _start(self._copy, near, far, False)
        _start(self._copy, far, near, True)

    def _copy(self, source, sink, down):
        due = 0
        with suppress(OSError):
            while data := source.recv(65536):
                if down:
                    data = data[: min(len(data), self._stall_after - self.bytes_down)]
                    self.bytes_down += len(data)
                else:
                    self.bytes_up += len(data)
                if speed := self._speeds[down]:
                    # Up to 5 ms that a late wake-up cost is made up; an idle link saves no more.
                    due = max(due, time.monotonic() - 0.005) + 8 * len(data) / speed
                    time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def __enter__(self):
        return self

    def cut(self):
        _close(self._sockets[1:])
        self._stall_after = math.inf

    def __exit__(self, *_):
        _close(self._sockets)


def _close(sockets):
    for end in sockets:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
        end.close()


def _start(work, *arguments):
    threading.Thread(target=work, args=arguments, daemon=True).start()
