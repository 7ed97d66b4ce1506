"""A controller that dials in over gRPC. controller.proto describes the conversation.

gRPC's threads only carry messages between the network and two queues. Every decision is made on
the runner's thread.
"""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from queue import Empty, Queue, SimpleQueue

import grpc
from google.protobuf.message import DecodeError

from hanoi_api.messages import encode_move, encode_position
from hanoi_api.transport.address import Address
from hanoi_api.transport.serving import SERVER_OPTIONS, enable_reflection, listen
from hanoi_api.v1 import controller_pb2 as pb
from hanoi_core import Position
from hanoi_robot.driver import Handover, Order
from hanoi_robot.drivers.controller import Answer, ControllerDriver, GoneError, board_in
from hanoi_robot.drivers.lines import countdown
from hanoi_robot.rig import Rig

_SERVICE = pb.DESCRIPTOR.services_by_name["ControllerService"].full_name
_LONGEST_REPORT = 256 * 1024  # a board of 10,000 disks takes about 20,000 bytes
_MOST_CALLS = 16  # the controller, those being refused, and reflection
_CLOSING_SECONDS = 1.0
_POLL_SECONDS = 0.1


class ListeningDriver(ControllerDriver):
    def __init__(
        self,
        address: Address,
        credentials: grpc.ServerCredentials | None,
        rig: Rig | None,
        timeout: float,
        announce: Callable[[Address], None],
    ) -> None:
        """`announce` gets the address, with its port, once a controller can connect."""
        super().__init__(rig, timeout)
        self._address, self._credentials, self._announce = address, credentials, announce
        self._server: grpc.Server | None = None
        self._seat = threading.Lock()  # taken for good by the first controller to speak
        # In either queue, None ends the call. With few reports queued, a flood stays outside.
        self._orders: SimpleQueue[pb.ControlResponse | None] = SimpleQueue()
        self._reports: Queue[bytes | None] = Queue(2)
        self._halt_reason: str | None = None

    def _take_over(self, handover: Handover) -> None:
        control: grpc.RpcMethodHandler[bytes, pb.ControlResponse]
        control = grpc.stream_stream_rpc_method_handler(
            self._control, response_serializer=pb.ControlResponse.SerializeToString
        )
        server = grpc.server(
            ThreadPoolExecutor(_MOST_CALLS),
            [grpc.method_handlers_generic_handler(_SERVICE, {"Control": control})],
            options=[*SERVER_OPTIONS, ("grpc.max_receive_message_length", _LONGEST_REPORT)],
            maximum_concurrent_rpcs=_MOST_CALLS,
        )
        enable_reflection(server, _SERVICE)
        address = listen(server, self._address, self._credentials)
        self._server = server
        server.start()
        self._announce(address)
        self._first_answer = self._next_answer(math.inf) or []

    def _control(
        self, requests: Iterator[bytes], context: grpc.ServicerContext
    ) -> Iterator[pb.ControlResponse]:
        # A caller that leaves without a word has changed nothing.
        if not self._seat.locked() and (first := next(requests, None)) is None:
            return
        if not self._seat.acquire(blocking=False):
            context.abort(grpc.StatusCode.FAILED_PRECONDITION, "this run has a controller already")
        self._reports.put(first)
        threading.Thread(target=self._receive, args=[requests], daemon=True).start()
        yield from iter(self._orders.get, None)
        if self._halt_reason is not None:
            context.abort(grpc.StatusCode.ABORTED, self._halt_reason)

    def _receive(self, requests: Iterator[bytes]) -> None:
        with suppress(grpc.RpcError):
            for request in requests:
                self._reports.put(request)
        self._reports.put(None)

    def start(self, position: Position) -> Position | None:
        return board_in(self._first_answer, "ready")

    def _send_step(self, order: Order) -> None:
        step = order.step
        message = pb.Step(
            move=encode_move(step),
            pick_level=step.pick_level,
            place_level=step.place_level,
            position=encode_position(order.board),
            **self._rig_fields(step),
        )
        self._orders.put(pb.ControlResponse(step=message))

    def _send_stop(self, reason: str) -> None:
        self._halt_reason = reason
        self._orders.put(pb.ControlResponse(stop=pb.Stop(reason=reason)))

    def _next_answer(self, seconds: float) -> Answer | None:
        """Waits in short spells: a Ctrl-C that lands on one of gRPC's threads cannot wake ours."""
        for left in chain([0], countdown(seconds)):
            with suppress(Empty):
                if (data := self._reports.get(timeout=min(left, _POLL_SECONDS))) is not None:
                    return _as_words(data)
                self._reports.put(None)  # every later reading must meet the end too
                raise GoneError(
                    "the connection was lost: the controller left, closed its side of the call, "
                    f"or sent a message of over {_LONGEST_REPORT // 1024} KiB"
                )
        return None

    def close(self) -> None:
        self._orders.put(None)
        if self._server:
            self._server.stop(_CLOSING_SECONDS).wait()


def _as_words(data: bytes) -> Answer:
    try:
        report = pb.ControlRequest.FromString(data)
    except DecodeError:
        report = pb.ControlRequest()
    match kind := report.WhichOneof("report"):
        case "ready":
            return [kind, *_board(report.ready)]
        case "done":
            return [kind, report.done.number, *_board(report.done)]
        case "fault":
            return [kind, report.fault.number, report.fault.reason]
    return [kind or "(an empty or malformed report)"]


def _board(report: pb.Ready | pb.Done) -> list[str]:
    stacks = [list(stack.disks) for stack in report.position.stacks]
    return [str(stacks)] if report.HasField("position") else []
