"""What surrounds a call, over gRPC or HTTP: admission, metrics and the log line.

gRPC gives each call a thread, on which it waits. HTTP's calls share an event loop, and use the
`_async` forms, which hold no thread while they wait.
"""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from hanoi_api.costs import CHEAP, TRIVIAL
from hanoi_api.statuses import code_and_reason
from hanoi_core import HanoiError
from hanoi_core.internal import MAX_SEARCH_STEPS
from hanoi_server.admission import MOST_WAITING, Caller, Job, LoopSlot, StreamLimiter, WorkQueue
from hanoi_server.log import log
from hanoi_server.metrics import Metrics
from hanoi_server.searches import Searches, SearchNeededError, without_searching

T = TypeVar("T")
Work = Callable[[], T]
Messages = Iterator[tuple[bytes, int]]  # Each message comes with the number of moves in it.

# These are the turns that one queue holds.
_MOST_CHEAP = 256
_MOST_COSTLY = 32
# Each queued call has a thread. Some are spare, so that a full server still answers.
LOOKUP_THREADS = 2 * _MOST_CHEAP + 2 * _MOST_COSTLY + MOST_WAITING + 64


class Calls:
    def __init__(self, max_streams: int, max_search: int) -> None:
        self.streams = StreamLimiter(max_streams)
        self.max_search = min(max_search, MAX_SEARCH_STEPS)
        self._singles = WorkQueue("single look-ups", _MOST_CHEAP)
        self._cheap = WorkQueue("cheap batches", _MOST_CHEAP)
        self._costly = WorkQueue("costly batches", _MOST_COSTLY)
        searches = WorkQueue("searches", _MOST_COSTLY)
        self._searches = Searches(searches, self.streams.check_serving)
        # Streams make one message at a time: gRPC's under this lock, and HTTP's in this slot.
        self._stream_lock = threading.Lock()
        self._stream_slot = LoopSlot()
        queues = self._singles, self._cheap, self._costly, searches
        self.metrics = Metrics(lambda: self.streams.open, lambda: sum(map(len, queues)))

    @contextmanager
    def lookup(self, method: str) -> Iterator[None]:
        """Counts and times the whole of a look-up: reading its request, and then `compute`."""
        began = time.perf_counter()
        status = "OK"
        try:
            yield
        except BaseException as error:
            status = _status(error)
            raise
        finally:
            self.metrics.count(method, status, time.perf_counter() - began)

    def compute(self, caller: Caller, cost: int, work: Work[T], is_batch: bool) -> T:
        """Does a look-up's work, which waits only for others of its own kind."""
        try:
            if cost <= TRIVIAL:
                return without_searching(work)
            queue = self._queue_for(cost, is_batch)
            # Cheap calls end soon enough to be answered even by a server that is stopping.
            check = caller.check_waiting if cost <= CHEAP else partial(self.check_wanted, caller)
            return queue.run(Job(cost, caller.deadline, check), partial(without_searching, work))
        except SearchNeededError as needed:
            return self._searches.run(caller, needed, work)

    async def compute_async(
        self, caller: Caller, cost: int, work: Work[T], is_batch: bool = False
    ) -> T:
        self.streams.check_serving()  # HTTP has no health check to tell a proxy.
        try:
            if cost <= TRIVIAL:
                return without_searching(work)
            queue = self._queue_for(cost, is_batch)
            job = Job(cost, caller.deadline, partial(self.check_wanted, caller))
            return await queue.run_async(job, partial(without_searching, work))
        except SearchNeededError as needed:
            return await self._searches.run_async(caller, needed, work)

    def _queue_for(self, cost: int, is_batch: bool) -> WorkQueue:
        if cost > CHEAP:
            return self._costly
        return self._cheap if is_batch else self._singles

    def check_wanted(self, caller: Caller) -> None:
        """Raises if the server is stopping or the caller has left. Long work calls it often."""
        self.streams.check_serving()
        caller.check_waiting()

    def stream(
        self, method: str, caller: Caller, start: Work[Messages]
    ) -> Generator[bytes, None, None]:
        """Yields a stream's messages. `start` solves the puzzle, so only it may search."""

        def begin() -> Messages:
            caller.check_waiting()
            return start()

        with self._admitted(method, caller) as count_sent:
            try:
                with self._stream_lock:
                    messages = without_searching(begin)
            except SearchNeededError as needed:
                messages = self._searches.run(caller, needed, begin)
            while True:
                with self._stream_lock:
                    made = next(messages, None)
                if made is None:  # A caller who leaves after the last message cancels nothing.
                    return
                self.check_wanted(caller)
                message, moves = made
                yield message
                count_sent(moves)

    @contextmanager
    def stream_async(self, method: str, caller: Caller) -> Iterator["AsyncStream"]:
        """Holds a stream's place until the block ends. An error in the block is its status."""
        with self._admitted(method, caller) as count_sent:
            check = partial(self.check_wanted, caller)
            yield AsyncStream(caller, check, count_sent, self._stream_slot, self._searches)

    @contextmanager
    def _admitted(self, method: str, caller: Caller) -> Iterator[Callable[[int], None]]:
        """Admits a stream, and logs its end. Yields a function that counts the moves sent."""
        began = time.perf_counter()
        sent = 0
        outcome = {"status": "OK"}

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


class AsyncStream:
    """An admitted stream on the event loop. Each step of its work takes turns with the others'."""

    def __init__(
        self,
        caller: Caller,
        check_wanted: Callable[[], None],
        count_sent: Callable[[int], None],
        slot: LoopSlot,
        searches: Searches,
    ) -> None:
        self.count_sent = count_sent
        self._caller = caller
        self._check_wanted = check_wanted
        self._slot = slot
        self._searches = searches
        self._is_quick = False

    async def begin(self, start: Work[T]) -> T:
        """Takes the first step, which is the only one that may search."""

        def begin() -> T:
            self._caller.check_waiting()
            return start()

        try:
            result, _ = await self._slot.run(partial(without_searching, begin))
        except SearchNeededError as needed:
            result = await self._searches.run_async(self._caller, needed, begin)
        return result

    async def step(self, work: Work[T]) -> T:
        """Takes a further step. It is expected to be quick if the last one was."""
        result, self._is_quick = await self._slot.run(work, self._is_quick)
        return result

    async def each(self, items: Iterator[T]) -> AsyncGenerator[T, None]:
        """Yields each item, made in a step of its own, for as long as the stream is wanted."""
        self._is_quick = False
        make_next = partial(next, items, None)
        while (item := await self.step(make_next)) is not None:
            self._check_wanted()
            yield item


def _status(error: BaseException) -> str:
    if isinstance(error, HanoiError):
        code, _ = code_and_reason(error)
        return str(code.name)
    # Once its client has gone, a generator is closed, a task is cancelled or a write fails.
    if isinstance(error, GeneratorExit | asyncio.CancelledError | OSError):
        return "CANCELLED"
    return "UNKNOWN"
