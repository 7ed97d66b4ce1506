"""One accepted connection. aiohttp speaks HTTP on it, and this decides how it ends."""

import asyncio
import logging
import math
import ssl
import struct
import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from socket import SHUT_RD, SO_LINGER, SOL_SOCKET, socket

from aiohttp.http import HttpProcessingError, HttpVersion11
from aiohttp.web import BaseRequest, Server, StreamResponse

from hanoi_core import HanoiError
from hanoi_server.admission import Caller
from hanoi_server.http.app import App, Body
from hanoi_server.http.body_writer import BodyWriter
from hanoi_server.log import log, log_failure

# A URL with two boards of 10,000 disks fits, and so gets a 414 that says what to do.
_LONGEST_URL = 256 << 10
_MOST_HEADERS = 64
_WRITE_BYTES = 64 << 10  # A reader that takes this much counts as alive.


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Keeps aiohttp from logging a traceback for each malformed request."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError)


_LOGGER = logging.getLogger(__name__)
_LOGGER.addFilter(_is_our_fault)


class Connection:
    def __init__(self, accepted: socket, peer: str, app: App, may_stay: Callable[[], bool]) -> None:
        """`may_stay` says whether the connection may outlast an answer that is about to begin."""
        self.is_answering = False
        # This is when we began to wait for the client. It is infinite while we are at work.
        self.waiting_since = time.monotonic()
        self.caller = Caller(peer, lambda: accepted.fileno() != -1)
        self._socket = accepted
        self._app = app
        self._may_stay = may_stay
        self._transport: asyncio.Transport | None = None
        self._cut_for: HanoiError | None = None

    async def open(self, tls: ssl.SSLContext | None) -> None:
        protocol = Server(
            self._answer,
            logger=_LOGGER,
            access_log=None,
            auto_decompress=False,
            max_line_size=_LONGEST_URL,
            max_headers=_MOST_HEADERS,
        )
        try:
            # By default, asyncio gives a TLS reader only 30 s to take the end of its last answer.
            self._transport, _ = await asyncio.get_running_loop().connect_accepted_socket(
                protocol, self._socket, ssl=tls, ssl_shutdown_timeout=math.inf if tls else None
            )
        except ssl.SSLError as error:
            cause = getattr(error, "verify_message", None) or error.reason
            log("handshake_refused", peer=self.caller.peer, error=cause)
        except OSError:  # The client has left.
            self._socket.close()

    def close(self) -> None:
        """Sends all that is buffered first, but waits for nothing more from the client."""
        if self._transport and not self._transport.is_closing():
            self._transport.close()
        with suppress(OSError):
            self._socket.shutdown(SHUT_RD)  # This ends a TLS handshake, or a TLS goodbye.

    def cut(self, reason: HanoiError | None = None) -> None:
        """Resets the connection at once, so that no client takes its answer for whole."""
        self._cut_for = reason
        self._reset_on_close(True)
        if self._transport:
            self._transport.abort()

    def _reset_on_close(self, resets: bool) -> None:
        """Has the kernel reset the connection when it closes, even if we are killed.

        Some clients take any other end for success.
        """
        with suppress(OSError):
            self._socket.setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", resets, 0))

    async def _answer(self, request: BaseRequest) -> StreamResponse:
        self.is_answering = True
        self.waiting_since = math.inf
        await asyncio.sleep(0)  # Other connections get a turn between pipelined requests.
        response, body = await self._app.answer(request, self.caller)
        if request.body_exists or request.version < HttpVersion11 or not self._may_stay():
            response.force_close()
        if body:
            await self._stream(request, response, body)
        self.is_answering = False
        self.waiting_since = time.monotonic()
        return response

    async def _stream(self, request: BaseRequest, response: StreamResponse, body: Body) -> None:
        """Sends a download whole, or else cuts the connection."""
        self._reset_on_close(True)
        try:
            with body.place:
                writer = await BodyWriter.begin(request, response)
                async with aclosing(body.chunks) as chunks:
                    async for chunk in chunks:
                        await self._send(writer, chunk)
            self.waiting_since = time.monotonic()
            await writer.end()
            self._reset_on_close(False)
        except Exception as error:
            if not isinstance(error, HanoiError | OSError):  # The stream has logged those.
                log_failure()
            error.__traceback__ = None  # A cycle would keep the last chunk in memory.
            self.cut()

    async def _send(self, writer: BodyWriter, chunk: bytes) -> None:
        for begin in range(0, len(chunk), _WRITE_BYTES):
            self.waiting_since = time.monotonic()
            await writer.write(memoryview(chunk)[begin : begin + _WRITE_BYTES])
            if self._cut_for:
                raise self._cut_for  # It goes into the stream's line in the log.
        self.waiting_since = math.inf
