"""The one row that a journal holds, in each version. docs/robots.md describes the format."""

import json
import math
import sqlite3
import zlib
from typing import Any

from hanoi_robot.progress import HaltCode, Progress

APPLICATION_ID = b"HANO"
VERSION = 5
_COLUMNS = {
    "pegs": "INTEGER",
    "start": "BLOB",
    "goal": "BLOB",
    "plan_start": "BLOB",
    "plan": "INTEGER",
    "done": "TEXT",  # It may be far beyond 64 bits.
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
    "lap": "INTEGER",
    "laps": "TEXT",
    "new_zero": "TEXT",
}
# Each version added columns at the end. Those that an old journal lacks take Progress's defaults.
COLUMNS_IN_VERSION = {1: 12, 2: 13, 3: 15, 4: 17, VERSION: len(_COLUMNS)}
# Versions 1 and 2 have no halt codes, so we recognise the words that their writers used.
_OLD_HALTS = {
    "carrying on with --observed resets Grbl and homes it": HaltCode.ALARM,
    "put it back at its origin, or set its work zero again": HaltCode.ORIGIN,
}
_FLAGS = ("in_flight", "simulated")
_POINTS = ("zero", "new_zero")
_FOREVER = "forever"

Row = tuple[Any, ...]


def read_progress(connection: sqlite3.Connection) -> Progress:
    """Returns what a journal of any version holds. Raises DatabaseError if it is damaged."""
    with connection:
        connection.execute("BEGIN")  # A runner may change the version between our reads.
        if connection.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
            raise sqlite3.DatabaseError("it fails SQLite's integrity check")
        columns = list(_COLUMNS)[: COLUMNS_IN_VERSION[_version_of(connection)]]
        rows = connection.execute(f"SELECT {', '.join(columns)}, checksum FROM run").fetchall()
    if len(rows) == 1:
        *values, checksum = rows[0]
        if _checksum(tuple(values)) == checksum:
            return _decode(dict(zip(columns, values, strict=True)))
    raise sqlite3.DatabaseError("its record does not match its checksum")


def write_progress(connection: sqlite3.Connection, progress: Progress) -> None:
    """Replaces the row in one transaction, which also migrates an old journal."""
    row = _encode(progress)
    marks = ", ".join("?" for _ in row)
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        if _version_of(connection) != VERSION:
            _make_table(connection)
        connection.execute(f"REPLACE INTO run VALUES (1, {marks}, ?)", (*row, _checksum(row)))


def _decode(values: dict[str, Any]) -> Progress:
    values["done"] = int(values["done"])
    for name in _FLAGS:
        values[name] = bool(values[name])
    for name in _POINTS:
        if values.get(name):
            values[name] = tuple(json.loads(values[name]))
    if values.get("geometry"):
        values["geometry"] = json.loads(values["geometry"])
    if "laps" in values:
        values["laps"] = math.inf if values["laps"] == _FOREVER else int(values["laps"])
    if values["halt"] is not None:
        values["halt_code"] = HaltCode(values.get("halt_code") or _code_of_old(values["halt"]))
    return Progress(**values)


def _code_of_old(halt: str) -> HaltCode:
    for words, code in _OLD_HALTS.items():
        if words in halt:
            return code
    return HaltCode.FAULT


def _encode(progress: Progress) -> Row:
    values = dict(vars(progress))
    values["done"] = str(progress.done)
    for name in _FLAGS:
        values[name] = int(values[name])
    for name in (*_POINTS, "geometry"):
        values[name] = json.dumps(values[name]) if values[name] else None
    values["laps"] = _FOREVER if progress.laps == math.inf else str(progress.laps)
    values["halt_code"] = progress.halt_code.value if progress.halt_code else None
    return tuple(values[name] for name in _COLUMNS)


def _version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _make_table(connection: sqlite3.Connection) -> None:
    columns = ", ".join(f"{name} {kind}" for name, kind in _COLUMNS.items())
    connection.execute("DROP TABLE IF EXISTS run")
    connection.execute(f"CREATE TABLE run (id INTEGER PRIMARY KEY, {columns}, checksum INTEGER)")
    connection.execute(f"PRAGMA user_version = {VERSION}")


def _checksum(row: Row) -> int:
    """Returns a CRC-32. SQLite misses a changed value, and a wrong number moves a wrong disk."""
    return zlib.crc32(ascii(row).encode())
