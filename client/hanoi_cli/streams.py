"""stdin, stdout and stderr, and the devices, pipes and descriptors that `-o` may name."""

import fcntl
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def steady_streams() -> None:
    """The parent may have left them closed or non-blocking."""
    for descriptor, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            # This keeps the number from the next file opened, and fails every use of it.
            os.dup2(os.open(os.devnull, os.O_RDONLY if descriptor else os.O_WRONLY), descriptor)
            setattr(sys, name, os.fdopen(descriptor, "w" if descriptor else "r", closefd=False))
        os.set_blocking(descriptor, True)


def is_stream(path: Path) -> bool:
    """Whether to write to it as it is. Otherwise it is a regular file, which may not exist yet."""
    return _descriptor_of(path) is not None or (path.exists() and not path.is_file())


@contextmanager
def open_stream(path: Path) -> Iterator[int]:
    if (descriptor := _descriptor_of(path)) is not None:
        yield descriptor
    else:
        with path.open("ab") as device:
            yield device.fileno()


def _descriptor_of(path: Path) -> int | None:
    """The descriptor, if the path leads to one that our caller opened for us to write."""
    if str(path) == "-":
        return sys.stdout.fileno()
    if path.parent.name != "fd":
        is_link = path.is_symlink() and path.exists()  # a loop of links does not exist
        return _descriptor_of(path.absolute().parent / path.readlink()) if is_link else None
    for descriptor in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):
            is_writable = fcntl.fcntl(descriptor, fcntl.F_GETFL) & (os.O_WRONLY | os.O_RDWR)
            if is_writable and os.path.samestat(os.fstat(descriptor), path.stat()):
                return descriptor if os.get_inheritable(descriptor) else None
    return None


def write_all(descriptor: int, data: bytes) -> None:
    """On a full disk, takes back the part that did fit, so that a file ends on a whole move."""
    rest = memoryview(data)
    try:
        while rest:
            rest = rest[os.write(descriptor, rest) :]
    except OSError:
        with suppress(OSError):  # only a file can be cut
            end = os.lseek(descriptor, 0, os.SEEK_CUR)
            if end == os.fstat(descriptor).st_size:
                os.ftruncate(descriptor, end - (len(data) - len(rest)))
        raise
