"""What uvicorn's connections lack: a limit on silence, and a sure sign of being cut off."""

import asyncio
import socket
import struct

from uvicorn.protocols.http.h11_impl import H11Protocol

from hanoi_api.transport.address import Address
from hanoi_server.admission import Caller
from hanoi_server.http.problems import LONGEST_QUERY, problem

SILENT_SECONDS = 30.0  # a connection that does nothing for between one and two of these is closed


class Connection(H11Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        peer = Address(*transport.get_extra_info("peername", ("", 0))[:2])
        caller = Caller(str(peer), lambda: not transport.is_closing())
        self.app_state = {"transport": transport, "caller": caller}  # each request's `state`
        self._drains = 0
        super().connection_made(transport)
        self._watch(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watchdog.cancel()
        super().connection_lost(exc)

    def resume_writing(self) -> None:
        self._drains += 1
        super().resume_writing()

    def _watch(self, before: object) -> None:
        unsent = self.transport.get_write_buffer_size()
        now = self.cycle, self._drains, unsent
        if now == before and (unsent or not self._is_answering):
            self.transport.abort()
        self._watchdog = self.loop.call_later(SILENT_SECONDS, self._watch, now)

    @property
    def _is_answering(self) -> bool:
        return bool(self.cycle and not self.cycle.response_complete)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._reset_if_closed(self._is_answering)

    def on_response_complete(self) -> None:
        self._reset_if_closed(False)
        super().on_response_complete()

    def _reset_if_closed(self, resets: bool) -> None:
        """In HTTP/1.0 a stream ends by closing, so only a reset can say that it is not whole."""
        if self.cycle and self.cycle.scope["http_version"] == "1.0":
            end = self.transport.get_extra_info("socket")
            if end is not None and end.fileno() >= 0:
                end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))

    def send_400_response(self, msg: str) -> None:
        detail = f"this is not HTTP, or is too long: a query holds {LONGEST_QUERY:,} characters"
        answer = problem(400, detail)
        head = [
            b"HTTP/1.1 400 Bad Request",
            b"connection: close",
            *map(b": ".join, answer.raw_headers),
        ]
        if not self._is_answering:
            self.transport.write(b"\r\n".join([*head, b"", answer.body]))
        self.transport.close()
