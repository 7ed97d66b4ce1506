"""The server as a process: its signals, threads and limits, and an exit that nothing delays."""

import ctypes
import os
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from hanoi_api.limits import MAX_BLOCK_BYTES
from hanoi_server.log import flush_log, log

_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM}
_STACK_BYTES = 1 << 20  # A thread's usual 8 MiB soon fill a capped address space.
_FLUSH_SECONDS = 0.2
_TRIM_SECONDS = 2.0
_OPEN_MAX = 10_240  # macOS allows this many, though it says that there is no limit.
# A call waits this long for a busy thread at each of its dozen hand-overs. Python's own is 5 ms.
_SWITCH_SECONDS = 0.0005


def prepare_process() -> None:
    """Sets the process up. Call it before any thread starts, so that no other gets signals."""
    signal.pthread_sigmask(signal.SIG_BLOCK, {*_STOP_SIGNALS, signal.SIGALRM})
    threading.stack_size(_STACK_BYTES)
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Once glibc has freed a block this large, it serves smaller ones from its heaps instead of
    # fetching fresh pages for each plain message (see mallopt(3)). The block is never touched.
    bytes(4 * MAX_BLOCK_BYTES)
    threading.excepthook = _exit_with_thread
    _raise_limit_on_descriptors()
    threading.Thread(target=_return_free_memory, name="trim", daemon=True).start()


def _raise_limit_on_descriptors() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    soft = max(soft, _OPEN_MAX) if hard == resource.RLIM_INFINITY else hard
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def _return_free_memory() -> None:
    """Asks glibc to give memory back. It keeps what is freed below a block still in use."""
    trim = getattr(ctypes.CDLL(None), "malloc_trim", None)
    while trim:
        time.sleep(_TRIM_SECONDS)
        trim(0)


def wait_for_signal() -> str:
    return signal.Signals(signal.sigwait(_STOP_SIGNALS)).name


def exit_within(seconds: float, stop: Callable[[], None]) -> NoReturn:
    """Runs `stop`, and exits in time whether or not it returns. A second signal kills at once."""
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    just_before = max(0.9 * seconds, seconds - 0.1, 0.001)  # 0 would turn the timer off.
    signal.setitimer(signal.ITIMER_REAL, just_before)
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {*_STOP_SIGNALS, signal.SIGALRM})
    with suppress(RuntimeError):  # gRPC needs one more thread to stop, and may not get it.
        stop()
    flush_log(_FLUSH_SECONDS)
    os._exit(0)  # Python's own exit would wait for every thread.


def _exit_with_thread(failure: threading.ExceptHookArgs) -> NoReturn:
    """Exits when any thread dies. gRPC's does if it cannot start a worker, and leaves us deaf."""
    try:
        log("failed", error=repr(failure.exc_value))
        flush_log(_FLUSH_SECONDS)
    finally:
        os._exit(1)
