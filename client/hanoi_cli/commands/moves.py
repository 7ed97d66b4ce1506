"""`hanoi moves`: a range of moves, to a stream or to a file."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click
from click.core import ParameterSource

from hanoi_cli.disk import mention_partials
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
from hanoi_cli.resuming import holds, partial_for, resumed
from hanoi_cli.solving import Solving
from hanoi_cli.streams import is_stream, open_stream, write_all
from hanoi_core import HanoiError, Solution
from hanoi_core.internal import numbering_of
from hanoi_support.durable import check_replaceable
from hanoi_support.interrupts import shielding
from hanoi_text.formats import format_for_ending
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
    part, parts = shard or (1, 1)
    begin, end = numbering_of(solution).shard(part, parts, first, last)
    if click.get_current_context().get_parameter_source("format_name") is ParameterSource.DEFAULT:
        format_name = _format_of(output)
    file = MovesFile(solution, begin, end, format_name, levels, highest=last)
    with closing(Listing(replace(file, chunk_bytes=_chunk_bytes(file, rate)))) as listing:
        if is_stream(output):
            with open_stream(output) as descriptor:
                check_format(format_name, descriptor)
                _write(listing, end, rate, descriptor, can_join=not file.form.has_index)
            return
        path = Path(os.path.realpath(output))
        partial = partial_for(path, file)
        mention_partials(path, ours=partial)
        if holds(path, file):
            partial.unlink(missing_ok=True)
            return
        check_replaceable(path, force)
        with resumed(path, file, listing, force) as descriptor:
            _write(listing, end, rate, descriptor, can_join=False)


def _format_of(path: Path) -> str:
    name = format_for_ending(path.suffix)
    if path.suffix and not name:
        remark(f"Note: no format has the ending {path.suffix}, so this writes text. See --format.")
    return name or "text"


def _chunk_bytes(file: MovesFile, rate: float | None) -> int:
    if file.form.is_table:
        return sys.maxsize  # No move of a batch can be read before the whole batch has come.
    if not rate:
        return DEFAULT_CHUNK_BYTES
    line_bytes = file.encoder().least_bytes(file.first, file.first)
    paced_bytes = line_bytes * rate / _PACED_CHUNKS_A_SECOND
    return int(min(DEFAULT_CHUNK_BYTES, paced_bytes + 1))


def _paced(listing: Listing, rate: float) -> Iterator[bytes]:
    """Yields each chunk when it is due."""
    first = listing.next_move
    due = time.monotonic()
    for data in listing:
        now = time.monotonic()
        time.sleep(max(0, due - now))
        yield data
        # Time that a slow reader has lost is not made up in a burst.
        due = max(due, now) + (listing.next_move - first) / rate
        first = listing.next_move


def _write(
    listing: Listing, last: int, rate: float | None, descriptor: int, can_join: bool
) -> None:
    """Writes the rest of the listing, which ends at move `last`.

    `can_join` says that if this stops, the rest may be written elsewhere and joined to it.
    """
    first = listing.next_move
    total = last - first + 1
    unwritten = first
    is_mid_chunk = False
    chunks = _paced(listing, rate) if rate else listing
    bar = ProgressBar(wanted=not os.isatty(descriptor))
    try:
        # Ctrl-C waits for the chunk in hand, unless the reader has stopped reading.
        with shielding(longest_wait=2) as shield, bar:
            bar.update(0, total)
            for data in chunks:
                with shield:
                    is_mid_chunk = True
                    write_all(descriptor, data)
                    unwritten = listing.next_move
                    is_mid_chunk = False
                bar.update(unwritten - first, total)
    except (KeyboardInterrupt, HanoiError, OSError) as error:
        if isinstance(error, BrokenPipeError) and not shield.interrupted:
            raise
        if can_join:
            remark(f"Stopped. Resume with --first {unwritten} --last {last}")
        if can_join and shield.interrupted and is_mid_chunk:
            remark("The reader had stopped: check which move it really has.")
        if shield.interrupted:
            raise KeyboardInterrupt from None
        raise
