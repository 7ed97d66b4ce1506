"""The server's settings, and which of them go together."""

from dataclasses import dataclass
from pathlib import Path

from hanoi_api.transport.address import Address
from hanoi_core import InvalidInputError
from hanoi_support.extras import require_extra

_LONGEST_GRACE = 3_600


@dataclass(frozen=True)
class Options:
    listen: Address
    http_listen: Address | None = None
    metrics_listen: Address | None = None
    max_streams: int = 256
    max_search: int = 40_000_000  # This many steps take less than half a second.
    grace: float = 5.0
    max_connection_age: int = 300
    gzip: bool = False
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_client_ca: Path | None = None
    plaintext: bool = False

    @property
    def uses_tls(self) -> bool:
        return any((self.tls_cert, self.tls_key, self.tls_client_ca))

    def __post_init__(self) -> None:
        if not 0 <= self.grace <= _LONGEST_GRACE:
            raise InvalidInputError(
                f"--grace must be 0 to {_LONGEST_GRACE:,} seconds, not {self.grace}"
            )
        if self.uses_tls and self.plaintext:
            raise InvalidInputError("--plaintext excludes the --tls options: choose one")
        if self.tls_client_ca and not (self.tls_cert or self.tls_key):
            raise InvalidInputError("--tls-client-ca needs --tls-cert and --tls-key")
        if bool(self.tls_cert) != bool(self.tls_key):
            raise InvalidInputError("--tls-cert and --tls-key go together: give both")
        for address in (self.listen, self.http_listen):
            if address and not (address.is_loopback or self.uses_tls or self.plaintext):
                raise InvalidInputError(
                    f"{address} is not a loopback address: give --tls-cert and --tls-key, "
                    "or --plaintext to serve without TLS"
                )
        if self.http_listen:
            require_extra("--http-listen", "web", "aiohttp")
