"""An export's folder, which has its name only while every part in it is whole.

Until then it has a partial name that belongs to its job, and the workers know only that name.
So the workers of one job never reach the folder of another.

Readers of tables pass over names that begin with `_` or `.`, so only parts have other names.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from hanoi_cli.exporting.checksums import (
    CHECKSUMS,
    Checksums,
    checksum_of,
    read_checksums,
    write_checksums,
)
from hanoi_cli.exporting.job import RECORD, VERSION, ExportJob, check_record, write_record
from hanoi_cli.exporting.version_1 import looks_whole
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import remark
from hanoi_core import InvalidInputError, Solution
from hanoi_support.durable import final_path, give_name, partial_path
from hanoi_support.locks import locked
from hanoi_support.words import brief

_FINISHED = "_SUCCESS"
_DRAFTS = ".*.partial"
_READERS = 4  # This many threads compute checksums.


class ExportFolder:
    """The folder of one job, under either of its names: `path` or `partial`."""

    def __init__(self, path: Path, job: ExportJob, solution: Solution) -> None:
        # A shell that was in the folder has followed it, so "." may now be the partial name.
        self.path = final_path(path, job.record())
        self.partial = partial_path(self.path, job.record())
        self._job = job
        self._solution = solution

    def is_finished(self) -> bool:
        """Returns whether `path` is whole. It raises if `path` holds anything but this job."""
        present = self._present_parts(self.path)
        if len(present) < len(self._job.parts) or not (self.path / _FINISHED).exists():
            return False
        return len(self._sound_parts(self.path, present)) == len(present)

    def withdraw(self) -> None:
        """Takes the name from a folder that holds this job but is not finished."""
        if (self.path / RECORD).exists():
            self._give_up_name()
            remark(f"Note: {self.path} is not whole. Until it is, it is {self.partial}")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Gives the folder its partial name, creating it if need be, and holds its lock."""
        if self.path.exists():
            self._give_up_name()
        self.partial.mkdir(parents=True, exist_ok=True)
        with locked(self.partial, f"another process is writing the same moves to {self.path}"):
            yield

    def _give_up_name(self) -> None:
        """Leaves nothing at `path`. Readers would take even an empty folder for a table."""
        self._present_parts(self.path)  # Another job may have finished there since we looked.
        has_begun = _holds_anything(self.partial)
        if has_begun and _holds_anything(self.path):
            raise InvalidInputError(
                f"{self.path} and {self.partial} both hold some of this job: delete one of them"
            )
        if has_begun and self.path.samefile(os.curdir):
            raise InvalidInputError(
                f"{self.partial} must replace {self.path}, which is the current folder: "
                "run the command from outside it"
            )
        try:
            if has_begun:
                self.path.rmdir()
            else:
                (self.path / _FINISHED).unlink(missing_ok=True)
                self.path.rename(self.partial)  # It keeps its owner and its permissions.
        except OSError as error:
            raise InvalidInputError(
                f"{self.path} must have another name until it is whole, but cannot be renamed "
                f"({error.strerror}): export to a new folder, such as {self.path / 'moves'}, "
                "and first move any unfinished export into that"
            ) from None

    def begin(self) -> list[int]:
        """Makes the claimed folder ready for workers, and returns the parts that it lacks."""
        present = self._present_parts(self.partial)
        sound = self._sound_parts(self.partial, present)
        (self.partial / _FINISHED).unlink(missing_ok=True)
        for name in map(self._job.name, present):
            if name not in sound:
                remark(f"Note: {name} does not pass its check, so it is made again.")
                (self.partial / name).unlink()
        self._remove_drafts()
        # A folder of version 1 is migrated here: first its checksums, and then its record.
        if (self.partial / RECORD).exists():
            write_checksums(self.partial, sound)
        write_record(self.partial, self._job)
        return [part for part in self._job.parts if self._job.name(part) not in sound]

    def finish(self) -> None:
        """Gives the claimed folder its name, now that the workers have written every part."""
        missing = set(self._job.parts) - set(self._present_parts(self.partial))
        if missing:
            raise InvalidInputError(
                f"{self.partial / self._job.name(min(missing))} was written, but is not there: "
                "check that the workers share this folder"
            )
        write_checksums(self.partial, self._confirmed_checksums())
        if _holds_anything(self.path):
            raise InvalidInputError(f"{self.path} has been filled meanwhile: move it away")
        self._remove_drafts()
        (self.partial / _FINISHED).touch()
        give_name(self.partial, self.path)

    def _confirmed_checksums(self) -> Checksums:
        """Returns every part's checksum. It raises if a part has changed since it was written."""
        recorded = read_checksums(self.partial)
        found = _checksums_of(self.partial, list(map(self._job.name, self._job.parts)))
        for name, checksum in found.items():
            # A part may have no line: over NFS, one worker's line can overwrite another's.
            if name in recorded and recorded[name] != checksum:
                raise InvalidInputError(f"{self.partial / name} has changed since it was written")
        return found

    def _remove_drafts(self) -> None:
        for draft in self.partial.glob(_DRAFTS):
            draft.unlink(missing_ok=True)

    def _present_parts(self, folder: Path) -> list[int]:
        """Returns the parts that have a file. It raises if the folder holds anything else."""
        found = {path.name for path in folder.glob("*") if not path.match(_DRAFTS)}
        parts = {self._job.name(part): part for part in self._job.parts}
        foreign = found
        if RECORD in found:
            check_record(folder, self._job)
            others = found - {RECORD, CHECKSUMS, _FINISHED, *parts}
            # Once the folder is ours, it may gain hidden files such as .DS_Store.
            foreign = {name for name in others if not name.startswith(".")}
        if foreign:
            raise InvalidInputError(
                f"{folder} holds other files, such as {brief(min(foreign))}: choose a new folder"
            )
        return [part for name, part in parts.items() if name in found]

    def _sound_parts(self, folder: Path, present: list[int]) -> Checksums:
        """Returns those of the present parts that are as they were written."""
        if not present:
            return {}
        names = list(map(self._job.name, present))
        found = _checksums_of(folder, names)
        if check_record(folder, self._job) == VERSION:
            return dict(found.items() & read_checksums(folder).items())
        return {
            name: found[name]
            for name, part in zip(names, present, strict=True)
            if looks_whole(folder / name, self._job.file(part, self._solution))
        }


def _checksums_of(folder: Path, names: list[str]) -> Checksums:
    checksums: Checksums = {}
    readers = ThreadPoolExecutor(_READERS)
    try:
        with ProgressBar(unit="parts checked") as bar:
            results = readers.map(checksum_of, [folder / name for name in names])
            for name, checksum in zip(names, results, strict=True):
                checksums[name] = checksum
                bar.update(len(checksums), len(names))
    finally:
        readers.shutdown(cancel_futures=True)  # Otherwise Ctrl-C would wait for every part.
    return checksums


def _holds_anything(folder: Path) -> bool:
    return any(folder.glob("*"))
