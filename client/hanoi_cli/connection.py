"""A client from the command line's options."""

from pathlib import Path

import grpc

from hanoi_api.transport.certificates import read_certificates, read_identity
from hanoi_client import Client
from hanoi_core import InvalidInputError


def connect(
    server: str,
    give_up_after: float,
    tls: bool,
    tls_ca: Path | None,
    tls_cert: Path | None,
    tls_key: Path | None,
    tls_server_name: str | None,
) -> Client:
    credentials = None
    if any((tls, tls_ca, tls_cert, tls_key, tls_server_name)):
        authority = read_certificates(tls_ca) if tls_ca else None
        if bool(tls_cert) != bool(tls_key):
            raise InvalidInputError("--tls-cert and --tls-key go together: give both")
        key, chain = read_identity(tls_cert, tls_key) if tls_cert and tls_key else (None, None)
        credentials = grpc.ssl_channel_credentials(authority, key, chain)
    return Client(
        server, credentials=credentials, server_name=tls_server_name, give_up_after=give_up_after
    )
