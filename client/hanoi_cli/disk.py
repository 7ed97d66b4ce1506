"""What the commands that write files check, and tell the user, about the disk."""

import shutil
from pathlib import Path

from hanoi_cli.reporting import remark
from hanoi_core import InvalidInputError
from hanoi_support.durable import partials_of
from hanoi_text.quantities import size


def check_space(path: Path, least_bytes: int, saved_bytes: int) -> None:
    """Refuses a file or folder that cannot fit, given what an earlier run has saved of it."""
    nearest = next(folder for folder in (path, *path.parents) if folder.is_dir())
    free = shutil.disk_usage(nearest).free
    needed = least_bytes - saved_bytes
    if needed > free:
        raise InvalidInputError(
            f"the range does not fit on the disk: it needs at least {size(needed)} of "
            f"space, and {size(free)} is free; narrow it with --count"
        )


def mention_partials(path: Path, ours: Path | None = None) -> None:
    """Names what other jobs have left on their way to `path`, lest it fill a disk unseen."""
    for partial in partials_of(path):
        if partial != ours:
            remark(
                f"Note: {partial} is another job's unfinished work, of {size(bytes_in(partial))}. "
                "Delete it unless that job is to carry on."
            )


def bytes_in(path: Path) -> int:
    """Returns the size of a file, or of the files in a folder. What is missing has none."""
    try:
        if path.is_dir() and not path.is_symlink():
            return sum(map(bytes_in, path.iterdir()))
        return path.lstat().st_size
    except (FileNotFoundError, PermissionError):
        return 0
