import os
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import click

from hanoi_cli.destination import destination, write_all
from hanoi_cli.formats import Format, format_option
from hanoi_cli.notation import parse_shard
from hanoi_cli.options import (
    FILE,
    RATE,
    Typed,
    disks_argument,
    range_options,
    read_range,
    solution_options,
)
from hanoi_cli.progress_bar import ProgressBar
from hanoi_cli.reporting import remark
from hanoi_core import Block, HanoiError, Solution
from hanoi_core.packing import heights_of, join_pieces
from hanoi_robot.interrupts import shielding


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
        (part, parts), length = shard, end - begin + 1
        begin, end = begin + length * (part - 1) // parts, begin + length * part // parts - 1
    heights = heights_of(solution.position(begin - 1)) if levels else None
    if output and format_name == "text" and output.suffix in (".csv", ".jsonl"):
        remark(f"Note: this writes text; for {output.suffix}, add --format {output.suffix[1:]}.")
    form = Format(format_name, solution.start.pegs, heights)
    with (
        destination(output, form.least_bytes(begin, end)) as descriptor,
        closing(solution.blocks(begin, end, with_disks=form.numbered)) as blocks,
    ):
        form.check_destination(os.isatty(descriptor))
        _write(_paced(blocks, begin, rate) if rate else blocks, form, descriptor, begin, end)


def _write(blocks: Iterable[Block], form: Format, descriptor: int, first: int, last: int) -> None:
    written = begun = 0
    try:
        # Ctrl-C waits for the chunk in hand, unless the reader has stopped reading.
        with shielding(longest_wait=2) as shield, ProgressBar(not os.isatty(descriptor)) as bar:
            bar.update(0, last - first + 1)
            write_all(descriptor, form.header)
            for block in blocks:
                for data, count in form.chunks(block):
                    with shield:
                        begun += count
                        write_all(descriptor, data)
                        written = begun
                    bar.update(written, last - first + 1)
    except (KeyboardInterrupt, HanoiError, OSError) as error:
        if isinstance(error, BrokenPipeError) and not shield.interrupted:
            raise
        remark(f"Stopped. Resume with --first {first + written} --last {last}")
        if shield.interrupted:
            if begun > written:
                remark("The reader had stopped: check which move it really has.")
            raise KeyboardInterrupt from None
        raise


def _paced(blocks: Iterable[Block], first: int, rate: float) -> Iterator[Block]:
    """Small blocks, each when it is due. Time lost to a slow reader is not made up in a burst."""
    size = max(1, min(int(rate / 50), 1 << 18))
    pieces = ((memoryview(block.packed), memoryview(block.disks or b"")) for block in blocks)
    due = time.monotonic()
    for block in join_pieces(pieces, first, size):
        now = time.monotonic()
        time.sleep(max(0, due - now))
        yield block
        due = max(due, now) + size / rate
