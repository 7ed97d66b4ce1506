"""How a program learns that a search is running.

A search takes up to a second, and any question about a board may turn out to need one. Whether
it does depends on which tables are cached, so no caller can know beforehand. The command line
wants to show a progress bar, and the server wants to run searches in a queue of their own.

So a watcher belongs to the work that a thread is doing, and not to a solution.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# It gets the search, the steps done, and the steps in all. Equal searches make the same table.
SearchWatcher = Callable[[Hashable, int, int], None]

search_watcher = ContextVar[SearchWatcher | None]("search_watcher", default=None)


@contextmanager
def watching_searches(watch: SearchWatcher) -> Iterator[None]:
    """Calls `watch` before each search begins, with 0 steps done, and about every millisecond.

    Whatever `watch` raises ends the search, and leaves no table behind.
    """
    token = search_watcher.set(watch)
    try:
        yield
    finally:
        search_watcher.reset(token)
