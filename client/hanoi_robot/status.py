"""How a run stands, read from its journal while the runner may be at work."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from hanoi_core import InvalidInputError
from hanoi_robot.halts import HaltError, halt_error
from hanoi_robot.journal import is_in_use, read_journal
from hanoi_robot.progress import Progress

_POLL_SECONDS = 0.1
_MOST_FAILURES_IN_A_ROW = 20


class RunStatus(NamedTuple):
    state: str  # It is halted, finished, running or ready.
    progress: Progress

    @property
    def halt(self) -> HaltError | None:
        return halt_error(self.progress) if self.state == "halted" else None


def read_status(journal: Path, locking: bool = True) -> RunStatus:
    was_running = is_in_use(journal)
    progress = read_journal(journal, locking)
    if progress.halt is not None:
        state = "halted"
    elif progress.is_finished:
        state = "finished"
    elif was_running or is_in_use(journal):
        state = "running"
    else:
        state = "halted" if progress.in_flight else "ready"
    return RunStatus(state, progress)


def watch_status(journal: Path, pause: Callable[[float], object]) -> Iterator[RunStatus]:
    """Yields each change, until the run has finished or `pause(seconds)` returns true.

    It takes no lock on the journal, so even a suspended watcher cannot hold a run up. A reading
    may then fail because it met a write, and only repeated failures are an error.
    """
    last = None
    failures = 0
    while True:
        try:
            status = read_status(journal, locking=False)
        except InvalidInputError:
            failures += 1
            if failures == _MOST_FAILURES_IN_A_ROW:
                raise
        else:
            failures = 0
            if status != last:
                last = status
                yield status
            if status.state == "finished":
                return
        wants_to_end = pause(_POLL_SECONDS)
        if wants_to_end and last:
            return
