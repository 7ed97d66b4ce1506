"""Ctrl-C that waits until the work in hand is whole."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Shield:
    """Inside `with shield:`, the first Ctrl-C is raised only on leaving; a second is at once."""

    def __init__(self, longest_wait: int) -> None:
        self.interrupted = False
        self._longest_wait = longest_wait
        self._raised = False

    def __enter__(self) -> None:
        self._raised = True

    def __exit__(self, error_type: object, *_: object) -> None:
        self._raised = False
        if self.interrupted and error_type is None:
            raise KeyboardInterrupt

    def handle(self, *_: object) -> None:
        again, self.interrupted = self.interrupted, True
        if again or not self._raised:
            raise KeyboardInterrupt
        if self._longest_wait:
            signal.alarm(self._longest_wait)


@contextmanager
def shielding(longest_wait: int = 0) -> Iterator[Shield]:
    """Treats SIGTERM as Ctrl-C. Either waits `longest_wait` seconds at most; 0 is for ever."""
    shield = Shield(longest_wait)
    signals = [signal.SIGINT, signal.SIGTERM, *([signal.SIGALRM] if longest_wait else [])]
    if threading.current_thread() is not threading.main_thread():
        signals = []  # no signal reaches this thread
    previous = {number: signal.signal(number, shield.handle) for number in signals}
    try:
        yield shield
    finally:
        if longest_wait:
            signal.alarm(0)
        for number, handler in previous.items():
            signal.signal(number, handler)
