"""A file that gets its name only when it is whole, and never replaces another by surprise.

Until then it is a partial file, named after the job, so that the same job finds it again. A crash
may leave anything in it, so it is compared with the moves, and cut where it first differs.
"""

import fcntl
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from filecmp import cmp
from pathlib import Path
from typing import BinaryIO

from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import remark
from hanoi_cli.streams import write_all
from hanoi_core import InvalidInputError
from hanoi_support.interrupts import shielding
from hanoi_text import Listing
from hanoi_text.quantities import size

_NAME_BYTES = 200  # most file systems allow 255


def check_replaceable(path: Path, force: bool) -> None:
    if path.is_file() and path.stat().st_size and not force:
        raise InvalidInputError(f"{path} exists, with other contents: add --force to replace it")
    if path.exists() and not os.access(path, os.W_OK):
        raise InvalidInputError(f"cannot write {path}: Permission denied")


def check_space(folder: Path, least_bytes: int) -> None:
    if least_bytes > (free := shutil.disk_usage(folder).free):
        raise InvalidInputError(
            f"the range does not fit on the disk: it needs at least {size(least_bytes)} of "
            f"space, and {size(free)} is free; narrow it with --count"
        )


def give_name(partial: Path, path: Path, force: bool = False) -> None:
    try:
        os.link(partial, path)  # unlike renaming, this fails if another writer got there first
    except OSError:
        if path.exists():
            check_replaceable(path, force or cmp(partial, path, shallow=False))
            shutil.copymode(path, partial)
        partial.replace(path)
    else:
        partial.unlink()


def partial_path(path: Path, job: object) -> Path:
    digest = zlib.crc32(ascii((path.name, job)).encode())
    name = os.fsencode(path.name)[:_NAME_BYTES].decode(errors="ignore")
    return path.with_name(f"{name}.{digest:08x}.partial")


def holds(path: Path, listing: Listing) -> bool:
    """Whether the file has exactly those bytes."""
    if not path.exists():
        return False
    with path.open("rb") as file, closing(listing):
        return not _skip_matching(file, listing) and not file.read(1)


@contextmanager
def resumed(partial: Path, path: Path, listing: Listing, force: bool) -> Iterator[int]:
    """A descriptor to which to write the rest of the listing. The file then becomes `path`."""
    with shielding(), _locked(partial, path) as file:
        try:
            saved = partial.stat().st_size
            check_space(path.parent, listing.least_bytes - saved)
            if saved:
                chunk = _skip_matching(file, listing)
                file.truncate()
                write_all(file.fileno(), chunk)
            yield file.fileno()
            os.fsync(file.fileno())
        except BaseException:
            if partial.stat().st_size:
                remark(f"Stopped. Run the same command again to carry on from {partial}")
            else:
                partial.unlink()
            raise
        give_name(partial, path, force)


@contextmanager
def _locked(partial: Path, path: Path) -> Iterator[BinaryIO]:
    try:
        descriptor = os.open(partial, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    except OSError as error:
        raise InvalidInputError(f"cannot write {path}: {error.strerror}") from None
    with open(descriptor, "r+b", buffering=0) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # A writer that was just finishing may have renamed the file that we opened.
            is_ours = os.path.samestat(os.fstat(descriptor), partial.stat())
        except (BlockingIOError, FileNotFoundError):
            is_ours = False
        if not is_ours:
            raise InvalidInputError(f"another process is writing the same moves to {path}")
        yield file


def _skip_matching(file: BinaryIO, listing: Listing) -> bytes:
    """Advances both while they agree, and gives the chunk that the file lacks, if there is one."""
    first = listing.next_move
    with ProgressBar(unit="moves checked") as bar:
        for chunk in listing:
            if (found := file.read(len(chunk))) != chunk:
                file.seek(-len(found), os.SEEK_CUR)
                return chunk
            bar.update(listing.next_move - first, listing.last - first + 1)
    return b""
