"""A time limit on each message of a blocking stream; gRPC has one only for the whole call.

Keepalive pings cannot stand in for it: a proxy answers them for a backend that has frozen.
"""

import math
import threading
import time
from collections.abc import Callable

_TICK_SECONDS = 0.25


class Watchdog:
    def __init__(self, cancel: Callable[[], object]) -> None:
        self.fired = False
        self._cancel = cancel
        self._deadline = math.inf
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="hanoi-watchdog", daemon=True).start()

    def arm(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        while not self._closed.wait(_TICK_SECONDS):
            if time.monotonic() > self._deadline:
                self.fired = True
                self._cancel()
                return
