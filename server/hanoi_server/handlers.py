"""How each kind of RPC is served: bytes in, its work in the right queue, and bytes or a status out.

The classes are generic, so that mypy checks each row of the table in `rpcs.py`.
"""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Generic, Protocol

import grpc
from google.protobuf.message import DecodeError

from hanoi_api.costs import TRIVIAL, price_of
from hanoi_api.messages import (
    Answered,
    Asked,
    decode_puzzle,
    decode_range,
    encode_counts,
    rules_field,
)
from hanoi_api.statuses import status_of
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import HanoiError, InvalidInputError
from hanoi_core.internal import LocalSolution, numbering_of
from hanoi_server.admission import Caller
from hanoi_server.calls import Calls, Messages
from hanoi_server.counting import PROTOBUF_ENTRY_BYTES, Count
from hanoi_server.service import Allowance
from hanoi_support.caches import KIB, cached


class Handler(Protocol):
    def for_grpc(self, calls: Calls, name: str) -> "grpc.RpcMethodHandler[bytes, bytes]": ...


@dataclass(frozen=True)
class _Rpc(Generic[Asked, Answered]):
    request_type: type[Asked]
    response_type: type[Answered]

    def _decode(self, data: bytes) -> Asked:
        """Decodes a request. Left to gRPC, a malformed one would be INTERNAL, and be retried."""
        request = self.request_type()
        try:
            request.ParseFromString(data)
        except DecodeError:
            name = self.request_type.__name__
            raise InvalidInputError(f"the request is not a valid {name}") from None
        return request


class _Lookup(_Rpc[Asked, Answered], ABC):
    """An RPC that has one response."""

    def for_grpc(self, calls: Calls, name: str) -> "grpc.RpcMethodHandler[bytes, bytes]":
        calls.metrics.declare(name, is_stream=False)
        return grpc.unary_unary_rpc_method_handler(partial(self._serve, calls, name))

    def _serve(self, calls: Calls, name: str, data: bytes, context: grpc.ServicerContext) -> bytes:
        try:
            with calls.lookup(name):
                request = self._decode(data)
                response = self._compute(calls, _caller(context), request)
        except HanoiError as error:
            context.abort_with_status(status_of(error))
        return response.SerializeToString() + rules_field(self.response_type, request.puzzle)

    @abstractmethod
    def _compute(self, calls: Calls, caller: Caller, request: Asked) -> Answered:
        """Prices the request, and answers it in the queue for that price."""


@dataclass(frozen=True)
class Single(_Lookup[Asked, Answered]):
    """A look-up of one move or one board."""

    answer: Callable[[Asked, LocalSolution], Answered]

    def _compute(self, calls: Calls, caller: Caller, request: Asked) -> Answered:
        cost = price_of(request, calls.max_search).cost

        def work() -> Answered:
            return self.answer(request, _solution(request.puzzle, cost, calls.max_search))

        return calls.compute(caller, cost, work, is_batch=False)


@dataclass(frozen=True)
class Batch(_Lookup[Asked, Answered]):
    """A look-up of many rows. It works in parts, and stops once its caller has left."""

    answer: Callable[[Asked, LocalSolution, Allowance], Answered]

    def _compute(self, calls: Calls, caller: Caller, request: Asked) -> Answered:
        price = price_of(request, calls.max_search)
        if price.rows > price.most_rows:
            raise InvalidInputError(
                f"this batch may hold at most {price.most_rows:,} numbers or boards, "
                f"not {price.rows:,}: split it"
            )
        check_wanted = partial(calls.check_wanted, caller)
        allowance = Allowance(price.part_rows, check_wanted, calls.max_search)

        def work() -> Answered:
            solution = _solution(request.puzzle, price.cost, calls.max_search)
            return self.answer(request, solution, allowance)

        return calls.compute(caller, price.cost, work, is_batch=True)


class CountMoves(_Lookup[pb.CountMovesRequest, pb.CountMovesResponse]):
    """The one look-up that takes two turns. `counting.py` says why."""

    def _compute(
        self, calls: Calls, caller: Caller, request: pb.CountMovesRequest
    ) -> pb.CountMovesResponse:
        cost = price_of(request).cost

        def check_range() -> Count:
            solution = _solution(request.puzzle, cost, calls.max_search)
            first, last = decode_range(request.range, numbering_of(solution))
            return Count(solution, first, last)

        count = calls.compute(caller, cost, check_range, is_batch=False)
        count.check_size(PROTOBUF_ENTRY_BYTES)

        def work() -> pb.CountMovesResponse:
            return encode_counts(count.run(partial(calls.check_wanted, caller)))

        return calls.compute(caller, count.cost, work, is_batch=True)


@dataclass(frozen=True)
class Stream(_Rpc[Asked, Answered]):
    """A range of moves. Its function checks the range at once, and encodes its own messages."""

    answer: Callable[[Asked, LocalSolution], Messages]

    def for_grpc(self, calls: Calls, name: str) -> "grpc.RpcMethodHandler[bytes, bytes]":
        calls.metrics.declare(name, is_stream=True)
        return grpc.unary_stream_rpc_method_handler(partial(self._serve, calls, name))

    def _serve(
        self, calls: Calls, name: str, data: bytes, context: grpc.ServicerContext
    ) -> Iterator[bytes]:
        start = partial(self._start, data, calls.max_search)
        try:
            yield from calls.stream(name, _caller(context), start)
        except HanoiError as error:
            context.abort_with_status(status_of(error))

    def _start(self, data: bytes, max_search: int) -> Messages:
        request = self._decode(data)
        solution = LocalSolution(decode_puzzle(request.puzzle), max_search)
        rules = rules_field(self.response_type, request.puzzle)

        def with_rules(made: tuple[bytes, int]) -> tuple[bytes, int]:
            message, moves = made
            return message + rules, moves

        # A loop's variable would keep another copy of the message while its reader is stalled.
        return map(with_rules, self.answer(request, solution))


def _caller(context: grpc.ServicerContext) -> Caller:
    return Caller(context.peer(), context.is_active, time.monotonic() + context.time_remaining())


def _solution(puzzle: pb.Puzzle, cost: int, max_search: int) -> LocalSolution:
    if cost <= TRIVIAL:  # Reading and solving the puzzle would be half of this look-up's work.
        return _cached_solution(puzzle.SerializeToString(), max_search)
    return LocalSolution(decode_puzzle(puzzle), max_search)


@cached(16 * KIB)  # This holds a few dozen solutions, each of a few hundred disks at most.
def _cached_solution(puzzle: bytes, max_search: int) -> LocalSolution:
    return LocalSolution(decode_puzzle(pb.Puzzle.FromString(puzzle)), max_search)
