"""What the blocking client and the asyncio client have in common."""

from abc import ABC, abstractmethod
from typing import SupportsIndex

import grpc

from hanoi_api.transport.address import DEFAULT_ADDRESS
from hanoi_client.channels import Channels
from hanoi_client.settings import Settings
from hanoi_core.internal import number_between

# This is also the largest block. Less compresses worse, and more makes a client hold more memory.
_WINDOW_BYTES = 768 << 10


class BaseClient(ABC):
    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        credentials: grpc.ChannelCredentials | None = None,
        server_name: str | None = None,
        timeout: float = 10.0,
        give_up_after: float = 60.0,
        window_bytes: SupportsIndex = _WINDOW_BYTES,
    ) -> None:
        window = number_between(window_bytes, "window_bytes", 1 << 14, 1 << 30)
        self._settings = Settings(address, credentials, server_name, timeout, give_up_after, window)
        self._has_reached = False
        self._is_closed = False
        self._bytes_received = 0
        self._set_up(Channels(self._settings))

    @abstractmethod
    def _set_up(self, channels: Channels) -> None:
        """Lets each kind of client open its channel, now or later."""

    @property
    def bytes_received(self) -> int:
        """The bytes in the messages of all this client's streams."""
        return self._bytes_received

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._settings.address!r})"
