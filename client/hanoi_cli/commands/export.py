import signal
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any

import click

from hanoi_cli.exporting.folder import ExportJob, begin, checked_part_moves, finish, missing_parts
from hanoi_cli.exporting.workers import dask_workers, local_workers, write_part
from hanoi_cli.options import NUMBER, levels_option
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import remark
from hanoi_cli.solving import Solving
from hanoi_cli.whole_file import check_space
from hanoi_core import HanoiError, InvalidInputError, Solution
from hanoi_support.interrupts import shielding
from hanoi_support.words import counted
from hanoi_text import format_moves
from hanoi_text.formats import FORMATS


@click.command(cls=Solving, ranged=True, short_help="Write a range as a folder of parts.")
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--format", type=click.Choice(FORMATS), default="parquet", show_default=True)
@levels_option
@click.option("--part-moves", type=NUMBER, help="Moves in each part.  [default: 2^24 or more]")
@click.option("--workers", type=click.IntRange(1, 1024), help="Processes.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Use the workers of this Dask scheduler.")
def export(
    solution: Solution,
    folder: Path,
    first: int,
    last: int,
    part_moves: int | None,
    workers: int | None,
    scheduler: str | None,
    **layout: Any,
) -> None:
    """Example: hanoi export 64 moves/ --first 2^63 --count 1e9

    Write a range as a folder of parts, on this machine's cores or on a Dask cluster. Run the same
    command again to make the parts that are missing. A finished folder has a file named _SUCCESS.
    """
    if workers and scheduler:
        raise InvalidInputError("give --workers or --scheduler, not both")
    puzzle = {name: getattr(solution, name) for name in ("disks", "pegs", "rules")}
    puzzle |= {"start": str(solution.start), "goal": str(solution.goal)}
    job = ExportJob(puzzle, first, last, checked_part_moves(part_moves, last - first + 1), **layout)
    whole = format_moves(solution, first, last, **layout)
    if missing := missing_parts(folder, job):
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        check_space(nearest, whole.least_bytes * len(missing) // len(job.parts))
        with shielding(), dask_workers(scheduler) if scheduler else local_workers(workers) as pool:
            begin(folder, job)
            connect = click.get_current_context().obj  # a client cannot travel to a worker
            _write_parts(pool, partial(write_part, folder, job, connect=connect), missing)
    finish(folder, job)
    remark(f"Wrote {len(missing):,} of {counted(len(job.parts), 'part')} in {folder}")


def _write_parts(pool: Executor, write: Callable[[int], None], parts: list[int]) -> None:
    try:
        with ProgressBar(unit="parts") as bar:
            bar.update(0, len(parts))
            # Workers start here. They inherit the blocked signal, and so leave Ctrl-C to us.
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            futures = [pool.submit(write, part) for part in parts]
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
            for done, future in enumerate(futures, 1):
                future.result()
                bar.update(done, len(parts))
    except BaseException as error:
        remark("Stopped. Run the same command again to carry on.")
        if isinstance(error, HanoiError | OSError | KeyboardInterrupt):
            raise
        raise HanoiError(f"the workers failed: {error!r}") from None
