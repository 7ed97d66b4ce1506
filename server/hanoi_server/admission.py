"""Which calls the server takes on, and when each may compute.

Python runs one thread at a time and shares that time among all that want it, so a health check
beside a hundred busy threads takes a hundred times as long. Here only a few compute at once, and
the rest sleep. gRPC's own `maximum_concurrent_rpcs` would refuse health checks too.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from hanoi_api.costs import CHEAP
from hanoi_api.statuses import CallerGoneError, QueueFullError, ServerFullError, ServerStoppingError

T = TypeVar("T")

_POLL_SECONDS = 0.25
_QUICK_SECONDS = 0.001
_DECAY = 0.8  # the weight that older calls keep in the moving average, after each new one
_MARGIN = 1.5  # a full queue sits at the edge of its deadlines, where any slow call wastes the next


class Caller(NamedTuple):
    """Whoever is waiting for an answer, over gRPC or HTTP."""

    peer: str
    is_waiting: Callable[[], bool]
    deadline: float = math.inf  # by time.monotonic()

    def check_waiting(self) -> None:
        if not self.is_waiting() or time.monotonic() > self.deadline:
            raise CallerGoneError("the call was cancelled, or its deadline has passed")


class Job(NamedTuple):
    """What a queue must know of a call."""

    cost: int
    deadline: float
    check: Callable[[], None]  # raises once the call is no longer wanted


class WorkQueue:
    """One slot, which calls acquire in the order in which they came."""

    def __init__(self, kind: str, limit: int) -> None:
        self._kind, self._limit = kind, limit
        self._lock = threading.Lock()
        # Each call's future, which is done once it has the slot, and its cost. The first has it.
        self._calls: dict[Future[None], int] = {}
        self._seconds, self._cost = 0.0, float(CHEAP)  # of recent calls; at first, a hopeful guess

    def __len__(self) -> int:
        return len(self._calls)

    def run(self, job: Job, work: Callable[[], T]) -> T:
        """Waits and works on the caller's own thread."""
        with self._queued(job) as slot:
            while not wait([slot], _POLL_SECONDS).done:
                job.check()
            return self._run_at_head(job, work)

    async def run_async(self, job: Job, work: Callable[[], T]) -> T:
        """Takes a thread only once it has the slot."""
        with self._queued(job) as slot:
            acquired = asyncio.wrap_future(slot)
            while not acquired.done():
                job.check()
                await asyncio.wait([acquired], timeout=_POLL_SECONDS)
            return await asyncio.to_thread(self._run_at_head, job, work)

    @contextmanager
    def _queued(self, job: Job) -> Iterator[Future[None]]:
        slot = Future[None]()
        with self._lock:
            if len(self._calls) >= self._limit:
                raise _busy(f"{self._limit} {self._kind} are waiting already")
            if self._calls:
                self._refuse_if_late(job.cost + sum(self._calls.values()), job.deadline)
            else:
                slot.set_result(None)
            self._calls[slot] = job.cost
        try:
            yield slot
        finally:
            with self._lock:
                del self._calls[slot]
                if self._calls and slot.done():
                    next(iter(self._calls)).set_result(None)

    def _run_at_head(self, job: Job, work: Callable[[], T]) -> T:
        job.check()
        if len(self._calls) > 1:  # work that ends too late would only rob the others
            self._refuse_if_late(job.cost, job.deadline)
        began = time.monotonic()
        try:
            answer = work()
        except CallerGoneError:  # the whole would have taken longer still
            if time.monotonic() - began > self._expected_seconds(job.cost):
                self._record(time.monotonic() - began, job.cost)
            raise
        self._record(time.monotonic() - began, job.cost)
        return answer

    def _refuse_if_late(self, cost: int, deadline: float) -> None:
        if time.monotonic() + _MARGIN * self._expected_seconds(cost) > deadline:
            raise _busy("this call would not finish before its deadline")

    def _expected_seconds(self, cost: int) -> float:
        return cost * self._seconds / self._cost

    def _record(self, seconds: float, cost: int) -> None:
        """Totals, not ratios: one small call that was slow must not condemn a large one."""
        self._seconds, self._cost = _DECAY * self._seconds + seconds, _DECAY * self._cost + cost


def _busy(cause: str) -> QueueFullError:
    return QueueFullError(f"the server is busy: {cause}; try again later, or another replica")


class LoopSlot:
    """Runs an event loop's work one piece at a time, and lets the loop go round between pieces."""

    def __init__(self) -> None:
        self._thread, self._on_loop = ThreadPoolExecutor(1), asyncio.Lock()

    async def run(self, work: Callable[[], T], is_quick: bool = False) -> tuple[T, bool]:
        """Also says if it was quick. Quick work is not worth a hand-over to a thread."""
        if not is_quick:
            return await asyncio.wrap_future(self._thread.submit(_timed, work))
        async with self._on_loop:
            await asyncio.sleep(0)
            return _timed(work)


def _timed(work: Callable[[], T]) -> tuple[T, bool]:
    began = time.thread_time()
    return work(), time.thread_time() - began < _QUICK_SECONDS


class StreamLimiter:
    """Caps the open streams, and ends them when the server stops."""

    def __init__(self, limit: int) -> None:
        self.open = 0
        self._limit = limit
        self._draining = False
        self._changed = threading.Condition()

    @contextmanager
    def admit(self) -> Iterator[None]:
        self.check_serving()
        with self._changed:
            if self.open >= self._limit:
                raise ServerFullError(
                    f"the server is full: its limit on open streams is {self._limit:,}; "
                    "try again later, or another replica"
                )
            self.open += 1
        try:
            yield
        finally:
            with self._changed:
                self.open -= 1
                self._changed.notify_all()

    def check_serving(self) -> None:
        if self._draining:
            raise ServerStoppingError("the server is stopping: carry on with another replica")

    def drain(self, seconds: float) -> None:
        """End each stream at its next message, and wait for them. A stalled one never ends."""
        self._draining = True
        with self._changed:
            self._changed.wait_for(lambda: self.open == 0, seconds)
