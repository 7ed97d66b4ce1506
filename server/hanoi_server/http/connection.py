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
from hanoi_server.http.app import App, Chunks
from hanoi_server.log import log, log_failure

# A URL with two boards of 10,000 disks fits, and so gets a 414 that says what to do.
_LONGEST_URL, _MOST_HEADERS = 256 << 10, 64
_WRITE_BYTES = 64 << 10  # a reader that takes this much counts as alive
_LOGGER = logging.getLogger(__name__)  # aiohttp would log a traceback for each malformed request
_LOGGER.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))


class Connection:
    def __init__(self, accepted: socket, peer: str, app: App, may_stay: Callable[[], bool]) -> None:
        """`may_stay` says whether the connection may outlast an answer that is about to begin."""
        self.is_answering = False
        self.waiting_since = time.monotonic()  # for the client; infinite while we are at work
        self.caller = Caller(peer, lambda: accepted.fileno() != -1)
        self._socket, self._app, self._may_stay = accepted, app, may_stay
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
        except OSError:  # the client has left
            self._socket.close()

    def close(self) -> None:
        """Sends all that is buffered first, but waits for nothing more from the client."""
        if self._transport and not self._transport.is_closing():
            self._transport.close()
        with suppress(OSError):
            self._socket.shutdown(SHUT_RD)  # ends a TLS handshake, or a TLS goodbye

    def cut(self, reason: HanoiError | None = None) -> None:
        self._cut_for = reason
        self._reset_on_close(True)
        if self._transport:
            self._transport.abort()

    def _reset_on_close(self, resets: bool) -> None:
        """Some clients take any end but a reset for success. This holds even if we are killed."""
        with suppress(OSError):
            self._socket.setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", resets, 0))

    async def _answer(self, request: BaseRequest) -> StreamResponse:
        self.is_answering, self.waiting_since = True, math.inf
        await asyncio.sleep(0)  # other connections get a turn between pipelined requests
        response, chunks = await self._app.answer(request, self.caller)
        if request.body_exists or request.version < HttpVersion11 or not self._may_stay():
            response.force_close()
        if chunks:
            await self._stream(request, response, chunks)
        self.is_answering, self.waiting_since = False, time.monotonic()
        return response

    async def _stream(self, request: BaseRequest, response: StreamResponse, chunks: Chunks) -> None:
        self._reset_on_close(True)
        owed = b""
        try:
            async with aclosing(chunks):
                if request.transport:  # so that `drain` waits until the kernel has everything
                    request.transport.set_write_buffer_limits(1)
                await response.prepare(request)
                is_tls_chunked = request.secure and "Transfer-Encoding" in response.headers
                async for chunk in chunks:
                    for begin in range(0, len(chunk), _WRITE_BYTES):
                        self.waiting_since = time.monotonic()
                        part = memoryview(chunk)[begin : begin + _WRITE_BYTES]
                        if is_tls_chunked and request.transport:
                            # Python's `readline` would take a cut between two chunks for the end.
                            # So the line break that ends a chunk waits for the next write.
                            request.transport.write(owed + b"%x\r\n" % len(part) + part)
                            owed = b"\r\n"
                        else:
                            await response.write(part)
                        await request.writer.drain()
                        if self._cut_for:
                            await chunks.athrow(self._cut_for)  # for the stream's line in the log
                    self.waiting_since = math.inf
            self.waiting_since = time.monotonic()
            if request.transport:
                request.transport.write(owed)
            await response.write_eof()
            self._reset_on_close(False)
        except Exception as error:
            if not isinstance(error, HanoiError | OSError):  # the stream has logged those
                log_failure()
            error.__traceback__ = None  # or a cycle keeps the last chunk in memory
            self.cut()
