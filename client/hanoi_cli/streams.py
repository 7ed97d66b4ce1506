"""stdin, stdout and stderr, however the parent left them: closed, full or non-blocking."""

import io
import os
import select
import sys
from contextlib import suppress
from typing import Any

_NAMES = ("stdin", "stdout", "stderr")


def write_some(descriptor: int, data: Any) -> int:
    """`os.write`, which waits even where the descriptor is non-blocking.

    That mode is shared with other processes, so it is not ours to change.
    """
    while True:
        try:
            return os.write(descriptor, data)
        except BlockingIOError:
            select.select([], [descriptor], [])


def write_all(descriptor: int, data: bytes) -> None:
    """On a full disk, takes back the part that did fit, so that a file ends on a whole move."""
    rest = memoryview(data)
    try:
        while rest:
            rest = rest[write_some(descriptor, rest) :]
    except OSError:
        with suppress(OSError):  # only a file can be cut
            end = os.lseek(descriptor, 0, os.SEEK_CUR)
            if end == os.fstat(descriptor).st_size:
                os.ftruncate(descriptor, end - (len(data) - len(rest)))
        raise


class _Waiting(io.FileIO):
    def readinto(self, buffer: Any) -> int:
        while (count := super().readinto(buffer)) is None:
            select.select([self], [], [])
        return count

    def write(self, data: Any) -> int:
        return write_some(self.fileno(), data)


class _Remarks(_Waiting):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:  # a remark that is lost must not change the exit code
            return len(data)


def steady_streams() -> None:
    for descriptor, name in enumerate(_NAMES):
        stream = getattr(sys, name)
        if stream is not getattr(sys, f"__{name}__"):
            continue  # whoever called us has put their own in its place
        if stream is None:
            # Keeps the number from the next file opened, and fails every use of it.
            os.dup2(os.open(os.devnull, os.O_RDONLY if descriptor else os.O_WRONLY), descriptor)
        if name == "stderr":
            _replace(descriptor, _Remarks)
        elif stream is None or not os.get_blocking(descriptor):
            _replace(descriptor, _Waiting)


def _replace(descriptor: int, kind: type[io.FileIO]) -> None:
    raw = kind(descriptor, "w" if descriptor else "r", closefd=False)
    buffer = io.BufferedWriter(raw) if descriptor else io.BufferedReader(raw)
    text = io.TextIOWrapper(buffer, errors="backslashreplace", line_buffering=descriptor == 2)
    setattr(sys, _NAMES[descriptor], text)
