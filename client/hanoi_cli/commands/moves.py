import os
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click

from hanoi_cli.destination import destination, write_all
from hanoi_cli.options import (
    FILE,
    RATE,
    Typed,
    check_format,
    disks_argument,
    format_option,
    range_options,
    read_range,
    solution_options,
)
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import remark
from hanoi_core import HanoiError, Move, Solution
from hanoi_core.numbering import Numbering
from hanoi_core.support.interrupts import shielding
from hanoi_text.formats import DEFAULT_CHUNK_BYTES, FORMATS, Listing, encoder_for, format_moves
from hanoi_text.notation import parse_shard

_PACED_CHUNKS_A_SECOND = 50


@click.command(short_help="Stream a range of moves.")
@disks_argument
@range_options
@click.option("--shard", type=Typed("i/n", parse_shard), help="Part I of N of the range.")
@format_option
@click.option(
    "--levels", is_flag=True, help="Add the heights at which disks are picked and placed."
)
@click.option("--rate", type=RATE, help="Go no faster than this.")
@click.option("-o", "--output", type=FILE, help="Write to this file.")
@solution_options
def moves(
    solution: Solution,
    first: str,
    last: str | None,
    count: int | None,
    shard: tuple[int, int] | None,
    format_name: str,
    levels: bool,
    rate: float | None,
    output: Path | None,
) -> None:
    """Example: hanoi moves 64 --first 2^63 --count 5

    Stream a range of moves, by default all of them, in constant memory.
    """
    begin, end = read_range(solution, first, last, count)
    if shard:
        begin, end = Numbering(solution.disks, solution.total_moves).shard(*shard, begin, end)
    if output and format_name == "text":
        _note_other_format(output.suffix)
    chunk_bytes = DEFAULT_CHUNK_BYTES
    if rate:
        line = encoder_for(solution, format_name).line(Move(begin, 1, 1, 2))
        chunk_bytes = int(min(chunk_bytes, len(line) * rate / _PACED_CHUNKS_A_SECOND + 1))
    listing = format_moves(
        solution, begin, end, format=format_name, levels=levels, chunk_bytes=chunk_bytes
    )
    with closing(listing), destination(output, listing.least_bytes) as descriptor:
        check_format(format_name, descriptor)
        _write(listing, rate, descriptor, end)


def _note_other_format(ending: str) -> None:
    if ending[1:] in FORMATS and ending == FORMATS[ending[1:]].ending:
        remark(f"Note: this writes text; for {ending}, add --format {ending[1:]}.")


def _paced(listing: Listing, rate: float) -> Iterator[bytes]:
    """Each chunk when it is due."""
    first, due = listing.next_move, time.monotonic()
    for data in listing:
        now = time.monotonic()
        time.sleep(max(0, due - now))
        yield data
        due = max(due, now) + (listing.next_move - first) / rate  # no burst after a slow reader
        first = listing.next_move


def _write(listing: Listing, rate: float | None, descriptor: int, last: int) -> None:
    first = unwritten = listing.next_move
    in_doubt = False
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
        remark(f"Stopped. Resume with --first {unwritten} --last {last}")
        if shield.interrupted:
            if in_doubt:
                remark("The reader had stopped: check which move it really has.")
            raise KeyboardInterrupt from None
        raise
