"""The HTTP server: an event loop on a thread of its own, and a cap on its connections.

At the cap it stops accepting, so newcomers wait in the kernel's backlog and cost us nothing. Room
is soon made for them: each answer then closes its connection, and idle ones are closed early.
"""

import asyncio
import resource
import socket
import ssl
import threading
import time

from hanoi_api.statuses import ServerFullError, ServerStoppingError
from hanoi_api.transport.address import Address
from hanoi_api.transport.serving import binding
from hanoi_server.calls import Calls
from hanoi_server.http.app import App
from hanoi_server.http.connection import Connection
from hanoi_server.log import log
from hanoi_server.options import Options

IDLE_SECONDS = 30.0  # A handshake and a request's whole head must fit in this time.
IDLE_SECONDS_AT_CAP = 3.0
STALLED_SECONDS = 60.0
CONNECTIONS_BEYOND_STREAMS = 1_024
_OWN_DESCRIPTORS = 32  # The log, listening sockets, event loops and imports need these.
_SWEEP_SECONDS = 0.1
_RETRY_SECONDS = 0.01
# conda's Python is built against Linux headers too old to name it.
_TCP_NOTSENT_LOWAT = getattr(socket, "TCP_NOTSENT_LOWAT", 25)


class HttpListener:
    def __init__(self, address: Address, options: Options, calls: Calls, grpc_port: int) -> None:
        self._app = App(calls, options, grpc_port)
        self._options = options
        self._calls = calls
        self._tls = _tls_context(options)
        self._socket = _listen(address)
        self.address = address._replace(port=self._socket.getsockname()[1])
        self._cap = _most_connections(options.max_streams)
        # Each connection is kept with the task that opens it, which asyncio holds only weakly.
        self._connections: dict[Connection, asyncio.Task[None]] = {}
        calls.metrics.http_connections.set_function(lambda: len(self._connections))
        self._stop_at: float | None = None
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)
        self._thread.start()

    def stop(self, cut_at: float) -> None:
        """Stops. Answers that are under way may go on until `cut_at`, by time.monotonic()."""
        self._stop_at = cut_at
        self._thread.join()

    async def _serve(self) -> None:
        accepting = asyncio.create_task(self._accept())
        while not self._stop_at:
            self._close_idle(IDLE_SECONDS_AT_CAP if self._is_at_cap() else IDLE_SECONDS)
            if self._is_at_cap() or self._calls.streams.open >= self._options.max_streams:
                self._cut_longest_stalled()
            await asyncio.sleep(_SWEEP_SECONDS)
        accepting.cancel()
        while self._connections and time.monotonic() < self._stop_at:
            await asyncio.sleep(_RETRY_SECONDS)
            self._close_idle(_RETRY_SECONDS)
        for connection in self._connections:
            connection.cut(ServerStoppingError("the server stopped while the reader was stalled"))
        await asyncio.sleep(_RETRY_SECONDS)

    async def _accept(self) -> None:
        with self._socket:
            while True:
                while self._is_at_cap():
                    await asyncio.sleep(_RETRY_SECONDS)
                try:
                    accepted, peer = await asyncio.get_running_loop().sock_accept(self._socket)
                except OSError:  # gRPC has taken every descriptor, or the peer has left already.
                    await asyncio.sleep(_RETRY_SECONDS)
                else:
                    self._open(accepted, Address(*peer[:2]))

    def _open(self, accepted: socket.socket, peer: Address) -> None:
        too_old_at = time.monotonic() + self._options.max_connection_age

        def may_stay() -> bool:
            return time.monotonic() < too_old_at and not (self._stop_at or self._is_at_cap())

        connection = Connection(accepted, str(peer), self._app, may_stay)
        self._connections[connection] = asyncio.create_task(connection.open(self._tls))

    def _is_at_cap(self) -> bool:
        if len(self._connections) >= self._cap:
            self._forget_closed()
        return len(self._connections) >= self._cap

    def _forget_closed(self) -> None:
        for closed in [one for one in self._connections if not one.caller.is_waiting()]:
            del self._connections[closed]

    def _close_idle(self, seconds: float) -> None:
        self._forget_closed()
        too_early = time.monotonic() - seconds
        for connection in self._connections:
            if connection.waiting_since < too_early and not connection.is_answering:
                connection.close()

    def _cut_longest_stalled(self) -> None:
        longest = min(self._connections, key=lambda one: one.waiting_since, default=None)
        if longest and longest.waiting_since < time.monotonic() - STALLED_SECONDS:
            cause = f"the server is full, and the reader was stalled for {STALLED_SECONDS:g} s"
            log("stalled_reader_cut", peer=longest.caller.peer, error=cause)
            longest.cut(ServerFullError(cause))


def _most_connections(max_streams: int) -> int:
    descriptors, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    spare = (descriptors - _OWN_DESCRIPTORS) * 3 // 4  # A quarter is kept for gRPC.
    return max(1, min(spare, max_streams + CONNECTIONS_BEYOND_STREAMS))


def _listen(address: Address) -> socket.socket:
    with binding(address):
        # If a name has both kinds of address, we take IPv4, which more clients can reach.
        numeric = min(address.resolve(), key=lambda one: one.is_ipv6)
        server = socket.create_server(
            numeric, family=numeric.family, backlog=4_096, dualstack_ipv6=numeric.is_ipv6
        )
    server.setblocking(False)
    # The kernel would hold megabytes unsent, and a slow reader of those would look stalled.
    server.setsockopt(socket.IPPROTO_TCP, _TCP_NOTSENT_LOWAT, 128 << 10)
    return server


def _tls_context(options: Options) -> ssl.SSLContext | None:
    if not options.tls_cert:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(options.tls_cert, options.tls_key)
    if options.tls_client_ca:
        context.load_verify_locations(options.tls_client_ca)
        context.verify_mode = ssl.CERT_REQUIRED
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # As for gRPC, it need not be a root.
    return context
