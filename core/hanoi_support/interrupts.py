"""Ctrl-C that waits until the work in hand is whole: a robot's move, or a chunk of a file."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


class Shield:
    """Inside `with shield:`, the first signal takes effect only on leaving; a second, at once.

    The host's own handler runs then, and KeyboardInterrupt is raised unless the handler raises.
    """

    def __init__(self, longest_wait: int) -> None:
        self.interrupted = False
        self.host_handlers: dict[int, Any] = {}
        self._longest_wait = longest_wait
        self._is_up = False
        self._held: list[tuple[int, FrameType | None]] = []

    def __enter__(self) -> None:
        self._is_up = True

    def __exit__(self, error_type: object, *_: object) -> None:
        self._is_up = False
        self._tell_host()
        if self.interrupted and error_type is None:
            raise KeyboardInterrupt

    def handle(self, number: int, frame: FrameType | None) -> None:
        is_second = self.interrupted
        self.interrupted = True
        self._held.append((number, frame))
        if is_second or not self._is_up:
            self._tell_host()
            raise KeyboardInterrupt
        if self._longest_wait:
            signal.alarm(self._longest_wait)

    def _tell_host(self) -> None:
        while self._held:
            number, frame = self._held.pop(0)
            handler = self.host_handlers[number]
            # Python's own handler would hide an error that is already on its way out.
            if callable(handler) and handler is not signal.default_int_handler:
                handler(number, frame)


@contextmanager
def shielding(longest_wait: int = 0) -> Iterator[Shield]:
    """Treats SIGTERM as Ctrl-C. Either waits `longest_wait` seconds at most; 0 is for ever."""
    shield = Shield(longest_wait)
    signals = [signal.SIGINT, signal.SIGTERM]
    if longest_wait:
        signals.append(signal.SIGALRM)
    if threading.current_thread() is not threading.main_thread():
        signals = []  # No signal reaches this thread.
    for number in signals:
        handler = signal.getsignal(number)
        # None is a handler from outside Python, which could not be put back.
        if handler not in (None, signal.SIG_IGN):
            shield.host_handlers[number] = handler
            signal.signal(number, shield.handle)
    try:
        yield shield
    finally:
        if longest_wait:
            signal.alarm(0)
        for taken, handler in shield.host_handlers.items():
            signal.signal(taken, handler)
