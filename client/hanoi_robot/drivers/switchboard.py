"""The gRPC server that controllers dial. It lets one at a time through to the runner.

gRPC's threads only carry messages between the network and the queues of a `Call`. Every decision
about the run is made on the runner's thread.
"""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue
from typing import Any, NamedTuple, TypeVar

import grpc

from hanoi_api.transport.address import Address
from hanoi_api.transport.serving import SERVER_OPTIONS, enable_reflection, listen
from hanoi_api.v1 import controller_pb2 as pb
from hanoi_robot.drivers.controller import GoneError
from hanoi_robot.drivers.lines import countdown
from hanoi_robot.progress import HaltCode

T = TypeVar("T")

_SERVICE = pb.DESCRIPTOR.services_by_name["ControllerService"].full_name
_MOST_BYSTANDERS = 16
_THREADS = _MOST_BYSTANDERS + 4  # The spare ones serve controllers, and admit the next caller.
_MOST_CALLS = 1_000  # It includes those that wait for a thread.
_ANY_PINGS = ("grpc.http2.max_ping_strikes", 0)  # Eager pings are no reason to halt a machine.
_CLOSING_SECONDS = 1.0
_POLL_SECONDS = 0.1


class Ending(NamedTuple):
    state: str  # It is finished, ready or halted.
    reason: str = ""  # A halt has one.


class Call:
    """One controller's call, from its first message on."""

    def __init__(self, first: bytes) -> None:
        self.has_left = False
        self._orders: SimpleQueue[pb.ControlResponse | Ending] = SimpleQueue()
        # None marks the end. With room for few reports, a flood stays outside this process.
        self._reports: Queue[bytes | None] = Queue(2)
        self._reports.put(first)

    def send(self, order: pb.ControlResponse) -> None:
        self._orders.put(order)

    def end(self, ending: Ending) -> None:
        self._orders.put(ending)

    def receive(self, seconds: float) -> bytes | None:
        """Returns the next message, or None if none comes in time."""
        try:
            data = _take(self._reports, seconds)
        except Empty:
            return None
        if data is None:
            self._reports.put(None)  # Every later reading must meet the end too.
            raise GoneError(
                "the connection was lost: the controller left, closed its side of the call, "
                "did not answer a ping, or sent a message of over 4 MiB",
                HaltCode.LOST,
            )
        return data

    def serve(
        self, requests: Iterator[bytes], context: grpc.ServicerContext
    ) -> Iterator[pb.ControlResponse]:
        """Carries messages both ways, until the runner ends the call."""
        threading.Thread(target=self._queue_reports, args=[requests], daemon=True).start()
        order = self._orders.get()
        while not isinstance(order, Ending):
            yield order
            order = self._orders.get()
        context.set_trailing_metadata((("hanoi-state", order.state),))
        if order.state == "halted":
            context.abort(grpc.StatusCode.ABORTED, order.reason)

    def _queue_reports(self, requests: Iterator[bytes]) -> None:
        with suppress(grpc.RpcError):
            for request in requests:
                self._reports.put(request)
        self.has_left = True
        self._reports.put(None)


class Switchboard:
    def __init__(self, address: Address, credentials: grpc.ServerCredentials | None) -> None:
        """Starts to listen. `self.address` then has the real port."""
        self._lobby = _Lobby()
        self._seating = threading.Lock()
        self._latest: Call | None = None
        self._closing: Ending | None = None
        self._unanswered: Queue[Call] = Queue()  # It holds at most the latest call.
        control: grpc.RpcMethodHandler[bytes, pb.ControlResponse]
        control = grpc.stream_stream_rpc_method_handler(
            self._control, response_serializer=pb.ControlResponse.SerializeToString
        )
        self._server = grpc.server(
            ThreadPoolExecutor(_THREADS),
            [grpc.method_handlers_generic_handler(_SERVICE, {"Control": control})],
            interceptors=[self._lobby],
            options=[*SERVER_OPTIONS, _ANY_PINGS],
            maximum_concurrent_rpcs=_MOST_CALLS,
        )
        enable_reflection(self._server, _SERVICE)
        self.address = listen(self._server, address, credentials)
        self._server.start()

    def next_call(self) -> Call:
        """Waits for as long as it takes for a controller to speak."""
        return _take(self._unanswered, math.inf)

    def close(self, ending: Ending) -> None:
        """Ends the latest call, and any that slips in meanwhile, and stops listening."""
        with self._seating:
            self._closing = ending
            if self._latest:
                self._latest.end(ending)
        self._server.stop(_CLOSING_SECONDS).wait()

    def _control(
        self, requests: Iterator[bytes], context: grpc.ServicerContext
    ) -> Iterator[pb.ControlResponse]:
        self._refuse_if_taken(context)
        first = next(requests, None)
        if first is None:  # A caller that leaves without a word has changed nothing.
            return
        call = Call(first)
        with self._seating:
            self._refuse_if_taken(context)
            self._lobby.leave(context)
            self._latest = call
            self._unanswered.put(call)
            if self._closing:
                call.end(self._closing)
        yield from call.serve(requests, context)

    def _refuse_if_taken(self, context: grpc.ServicerContext) -> None:
        """Frees the seat as soon as a controller has left, since the next may come at once."""
        if self._latest and not (self._latest.has_left and self._unanswered.empty()):
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, "this run has a controller already")


class _Lobby(grpc.ServerInterceptor):
    """Keeps threads free for the controller, by cancelling the oldest of too many other calls.

    Each open call holds a thread, even if it says nothing, and reflection's calls do too.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._calls: list[grpc.ServicerContext] = []

    def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Any], details: Any
    ) -> Any:
        handler = continuation(details)
        if handler is None:
            return None

        def serve(requests: Iterator[Any], context: grpc.ServicerContext) -> Any:
            self._enter(context)
            return handler.stream_stream(requests, context)

        return grpc.stream_stream_rpc_method_handler(
            serve, handler.request_deserializer, handler.response_serializer
        )

    def _enter(self, context: grpc.ServicerContext) -> None:
        with self._lock:
            self._calls = [call for call in self._calls if call.is_active()]
            self._calls.append(context)
            if len(self._calls) > _MOST_BYSTANDERS:
                self._calls.pop(0).cancel()

    def leave(self, context: grpc.ServicerContext) -> None:
        with self._lock:
            self._calls = [call for call in self._calls if call is not context]


def _take(queue: Queue[T], seconds: float) -> T:
    """Returns the next item, or raises Empty.

    It waits in short spells, because a Ctrl-C that lands on one of gRPC's threads cannot wake ours.
    """
    for left in countdown(seconds):
        with suppress(Empty):
            return queue.get(timeout=min(left, _POLL_SECONDS))
    return queue.get_nowait()
