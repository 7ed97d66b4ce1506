"""The gRPC server: requests in, statuses out, with health checks and reflection."""

import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import starmap
from typing import Any

import grpc
from google.protobuf.message import DecodeError, Message
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from hanoi_api.costs import TRIVIAL, Price, price_of
from hanoi_api.limits import MAX_REQUEST_BYTES
from hanoi_api.messages import decode_puzzle, rules_field
from hanoi_api.statuses import status_of
from hanoi_api.transport.serving import SERVER_OPTIONS, enable_reflection
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import HanoiError, InvalidInputError
from hanoi_core.internal import (
    LocalSolution,
    numbering_of,
)
from hanoi_server import service
from hanoi_server.admission import Caller
from hanoi_server.calls import LOOKUP_THREADS, Calls
from hanoi_server.options import Options
from hanoi_support.caches import KIB, cached

SERVICE = pb.DESCRIPTOR.services_by_name["HanoiService"]
_REQUESTS = {one.name: getattr(pb, one.input_type.name) for one in SERVICE.methods}
_RESPONSES = {one.name: getattr(pb, one.output_type.name) for one in SERVICE.methods}
_ANSWERS = {rpc: getattr(service, re.sub(r"\B([A-Z])", r"_\1", rpc).lower()) for rpc in _REQUESTS}
_MOST_PENDING_CALLS = 20_000  # beyond its own 1,000, gRPC cancels calls that we have not yet seen


def make_grpc_server(options: Options, calls: Calls, checks: health.HealthServicer) -> grpc.Server:
    # A thread pool, because grpc.aio leaks memory with each cancelled stream.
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
    server.add_registered_method_handlers(SERVICE.full_name, _handlers(calls))
    checks.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    enable_reflection(server, SERVICE.full_name, health.SERVICE_NAME)
    return server


def _handlers(calls: Calls) -> dict[str, "grpc.RpcMethodHandler[bytes, bytes]"]:
    handlers: dict[str, grpc.RpcMethodHandler[bytes, bytes]] = {}
    for method in SERVICE.methods:
        name = method.name
        calls.metrics.declare(name, method.server_streaming)
        if method.server_streaming:
            handlers[name] = grpc.unary_stream_rpc_method_handler(partial(_stream, calls, name))
        else:
            handlers[name] = grpc.unary_unary_rpc_method_handler(partial(_lookup, calls, name))
    return handlers


def _decode(method: str, data: bytes) -> Any:
    # Left to gRPC, a malformed request would be INTERNAL, which clients retry.
    try:
        return _REQUESTS[method].FromString(data)
    except DecodeError:
        raise InvalidInputError(f"the request is not a valid {method}Request") from None


def _caller(context: grpc.ServicerContext) -> Caller:
    return Caller(context.peer(), context.is_active, time.monotonic() + context.time_remaining())


@cached(16 * KIB)  # a few dozen solutions, each of a few kilobytes
def _solve_small(puzzle: bytes, max_search: int) -> LocalSolution:
    """Reading and solving the puzzle would be half the work of a trivial look-up."""
    return LocalSolution(decode_puzzle(pb.Puzzle.FromString(puzzle)), max_search)


def _parts(price: Price, check: Callable[[], None]) -> Iterator[slice]:
    for begin in range(0, price.rows, price.part_rows):
        if begin:
            check()
        yield slice(begin, begin + price.part_rows)


def _lookup(calls: Calls, method: str, data: bytes, context: grpc.ServicerContext) -> bytes:
    answer: Callable[..., Message] = _ANSWERS[method]
    is_batch = method.startswith("Batch")

    def work() -> Message:
        if price.cost <= TRIVIAL:
            solution = _solve_small(request.puzzle.SerializeToString(), calls.max_search)
        else:
            solution = LocalSolution(decode_puzzle(request.puzzle), calls.max_search)
        if is_batch:
            return answer(request, solution, _parts(price, partial(calls.check_wanted, caller)))
        return answer(request, solution)

    try:
        with calls.lookup(method):
            request, caller = _decode(method, data), _caller(context)
            price = price_of(request, calls.max_search)
            if price.rows > price.most_rows:
                raise InvalidInputError(
                    f"this batch may hold at most {price.most_rows:,} numbers or boards, "
                    f"not {price.rows:,}: split it"
                )
            response = calls.compute(caller, price.cost, work, is_batch)
    except HanoiError as error:
        context.abort_with_status(status_of(error))
    return response.SerializeToString() + rules_field(_RESPONSES[method], request.puzzle)


def _stream(
    calls: Calls, method: str, data: bytes, context: grpc.ServicerContext
) -> Iterator[bytes]:
    def messages() -> Iterator[tuple[bytes, int]]:
        request = _decode(method, data)
        solution = LocalSolution(decode_puzzle(request.puzzle), calls.max_search)
        numbering_of(solution)  # This solves the puzzle.
        made = _ANSWERS[method](request, solution)
        rules = rules_field(_RESPONSES[method], request.puzzle)
        return starmap(lambda message, moves: (message + rules, moves), made)

    try:
        yield from calls.stream(method, _caller(context), messages)
    except HanoiError as error:
        context.abort_with_status(status_of(error))
