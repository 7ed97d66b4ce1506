"""The shortcut for long lists that `hanoi moves` wrote: they are compared with what it writes."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import TextIO

from hanoi_core.internal import LocalSolution, Puzzle
from hanoi_text.lists.reading import PART, parts_of
from hanoi_text.moves_file import format_moves

_BEGINNINGS = {"1: disk ": "text", "number,": "csv", '{"number"': "jsonl"}


def skip_own_text(puzzle: Puzzle, file: TextIO) -> tuple[int, Iterator[str]]:
    """How many moves were passed over, and the lines that are left. Those begin with any header
    and the last of our moves, so that the rest is read as it would have been."""
    first = file.readline(PART)
    name = next((name for start, name in _BEGINNINGS.items() if first.startswith(start)), "pairs")
    levels = name != "pairs" and "level" in first
    made, last, data = 0, "", first
    with closing(format_moves(LocalSolution(puzzle), format=name, levels=levels)) as listing:
        for chunk in map(bytes.decode, listing):
            data += file.read(max(0, len(chunk) - len(data)))
            if data != chunk:
                break
            made, last, data = listing.next_move - 1, chunk, ""
    if made:
        made, last = made - 1, first * (name == "csv") + last[last.rfind("\n", 0, -1) + 1 :]
    parts = list(parts_of(last + data))
    if parts and not parts[-1].endswith("\n"):
        parts[-1] += file.readline(PART - len(parts[-1]))
    return made, chain(parts, parts_of(file))
