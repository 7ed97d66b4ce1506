"""The file of `-o`, which the same command carries on after any interruption.

Its partial file is named after the job, so that the same job finds it again. A crash may leave
anything in it, so it is compared with the moves, and cut where it first differs.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from hanoi_cli.disk import check_space
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import remark
from hanoi_cli.streams import write_all
from hanoi_core import InvalidInputError
from hanoi_support.durable import give_name, partial_path
from hanoi_support.interrupts import shielding
from hanoi_support.locks import is_at, locked
from hanoi_text.moves_file import Listing, MovesFile


def partial_for(path: Path, file: MovesFile) -> Path:
    """Returns the job's partial file. Its name is stored data: earlier releases' files resume."""
    puzzle = file.solution.puzzle
    moves = (puzzle.pegs, puzzle.rules.name, puzzle.start, puzzle.goal, file.first, file.last)
    return partial_path(path, (*moves, file.format, file.levels))


def holds(path: Path, file: MovesFile) -> bool:
    """Returns whether `path` has exactly the bytes of `file`."""
    if not path.exists():
        return False
    with path.open("rb") as saved, closing(Listing(file)) as listing:
        lacking = _skip_matching(saved, listing, file.last)
        return not lacking and not saved.read(1)


@contextmanager
def resumed(path: Path, file: MovesFile, listing: Listing, force: bool) -> Iterator[int]:
    """Skips what is saved of the listing, and yields a descriptor to which to write the rest.

    If the block ends well, the file becomes `path`.
    """
    partial = partial_for(path, file)
    with shielding(), _locked(partial, path) as descriptor:
        try:
            saved_bytes = partial.stat().st_size
            check_space(path, file.least_bytes(), saved_bytes)
            if saved_bytes:
                _keep_what_is_right(descriptor, listing, file.last)
            yield descriptor
        except BaseException:
            if os.fstat(descriptor).st_size:
                remark(f"Stopped. Run the same command again to carry on from {partial}")
            raise
        # Whatever has the partial name now may be the unfinished work of a second command.
        if not is_at(partial, descriptor):
            raise InvalidInputError(
                f"{partial} was deleted or moved while it was written: run the command again"
            )
        give_name(partial, path, force=force)


@contextmanager
def _locked(partial: Path, path: Path) -> Iterator[int]:
    refusal = f"another process is writing the same moves to {path}"
    with ExitStack() as stack:
        try:
            descriptor = stack.enter_context(locked(partial, refusal))
        except OSError as error:
            raise InvalidInputError(f"cannot write {path}: {error.strerror}") from None
        yield descriptor


def _keep_what_is_right(descriptor: int, listing: Listing, last: int) -> None:
    with open(descriptor, "r+b", buffering=0, closefd=False) as saved:
        lacking = _skip_matching(saved, listing, last)
        saved.truncate()
    write_all(descriptor, lacking)


def _skip_matching(saved: BinaryIO, listing: Listing, last: int) -> bytes:
    """Advances both while they agree. Returns the first chunk that the file lacks, or b""."""
    first = listing.next_move
    with ProgressBar(unit="moves checked") as bar:
        for chunk in listing:
            found = saved.read(len(chunk))
            if found != chunk:
                saved.seek(-len(found), os.SEEK_CUR)
                return chunk
            bar.update(listing.next_move - first, last - first + 1)
    return b""
