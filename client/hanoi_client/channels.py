"""Opens gRPC's channel to a server, or to its replicas."""

import grpc

from hanoi_api.transport.address import Address, parse_address
from hanoi_api.transport.keepalive import KEEPALIVE
from hanoi_client.errors import ServerError
from hanoi_client.settings import Settings

Options = list[tuple[str, int | str]]


class Channels:
    """Checks and resolves the addresses once, and then opens channels of either kind."""

    def __init__(self, settings: Settings) -> None:
        addresses = [parse_address(part) for part in settings.address.split(",")]
        self._target = _target(addresses)
        self._options = _options(settings, addresses)
        self._credentials = settings.credentials

    def open(self) -> grpc.Channel:
        if self._credentials is None:
            return grpc.insecure_channel(self._target, self._options)
        return grpc.secure_channel(self._target, self._credentials, self._options)

    def open_async(self) -> grpc.aio.Channel:
        if self._credentials is None:
            return grpc.aio.insecure_channel(self._target, self._options)
        return grpc.aio.secure_channel(self._target, self._credentials, self._options)


def _options(settings: Settings, addresses: list[Address]) -> Options:
    options: Options = [
        *KEEPALIVE,
        ("grpc.lb_policy_name", "round_robin"),
        ("grpc.service_config_disable_resolution", 1),
        ("grpc.use_local_subchannel_pool", 1),
        # gRPC's own back-off grows to two minutes, and would hide a restarted server.
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1_000),
        # Despite its name, this limits an attempt to connect. 20 s would hide a server as well.
        ("grpc.min_reconnect_backoff_ms", 2_000),
        ("grpc.dns_min_time_between_resolutions_ms", 2_000),
        # The window is fixed. Left to grow, it buffers many megabytes for a reader that pauses.
        ("grpc.http2.bdp_probe", 0),
        ("grpc.http2.lookahead_bytes", settings.window_bytes),
        ("grpc.default_authority", settings.server_name or str(addresses[0])),
    ]
    # A proxy would be sent a list as if it were one host.
    if len(addresses) > 1 or addresses[0].is_loopback:
        options.append(("grpc.enable_http_proxy", 0))
    return options


def _target(addresses: list[Address]) -> str:
    """Returns gRPC's name for the addresses. A list must be numeric, and all of one family."""
    if len(addresses) == 1:
        return f"dns:///{addresses[0]}"
    numeric = _resolved(addresses)
    if not any(address.is_ipv6 for address in numeric):
        return "ipv4:" + ",".join(str(address) for address in numeric)
    return "ipv6:" + ",".join(str(_as_ipv6(address)) for address in numeric)


def _resolved(addresses: list[Address]) -> list[Address]:
    """Leaves out the names that are not found, since one lost replica is no reason to stop."""
    found: list[Address] = []
    for address in addresses:
        try:
            found += address.resolve()
        except OSError as error:
            failure = ServerError(f"cannot reach {address}: {error.strerror or error}")
    if not found:
        raise failure
    return found


def _as_ipv6(address: Address) -> Address:
    return address if address.is_ipv6 else Address(f"::ffff:{address.host}", address.port)
