"""`hanoi export`: a range of moves as a folder of parts."""

from functools import partial
from pathlib import Path

import click

from hanoi_cli.disk import bytes_in, check_space, mention_partials
from hanoi_cli.exporting.cluster import dask_workers
from hanoi_cli.exporting.folder import ExportFolder
from hanoi_cli.exporting.job import ExportJob, job_for
from hanoi_cli.exporting.part import write_part
from hanoi_cli.exporting.workers import Workers, local_workers
from hanoi_cli.options import FOLDER, NUMBER, levels_option
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import remark
from hanoi_cli.server_options import Server
from hanoi_cli.solving import Solving
from hanoi_core import HanoiError, InvalidInputError, Solution
from hanoi_support.interrupts import shielding
from hanoi_support.words import counted
from hanoi_text.formats import FORMATS
from hanoi_text.moves_file import MovesFile


@click.command(
    cls=Solving, ranged=True, passes_server=True, short_help="Write a range as a folder of parts."
)
@click.argument("path", metavar="FOLDER", type=FOLDER)
@click.option(
    "--format", "format_name", type=click.Choice(FORMATS), default="parquet", show_default=True
)
@levels_option
@click.option("--part-moves", type=NUMBER, help="Moves in each part.  [default: 2^24 or more]")
@click.option(
    "--workers", "processes", type=click.IntRange(1, 1024), help="Processes.  [default: one a core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
def export(
    solution: Solution,
    server: Server | None,
    path: Path,
    first: int,
    last: int,
    format_name: str,
    levels: bool,
    part_moves: int | None,
    processes: int | None,
    scheduler: str | None,
) -> None:
    """Example: hanoi export 64 moves/ --first 2^63 --count 1e9

    Write a range as a folder of parts, on this machine's cores or on a Dask cluster. The folder
    gets its name only when it is whole. Run the same command again to make the parts that are
    missing or damaged.
    """
    if processes and scheduler:
        raise InvalidInputError("give --workers or --scheduler, not both")
    whole = MovesFile(solution, first, last, format_name, levels)
    job = job_for(whole, part_moves)
    least_bytes = whole.least_bytes()
    folder = ExportFolder(path, job, solution)
    path = folder.path
    with shielding():  # It makes SIGTERM act as Ctrl-C.
        mention_partials(path, ours=folder.partial)
        if folder.is_finished():
            if folder.partial.exists():
                remark(f"Note: {folder.partial} is an unfinished copy, which you can delete.")
            written = 0
        else:
            folder.withdraw()  # This comes first, since the steps below may refuse the job.
            check_space(path, least_bytes, bytes_in(folder.partial))
            pool = dask_workers(scheduler) if scheduler else local_workers(processes)
            with pool as workers, folder.claimed():
                written = _complete(folder, job, server, workers)
    remark(f"Wrote {written:,} of {counted(len(job.parts), 'part')} in {path}")


def _complete(folder: ExportFolder, job: ExportJob, server: Server | None, workers: Workers) -> int:
    """Makes the parts that a claimed folder lacks, and names it. Returns how many it made."""
    missing = folder.begin()
    write = partial(write_part, folder.partial, job, server)
    try:
        with ProgressBar(unit="parts") as bar:
            bar.update(0, len(missing))
            for done, _ in enumerate(workers(write, missing), 1):
                bar.update(done, len(missing))
        folder.finish()
    except BaseException as error:
        remark(f"Stopped. Run the same command again to carry on from {folder.partial}")
        if isinstance(error, HanoiError | OSError | KeyboardInterrupt):
            raise
        raise HanoiError(f"the workers failed: {error!r}") from None
    return len(missing)
