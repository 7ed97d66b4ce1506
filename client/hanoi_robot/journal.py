"""The SQLite file that keeps a run's progress: how it is made, locked, opened and written."""

import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from hanoi_core import InvalidInputError
from hanoi_robot.journal_format import (
    APPLICATION_ID,
    COLUMNS_IN_VERSION,
    VERSION,
    read_progress,
    write_progress,
)
from hanoi_robot.progress import HaltCode, Progress
from hanoi_support.durable import drafting
from hanoi_support.locks import is_locked, locked

_BUSY_MILLISECONDS = 100
_TRIES_BEFORE_WARNING = 10
# SQLite's header has our two numbers at these places.
_HEADER_BYTES = 100
_VERSION_FIELD = slice(60, 64)
_APPLICATION_FIELD = slice(68, 72)


class Journal:
    """A journal that keeps nothing, for a run that has none."""

    lock: int | None = None  # The journal stays locked while any process has this descriptor.

    def __init__(self, progress: Progress) -> None:
        self.progress = progress  # It stays as it was found.

    def save(self, progress: Progress) -> None:
        """Returns once the progress would survive a power cut."""

    def note_halt(self, text: str) -> None:
        """Keeps a halt's text until the next `save`, without waiting for a disk or for a reader.

        If the runner were killed before that save, a fault would otherwise look like a mere crash,
        after which `--reconnects` starts the machine again.
        """


class _FileJournal(Journal):
    def __init__(self, path: Path, connection: sqlite3.Connection, lock: int) -> None:
        self._saved = read_progress(connection)
        super().__init__(_with_noted_halt(self._saved, path))
        connection.execute(f"PRAGMA busy_timeout = {_BUSY_MILLISECONDS}")
        self.lock = lock
        self._path = path
        self._connection = connection
        self._note = _note_path(path)
        self._has_note = self._note.exists()

    def save(self, progress: Progress) -> None:
        if progress != self._saved:
            with _explained(self._path):
                _write_when_free(self._connection, progress)
            self._saved = progress
        if self._has_note:
            with _explained(self._path):
                self._note.unlink(missing_ok=True)
            self._has_note = False

    def note_halt(self, text: str) -> None:
        self._has_note = True
        with suppress(OSError):  # Nothing may keep the machine from being stopped.
            self._note.write_text(text, encoding="utf-8", errors="replace")


@contextmanager
def open_journal(path: Path | None, fresh: Progress) -> Iterator[Journal]:
    """Locks the journal, and creates it from `fresh` if need be. With no path, nothing is kept."""
    if path is None:
        yield Journal(fresh)
        return
    with ExitStack() as stack:
        with _explained(path):
            lock = stack.enter_context(_locking(path))
            if not path.exists():
                _note_path(path).unlink(missing_ok=True)  # It is of a journal that was deleted.
                _create(Path(os.path.realpath(path)), fresh)
            connection = stack.enter_context(closing(_connect(path)))
            journal = _FileJournal(path, connection, lock)
        yield journal


def read_journal(path: Path, locking: bool = True) -> Progress:
    """Returns a journal's progress.

    With no `locking` it never delays a runner, but a write under way may look like damage.
    """
    with _explained(path), closing(_connect(path, locking)) as connection:
        return _with_noted_halt(read_progress(connection), path)


def _with_noted_halt(progress: Progress, path: Path) -> Progress:
    """Adds a halt that was noted beside the journal, and was never saved."""
    try:
        text = _note_path(path).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return progress
    if progress.halt_code in (None, HaltCode.LOST):
        return replace(
            progress, halt=text or "its cause could not be written", halt_code=HaltCode.FAULT
        )
    return progress


def is_in_use(path: Path) -> bool:
    """Returns whether a runner, or a controller that it started, holds the journal."""
    with _explained(path):
        return is_locked(_lock_path(path))


def _locking(path: Path) -> AbstractContextManager[int]:
    lock = _lock_path(path)
    refusal = (
        f"the journal {path} is in use by another runner, or by a controller that has "
        f"outlived its runner and may still be moving. Let it end, or end it: it has {lock} open"
    )
    return locked(lock, refusal)


def _lock_path(path: Path) -> Path:
    """Returns a file beside the journal. SQLite's own lock would shut `robot status` out too."""
    return Path(f"{os.path.realpath(path)}.lock")


def _note_path(path: Path) -> Path:
    return Path(f"{os.path.realpath(path)}.unsaved-halt")


def _write_when_free(connection: sqlite3.Connection, progress: Progress) -> None:
    """Waits for as long as another program is reading. The machine is at rest meanwhile.

    SQLite's own waiting would block Ctrl-C, and every other reader too.
    """
    for tries in count(1):
        try:
            write_progress(connection, progress)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        if tries == _TRIES_BEFORE_WARNING:
            logging.getLogger(__name__).warning("Waiting for another program to leave the journal.")
        time.sleep(_BUSY_MILLISECONDS / 1000)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turns the system's errors and SQLite's into ours, which name the journal."""
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"cannot use the journal {path}: {error.strerror}") from None
    except sqlite3.OperationalError as error:
        raise InvalidInputError(f"cannot use the journal {path}: {error}") from None
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise InvalidInputError(f"the journal {path} is damaged: {error}") from None


def _create(path: Path, progress: Progress) -> None:
    """Makes a file that appears only once it is complete, so a half-made one means damage."""
    with drafting(path) as draft:
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.execute("PRAGMA journal_mode = MEMORY")
            connection.execute(f"PRAGMA application_id = {int.from_bytes(APPLICATION_ID)}")
            write_progress(connection, progress)
        # SQLite would roll a deleted run back into the new file.
        Path(f"{path}-journal").unlink(missing_ok=True)


def _connect(path: Path, locking: bool = True) -> sqlite3.Connection:
    _check_header(path)
    uri = f"{path.absolute().as_uri()}?immutable={0 if locking else 1}"
    connection = sqlite3.connect(uri, isolation_level=None, uri=True)
    # We keep the rollback journal, not WAL, so that the one file holds all and can be copied.
    connection.execute("PRAGMA synchronous = EXTRA")
    connection.execute("PRAGMA fullfsync = ON")
    return connection


def _check_header(path: Path) -> None:
    """Reads the header by hand, since SQLite may write to a database merely by opening it."""
    with path.open("rb") as file:
        header = file.read(_HEADER_BYTES)
    if not header:
        raise InvalidInputError(f"the journal {path} is empty: delete it to begin a new run")
    if not header.startswith(b"SQLite format 3\0") or header[_APPLICATION_FIELD] != APPLICATION_ID:
        raise InvalidInputError(f"{path} is not a robot journal, or is damaged")
    version = int.from_bytes(header[_VERSION_FIELD])
    if version not in COLUMNS_IN_VERSION:
        raise InvalidInputError(
            f"the journal {path} has format version {version}, and this program reads up to "
            f"{VERSION}: it is damaged, or needs a newer hanoi-stream"
        )
