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

from hanoi_api.transport.address import Address
from hanoi_api.transport.serving import binding
from hanoi_server.calls import Calls
from hanoi_server.http.app import App
from hanoi_server.http.connection import Connection
from hanoi_server.http.wire import prepare_listening
from hanoi_server.options import Options

IDLE_SECONDS = 30.0  # for a handshake and a request's whole head
IDLE_SECONDS_WHEN_FULL = 3.0
CONNECTIONS_BEYOND_STREAMS = 1_024
_OWN_DESCRIPTORS = 32  # the log, listening sockets, event loops, and modules being imported
_BACKLOG = 4_096
_SWEEP_SECONDS, _RETRY_SECONDS = 0.1, 0.01


class HttpListener:
    def __init__(self, address: Address, options: Options, calls: Calls, grpc_port: int) -> None:
        self._app, self._options = App(calls, options, grpc_port), options
        self._tls = _tls_context(options)
        self._socket = _listen(address)
        self.address = address._replace(port=self._socket.getsockname()[1])
        self._connections: dict[asyncio.Task[None], Connection] = {}
        calls.metrics.http_connections.set_function(lambda: len(self._connections))
        self._stop_at: float | None = None
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self, cut_at: float) -> None:
        """Answers that are under way may go on until then, by time.monotonic()."""
        self._stop_at = cut_at
        self._thread.join()

    async def _serve(self) -> None:
        accepting = asyncio.create_task(self._accept())
        while not self._stop_at:
            self._close_idle(IDLE_SECONDS_WHEN_FULL if self._is_full() else IDLE_SECONDS)
            await asyncio.sleep(_SWEEP_SECONDS)
        accepting.cancel()
        while self._connections and time.monotonic() < self._stop_at:
            await asyncio.sleep(_RETRY_SECONDS)
            self._close_idle(_RETRY_SECONDS)
        # As it ends, asyncio.run cancels the connections that are left.

    async def _accept(self) -> None:
        with self._socket:
            while True:
                if self._is_full():
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                try:
                    accepted, peer = await asyncio.get_running_loop().sock_accept(self._socket)
                except OSError:  # gRPC has taken every descriptor, or the peer has left already
                    await asyncio.sleep(_RETRY_SECONDS)
                else:
                    self._open(accepted, Address(*peer[:2]))

    def _open(self, accepted: socket.socket, peer: Address) -> None:
        too_old_at = time.monotonic() + self._options.max_connection_age

        def may_stay() -> bool:
            return time.monotonic() < too_old_at and not (self._stop_at or self._is_full())

        connection = Connection(accepted, str(peer), may_stay)
        task = asyncio.create_task(connection.serve(self._app, self._tls))
        self._connections[task] = connection
        task.add_done_callback(self._connections.pop)

    def _is_full(self) -> bool:
        """A quarter of the descriptors are kept for gRPC."""
        spare = resource.getrlimit(resource.RLIMIT_NOFILE)[0] - _OWN_DESCRIPTORS
        most = min(spare * 3 // 4, self._options.max_streams + CONNECTIONS_BEYOND_STREAMS)
        return len(self._connections) >= max(most, 1)

    def _close_idle(self, seconds: float) -> None:
        too_early = time.monotonic() - seconds
        for task, connection in self._connections.items():
            if connection.idle_since and connection.idle_since < too_early:
                task.cancel()


def _listen(address: Address) -> socket.socket:
    with binding(address):
        # IPv4 first, where a name has both: clients that have only one have that.
        numeric = min(address.resolve(), key=lambda one: ":" in one.host)
        family = socket.AF_INET6 if ":" in numeric.host else socket.AF_INET
        listening = socket.create_server(
            (numeric.host, numeric.port), family=family, backlog=_BACKLOG
        )
    listening.setblocking(False)
    prepare_listening(listening)
    return listening


def _tls_context(options: Options) -> ssl.SSLContext | None:
    if not options.tls_cert:
        return None
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(options.tls_cert, options.tls_key)
    if options.tls_client_ca:
        context.load_verify_locations(options.tls_client_ca)
        context.verify_mode = ssl.CERT_REQUIRED
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # it need not be a root, as for gRPC
    return context
