"""An export's folder: the record of its job, its parts, and the mark that it is finished.

Readers of tables pass over names that begin with `_` or `.`, so only whole parts have other names.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from hanoi_cli.exporting.job import Job
from hanoi_cli.whole_file import give_name
from hanoi_core import InvalidInputError
from hanoi_core.support.words import brief

RECORD = "_export.json"
_VERSION = 1
_FINISHED = "_SUCCESS"
_PARTIALS = ".hanoi-*.partial"


def missing_parts(folder: Path, job: Job) -> list[int]:
    """Refuses a folder that holds anything but this job."""
    found = {path.name for path in folder.glob("*") if not path.match(_PARTIALS)}
    parts = {job.name(part): part for part in job.parts}
    foreign = found
    if RECORD in found:
        _check_record(folder, job)
        # Once the folder is ours, it may gain hidden files such as .DS_Store.
        foreign = {name for name in found - {RECORD, _FINISHED, *parts} if name[0] != "."}
    if foreign:
        raise InvalidInputError(
            f"{folder} holds other files, such as {brief(min(foreign))}: choose a new folder"
        )
    return [part for name, part in parts.items() if name not in found]


def _check_record(folder: Path, job: Job) -> None:
    try:
        record = json.loads((folder / RECORD).read_bytes())
        version = record["version"]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InvalidInputError(f"{folder / RECORD} is not the record of an export") from None
    if version != _VERSION:
        raise InvalidInputError(
            f"{folder / RECORD} has format version {brief(version)}, and this release "
            f"reads {_VERSION}: upgrade hanoi-stream, or choose a new folder"
        )
    for name, value in job.record().items():
        if record.get(name) != value:
            raise InvalidInputError(
                f"{folder} holds another job, with {name} {brief(record.get(name))} and not "
                f"{brief(value)}: repeat that job's options, or choose a new folder"
            )


def begin(folder: Path, job: Job) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / RECORD).exists():
        record = json.dumps({"version": _VERSION, **job.record()}, indent=2)
        write_whole(folder / RECORD, [f"{record}\n".encode()])
    _check_record(folder, job)  # another export may have begun at the same moment
    (folder / _FINISHED).unlink(missing_ok=True)
    _sync(folder)


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    # A name of its own, since a worker that was given up for lost may still be writing this part.
    partial = path.with_name(_PARTIALS.replace("*", os.urandom(8).hex()))
    try:
        with partial.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if not path.exists():
            give_name(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def finish(folder: Path, job: Job) -> None:
    if missing := missing_parts(folder, job):
        raise InvalidInputError(
            f"{folder / job.name(missing[0])} was written, but is not there: "
            "check that the workers share this folder, and run the same command again"
        )
    for abandoned in folder.glob(_PARTIALS):
        abandoned.unlink(missing_ok=True)
    _sync(folder)  # so that after a power cut, the mark is never there without the parts
    if not (folder / _FINISHED).exists():
        (folder / _FINISHED).touch()


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
