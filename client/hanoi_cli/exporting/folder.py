"""An export's folder: its job, the record of that job, its parts, and the mark that it is finished.

Readers of tables pass over names that begin with `_` or `.`, so only whole parts have other names.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from hanoi_cli.whole_file import give_name
from hanoi_core import InvalidInputError
from hanoi_support.words import brief
from hanoi_text.formats import FORMATS

RECORD = "_export.json"
_VERSION = 1
_FINISHED = "_SUCCESS"
_PARTIALS = ".hanoi-*.partial"
_MOST_PARTS = 100_000  # each takes memory in the scheduler while it waits
_USUAL_PART_MOVES = 1 << 24
_USUAL_MOST_PARTS = 10_000


class ExportJob(NamedTuple):
    """What an export writes. It travels to the workers."""

    puzzle: dict[str, Any]  # the arguments of `solve`
    first: int
    last: int
    part_moves: int
    format: str
    levels: bool

    def record(self) -> dict[str, object]:
        """Move numbers and counts are strings, so that no reader of JSON rounds them."""
        numbers = {name: str(getattr(self, name)) for name in ("first", "last", "part_moves")}
        return {**self.puzzle, **numbers, "format": self.format, "levels": self.levels}

    @property
    def parts(self) -> range:
        """Their numbers. An empty range has one part too, which gives the columns."""
        return range(1, max(0, self.last - self.first) // self.part_moves + 2)

    def name(self, part: int) -> str:
        return f"part-{part:06}{FORMATS[self.format].ending}"

    def ends(self, part: int) -> tuple[int, int]:
        first = self.first + (part - 1) * self.part_moves
        return first, min(first + self.part_moves - 1, self.last)


def checked_part_moves(asked: int | None, moves: int) -> int:
    if asked is None:
        return _USUAL_PART_MOVES * (moves // (_USUAL_PART_MOVES * _USUAL_MOST_PARTS) + 1)
    if asked < (fewest := max(1, -(-moves // _MOST_PARTS))):
        raise InvalidInputError(
            f"--part-moves must be {brief(fewest)} or more: "
            f"a folder holds up to {_MOST_PARTS:,} parts"
        )
    return asked


def missing_parts(folder: Path, job: ExportJob) -> list[int]:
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


def _check_record(folder: Path, job: ExportJob) -> None:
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


def begin(folder: Path, job: ExportJob) -> None:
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


def finish(folder: Path, job: ExportJob) -> None:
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
