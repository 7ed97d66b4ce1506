"""A progress bar on stderr, for work that turns out to be long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Self

from hanoi_core.internal import watching_searches
from hanoi_text.quantities import duration

if TYPE_CHECKING:
    from rich.progress import Progress

_REDRAW_SECONDS = 0.1


class ProgressBar:
    """A bar that shows after `delay` seconds, and only if stderr is a terminal."""

    def __init__(self, wanted: bool = True, delay: float = 0.5, unit: str = "moves") -> None:
        self._unit = unit
        self._wanted = wanted and sys.stderr.isatty()
        self._began = time.monotonic()
        self._due = self._began + delay
        self._done_at_start: int | None = None
        self._bar: Progress | None = None

    def update(self, done: int, total: int) -> None:
        if self._done_at_start is None:
            self._done_at_start = done
        if not self._wanted or not total:
            return
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + _REDRAW_SECONDS
        done_here = done - self._done_at_start
        text = f"{done_here:,} {self._unit}"
        if done_here:
            rate = done_here / (now - self._began)
            text += f", {duration(total - done, rate)} left"
        bar = self._bar or self._open()
        # The bar gets a fraction, because the total may be too large for a float.
        bar.update(bar.task_ids[0], completed=done / total, description=text, refresh=True)

    def _open(self) -> "Progress":
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn

        self._bar = Progress(
            BarColumn(bar_width=20),
            TaskProgressColumn(),
            "{task.description}",
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        self._bar.add_task("", total=1)
        self._bar.start()
        return self._bar

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()


@contextmanager
def showing_searches() -> Iterator[None]:
    """Gives each search a bar of its own, which goes when the search ends."""
    bar = ProgressBar(wanted=False)

    def watch(_search: object, done: int, steps: int) -> None:
        nonlocal bar
        if done == 0:
            bar = shown.enter_context(ProgressBar(unit="steps of the search"))
        bar.update(done, steps)
        if done == steps:
            shown.close()

    with ExitStack() as shown, watching_searches(watch):
        yield
