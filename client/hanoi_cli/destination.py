"""What `-o` names: a regular file, or a stream such as stdout, a device or a pipe."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hanoi_core import InvalidInputError

_MOST_LINKS = 40


def regular_file(path: Path) -> Path | None:
    """The file behind any links, which need not exist yet. None for a stream."""
    if str(path) == "-" or _leads_to_descriptor(path) or (path.exists() and not path.is_file()):
        return None
    return Path(os.path.realpath(path))


@contextmanager
def open_stream(path: Path) -> Iterator[int]:
    if str(path) == "-":
        yield sys.stdout.fileno()
    elif (descriptor := _descriptor_named(path)) is not None:
        yield descriptor
    else:
        with path.open("ab") as device:
            yield device.fileno()


def _leads_to_descriptor(path: Path) -> Path | None:
    """The entry in a folder of descriptors that `path` leads to: /dev/fd/2 for /dev/stderr."""
    for _ in range(_MOST_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if re.fullmatch(r"(/dev|/proc/[0-9]+(/task/[0-9]+)?)/fd/[0-9]{1,9}", str(path)):
            return path
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _descriptor_named(path: Path) -> int | None:
    entry = _leads_to_descriptor(path)
    if entry is None or entry.parent != Path(os.path.realpath("/dev/fd")):
        return None
    with suppress(OSError):
        if os.get_inheritable(int(entry.name)):  # otherwise we opened it, not our caller
            return int(entry.name)
    raise InvalidInputError(f"cannot write {path}: descriptor {entry.name} is not open")
