"""One HTTP/1.1 connection: h11 speaks the protocol, and an ASGI application answers.

While an answer is under way, closing is a reset. Some clients take any other end for success,
even one that falls short of the Content-Length.
"""

import re
import socket
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import formatdate
from http import HTTPStatus
from urllib.parse import unquote

import h11
from starlette.types import ASGIApp, Message, Scope

from hanoi_core import HanoiError
from hanoi_server.admission import Caller
from hanoi_server.http.problems import LONGEST_QUERY, problem
from hanoi_server.http.wire import Wire
from hanoi_server.log import log, log_failure

_LONGEST_HEAD = 64 << 10
_TARGET = re.compile(rb"(?:https?://[^/?]*)?([^?]*)\??(.*)")  # to a proxy, it begins with the host
# Stands for a request that could not be read.
_UNREADABLE = h11.Request(method="GET", target="/", headers=[], http_version="1.0")


class Connection:
    def __init__(self, accepted: socket.socket, peer: str, may_stay: Callable[[], bool]) -> None:
        """`may_stay` says whether the connection may outlast an answer that is about to begin."""
        self.idle_since: float | None = time.monotonic()  # None while an answer is under way
        self._wire, self._may_stay = Wire(accepted), may_stay
        self._caller = Caller(peer, lambda: self._wire.is_open or self._is_still_reading())
        self._http = h11.Connection(h11.SERVER, _LONGEST_HEAD)
        self._unsent_head, self._wants_body = b"", True
        self._sent_early = 0  # bytes of the next head

    async def serve(self, app: ASGIApp, tls: ssl.SSLContext | None) -> None:
        try:
            with suppress(OSError):  # the peer has gone, or has stalled
                if tls:
                    await self._shake_hands(tls)
                while await self._answer_next(app):
                    self._http.start_next_cycle()
                if self.idle_since and self._wire.is_open:
                    await self._wire.finish()
        finally:
            await self._wire.close()

    async def _shake_hands(self, tls: ssl.SSLContext) -> None:
        try:
            await self._wire.start_tls(tls)
        except ssl.SSLError as error:
            if not isinstance(error, ssl.SSLEOFError):  # that is only a probe of the port
                cause = getattr(error, "verify_message", None) or error.reason
                log("handshake_refused", peer=self._caller.peer, error=cause)
            raise

    async def _answer_next(self, app: ASGIApp) -> bool:
        """Whether another request may follow."""
        request = _UNREADABLE
        try:
            while not isinstance(event := self._http.next_event(), h11.Request):
                if not (data := await self._wire.receive()):
                    return False
                self._http.receive_data(data)
            request = event
            self._http.next_event()  # its end, unless it has a body, which no route reads
        except h11.RemoteProtocolError as error:
            app = self._refusal(error)
        await self._answer(app, request)
        return bool(self.idle_since) and self._http.our_state is h11.DONE

    def _refusal(self, error: h11.RemoteProtocolError) -> ASGIApp:
        if error.error_status_hint != HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE:
            return problem(400, "this is not HTTP/1.1 or HTTP/1.0")
        if b"\n" in self._http.trailing_data[0]:
            return problem(431, f"the headers are too long: the limit is {_LONGEST_HEAD:,} bytes")
        return problem(414, f"the URL is too long: a query holds {LONGEST_QUERY:,} characters")

    async def _answer(self, app: ASGIApp, request: h11.Request) -> None:
        self.idle_since, self._wants_body = None, request.method != b"HEAD"
        self._wire.mark_whole(False)
        scope = _scope(request, self._caller)
        try:
            await app(scope, _receive_no_body, self._send)
        except (HanoiError, OSError):  # the answer is cut short, and its call has logged why
            pass
        except Exception:
            log_failure(peer=self._caller.peer, method=scope["path"])
            if self._http.our_state is h11.SEND_RESPONSE:
                failure = problem(500, "the server failed; its log has the cause")
                await failure(scope, _receive_no_body, self._send)

    def _is_still_reading(self) -> bool:
        """A peer that has ended its side may have left, or may await its answer, as `nc -N` does.

        Only a write tells: one that has left replies with a reset. So the first byte of the answer,
        which is always the same, goes early.
        """
        try:
            if self._http.our_state is h11.SEND_RESPONSE and not self._sent_early:
                self._sent_early = self._wire.send_now(b"H")
            self._wire.check_connected()
        except OSError:
            return False
        return True

    async def _send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            head = self._head(message["status"], message.get("headers", []))
            self._unsent_head, self._sent_early = head[self._sent_early :], 0
            return
        parts, self._unsent_head = [self._unsent_head], b""
        if self._wants_body and message.get("body"):
            parts.append(self._http.send(h11.Data(message["body"])))
        if is_last := not message.get("more_body"):
            parts.append(self._http.send(h11.EndOfMessage()))
        parts = [b"".join(parts)]  # a stalled reader then holds one copy fewer
        await self._wire.send(parts[0])
        if is_last:
            self._wire.mark_whole(True)
            self.idle_since = time.monotonic()

    def _head(self, status: int, headers: list[tuple[bytes, bytes]]) -> bytes:
        headers = [*headers, (b"date", formatdate(usegmt=True).encode())]
        if self._http.their_state in (h11.SEND_BODY, h11.ERROR) or not self._may_stay():
            headers.append((b"connection", b"close"))
        reason = HTTPStatus(status).phrase
        return self._http.send(h11.Response(status_code=status, reason=reason, headers=headers))


def _scope(request: h11.Request, caller: Caller) -> Scope:
    path, query = _TARGET.findall(request.target)[0]
    return {
        "type": "http",
        "asgi": {"version": "3.0", "spec_version": "2.4"},
        "http_version": request.http_version.decode(),
        "method": request.method.decode(),
        "path": unquote(path),
        "raw_path": path,
        "query_string": query,
        "headers": list(request.headers),
        "state": {"caller": caller},
    }


async def _receive_no_body() -> Message:
    return {"type": "http.request"}
