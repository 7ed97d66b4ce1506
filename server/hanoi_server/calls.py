"""What surrounds a call, over gRPC or HTTP: admission, metrics and the log line.

gRPC gives each call a thread, on which it waits. HTTP's calls share an event loop, and use the
`_async` forms, which hold no thread while they wait.
"""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import TypeVar

from hanoi_api.costs import CHEAP, TRIVIAL
from hanoi_api.statuses import code_of
from hanoi_core import HanoiError
from hanoi_server.admission import Caller, Job, StreamLimiter, WorkQueue
from hanoi_server.log import log
from hanoi_server.metrics import Metrics

T = TypeVar("T")
Messages = Iterator[tuple[T, int]]  # each message, with the number of moves in it

_QUEUE_LIMITS = {"single look-ups": 256, "cheap batches": 256, "costly batches": 32}
# Beyond one for each stream and each queued call, so that a full server still answers.
LOOKUP_THREADS = sum(_QUEUE_LIMITS.values()) + 64


class Calls:
    def __init__(self, max_streams: int) -> None:
        self.streams = StreamLimiter(max_streams)
        queues = [WorkQueue(kind, limit) for kind, limit in _QUEUE_LIMITS.items()]
        self._singles, self._cheap, self._costly = queues
        # Streams make one message at a time: gRPC's under this lock, and HTTP's on this thread.
        self._stream_lock, self._stream_thread = threading.Lock(), ThreadPoolExecutor(1)
        self.metrics = Metrics(lambda: self.streams.open, lambda: sum(map(len, queues)))

    @contextmanager
    def lookup(self, method: str) -> Iterator[None]:
        began, status = time.perf_counter(), "UNKNOWN"
        try:
            yield
            status = "OK"
        except BaseException as error:
            status = _status(error)
            raise
        finally:
            self.metrics.count_lookup(method, status, time.perf_counter() - began)

    def compute(
        self, caller: Caller, cost: int, work: Callable[[], T], is_batch: bool = False
    ) -> T:
        """A look-up's work, which waits only for others of its own kind."""
        if cost <= TRIVIAL:
            return work()
        queue, job = self._queue_for(caller, cost, is_batch)
        return queue.run(job, work)

    async def compute_async(self, caller: Caller, cost: int, work: Callable[[], T]) -> T:
        self.streams.check_serving()  # HTTP has no health check to tell a proxy
        if cost <= TRIVIAL:
            return work()
        job = Job(cost, caller.deadline, partial(self.check_wanted, caller))
        return await (self._costly if cost > CHEAP else self._singles).run_async(job, work)

    def turn(self, caller: Caller, cost: int) -> AbstractContextManager[None]:
        """Until the HTTP routes use `compute_async`."""
        return nullcontext()

    def _queue_for(self, caller: Caller, cost: int, is_batch: bool) -> tuple[WorkQueue, Job]:
        if cost > CHEAP:
            return self._costly, Job(cost, caller.deadline, partial(self.check_wanted, caller))
        queue = self._cheap if is_batch else self._singles
        return queue, Job(cost, caller.deadline, caller.check_waiting)

    def check_wanted(self, caller: Caller) -> None:
        """Long work calls this as it goes."""
        self.streams.check_serving()
        caller.check_waiting()

    def stream(
        self, method: str, caller: Caller, start: Callable[[], Messages[T]]
    ) -> Generator[T, None, None]:
        with self._open_stream(method, caller) as count_sent:
            messages = start() if callable(start) else start
            while True:
                with self._stream_lock:
                    made = self._next(caller, messages)
                if not made:
                    return
                yield made[0]
                count_sent(made[1])

    async def stream_async(
        self, method: str, caller: Caller, start: Callable[[], Messages[T]]
    ) -> AsyncGenerator[T, None]:
        in_thread = partial(asyncio.get_running_loop().run_in_executor, self._stream_thread)
        with self._open_stream(method, caller) as count_sent:
            messages = await in_thread(start)
            while made := await in_thread(self._next, caller, messages):
                yield made[0]
                count_sent(made[1])

    def _next(self, caller: Caller, messages: Messages[T]) -> tuple[T, int] | None:
        caller.check_waiting()
        if made := next(messages, None):
            self.streams.check_serving()
        return made

    @contextmanager
    def _open_stream(self, method: str, caller: Caller) -> Iterator[Callable[[int], None]]:
        began, sent, outcome = time.perf_counter(), 0, {"status": "OK"}

        def count_sent(moves: int) -> None:
            nonlocal sent
            sent += moves
            self.metrics.moves_sent.inc(moves)

        try:
            with self.streams.admit():
                yield count_sent
        except BaseException as error:
            outcome["status"] = _status(error)
            if isinstance(error, HanoiError):
                outcome["error"] = str(error)
            raise
        finally:
            self.metrics.count_call(method, outcome["status"])
            seconds = round(time.perf_counter() - began, 3)
            log("stream", method=method, peer=caller.peer, moves=sent, seconds=seconds, **outcome)


def _status(error: BaseException) -> str:
    if isinstance(error, HanoiError):
        return str(code_of(error).name)
    # Once its client has gone, a stream's generator is closed or its task is cancelled.
    return "CANCELLED" if isinstance(error, GeneratorExit | asyncio.CancelledError) else "UNKNOWN"
