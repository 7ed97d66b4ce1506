"""The server's settings, and which of them go together."""

import signal
from dataclasses import dataclass
from pathlib import Path

from hanoi_api.address import Address
from hanoi_core import InvalidInputError

STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
_LONGEST_GRACE = 3_600


@dataclass(frozen=True)
class Options:
    listen: Address
    metrics_listen: Address | None
    max_streams: int
    grace: float
    gzip: bool
    tls_cert: Path | None
    tls_key: Path | None
    tls_client_ca: Path | None
    plaintext: bool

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
        if not (self.listen.is_loopback or self.uses_tls or self.plaintext):
            raise InvalidInputError(
                f"{self.listen} is not a loopback address: give --tls-cert and --tls-key, "
                "or --plaintext to serve without TLS"
            )
