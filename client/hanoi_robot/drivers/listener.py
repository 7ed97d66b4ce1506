"""A controller that dials in over gRPC. controller.proto describes the conversation."""

from collections.abc import Callable

import grpc
from google.protobuf.message import DecodeError

from hanoi_api.messages import encode_move, encode_position
from hanoi_api.transport.address import Address
from hanoi_api.v1 import controller_pb2 as pb
from hanoi_core import Position
from hanoi_robot.driver import Handover, Order, Stopped
from hanoi_robot.drivers.controller import ControllerDriver
from hanoi_robot.drivers.reports import Report, board_in
from hanoi_robot.drivers.switchboard import Call, Ending, Switchboard
from hanoi_robot.rig import Rig

# A board of 10,000 disks takes about 20,000 bytes. We check the length ourselves, because gRPC's
# own limit ends the call, which looks like a lost connection.
_LONGEST_REPORT = 256 * 1024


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
        self._address = address
        self._credentials = credentials
        self._announce = announce
        self._switchboard: Switchboard | None = None
        self._call: Call | None = None
        self._ending = Ending("ready")

    def _take_over(self, handover: Handover) -> None:
        """Waits for a controller. After a lost connection, the runner calls this again."""
        if self._switchboard is None:
            self._switchboard = Switchboard(self._address, self._credentials)
            self._announce(self._switchboard.address)
        self._end_call()
        self._call = self._switchboard.next_call()
        self._ending = Ending("ready")

    def start(self, position: Position) -> Position | None:
        first = self._next_report(0)
        assert first is not None  # A call begins with its first message.
        return board_in(first, Report("ready"))

    def _send_step(self, order: Order) -> None:
        assert self._call
        step = pb.Step(
            move=encode_move(order.step),
            pick_level=order.step.pick_level,
            place_level=order.step.place_level,
            position=encode_position(order.board),
            lap=str(order.lap),
            total_moves=str(order.plan.total_moves),
            **self._rig_fields(order.step),
        )
        self._call.send(pb.ControlResponse(step=step))

    def _next_report(self, seconds: float) -> Report | None:
        assert self._call
        data = self._call.receive(seconds)
        return None if data is None else _decode_report(data)

    def _bring_to_rest(self, reason: str, record_halt: Callable[[], None]) -> Stopped:
        """Records the halt before it waits, since an operator may cut the power meanwhile.

        That would pass for the only fault, and with `--reconnects` the next run would go on.
        """
        assert self._call
        self._ending = Ending("halted", reason)
        self._call.send(pb.ControlResponse(stop=pb.Stop(reason=reason)))
        record_halt()
        return self._await_stopped()

    def _hand_back(self, is_finished: bool) -> None:
        if is_finished:
            self._ending = Ending("finished")

    def close(self) -> None:
        self._end_call()
        if self._switchboard:
            self._switchboard.close(self._ending)

    def _end_call(self) -> None:
        if self._call:
            self._call.end(self._ending)
            self._call = None


def _decode_report(data: bytes) -> Report:
    if len(data) > _LONGEST_REPORT:
        return Report(f"(a report of over {_LONGEST_REPORT // 1024} KiB)")
    try:
        request = pb.ControlRequest.FromString(data)
    except DecodeError:
        request = pb.ControlRequest()
    match request.WhichOneof("report"):
        case "ready":
            return Report("ready", board=_stacks_in(request.ready))
        case "done":
            return Report("done", request.done.number, _stacks_in(request.done))
        case "fault":
            return Report("fault", reason=request.fault.reason)
        case "stopped":
            return Report("stopped")
    return Report("(an empty or malformed report)")


def _stacks_in(message: pb.Ready | pb.Done) -> list[list[int]] | None:
    if not message.HasField("position"):
        return None
    return [list(stack.disks) for stack in message.position.stacks]
