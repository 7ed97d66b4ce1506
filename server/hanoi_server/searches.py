"""Keeps searches in a queue of their own, where they hold up nothing else.

On more than three pegs, some answers need a table of every board's distance from the goal. The core
makes one by a search, which may take a second, and caches it. Whether a call needs a search shows
only as it is worked out. So each call is first tried in the queue for calls of its own cost. If a
search is about to begin there, the work is dropped, and done again in the queue for searches.
There, all the calls that need the same table wait for one search.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NoReturn, TypeVar

from hanoi_api.costs import search_cost
from hanoi_core.internal import watching_searches
from hanoi_server.admission import Caller, Job, WorkQueue

T = TypeVar("T")


class SearchNeededError(Exception):
    """Ends a first try, just before its search would begin."""

    def __init__(self, search_key: Hashable, steps: int) -> None:
        self.search_key = search_key  # Calls that need the same table have equal keys.
        self.steps = steps


def without_searching(work: Callable[[], T]) -> T:
    """Does the work, or raises `SearchNeededError` if it needs a table that is not cached."""
    with watching_searches(_postpone):
        return work()


def _postpone(search: Hashable, _done: int, steps: int) -> NoReturn:
    raise SearchNeededError(search, steps)


@contextmanager
def as_one_search(steps: int) -> Iterator[None]:
    """Reports `steps`, the total of all the block's searches, as the cost of its first one."""
    try:
        yield
    except SearchNeededError as needed:
        raise SearchNeededError(needed.search_key, steps) from None


class Searches:
    """Runs work again after its `SearchNeededError`, and this time lets it search.

    `check_serving` raises once the server is stopping, and `check_waiting` once a caller has left.
    """

    def __init__(self, queue: WorkQueue, check_serving: Callable[[], None]) -> None:
        self._queue = queue
        self._check_serving = check_serving

    def run(self, caller: Caller, needed: SearchNeededError, work: Callable[[], T]) -> T:
        return self._queue.run(self._job(caller, needed), partial(self._searching, caller, work))

    async def run_async(
        self, caller: Caller, needed: SearchNeededError, work: Callable[[], T]
    ) -> T:
        job = self._job(caller, needed)
        return await self._queue.run_async(job, partial(self._searching, caller, work))

    def _job(self, caller: Caller, needed: SearchNeededError) -> Job:
        def check() -> None:
            self._check_serving()
            caller.check_waiting()

        return Job(search_cost(needed.steps), caller.deadline, check, needed.search_key)

    def _searching(self, caller: Caller, work: Callable[[], T]) -> T:
        def watch(search: Hashable, _done: int, _steps: int) -> None:
            self._check_serving()
            if not self._queue.is_shared(search):  # It is cancelled only if nobody else wants it.
                caller.check_waiting()

        with watching_searches(watch):
            return work()
