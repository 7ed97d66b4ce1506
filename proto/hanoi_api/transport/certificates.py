"""PEM files, checked before gRPC sees them: its own complaints do not say which file is wrong."""

import ssl
from contextlib import suppress
from pathlib import Path

from hanoi_core import InvalidInputError

# These are OpenSSL's verification codes.
_NOT_YET_VALID = 9
_EXPIRED = 10


def read_certificates(path: Path) -> bytes:
    pem = _read(path)
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(path)
    except ssl.SSLError:
        raise InvalidInputError(f"{path} does not hold a PEM certificate") from None
    return pem


def read_identity(certificate: Path, key: Path) -> tuple[bytes, bytes]:
    """Returns a private key, and the certificate chain that belongs to it."""
    identity = _read(key), read_certificates(certificate)
    holder = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        holder.load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise InvalidInputError(
            f"{key} is not the private key of the certificate {certificate}, as unencrypted PEM"
        ) from None
    _check_dates(holder, certificate)
    return identity


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"cannot read {path}: {error.strerror}") from None


def _check_dates(holder: ssl.SSLContext, certificate: Path) -> None:
    """Holds a handshake in memory, since only there does `ssl` read a certificate's dates."""
    checker = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    checker.check_hostname = False
    checker.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    checker.load_verify_locations(certificate)
    to_server = ssl.MemoryBIO()
    to_client = ssl.MemoryBIO()
    client = checker.wrap_bio(to_client, to_server)
    server = holder.wrap_bio(to_server, to_client, server_side=True)
    try:
        for end in (client, server, client):
            with suppress(ssl.SSLWantReadError):
                end.do_handshake()
    except ssl.SSLError as error:
        if getattr(error, "verify_code", None) in (_NOT_YET_VALID, _EXPIRED):
            raise InvalidInputError(f"{certificate} has expired or is not yet valid") from None
