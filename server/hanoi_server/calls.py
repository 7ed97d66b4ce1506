"""What surrounds a call, over gRPC or HTTP: admission, metrics and the log line.

gRPC gives each call a thread, on which it waits. HTTP's calls share an event loop, and use the
`_async` forms, which hold no thread while they wait.

Whether a call needs a search shows only as it is worked out, and depends on which tables are
cached. So each call is first tried in its usual place. If a search is about to begin there, the
work is dropped, and done again in the queue for searches, where it holds up nothing else.
There, all the calls that need the same table wait for one search.
"""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, Callable, Generator, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn, TypeVar

from hanoi_api.costs import CHEAP, TRIVIAL, search_cost
from hanoi_api.statuses import code_and_reason
from hanoi_core import HanoiError
from hanoi_core.internal import (
    MAX_SEARCH_STEPS,
    SearchWatcher,
    watching_searches,
)
from hanoi_server.admission import MOST_WAITING, Caller, Job, LoopSlot, StreamLimiter, WorkQueue
from hanoi_server.log import log
from hanoi_server.metrics import Metrics

T = TypeVar("T")
Work = Callable[[], T]
Messages = Iterator[tuple[T, int]]  # each message, with the number of moves in it

_QUEUE_LIMITS = {"single look-ups": 256, "cheap batches": 256, "costly batches": 32, "searches": 32}
# One for each queued call, and some to spare, so that a full server still answers.
LOOKUP_THREADS = sum(_QUEUE_LIMITS.values()) + MOST_WAITING + 64


class _SearchNeededError(Exception):
    def __init__(self, search: Hashable, steps: int) -> None:
        self.search, self.steps = search, steps


def _postpone_search(search: Hashable, _done: int, steps: int) -> NoReturn:
    raise _SearchNeededError(search, steps)


def _watched(work: Work[T], watch: SearchWatcher = _postpone_search) -> T:
    with watching_searches(watch):
        return work()


class Calls:
    def __init__(self, max_streams: int, max_search: int) -> None:
        self.streams = StreamLimiter(max_streams)
        self.max_search = min(max_search, MAX_SEARCH_STEPS)
        queues = [WorkQueue(kind, limit) for kind, limit in _QUEUE_LIMITS.items()]
        self._singles, self._cheap, self._costly, self._searches = queues
        # Streams make one message at a time: gRPC's under this lock, and HTTP's in this slot.
        self._stream_lock, self._stream_slot = threading.Lock(), LoopSlot()
        self.metrics = Metrics(lambda: self.streams.open, lambda: sum(map(len, queues)))

    @contextmanager
    def lookup(self, method: str) -> Iterator[None]:
        """Goes round the whole of a look-up: reading its request, and then `compute`."""
        began, status = time.perf_counter(), "OK"
        try:
            yield
        except BaseException as error:
            status = _status(error)
            raise
        finally:
            self.metrics.count(method, status, time.perf_counter() - began)

    def compute(self, caller: Caller, cost: int, work: Work[T], is_batch: bool) -> T:
        """A look-up's work, which waits only for others of its own kind."""
        first_try = partial(_watched, work)
        try:
            if cost <= TRIVIAL:
                return first_try()
            if cost > CHEAP:
                return self._costly.run(self._job(caller, cost), first_try)
            # These end soon enough to be answered even by a server that is stopping.
            job = Job(cost, caller.deadline, caller.check_waiting)
            return (self._cheap if is_batch else self._singles).run(job, first_try)
        except _SearchNeededError as needed:
            return self._searches.run(*self._as_search(caller, needed, work))

    async def compute_async(self, caller: Caller, cost: int, work: Work[T]) -> T:
        self.streams.check_serving()  # HTTP has no health check to tell a proxy
        first_try = partial(_watched, work)
        try:
            if cost <= TRIVIAL:
                return first_try()
            return await self._singles.run_async(self._job(caller, cost), first_try)
        except _SearchNeededError as needed:
            return await self._searches.run_async(*self._as_search(caller, needed, work))

    def stream(
        self, method: str, caller: Caller, start: Work[Messages[T]]
    ) -> Generator[T, None, None]:
        begin = partial(self._begin, caller, start)
        with self._open_stream(method, caller) as count_sent:
            try:
                with self._stream_lock:
                    messages, made = _watched(begin)
            except _SearchNeededError as needed:
                messages, made = self._searches.run(*self._as_search(caller, needed, begin))
            while made:
                yield made[0]
                count_sent(made[1])
                with self._stream_lock:
                    made = self._next(caller, messages)

    async def stream_async(
        self, method: str, caller: Caller, start: Work[Messages[T]]
    ) -> AsyncGenerator[T, None]:
        begin, run = partial(self._begin, caller, start), self._stream_slot.run
        with self._open_stream(method, caller) as count_sent:
            try:
                (messages, made), _ = await run(partial(_watched, begin))
            except _SearchNeededError as needed:
                queued = self._as_search(caller, needed, begin)
                messages, made = await self._searches.run_async(*queued)
            is_quick = False
            while made:
                yield made[0]
                count_sent(made[1])
                made, is_quick = await run(partial(self._next, caller, messages), is_quick)

    def check_wanted(self, caller: Caller) -> None:
        """Long work calls this as it goes."""
        self.streams.check_serving()
        caller.check_waiting()

    def _job(self, caller: Caller, cost: int) -> Job:
        return Job(cost, caller.deadline, partial(self.check_wanted, caller))

    def _as_search(
        self, caller: Caller, needed: _SearchNeededError, work: Work[T]
    ) -> tuple[Job, Callable[[], T]]:
        def watch(search: Hashable, *_: int) -> None:
            self.streams.check_serving()
            if not self._searches.is_shared(search):  # a search ends only when nobody wants it
                caller.check_waiting()

        job = self._job(caller, search_cost(needed.steps))._replace(search=needed.search)
        return job, partial(_watched, work, watch)

    def _begin(
        self, caller: Caller, start: Work[Messages[T]]
    ) -> tuple[Messages[T], tuple[T, int] | None]:
        """Any search comes before the first message, since that needs the solver."""
        caller.check_waiting()
        messages = start()
        return messages, self._next(caller, messages)

    def _next(self, caller: Caller, messages: Messages[T]) -> tuple[T, int] | None:
        if made := next(messages, None):  # leaving after the last message is no cancellation
            self.check_wanted(caller)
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
            self.metrics.count(method, outcome["status"])
            seconds = round(time.perf_counter() - began, 3)
            log("stream", method=method, peer=caller.peer, moves=sent, seconds=seconds, **outcome)


def _status(error: BaseException) -> str:
    if isinstance(error, HanoiError):
        return str(code_and_reason(error)[0].name)
    # Once its client has gone, a stream's generator is closed or its task is cancelled.
    return "CANCELLED" if isinstance(error, GeneratorExit | asyncio.CancelledError) else "UNKNOWN"
