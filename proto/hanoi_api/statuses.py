"""Turns errors into gRPC statuses, and back."""

import grpc
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from hanoi_core import HanoiError, InvalidInputError, OutOfRangeError


class ServerFullError(HanoiError):
    """The server has as many open streams as it admits."""


class QueueFullError(HanoiError):
    """A call would wait too long for its slot."""


class CallerGoneError(HanoiError):
    """Nobody is waiting for the answer any more."""


class ServerStoppingError(HanoiError):
    """The server is draining."""


_STATUSES: dict[type[HanoiError], tuple[grpc.StatusCode, str]] = {
    InvalidInputError: (grpc.StatusCode.INVALID_ARGUMENT, "INVALID_INPUT"),
    OutOfRangeError: (grpc.StatusCode.OUT_OF_RANGE, "OUT_OF_RANGE"),
    ServerFullError: (grpc.StatusCode.RESOURCE_EXHAUSTED, "TOO_MANY_STREAMS"),
    QueueFullError: (grpc.StatusCode.RESOURCE_EXHAUSTED, "TOO_MUCH_WORK"),
    CallerGoneError: (grpc.StatusCode.CANCELLED, "CALLER_GONE"),
    ServerStoppingError: (grpc.StatusCode.UNAVAILABLE, "SERVER_STOPPING"),
}
STATUS_NAMES = {code.name for code, _ in _STATUSES.values()}

# These are the caller's own mistakes, which a client raises as the local solution would.
CALLER_ERRORS = {
    code: error
    for error, (code, _) in _STATUSES.items()
    if error in (InvalidInputError, OutOfRangeError)
}


def code_and_reason(error: HanoiError) -> tuple[grpc.StatusCode, str]:
    return next(entry for kind, entry in _STATUSES.items() if isinstance(error, kind))


def status_of(error: HanoiError) -> grpc.Status:
    code, reason = code_and_reason(error)
    number, _ = code.value
    status = status_pb2.Status(code=number, message=str(error))
    status.details.add().Pack(error_details_pb2.ErrorInfo(reason=reason, domain="hanoi-stream"))
    return rpc_status.to_status(status)
