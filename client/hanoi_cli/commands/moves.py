import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click
from click.core import ParameterSource

from hanoi_cli.options import (
    FILE,
    RATE,
    Typed,
    check_format,
    force_option,
    format_option,
    levels_option,
)
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import remark
from hanoi_cli.solving import Solving
from hanoi_cli.streams import is_stream, open_stream, write_all
from hanoi_cli.whole_file import check_replaceable, holds, partial_path, resumed
from hanoi_core import HanoiError, Solution
from hanoi_core.internal import numbering_of
from hanoi_support.interrupts import shielding
from hanoi_text.formats import FORMATS
from hanoi_text.moves_file import DEFAULT_CHUNK_BYTES, Listing, MovesFile
from hanoi_text.notation import parse_shard

_PACED_CHUNKS_A_SECOND = 50


@click.command(cls=Solving, ranged=True, short_help="Stream a range of moves.")
@click.option("--shard", type=Typed("i/n", parse_shard), help="Part I of N of the range.")
@format_option
@levels_option
@click.option("--rate", type=RATE, help="Go no faster than this.")
@click.option(
    "-o",
    "--output",
    type=FILE,
    default="-",
    help="Write to this file, in the format of its ending.",
)
@force_option
def moves(
    solution: Solution,
    first: int,
    last: int,
    shard: tuple[int, int] | None,
    format_name: str,
    levels: bool,
    rate: float | None,
    output: Path,
    force: bool,
) -> None:
    """Example: hanoi moves 64 --first 2^63 --count 5

    Stream a range of moves, by default all of them, in constant memory. With -o, run the same
    command again to carry on after an interruption.
    """
    begin, end = numbering_of(solution).shard(*shard or (1, 1), first, last)
    if click.get_current_context().get_parameter_source("format_name") is ParameterSource.DEFAULT:
        format_name = _format_of(output)
    file = MovesFile(solution, begin, end, format_name, levels, highest=last)
    with closing(Listing(replace(file, chunk_bytes=_chunk_bytes(file, rate)))) as listing:
        if is_stream(output):
            with open_stream(output) as descriptor:
                check_format(format_name, descriptor)
                _write(listing, rate, descriptor, can_join=format_name != "parquet")
            return
        path, puzzle = Path(os.path.realpath(output)), solution.puzzle
        job = puzzle.pegs, solution.rules, puzzle.start, puzzle.goal, begin, end
        unfinished = partial_path(path, (*job, format_name, levels))
        if holds(path, Listing(file)):
            unfinished.unlink(missing_ok=True)
            return
        check_replaceable(path, force)
        with resumed(unfinished, path, listing, force) as descriptor:
            _write(listing, rate, descriptor, can_join=False)


def _format_of(path: Path) -> str:
    ending = path.suffix.lower()
    for name, form in FORMATS.items():
        if ending in (form.ending, f".{name}"):
            return name
    if ending:
        remark(f"Note: no format has the ending {ending}, so this writes text. See --format.")
    return "text"


def _chunk_bytes(file: MovesFile, rate: float | None) -> int:
    if FORMATS[file.format].is_table:
        return sys.maxsize  # whole batches, so that Ctrl-C leaves an Arrow stream readable
    if not rate:
        return DEFAULT_CHUNK_BYTES
    line_bytes = file.encoder().least_bytes(file.first, file.first)
    return int(min(DEFAULT_CHUNK_BYTES, line_bytes * rate / _PACED_CHUNKS_A_SECOND + 1))


def _paced(listing: Listing, rate: float) -> Iterator[bytes]:
    """Each chunk when it is due."""
    first, due = listing.next_move, time.monotonic()
    for data in listing:
        now = time.monotonic()
        time.sleep(max(0, due - now))
        yield data
        due = max(due, now) + (listing.next_move - first) / rate  # no burst after a slow reader
        first = listing.next_move


def _write(listing: Listing, rate: float | None, descriptor: int, can_join: bool) -> None:
    """`can_join` says that if this stops, the rest may be written elsewhere and joined to it."""
    first = unwritten = listing.next_move
    last, in_doubt = listing.last, False
    try:
        # Ctrl-C waits for the chunk in hand, unless the reader has stopped reading.
        with shielding(longest_wait=2) as shield, ProgressBar(not os.isatty(descriptor)) as bar:
            bar.update(0, last - first + 1)
            for data in _paced(listing, rate) if rate else listing:
                with shield:
                    in_doubt = True
                    write_all(descriptor, data)
                    unwritten, in_doubt = listing.next_move, False
                bar.update(unwritten - first, last - first + 1)
    except (KeyboardInterrupt, HanoiError, OSError) as error:
        if isinstance(error, BrokenPipeError) and not shield.interrupted:
            raise
        if can_join:
            remark(f"Stopped. Resume with --first {unwritten} --last {last}")
        if can_join and shield.interrupted and in_doubt:
            remark("The reader had stopped: check which move it really has.")
        if shield.interrupted:
            raise KeyboardInterrupt from None
        raise
