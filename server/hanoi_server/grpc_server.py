"""The gRPC server: its options and its RPCs, with health checks and reflection."""

from concurrent.futures import ThreadPoolExecutor

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from hanoi_api.limits import MAX_REQUEST_BYTES
from hanoi_api.transport.serving import SERVER_OPTIONS, enable_reflection
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_server.calls import LOOKUP_THREADS, Calls
from hanoi_server.options import Options
from hanoi_server.rpcs import RPCS

SERVICE = pb.DESCRIPTOR.services_by_name["HanoiService"]
_MOST_PENDING_CALLS = 20_000  # Beyond its own 1,000, gRPC cancels calls that we have not yet seen.


def make_grpc_server(options: Options, calls: Calls, checks: health.HealthServicer) -> grpc.Server:
    # It uses a thread pool, because grpc.aio leaks memory with each cancelled stream.
    server = grpc.server(
        ThreadPoolExecutor(options.max_streams + LOOKUP_THREADS),
        options=[
            *SERVER_OPTIONS,
            ("grpc.max_receive_message_length", MAX_REQUEST_BYTES),
            ("grpc.server.max_pending_requests", _MOST_PENDING_CALLS),
            ("grpc.server.max_pending_requests_hard_limit", _MOST_PENDING_CALLS),
            # With no end to its grace, open streams stay on the old connection.
            ("grpc.max_connection_age_ms", 1000 * options.max_connection_age),
            # A level, unlike an algorithm, spares a client that cannot decompress.
            ("grpc.default_compression_level", int(options.gzip)),
        ],
    )
    handlers = {name: rpc.for_grpc(calls, name) for name, rpc in RPCS.items()}
    server.add_registered_method_handlers(SERVICE.full_name, handlers)
    checks.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    enable_reflection(server, SERVICE.full_name, health.SERVICE_NAME)
    return server
