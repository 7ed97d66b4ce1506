"""Workers that belong to a Dask scheduler.

Dask's own `Executor` would not do. It waits for ever if the scheduler is lost at a bad moment.
It also keeps every result, so a lost worker's finished parts would all be made again.
"""

import logging
import queue
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from hanoi_cli.exporting.workers import Workers, WritePart
from hanoi_cli.reporting import remark
from hanoi_core import HanoiError, InvalidInputError
from hanoi_support.extras import require_extra
from hanoi_support.words import counted

_CONNECT_SECONDS = 10
_ANSWER_SECONDS = 60  # A scheduler that has just been given many parts is slow to answer.
_CLOSE_SECONDS = 3
_QUIET_SECONDS = 1  # If no part finishes in this time, we ask how the cluster is.


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    require_extra("--scheduler", "cluster", "distributed")
    from distributed import Client
    from distributed.comm import get_address_host_port

    logging.disable()  # Dask would log a traceback for each failure that we report anyway.
    try:
        get_address_host_port(address)  # A Client would take 20 s to give up on a malformed one.
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InvalidInputError(f"--scheduler must look like tcp://HOST:8786: {error}") from None
    except OSError:
        raise HanoiError(f"cannot reach a Dask scheduler at {address}") from None
    try:
        yield partial(_write_parts, client, address)
    finally:
        with suppress(OSError):  # A scheduler that is lost cannot say goodbye.
            client.close(timeout=_CLOSE_SECONDS)


def _write_parts(client: Any, address: str, write: WritePart, parts: list[int]) -> Iterator[None]:
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    for future in client.map(write, parts, pure=False):
        future.add_done_callback(finished.put)
    for left in range(len(parts), 0, -1):
        future = _next_finished(client, address, finished, left)
        if future.cancelled():  # The client cancels all that is left when it loses its scheduler.
            raise _lost(address)
        # Only an error is fetched. Any other result is on a worker, which may be gone by now.
        if future.status == "error":
            raise future.exception()
        future.release()
        yield


def _next_finished(client: Any, address: str, finished: queue.SimpleQueue[Any], left: int) -> Any:
    had_workers = True
    while True:
        with suppress(queue.Empty):
            return finished.get(timeout=_QUIET_SECONDS)
        has_workers = _has_workers(client, address)
        if had_workers and not has_workers:
            remark(
                f"The scheduler has no workers. Waiting for one, with {counted(left, 'part')} left."
            )
        had_workers = has_workers


def _has_workers(client: Any, address: str) -> bool:
    if client.status != "running":
        raise _lost(address)
    try:
        return bool(client.nthreads(callback_timeout=_ANSWER_SECONDS))
    except OSError:
        raise _lost(address) from None


def _lost(address: str) -> HanoiError:
    return HanoiError(f"lost the Dask scheduler at {address}")
