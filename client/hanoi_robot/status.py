"""How a run stands, read from its journal while the runner may be at work."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from hanoi_core import InvalidInputError
from hanoi_robot.journal import read_journal
from hanoi_robot.lock import is_locked
from hanoi_robot.progress import HaltError, Progress, halt_error

_POLL_SECONDS = 0.1
_MOST_FAILED_READS = 20  # in a row


class RunStatus(NamedTuple):
    state: str  # halted, finished, running or ready
    progress: Progress
    halt: HaltError | None


def read_status(journal: Path, locking: bool = True) -> RunStatus:
    was_running = is_locked(journal)
    progress = read_journal(journal, locking)
    if progress.halt is not None:
        state = "halted"
    elif progress.done == progress.solve_plan().total_moves:
        state = "finished"
    elif was_running or is_locked(journal):
        state = "running"
    else:
        state = "halted" if progress.in_flight else "ready"
    return RunStatus(state, progress, halt_error(progress) if state == "halted" else None)


def watch_status(journal: Path, pause: Callable[[float], object]) -> Iterator[RunStatus]:
    """Each change, until the run has finished or `pause(seconds)` returns true.

    It takes no lock on the journal, so even a suspended watcher cannot hold a run up. A reading
    may then fail because it met a write, and only repeated failures are an error.
    """
    last, failures = None, 0
    while True:
        try:
            status, failures = read_status(journal, locking=False), 0
        except InvalidInputError:
            if (failures := failures + 1) == _MOST_FAILED_READS:
                raise
        else:
            if not last or (status.state, status.progress) != (last.state, last.progress):
                yield (last := status)
        if (last and last.state == "finished") or (pause(_POLL_SECONDS) and last):
            return
