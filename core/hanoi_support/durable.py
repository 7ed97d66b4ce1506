"""A file or a folder gets its name only when it is whole and on the disk.

Until then it lies beside its place, as `NAME.xxxxxxxx.partial`. There are two ways to write one:

- Work that is simply done again after a crash uses `drafting`.
- Work that resumes takes its `partial_path`, holds the lock on it, and ends with `give_name`.
"""

import filecmp
import glob
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hanoi_support.errors import InvalidInputError

_NAME_BYTES = 200  # Most file systems allow 255.


@contextmanager
def drafting(path: Path, *, force: bool = False, hidden: bool = False) -> Iterator[Path]:
    """Yields a new, empty file, which becomes `path` if the block ends well, and else is removed.

    `force` is as for `give_name`. The name of a `hidden` draft begins with a dot.
    """
    path = Path(os.path.realpath(path))
    name = _partial_name(path, os.urandom(4).hex())
    draft = path.with_name(f".{name}" if hidden else name)
    draft.touch(exist_ok=False)
    try:
        yield draft
        give_name(draft, path, force=force)
    finally:
        draft.unlink(missing_ok=True)


def partial_path(path: Path, job: object) -> Path:
    """Returns where a job keeps its unfinished `path`. Jobs differ if their `ascii` differs."""
    digest = zlib.crc32(ascii((path.name, job)).encode())
    return path.parent / _partial_name(path, f"{digest:08x}")


def final_path(path: Path, job: object) -> Path:
    """Returns `path`, unless that is a `partial_path` of the job: then the path that it is for."""
    final = path.parent / path.name.rsplit(".", 2)[0]
    return final if partial_path(final, job) == path else path


def partials_of(path: Path) -> list[Path]:
    """Returns every partial file or folder that some job has made on its way to `path`."""
    pattern = f"{glob.escape(_short_name(path))}.{'[0-9a-f]' * 8}.partial"
    return sorted(path.parent.glob(pattern))


def give_name(partial: Path, path: Path, *, force: bool = False) -> None:
    """Puts a whole file or folder on the disk, and then renames it.

    Only with `force` does it replace a file that has other contents. It never replaces a folder
    that holds anything. The files inside a folder must already be on the disk.
    """
    _sync(partial)
    if partial.is_dir():
        partial.rename(path)
    else:
        _name_file(partial, path, force)
    with suppress(OSError):  # A folder that we may write but not read cannot be synced.
        _sync(path.parent)


def check_replaceable(path: Path, force: bool) -> None:
    """Raises if writing `path` would lose something, so that a refusal can come early."""
    if path.is_file() and path.stat().st_size and not force:
        raise InvalidInputError(f"{path} exists, with other contents: add --force to replace it")
    if path.exists() and not os.access(path, os.W_OK):
        raise InvalidInputError(f"cannot write {path}: Permission denied")


def _name_file(partial: Path, path: Path, force: bool) -> None:
    try:
        os.link(partial, path)  # Unlike renaming, this fails if another writer got there first.
    except OSError:  # The name is taken, or the file system has no hard links.
        if path.exists():
            check_replaceable(path, force or filecmp.cmp(partial, path, shallow=False))
            shutil.copymode(path, partial)
        partial.replace(path)
    else:
        partial.unlink()


def _partial_name(path: Path, mark: str) -> str:
    return f"{_short_name(path)}.{mark}.partial"


def _short_name(path: Path) -> str:
    return os.fsencode(path.name)[:_NAME_BYTES].decode(errors="ignore")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
