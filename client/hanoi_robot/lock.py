"""One runner a journal.

The lock is on a file beside the journal: SQLite's own would shut `robot status` out too.
The system releases it when the runner dies, so a file that is left behind means nothing.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hanoi_core import InvalidInputError


def _lock_path(journal: Path) -> Path:
    return Path(f"{os.path.realpath(journal)}.lock")


@contextmanager
def locked(journal: Path) -> Iterator[None]:
    path = _lock_path(journal)
    with path.open("ab") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A runner that was just finishing may have removed the file that we opened.
            ours = os.path.samestat(os.fstat(file.fileno()), path.stat())
        except (BlockingIOError, FileNotFoundError):
            ours = False
        if not ours:
            raise InvalidInputError(f"the journal {journal} is in use by another runner")
        try:
            yield
        finally:
            if not os.fstat(file.fileno()).st_size:  # otherwise it is somebody's own file
                path.unlink(missing_ok=True)


def is_locked(journal: Path) -> bool:
    with suppress(FileNotFoundError), _lock_path(journal).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False
