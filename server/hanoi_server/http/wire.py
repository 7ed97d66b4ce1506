"""An accepted socket, plain or TLS, on the event loop.

asyncio's transports buffer what is written, so they cannot tell a slow reader from a stalled one,
or say whether it got everything. Under TLS each also takes 256 KiB. This keeps no such buffer.
"""

import asyncio
import socket
import ssl
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

STALLED_SECONDS = 60.0  # a reader that takes nothing for this long is cut off
_READ_BYTES = 16 << 10  # a whole TLS record, so that no part of one waits unseen in OpenSSL
# conda's Python is built against Linux headers too old to name it.
_TCP_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 25)
_MOST_UNSENT = 16 << 10
# TLS's alert "fatal: internal error", enough times over to fill a record that is half sent.
_FATAL_ALERTS = bytes.fromhex("15 0303 0002 02 50") * 2_500


def prepare_listening(listening: socket.socket) -> None:
    """The sockets that it accepts inherit these options."""
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # The kernel would hold megabytes unsent, and a slow reader of them would look stalled.
    listening.setsockopt(socket.IPPROTO_TCP, _TCP_NOTSENT_LOWAT, _MOST_UNSENT)


class Wire:
    def __init__(self, accepted: socket.socket) -> None:
        self.is_open = True  # until the peer is known to have ended its side
        self._socket, self._loop = accepted, asyncio.get_running_loop()
        self._read_ahead: asyncio.Task[bytes] | None = None
        self._is_whole = True

    async def start_tls(self, context: ssl.SSLContext) -> None:
        self._socket = context.wrap_socket(self._socket, True, do_handshake_on_connect=False)
        await self._when_readable(self._socket.do_handshake)

    async def receive(self) -> bytes:
        """Empty at the end. The next read begins at once, so that `is_open` is current."""
        if data := await (self._read_ahead or self._read()):
            self._read_ahead = asyncio.create_task(self._read())
        return data

    async def send(self, data: bytes) -> None:
        """Returns once the kernel has it all, and raises OSError if it never will."""
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self._socket.send(rest) :]
            except (BlockingIOError, ssl.SSLWantWriteError):
                await self._writable()

    def send_now(self, data: bytes) -> int:
        """How many of the bytes the kernel took, without waiting."""
        return self._socket.send(data)

    def check_connected(self) -> None:
        """Raises OSError once the peer has reset the connection."""
        self._socket.getpeername()

    def mark_whole(self, is_whole: bool) -> None:
        """While what was sent is not whole, closing is a reset, even if this process is killed."""
        self._is_whole = is_whole
        linger = struct.pack("ii", not is_whole, 0)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)

    async def finish(self) -> None:
        """Ends our side, and waits for the peer's: closing with input unread would be a reset."""
        if isinstance(self._socket, ssl.SSLSocket):
            await self._writable()
            with suppress(ssl.SSLError):  # it sends close_notify, and would wait for the peer's
                self._socket.unwrap()
        self._socket.shutdown(socket.SHUT_WR)
        while await self.receive():
            pass

    async def close(self) -> None:
        self.is_open = False
        if isinstance(self._socket, ssl.SSLSocket) and not self._is_whole:
            self._break_tls()
        try:
            if self._read_ahead and self._read_ahead.cancel():
                await asyncio.wait([self._read_ahead])  # the loop must let go of the descriptor
        finally:
            self._socket.close()

    def _break_tls(self) -> None:
        """Under TLS, Python's client takes even a reset for a proper end. It does heed an alert."""
        with suppress(OSError):
            self._socket.setsockopt(socket.IPPROTO_TCP, _TCP_NOTSENT_LOWAT, 1 << 30)
            socket.socket.sendall(self._socket, _FATAL_ALERTS)  # `ssl` has no call for this
            self.mark_whole(True)  # a reset would discard them

    async def _read(self) -> bytes:
        data = b""
        with suppress(OSError):
            data = await self._when_readable(lambda: self._socket.recv(_READ_BYTES))
        self.is_open = bool(data)
        return data

    async def _when_readable(self, attempt: Callable[[], T]) -> T:
        while True:
            try:
                return attempt()
            except (BlockingIOError, ssl.SSLWantReadError):
                await self._ready(self._loop.add_reader, self._loop.remove_reader)
            except ssl.SSLWantWriteError:  # TLS writes in a handshake
                await self._writable()

    async def _writable(self) -> None:
        async with asyncio.timeout(STALLED_SECONDS):
            await self._ready(self._loop.add_writer, self._loop.remove_writer)

    async def _ready(self, watch: Callable[..., None], unwatch: Callable[[int], bool]) -> None:
        descriptor, ready = self._socket.fileno(), asyncio.Event()
        watch(descriptor, ready.set)
        try:
            await ready.wait()
        finally:
            unwatch(descriptor)
