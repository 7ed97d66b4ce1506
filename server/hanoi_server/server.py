"""The server's life: bind, serve, drain. It knows nothing of signals."""

import time

from grpc_health.v1.health import HealthServicer
from prometheus_client import start_http_server

from hanoi_api.transport.serving import binding, listen, server_credentials
from hanoi_server.calls import Calls
from hanoi_server.grpc_server import make_grpc_server
from hanoi_server.options import Options

_EXIT_SECONDS = 1.0  # This much of the grace period is kept for closing down.


class Server:
    """Serves from the moment that it is made, until `stop`."""

    def __init__(self, options: Options) -> None:
        self._grace = options.grace
        self.calls = Calls(options.max_streams, options.max_search)
        self._health = HealthServicer()
        self._grpc = make_grpc_server(options, self.calls, self._health)
        credentials = server_credentials(options.tls_cert, options.tls_key, options.tls_client_ca)
        grpc_address = listen(self._grpc, options.listen, credentials)
        self.addresses = {"listening": grpc_address}
        self._metrics = None
        self._http = None
        if address := options.metrics_listen:
            with binding(address):
                registry = self.calls.metrics.registry
                self._metrics, _ = start_http_server(address.port, address.host, registry)
            self.addresses["metrics"] = address._replace(port=self._metrics.server_port)
        if address := options.http_listen:
            from hanoi_server.http.listener import HttpListener

            self._http = HttpListener(address, options, self.calls, grpc_address.port)
            self.addresses["http"] = self._http.address
        self._grpc.start()

    def stop(self) -> None:
        closing_seconds = min(_EXIT_SECONDS, self._grace / 2)
        end = time.monotonic() + self._grace
        self._health.enter_graceful_shutdown()
        self.calls.streams.drain(self._grace - closing_seconds)
        self._grpc.stop(closing_seconds / 4).wait()
        if self._http:
            self._http.stop(cut_at=end - 3 * closing_seconds / 4)
        if self._metrics:
            self._metrics.shutdown()
            self._metrics.server_close()
