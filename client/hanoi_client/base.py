"""What both clients have: their arguments, their gRPC channel, and their error."""

from dataclasses import KW_ONLY, dataclass
from types import ModuleType
from typing import Any

import grpc

from hanoi_api.transport.address import DEFAULT_ADDRESS, Address, parse_address
from hanoi_api.transport.keepalive import KEEPALIVE
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_core import HanoiError, InvalidInputError
from hanoi_core.internal import number_between
from hanoi_support.words import brief

_LONGEST_TIMEOUT = 86_400  # gRPC's deadlines overflow
CLOSED = "the client is closed"


class ServerError(HanoiError):
    """The server cannot be reached, or its stream failed for good.

    For a stream, `next_move` is the first move that was not delivered; otherwise it is None.
    """

    def __init__(self, message: str, next_move: int | None = None) -> None:
        super().__init__(message)
        self.next_move = next_move


@dataclass(eq=False)
class BaseClient:
    address: str = DEFAULT_ADDRESS
    _: KW_ONLY
    credentials: grpc.ChannelCredentials | None = None
    server_name: str | None = None
    timeout: float = 10.0
    give_up_after: float = 60.0
    # Also the largest block. Less compresses worse, and more makes the client hold more memory.
    window_bytes: int = 768 << 10

    def __post_init__(self) -> None:
        if not isinstance(self.address, str):
            raise InvalidInputError(
                f"address is one string, such as 'a:50051,b:50051', not {brief(self.address)}"
            )
        if not (isinstance(self.timeout, int | float) and 0 < self.timeout <= _LONGEST_TIMEOUT):
            raise InvalidInputError(
                f"timeout must be over 0 and up to {_LONGEST_TIMEOUT:,} seconds, "
                f"not {brief(self.timeout)}"
            )
        if not (isinstance(self.give_up_after, int | float) and self.give_up_after >= 0):
            raise InvalidInputError(
                f"the time to give up must be 0 seconds or more, not {brief(self.give_up_after)}"
            )
        number_between(self.window_bytes, "window_bytes", 1 << 14, 1 << 30)
        self._target, self._options = self._channel_arguments()
        self._reached = self._closed = False
        self.bytes_received = 0  # in the messages of its streams

    def _channel_arguments(self) -> tuple[str, list[tuple[str, int | str]]]:
        """The target and the options."""
        addresses = [parse_address(part) for part in self.address.split(",")]
        options: list[tuple[str, int | str]] = [
            *KEEPALIVE,
            ("grpc.lb_policy_name", "round_robin"),
            ("grpc.service_config_disable_resolution", 1),
            ("grpc.use_local_subchannel_pool", 1),
            # gRPC's own back-off grows to two minutes, and would hide a restarted server.
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 1_000),
            # Despite its name, the time-out of a connection attempt: 20 s would hide one as well.
            ("grpc.min_reconnect_backoff_ms", 2_000),
            ("grpc.dns_min_time_between_resolutions_ms", 2_000),
            # A fixed window: left to grow, it buffers many megabytes for a reader that pauses.
            ("grpc.http2.bdp_probe", 0),
            ("grpc.http2.lookahead_bytes", self.window_bytes),
            ("grpc.default_authority", self.server_name or str(addresses[0])),
        ]
        # A proxy would be sent a list as if it were one host.
        if len(addresses) > 1 or addresses[0].is_loopback:
            options.append(("grpc.enable_http_proxy", 0))
        return f"dns:///{addresses[0]}" if len(addresses) == 1 else _numeric(addresses), options

    def _connect(self, api: ModuleType) -> None:
        """`api` is `grpc` or `grpc.aio`."""
        if self.credentials is None:
            self._channel = api.insecure_channel(self._target, self._options)
        else:
            self._channel = api.secure_channel(self._target, self.credentials, self._options)
        self._stub: Any = HanoiServiceStub(self._channel)


def _numeric(addresses: list[Address]) -> str:
    """gRPC takes a list only of numeric addresses, all of one family."""
    found: list[Address] = []
    for address in addresses:
        try:
            found += address.resolve()
        except OSError as error:  # one lost replica is no reason to stop
            failure = ServerError(f"cannot reach {address}: {error.strerror or error}")
    if not found:
        raise failure
    if not any(":" in host for host, _ in found):
        return "ipv4:" + ",".join(map(str, found))
    mapped = (Address(host if ":" in host else f"::ffff:{host}", port) for host, port in found)
    return "ipv6:" + ",".join(map(str, mapped))
