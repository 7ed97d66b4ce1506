"""What a worker does: it writes one part, here or on another machine."""

import time
import zlib
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from hanoi_cli.exporting.checksums import add_checksum
from hanoi_cli.exporting.job import RECORD, ExportJob, check_record
from hanoi_cli.server_options import Server
from hanoi_core import InvalidInputError
from hanoi_support.durable import drafting
from hanoi_text.moves_file import Listing

if TYPE_CHECKING:  # It is slow to import.
    from hanoi_client import Client

_PAUSE_SECONDS = 0.5


def write_part(folder: Path, job: ExportJob, server: Server | None, part: int) -> None:
    """Writes a part, with moves from the server if there is one, and records its checksum."""
    if not (folder / RECORD).exists():
        raise InvalidInputError(f"a worker cannot see {folder}: all need it under that same path")
    check_record(folder, job)
    path = folder / job.name(part)
    if server:
        with server.connect() as client:
            _save(_listing(job, part, client, server.give_up_after), path)
    else:
        _save(Listing(job.file(part, job.puzzle.solve(None))), path)


def _save(listing: Listing, path: Path) -> None:
    checksum = 0
    # A worker that was given up for lost may also be writing this part, with the same moves.
    with closing(listing), drafting(path, force=True, hidden=True) as draft:
        with draft.open("wb") as file:
            for chunk in listing:
                file.write(chunk)
                checksum = zlib.crc32(chunk, checksum)
        # The checksum comes before the name, so that a part that has its name is never redone.
        add_checksum(path.parent, path.name, checksum)


def _listing(job: ExportJob, part: int, client: "Client", patience: float) -> Listing:
    """Returns the part's bytes from a server, for which it waits as long as a broken stream would.

    A new client soon gives up on a server that it has never reached. But the command has reached
    this one, so it is probably restarting.
    """
    from hanoi_client import ServerError

    deadline = time.monotonic() + patience
    while True:
        try:
            return Listing(job.file(part, job.puzzle.solve(client)))
        except ServerError as error:
            if time.monotonic() >= deadline:
                raise ServerError(
                    f"a worker had no answer for {patience:g} s. Its last try: {error}"
                ) from None
        time.sleep(_PAUSE_SECONDS)
