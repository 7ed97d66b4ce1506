"""A client's arguments, once they are checked."""

from dataclasses import dataclass

import grpc

from hanoi_core import InvalidInputError
from hanoi_support.words import brief

_LONGEST_TIMEOUT = 86_400  # Much longer deadlines overflow in gRPC.


@dataclass(frozen=True)
class Settings:
    address: str
    credentials: grpc.ChannelCredentials | None
    server_name: str | None
    timeout: float
    give_up_after: float
    window_bytes: int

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
