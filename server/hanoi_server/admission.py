"""Which calls the server takes on, and when each may compute.

Python runs one thread at a time and shares that time among all that want it, so a health check
beside a hundred busy threads takes a hundred times as long. Here only a few compute at once, and
the rest sleep. gRPC's own `maximum_concurrent_rpcs` would refuse health checks too.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from typing import NamedTuple, TypeVar

from hanoi_api.costs import CHEAP
from hanoi_api.statuses import CallerGoneError, QueueFullError, ServerFullError, ServerStoppingError

T = TypeVar("T")

MOST_WAITING = 1_024  # This is for one queue, and counts each call that shares a search.
_POLL_SECONDS = 0.25
_QUICK_SECONDS = 0.001
_DECAY = 0.8  # Older calls keep this weight in the moving average, after each new one.
# Expected times are multiplied by this, or one slow call would make the next one late too.
_MARGIN = 1.5


class Caller(NamedTuple):
    """Whoever is waiting for an answer, over gRPC or HTTP."""

    peer: str
    is_waiting: Callable[[], bool]
    deadline: float = math.inf  # It is a time by time.monotonic().

    def check_waiting(self) -> None:
        if not self.is_waiting() or time.monotonic() > self.deadline:
            raise CallerGoneError("the call was cancelled, or its deadline has passed")


class Job(NamedTuple):
    """What a queue must know of a call."""

    cost: int
    deadline: float
    check: Callable[[], None]  # It raises once the call is no longer wanted.
    search: Hashable = None  # It names the search that the call needs, if any.


class WorkQueue:
    """One slot, which calls acquire in the order in which they came.

    Calls that need the same search share one turn. The first of them makes the search, and the
    others follow it at once and find the table cached. So the others cost nothing, and `limit`
    counts turns. Any other call has a turn to itself.
    """

    def __init__(self, kind: str, limit: int) -> None:
        self._kind = kind
        self._limit = limit
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1)
        # Each call has a future, which is done once the call has the slot. The first call has it.
        self._turns: dict[Hashable, list[Future[None]]] = {}
        self._waiting = 0
        self._waiting_cost = 0
        # These are moving totals of recent calls. They begin with a hopeful guess.
        self._recent_seconds = 0.0
        self._recent_cost = float(CHEAP)

    def __len__(self) -> int:
        return self._waiting

    def is_shared(self, search: Hashable) -> bool:
        return len(self._turns.get(search, ())) > 1

    def run(self, job: Job, work: Callable[[], T]) -> T:
        """Waits and works on the caller's own thread."""
        with self._queued(job) as (slot, job):
            while not wait([slot], _POLL_SECONDS).done:
                job.check()
            return self._run_at_head(job, work)

    async def run_async(self, job: Job, work: Callable[[], T]) -> T:
        """Takes a thread only once it has the slot."""
        with ExitStack() as stack:
            slot, job = stack.enter_context(self._queued(job))
            acquired = asyncio.wrap_future(slot)
            while not acquired.done():
                job.check()
                await asyncio.wait([acquired], timeout=_POLL_SECONDS)
            working = self._thread.submit(self._run_at_head, job, work)
            # Cancelling this task does not stop the work, which keeps the slot until it ends.
            place = stack.pop_all()
            working.add_done_callback(lambda _: place.close())
        return await asyncio.wrap_future(working)

    @contextmanager
    def _queued(self, job: Job) -> Iterator[tuple[Future[None], Job]]:
        """Holds a place in the queue. Yields its future, and the job at the cost that it adds."""
        slot = Future[None]()
        turn = job.search or slot
        with self._lock:
            if turn in self._turns:
                job = job._replace(cost=0)
            self._join(turn, slot, job)
        try:
            yield slot, job
        finally:
            with self._lock:
                self._leave(turn, slot, job)

    def _join(self, turn: Hashable, slot: Future[None], job: Job) -> None:
        if self._waiting >= MOST_WAITING:
            raise _busy(f"{MOST_WAITING:,} calls are waiting for {self._kind} already")
        if not self._turns:
            slot.set_result(None)
        elif turn not in self._turns:
            if len(self._turns) >= self._limit:
                raise _busy(f"{self._limit} {self._kind} are waiting already")
            self._refuse_if_late(job.cost + self._waiting_cost, job.deadline)
        self._turns.setdefault(turn, []).append(slot)
        self._waiting += 1
        self._waiting_cost += job.cost

    def _leave(self, turn: Hashable, slot: Future[None], job: Job) -> None:
        self._waiting -= 1
        self._waiting_cost -= job.cost
        self._turns[turn].remove(slot)
        if not self._turns[turn]:
            del self._turns[turn]
        if self._turns and slot.done():  # This call had the slot, so it passes the slot on.
            next_turn = next(iter(self._turns.values()))
            next_turn[0].set_result(None)

    def _run_at_head(self, job: Job, work: Callable[[], T]) -> T:
        job.check()
        if not job.cost:  # Its time would say nothing about the calls that have a cost.
            return work()
        if len(self._turns) > 1:  # Work that would end too late only delays the others.
            self._refuse_if_late(job.cost, job.deadline)
        began = time.monotonic()
        try:
            answer = work()
        except CallerGoneError:  # It was cut short, so its time counts only if it is too long.
            seconds = time.monotonic() - began
            if seconds > self._expected_seconds(job.cost):
                self._record(seconds, job.cost)
            raise
        self._record(time.monotonic() - began, job.cost)
        return answer

    def _refuse_if_late(self, cost: int, deadline: float) -> None:
        if time.monotonic() + _MARGIN * self._expected_seconds(cost) > deadline:
            raise _busy("this call would not finish before its deadline")

    def _expected_seconds(self, cost: int) -> float:
        return cost * self._recent_seconds / self._recent_cost

    def _record(self, seconds: float, cost: int) -> None:
        """Averages totals, not ratios, so that one small, slow call barely moves the estimate."""
        self._recent_seconds = _DECAY * self._recent_seconds + seconds
        self._recent_cost = _DECAY * self._recent_cost + cost


def _busy(cause: str) -> QueueFullError:
    return QueueFullError(f"the server is busy: {cause}; try again later, or another replica")


class LoopSlot:
    """Runs an event loop's work one piece at a time, and lets the loop go round between pieces."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._on_loop = asyncio.Lock()

    async def run(self, work: Callable[[], T], is_quick: bool = False) -> tuple[T, bool]:
        """Returns the result, and whether the work was quick. Quick work gets no thread."""
        if not is_quick:
            return await asyncio.wrap_future(self._thread.submit(_timed, work))
        async with self._on_loop:
            await asyncio.sleep(0)
            return _timed(work)


def _timed(work: Callable[[], T]) -> tuple[T, bool]:
    began = time.thread_time()
    result = work()
    is_quick = time.thread_time() - began < _QUICK_SECONDS
    return result, is_quick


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
        """Ends each stream at its next message, and waits for them. A stalled one never ends."""
        self._draining = True
        with self._changed:
            self._changed.wait_for(lambda: self.open == 0, seconds)
