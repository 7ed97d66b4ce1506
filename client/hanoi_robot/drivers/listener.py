"""A controller that dials in over gRPC. controller.proto describes the conversation.

gRPC's threads only carry messages between the network and two queues. Every decision is made on
the runner's thread.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue

import grpc
from google.protobuf.message import DecodeError

from hanoi_api.messages import decode_position, encode_move, encode_position
from hanoi_api.transport.address import Address
from hanoi_api.transport.serving import SERVER_OPTIONS, enable_reflection, listen
from hanoi_api.v1 import controller_pb2 as pb
from hanoi_core import InvalidInputError, Position, Step
from hanoi_core.support.words import brief
from hanoi_robot.driver import DriverError, MachineDriver, Stopped
from hanoi_robot.drivers.answers import AT_REST, MAYBE_MOVING, STOPPING_SECONDS, fault
from hanoi_robot.rig import Rig

_SERVICE = pb.DESCRIPTOR.services_by_name["ControllerService"].full_name
_LONGEST_REPORT = 256 * 1024  # a board of 10,000 disks takes about 20,000 bytes
_MOST_CALLS = 16  # the controller, those being refused, and reflection
_CLOSING_SECONDS = 1.0
_POLL_SECONDS = 0.1


class _GoneError(DriverError):
    """No more reports can come."""


class ListeningDriver(MachineDriver):
    def __init__(
        self,
        address: Address,
        credentials: grpc.ServerCredentials | None,
        rig: Rig | None,
        timeout: float,
        announce: Callable[[Address], None],
    ) -> None:
        """`announce` gets the address, with its port, once a controller can connect."""
        self._address, self._credentials, self._announce = address, credentials, announce
        self.rig, self._timeout = rig, timeout
        self._server: grpc.Server | None = None
        self._seat = threading.Lock()  # taken for good by the first controller to speak
        # In either queue, None ends the call. With few reports queued, a flood stays outside.
        self._orders: SimpleQueue[pb.ControlResponse | None] = SimpleQueue()
        self._reports: Queue[bytes | None] = Queue(2)
        self._halt_reason: str | None = None

    def connect(self) -> None:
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
        self._first_report = self._next_report(math.inf)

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
        return _seen_board(self._expect("ready", self._first_report).ready)

    def carry_out(self, step: Step) -> Position | None:
        self._expect_nothing()
        self._orders.put(pb.ControlResponse(step=self._encode(step)))
        done = self._expect("done", self._next_report(self._timeout)).done
        if done.number != str(step.number):
            raise DriverError(
                f"the controller said `done` for move {brief(done.number)}, "
                f"not for move {brief(step.number)}"
            )
        with suppress(_GoneError):  # it may leave once its work is done
            self._expect_nothing()
        return _seen_board(done)

    def stop(self, reason: str) -> Stopped:
        self._halt_reason = reason
        self._orders.put(pb.ControlResponse(stop=pb.Stop(reason=reason)))
        deadline = time.monotonic() + min(self._timeout, STOPPING_SECONDS)
        with suppress(_GoneError):
            while (left := deadline - time.monotonic()) > 0:
                if (report := self._next_report(left)) and report.HasField("stopped"):
                    return AT_REST
        return MAYBE_MOVING

    def close(self) -> None:
        self._orders.put(None)
        if self._server:
            self._server.stop(_CLOSING_SECONDS).wait()

    def _next_report(self, seconds: float) -> pb.ControlRequest | None:
        """Waits in short spells: a Ctrl-C that lands on one of gRPC's threads cannot wake ours."""
        deadline = time.monotonic() + seconds
        while True:
            left = max(0, deadline - time.monotonic())
            try:
                return self._decode(self._reports.get(timeout=min(left, _POLL_SECONDS)))
            except Empty:
                if not left:
                    return None

    def _decode(self, data: bytes | None) -> pb.ControlRequest:
        if data is None:
            self._reports.put(None)  # every later reading must meet the end too
            raise _GoneError(
                "the connection was lost: the controller left, closed its side of the call, "
                f"or sent a message of over {_LONGEST_REPORT // 1024} KiB"
            )
        try:
            return pb.ControlRequest.FromString(data)
        except DecodeError:
            return pb.ControlRequest()  # which is out of turn at any time

    def _expect(self, kind: str, report: pb.ControlRequest | None) -> pb.ControlRequest:
        if report is None:
            raise DriverError(f"the controller gave no answer in {self._timeout:g} s")
        if report.WhichOneof("report") != kind:
            raise _out_of_turn(report, f"`{kind}`")
        return report

    def _expect_nothing(self) -> None:
        if report := self._next_report(0):
            raise _out_of_turn(report, "no report")

    def _encode(self, step: Step) -> pb.Step:
        message = pb.Step(
            move=encode_move(step),
            pick_level=step.pick_level,
            place_level=step.place_level,
            position=encode_position(self.board),
        )
        if rig := self.rig:
            message.poses.extend(pb.Pose(**pose._asdict()) for pose in rig.poses(step))
            message.diameter = rig.disks_diameters[step.disk - 1]
            message.thickness = rig.disks_thickness
        return message


def _out_of_turn(report: pb.ControlRequest, due: str) -> DriverError:
    if (kind := report.WhichOneof("report")) == "fault":
        return fault(report.fault.reason)
    sent = f"`{kind}`" if kind else "an empty or malformed report"
    return DriverError(f"the controller sent {sent} out of turn, when {due} was due")


def _seen_board(report: pb.Ready | pb.Done) -> Position | None:
    try:
        return decode_position(report.position) if report.HasField("position") else None
    except InvalidInputError as error:
        raise DriverError(f"the controller sees no legal board: {error}") from None
