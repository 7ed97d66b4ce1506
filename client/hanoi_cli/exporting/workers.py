"""Workers that are processes on this machine."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, as_completed
from contextlib import contextmanager

from hanoi_core import HanoiError

WritePart = Callable[[int], None]
# Workers write each of some parts, in any order, and yield once as each is finished.
Workers = Callable[[WritePart, list[int]], Iterator[None]]


@contextmanager
def local_workers(count: int | None) -> Iterator[Workers]:
    """Yields `count` workers, or by default one for each core that this process may use."""

    def write_parts(write: WritePart, parts: list[int]) -> Iterator[None]:
        try:
            for future in as_completed(submit(write, parts)):
                yield future.result()
        except BrokenExecutor:
            raise HanoiError(
                "a worker was killed or crashed: if memory is short, use fewer --workers"
            ) from None

    def submit(write: WritePart, parts: list[int]) -> list[Future[None]]:
        # The processes start here. They inherit the blocked signal, and so leave Ctrl-C to us.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return [pool.submit(write, part) for part in parts]
        finally:
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

    spawning = multiprocessing.get_context("spawn")  # gRPC does not survive a fork.
    with ProcessPoolExecutor(count or _usable_cores(), spawning, _start_worker) as pool:
        try:
            yield write_parts
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.kill()  # The pool would wait for every part.
            raise


def _usable_cores() -> int | None:
    if hasattr(os, "sched_getaffinity"):  # macOS lacks it, and Python 3.11 has no other way.
        return len(os.sched_getaffinity(0))
    return os.cpu_count()


def _start_worker() -> None:
    """Makes this worker end with the command, even if that is killed."""

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
