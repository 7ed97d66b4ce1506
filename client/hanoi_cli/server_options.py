"""The options that say which server a command asks, and how."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from click import Option

from hanoi_cli.options import FILE, SECONDS
from hanoi_core import InvalidInputError

if TYPE_CHECKING:  # gRPC takes longer to import than all else, so only `connect` does it.
    import grpc

    from hanoi_client import Client

SERVER_OPTIONS = [
    Option(
        ["--server"],
        metavar="HOST:PORT,...",
        envvar="HANOI_SERVER",
        show_envvar=True,
        help="Ask a hanoi-server, or its replicas.",
    ),
    Option(
        ["--give-up-after"],
        type=SECONDS,
        default=60.0,
        help="How long to try to resume a stream.  [default: 60]",
    ),
    Option(["--tls"], is_flag=True, help="Use TLS; any --tls option implies this."),
    Option(["--tls-ca"], type=FILE, help="Trust this authority (PEM)."),
    Option(["--tls-cert"], type=FILE, help="The client's certificate (PEM)."),
    Option(["--tls-key"], type=FILE, help="Its private key (PEM)."),
    Option(["--tls-server-name"], metavar="NAME", help="The name on the server's certificate."),
]


class Tls(NamedTuple):
    """The paths are absolute, since a Dask worker has another working folder."""

    authority: Path | None
    certificate: Path | None
    key: Path | None
    server_name: str | None

    def credentials(self) -> "grpc.ChannelCredentials":
        import grpc

        from hanoi_api.transport.certificates import read_certificates, read_identity

        trusted = read_certificates(self.authority) if self.authority else None
        if self.certificate and self.key:
            return grpc.ssl_channel_credentials(trusted, *read_identity(self.certificate, self.key))
        return grpc.ssl_channel_credentials(trusted)


class Server(NamedTuple):
    """How to reach a server. Unlike a client, this can be sent to another process."""

    address: str
    give_up_after: float
    tls: Tls | None

    def connect(self) -> "Client":
        from hanoi_client import Client

        return Client(
            self.address,
            credentials=self.tls.credentials() if self.tls else None,
            server_name=self.tls.server_name if self.tls else None,
            give_up_after=self.give_up_after,
        )


def read_server(
    server: str | None,
    give_up_after: float,
    tls: bool,
    tls_ca: Path | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    tls_server_name: str | None,
    **others: Any,
) -> tuple[Server | None, dict[str, Any]]:
    """Returns the server that `SERVER_OPTIONS` name, if any, and the command's other options."""
    uses_tls = tls or any([tls_ca, tls_cert, tls_key, tls_server_name])
    if not server:
        if uses_tls:
            raise InvalidInputError("the --tls options need --server")
        return None, others
    if bool(tls_cert) != bool(tls_key):
        raise InvalidInputError("--tls-cert and --tls-key go together: give both")
    settings = Tls(_absolute(tls_ca), _absolute(tls_cert), _absolute(tls_key), tls_server_name)
    return Server(server, give_up_after, settings if uses_tls else None), others


def _absolute(path: Path | None) -> Path | None:
    return path.absolute() if path else None
