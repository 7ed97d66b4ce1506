"""Who writes the parts: this machine's processes or Dask's workers, either as an `Executor`."""

import logging
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from hanoi_cli.exporting.folder import RECORD, ExportJob, write_whole
from hanoi_cli.reporting import remark
from hanoi_core import HanoiError, InvalidInputError, solve
from hanoi_support.extras import require_extra
from hanoi_text.moves_file import Listing, MovesFile

_CONNECT_SECONDS = 10


def write_part(folder: Path, job: ExportJob, part: int, connect: Callable[[], Any] | None) -> None:
    """Runs on a worker. `connect` gives a client, where the moves come from a server."""
    if not (folder / RECORD).exists():
        raise InvalidInputError(f"a worker cannot see {folder}: all need it under that same path")
    with connect() if connect else nullcontext() as client:
        solution = (client.solve if client else solve)(**job.puzzle)
        file = MovesFile(solution, *job.ends(part), job.format, job.levels, highest=job.last)
        with closing(Listing(file)) as listing:
            write_whole(folder / job.name(part), listing)


@contextmanager
def local_workers(count: int | None) -> Iterator[Executor]:
    spawning = multiprocessing.get_context("spawn")  # gRPC does not survive a fork
    with ProcessPoolExecutor(count, spawning, _start_worker) as executor:
        try:
            yield executor
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.kill()  # the executor would wait for every part
            raise


def _start_worker() -> None:
    """A worker ends with the command, even if that is killed."""

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def dask_workers(address: str) -> Iterator[Executor]:
    require_extra("--scheduler", "cluster", "distributed")
    from distributed import Client
    from distributed.comm import get_address_host_port

    logging.disable()  # Dask would log a traceback for each failure that we report anyway
    try:
        get_address_host_port(address)  # a Client would take 20 s to give up on a malformed one
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except ValueError as error:
        raise InvalidInputError(f"--scheduler must look like tcp://HOST:8786: {error}") from None
    except OSError:
        raise HanoiError(f"cannot reach a Dask scheduler at {address}") from None
    with client:
        if not client.nthreads():
            remark("The scheduler has no workers yet. Waiting for one.")
        yield client.get_executor(pure=False)
