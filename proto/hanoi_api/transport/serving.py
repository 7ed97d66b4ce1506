"""What the server and a listening robot runner share: options, TLS, reflection and binding."""

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import grpc
from grpc_reflection.v1alpha import reflection

from hanoi_api.transport.address import Address
from hanoi_api.transport.certificates import read_certificates, read_identity
from hanoi_api.transport.keepalive import ACCEPT_PINGS, KEEPALIVE
from hanoi_core import InvalidInputError

SERVER_OPTIONS = (
    *KEEPALIVE,
    *ACCEPT_PINGS,
    ("grpc.http2.bdp_probe", 0),  # On a slow link, its pings time out behind our data.
    ("grpc.so_reuseport", 0),  # Two servers would share one port in silence.
    ("grpc.server_handshake_timeout_ms", 10_000),  # A silent peer would stay for 2 minutes.
)


def server_credentials(
    certificate: Path | None, key: Path | None, client_ca: Path | None
) -> grpc.ServerCredentials | None:
    """Returns None for plaintext. `client_ca`, if given, must have signed each client."""
    if not (certificate and key):
        return None
    authority = read_certificates(client_ca) if client_ca else None
    identity = read_identity(certificate, key)
    return grpc.ssl_server_credentials([identity], authority, authority is not None)


def enable_reflection(server: grpc.Server, *services: str) -> None:
    reflection.enable_server_reflection([*services, reflection.SERVICE_NAME], server)


def listen(
    server: grpc.Server, address: Address, credentials: grpc.ServerCredentials | None
) -> Address:
    """Returns the address that was bound, in which port 0 has become a real port."""
    with binding(address):
        _try_binding(address)
        if credentials:
            port = server.add_secure_port(str(address), credentials)
        else:
            port = server.add_insecure_port(str(address))
    return address._replace(port=port)


@contextmanager
def binding(address: Address) -> Iterator[None]:
    """Turns a failure to take the address into an error that says why."""
    try:
        yield
    except (OSError, RuntimeError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidInputError(f"cannot listen on {address}: {cause}") from None


def _try_binding(address: Address) -> None:
    """Raises if any of the name's addresses is taken, or if none can be bound.

    gRPC gives no cause, and is content with one of a name's addresses while another is taken.
    """
    failures = []
    candidates = address.resolve()
    for candidate in candidates:
        try:
            with socket.socket(candidate.family) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind(candidate)
        except OSError as error:
            failures.append(error)
            if error.errno == errno.EADDRINUSE or len(failures) == len(candidates):
                raise
