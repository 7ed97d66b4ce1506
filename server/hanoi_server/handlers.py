"""What surrounds every RPC: decoding, statuses, the stream cap, metrics and the log line."""

import time
from collections.abc import Callable, Iterator
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from hanoi_api.statuses import status_of
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import HanoiError, InvalidInputError
from hanoi_server.log import log
from hanoi_server.metrics import Metrics
from hanoi_server.places import StreamPlaces
from hanoi_server.service import ANSWERS

SERVICE = pb.DESCRIPTOR.services_by_name["HanoiService"]


def add_service(server: grpc.Server, places: StreamPlaces, metrics: Metrics) -> None:
    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {
        method.name: grpc.unary_stream_rpc_method_handler(_stream(method.name, places, metrics))
        if method.server_streaming
        else grpc.unary_unary_rpc_method_handler(_lookup(method.name, metrics))
        for method in SERVICE.methods
    }
    service = grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)
    server.add_generic_rpc_handlers([service])


def _decode(method: str, data: bytes) -> Any:
    # Left to gRPC, a malformed request would be INTERNAL, which clients retry.
    try:
        return getattr(pb, f"{method}Request").FromString(data)
    except DecodeError:
        raise InvalidInputError(f"the request is not a valid {method}Request") from None


def _lookup(method: str, metrics: Metrics) -> Callable[[bytes, grpc.ServicerContext], bytes]:
    answer = ANSWERS[method]
    answered, latency = metrics.calls.labels(method, "OK"), metrics.lookup_seconds.labels(method)

    def handle(data: bytes, context: grpc.ServicerContext) -> bytes:
        began = time.perf_counter()
        try:
            response: bytes = answer(_decode(method, data)).SerializeToString()
        except HanoiError as error:
            status = status_of(error)
            metrics.calls.labels(method, status.code.name).inc()
            context.abort_with_status(status)
        finally:
            latency.observe(time.perf_counter() - began)
        answered.inc()
        return response

    return handle


def _stream(
    method: str, places: StreamPlaces, metrics: Metrics
) -> Callable[[bytes, grpc.ServicerContext], Iterator[bytes]]:
    answer = ANSWERS[method]

    def handle(data: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        began, peer, sent = time.perf_counter(), context.peer(), 0
        outcome = {"status": "UNKNOWN"}
        try:
            with places.take():
                for message, moves in answer(_decode(method, data)):
                    places.check_serving()
                    yield message.SerializeToString()
                    sent += moves
                    metrics.moves_sent.inc(moves)
            outcome = {"status": "OK"}
        except GeneratorExit:  # gRPC drops the generator once the client has gone
            outcome = {"status": "CANCELLED"}
            raise
        except HanoiError as error:
            status = status_of(error)
            outcome = {"status": status.code.name, "error": str(error)}
            context.abort_with_status(status)
        finally:
            metrics.calls.labels(method, outcome["status"]).inc()
            seconds = round(time.perf_counter() - began, 3)
            log("stream", method=method, peer=peer, moves=sent, seconds=seconds, **outcome)

    return handle
