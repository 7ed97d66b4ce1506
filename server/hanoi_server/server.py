"""The server's life: bind, serve, drain."""

import errno
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from prometheus_client import start_http_server

from hanoi_api.address import Address
from hanoi_api.certificates import read_certificates, read_identity
from hanoi_api.settings import (
    ACCEPT_PINGS,
    KEEPALIVE,
    MAX_BLOCK_BYTES,
    MAX_REQUEST_BYTES,
    keep_large_buffers,
)
from hanoi_core import InvalidInputError
from hanoi_server.handlers import SERVICE, add_service
from hanoi_server.log import log
from hanoi_server.metrics import Metrics
from hanoi_server.options import STOP_SIGNALS, Options
from hanoi_server.places import StreamPlaces

_LOOKUP_THREADS = 64  # beyond one for each stream, so that a full server still answers
_EXIT_SECONDS = 1.0  # the part of the grace period that is kept for closing down


def serve(options: Options) -> None:
    """Serve until SIGINT or SIGTERM, which the caller has blocked."""
    keep_large_buffers(4 * MAX_BLOCK_BYTES)
    places = StreamPlaces(options.max_streams)
    metrics = Metrics(lambda: places.taken)
    # A thread pool, because grpc.aio leaks memory with each cancelled stream.
    server = grpc.server(
        ThreadPoolExecutor(options.max_streams + _LOOKUP_THREADS),
        options=[
            *KEEPALIVE,
            *ACCEPT_PINGS,
            ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
            ("grpc.http2.bdp_probe", 0),  # on a slow link its pings time out behind our own data
            ("grpc.so_reuseport", 0),  # or two servers would share one port in silence
        ],
        compression=grpc.Compression.Gzip if options.gzip else None,
    )
    add_service(server, places, metrics)
    checks = health.HealthServicer()
    checks.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    services = [SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(services, server)

    address = _listen(server, options)
    metrics_address = options.metrics_listen and _publish(metrics, options.metrics_listen)
    server.start()
    print(f"listening on {address}", flush=True)
    if metrics_address:
        print(f"metrics on {metrics_address}", flush=True)

    received = signal.Signals(signal.sigwait(STOP_SIGNALS))
    log("stopping", signal=received.name, open_streams=places.taken)
    closing_seconds = min(_EXIT_SECONDS, options.grace / 2)
    checks.enter_graceful_shutdown()
    places.drain(options.grace - closing_seconds)
    server.stop(closing_seconds / 4).wait()


def _listen(server: grpc.Server, options: Options) -> Address:
    address, credentials = options.listen, _credentials(options)
    try:
        _try_binding(address)
        if credentials:
            port = server.add_secure_port(str(address), credentials)
        else:
            port = server.add_insecure_port(str(address))
    except (OSError, RuntimeError) as error:
        raise _cannot_listen(address, error) from None
    return address._replace(port=port)


def _credentials(options: Options) -> grpc.ServerCredentials | None:
    if not options.uses_tls:
        return None
    authority = read_certificates(options.tls_client_ca) if options.tls_client_ca else None
    identity = read_identity(options.tls_cert, options.tls_key)
    return grpc.ssl_server_credentials([identity], authority, authority is not None)


def _try_binding(address: Address) -> None:
    """gRPC gives no cause, and is content with one of a name's addresses while another is taken."""
    failures = []
    candidates = address.resolve()
    for candidate in candidates:
        try:
            family = socket.AF_INET6 if ":" in candidate.host else socket.AF_INET
            with socket.socket(family) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind(candidate)
        except OSError as error:
            failures.append(error)
            if error.errno == errno.EADDRINUSE or len(failures) == len(candidates):
                raise


def _publish(metrics: Metrics, address: Address) -> Address:
    try:
        http_server, _ = start_http_server(address.port, address.host, metrics.registry)
    except (OSError, UnicodeError) as error:
        raise _cannot_listen(address, error) from None
    return address._replace(port=http_server.server_port)


def _cannot_listen(address: Address, error: Exception) -> InvalidInputError:
    cause = getattr(error, "strerror", None) or error
    return InvalidInputError(f"cannot listen on {address}: {cause}")
