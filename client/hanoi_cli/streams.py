"""stdin, stdout and stderr, and the devices, pipes and descriptors that `-o` may name."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


def steady_streams() -> None:
    """Mends the standard streams, which the parent may have left closed or non-blocking."""
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            setattr(sys, name, _stand_in_for(descriptor))
        os.set_blocking(descriptor, True)


def _stand_in_for(descriptor: int) -> IO[str]:
    """Returns a stream that fails every use, and keeps its number from the next file opened."""
    is_input = descriptor == 0
    wrong_way = os.O_WRONLY if is_input else os.O_RDONLY
    os.dup2(os.open(os.devnull, wrong_way), descriptor)
    return os.fdopen(descriptor, "r" if is_input else "w", closefd=False)


def is_stream(path: Path) -> bool:
    """Returns whether to write to `path` as it is. Otherwise it is a file, or will be one."""
    return _descriptor_of(path) is not None or (path.exists() and not path.is_file())


@contextmanager
def open_stream(path: Path) -> Iterator[int]:
    """Yields a descriptor for a path of which `is_stream` is true."""
    descriptor = _descriptor_of(path)
    if descriptor is not None:
        yield descriptor
    else:
        with path.open("ab") as device:
            yield device.fileno()


def _descriptor_of(path: Path) -> int | None:
    """Returns the descriptor, if the path leads to one that our caller opened for us to write."""
    if str(path) == "-":
        return sys.stdout.fileno()
    if path.parent.name == "fd":
        return _inherited_descriptor_of(path)
    # exists() is False for a cycle of links, which ends this recursion.
    if path.is_symlink() and path.exists():
        return _descriptor_of(path.absolute().parent / path.readlink())
    return None


def _inherited_descriptor_of(path: Path) -> int | None:
    for descriptor in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):  # The descriptor that listed the folder is closed by now.
            is_writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
            if is_writable and os.path.samestat(os.fstat(descriptor), path.stat()):
                return descriptor if os.get_inheritable(descriptor) else None
    return None


def write_all(descriptor: int, data: bytes) -> None:
    """Writes all of `data`. On a full disk it writes none, so that a file ends on a whole move."""
    view = memoryview(data)
    written = 0
    try:
        while written < len(data):
            written += os.write(descriptor, view[written:])
    except OSError:
        with suppress(OSError):  # Only a file can be cut.
            end = os.lseek(descriptor, 0, os.SEEK_CUR)
            if end == os.fstat(descriptor).st_size:
                os.ftruncate(descriptor, end - written)
        raise
