"""The one kind of lock: `flock`, on a file or a folder.

The system releases it when every process that has it open has ended, however that happened. So a
locked file that is left behind means nothing.
"""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hanoi_support.errors import InvalidInputError

# `is_locked` holds a lock for a moment to test it, so a taker tries more than once.
_TRIES = 10
_PAUSE_SECONDS = 0.05


@contextmanager
def locked(path: Path, refusal: str) -> Iterator[int]:
    """Holds the lock on a file or a folder, and yields the descriptor that holds it.

    A missing file is created, and an empty file is removed afterwards. If another process has
    the lock, this raises InvalidInputError with the words of `refusal`.
    """
    access = os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT
    descriptor = os.open(path, access | os.O_NOFOLLOW, 0o666)
    try:
        # A holder that was just finishing may have renamed or removed what we opened.
        if not (_take(descriptor) and is_at(path, descriptor)):
            raise InvalidInputError(refusal)
        try:
            yield descriptor
        finally:
            if is_at(path, descriptor) and path.is_file() and path.stat().st_size == 0:
                path.unlink()
    finally:
        os.close(descriptor)


def is_locked(path: Path) -> bool:
    """Returns whether some process holds the lock on a file or a folder."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except FileNotFoundError:
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def _take(descriptor: int) -> bool:
    for _ in range(_TRIES):
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        time.sleep(_PAUSE_SECONDS)
    return False


def is_at(path: Path, descriptor: int) -> bool:
    """Returns whether `path` still names what the descriptor has open."""
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False
