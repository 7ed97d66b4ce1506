"""A run's progress, durable in one SQLite file. docs/robots.md describes the format."""

import json
import logging
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from hanoi_core import InvalidInputError
from hanoi_robot.lock import locked
from hanoi_robot.progress import HaltCode, Progress

_APPLICATION_ID = b"HANO"
_VERSION = 4
_COLUMNS = {
    "pegs": "INTEGER",
    "start": "BLOB",
    "goal": "BLOB",
    "plan_start": "BLOB",
    "plan": "INTEGER",
    "done": "TEXT",  # may be far beyond 64 bits
    "in_flight": "INTEGER",
    "halt": "TEXT",
    "moves_made": "INTEGER",
    "observed": "BLOB",
    "moves_made_when_observed": "INTEGER",
    "simulated": "INTEGER",
    "rules": "TEXT",
    "halt_code": "TEXT",
    "zero": "TEXT",
    "seen": "BLOB",
    "geometry": "TEXT",
}
# Each version added columns at the end. Those that an old journal lacks take Progress's defaults.
_COLUMNS_IN_VERSION = {1: 12, 2: 13, 3: 15, _VERSION: len(_COLUMNS)}
# Versions 1 and 2 have no halt codes, so we recognise the words that their writers used.
_OLD_HALTS = {
    "carrying on with --observed resets Grbl and homes it": HaltCode.ALARM,
    "put it back at its origin, or set its work zero again": HaltCode.ORIGIN,
}
_FLAGS = ("in_flight", "simulated")
_BUSY_MILLISECONDS = 100
_TRIES_BEFORE_WARNING = 10


class Journal(NamedTuple):
    progress: Progress  # as it was found
    save: Callable[[Progress], None]
    lock: int | None


@contextmanager
def open_journal(path: Path | None, fresh: Progress) -> Iterator[Journal]:
    """Lock the journal, creating it from `fresh` if need be. With no path, nothing is kept."""
    if path is None:
        yield Journal(fresh, lambda progress: None, None)
        return

    def save(progress: Progress) -> None:
        with _explained(path):
            _write_when_free(connection, progress)

    with ExitStack() as stack:
        with _explained(path):
            lock = stack.enter_context(locked(path))
            if not path.exists():
                _create(Path(os.path.realpath(path)), fresh)
            connection = stack.enter_context(closing(_connect(path)))
            progress = _load(connection)
            connection.execute(f"PRAGMA busy_timeout = {_BUSY_MILLISECONDS}")
        yield Journal(progress, save, lock)


def _write_when_free(connection: sqlite3.Connection, progress: Progress) -> None:
    """Waits for as long as another program is reading. The machine is at rest meanwhile.

    SQLite's own waiting would block Ctrl-C, and every other reader too.
    """
    for tries in count(1):
        try:
            _write(connection, progress)
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        if tries == _TRIES_BEFORE_WARNING:
            logging.getLogger(__name__).warning("Waiting for another program to leave the journal.")
        time.sleep(_BUSY_MILLISECONDS / 1000)


def read_journal(path: Path, locking: bool = True) -> Progress:
    """With no `locking` it never delays a runner, but a write under way may look like damage."""
    with _explained(path), closing(_connect(path, locking)) as connection:
        return _load(connection)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InvalidInputError(f"cannot use the journal {path}: {error.strerror}") from None
    except sqlite3.OperationalError as error:
        raise InvalidInputError(f"cannot use the journal {path}: {error}") from None
    except (sqlite3.Error, UnicodeDecodeError) as error:
        raise InvalidInputError(f"the journal {path} is damaged: {error}") from None


def _create(path: Path, progress: Progress) -> None:
    """The file appears only once it is complete, so an empty or half-made one means damage."""
    unfinished = Path(f"{path}.{os.urandom(3).hex()}.partial")
    with unfinished.open("xb") as file, ExitStack() as cleanup:
        cleanup.callback(unfinished.unlink, missing_ok=True)
        with closing(sqlite3.connect(unfinished, isolation_level=None)) as draft:
            draft.execute("PRAGMA journal_mode = MEMORY")
            draft.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION_ID)}")
            _write(draft, progress)
        os.fsync(file.fileno())
        # SQLite would roll a deleted run back into the new file.
        Path(f"{path}-journal").unlink(missing_ok=True)
        unfinished.replace(path)


def _connect(path: Path, locking: bool = True) -> sqlite3.Connection:
    # The header is read by hand, since SQLite may write to a database merely by opening it.
    with path.open("rb") as file:
        header = file.read(100)
    if not header:
        raise InvalidInputError(f"the journal {path} is empty: delete it to begin a new run")
    if not header.startswith(b"SQLite format 3\0") or header[68:72] != _APPLICATION_ID:
        raise InvalidInputError(f"{path} is not a robot journal, or is damaged")
    if (version := int.from_bytes(header[60:64])) not in _COLUMNS_IN_VERSION:
        raise InvalidInputError(
            f"the journal {path} has format version {version}, and this program reads up to "
            f"{_VERSION}: it is damaged, or needs a newer hanoi-stream"
        )
    uri = f"{path.absolute().as_uri()}?immutable={int(not locking)}"
    connection = sqlite3.connect(uri, isolation_level=None, uri=True)
    # A rollback journal, not WAL, so that the one file holds everything and can be copied.
    connection.execute("PRAGMA synchronous = EXTRA")
    connection.execute("PRAGMA fullfsync = ON")
    return connection


def _load(connection: sqlite3.Connection) -> Progress:
    with connection:
        connection.execute("BEGIN")  # a runner may change the version between our reads
        if connection.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")
        columns = list(_COLUMNS)[: _COLUMNS_IN_VERSION[_version_of(connection)]]
        rows = connection.execute(f"SELECT {', '.join(columns)}, checksum FROM run").fetchall()
    if len(rows) != 1 or _checksum(rows[0][:-1]) != rows[0][-1]:
        raise sqlite3.DatabaseError("its record does not match its checksum")
    values = dict(zip(columns, rows[0], strict=False))
    values.update({flag: bool(values[flag]) for flag in _FLAGS}, done=int(values["done"]))
    if (halt := values["halt"]) is not None:
        values["halt_code"] = HaltCode(values.get("halt_code") or _code_of_old(halt))
    if values.get("zero"):
        values["zero"] = tuple(json.loads(values["zero"]))
    if values.get("geometry"):
        values["geometry"] = json.loads(values["geometry"])
    return Progress(**values)


def _code_of_old(halt: str) -> HaltCode:
    return next((code for words, code in _OLD_HALTS.items() if words in halt), HaltCode.FAULT)


def _version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _write(connection: sqlite3.Connection, progress: Progress) -> None:
    values = vars(progress) | {
        **{flag: int(getattr(progress, flag)) for flag in _FLAGS},
        "done": str(progress.done),
        "halt_code": progress.halt_code and progress.halt_code.value,
        "zero": progress.zero and json.dumps(progress.zero),
        "geometry": progress.geometry and json.dumps(progress.geometry),
    }
    row = tuple(values[name] for name in _COLUMNS)
    with connection:
        connection.execute("BEGIN IMMEDIATE")  # an old journal is migrated whole or not at all
        if _version_of(connection) != _VERSION:
            _make_table(connection)
        marks = "?, " * len(row)
        connection.execute(f"REPLACE INTO run VALUES (1, {marks}?)", (*row, _checksum(row)))


def _make_table(connection: sqlite3.Connection) -> None:
    columns = "".join(f"{name} {kind}, " for name, kind in _COLUMNS.items())
    connection.execute("DROP TABLE IF EXISTS run")
    connection.execute(f"CREATE TABLE run (id INTEGER PRIMARY KEY, {columns}checksum INTEGER)")
    connection.execute(f"PRAGMA user_version = {_VERSION}")


def _checksum(row: tuple[object, ...]) -> int:
    """SQLite does not notice a changed value, and a wrong move number would move a wrong disk."""
    return zlib.crc32(ascii(row).encode())
