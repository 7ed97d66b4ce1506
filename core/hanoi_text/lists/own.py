"""A shortcut for long lists that `hanoi moves` wrote: they are compared with what it writes."""

from contextlib import closing
from typing import BinaryIO, TextIO

from hanoi_core.puzzle import Puzzle
from hanoi_core.solution import LocalSolution
from hanoi_text.lists.reading import PART
from hanoi_text.moves_file import format_moves

_BEGINNINGS = {"1: disk ": "text", "number,": "csv", '{"number"': "jsonl"}


def skip_own_text(puzzle: Puzzle, file: TextIO) -> tuple[int, str]:
    """How many moves were passed over, and the text that was read besides. That keeps any header
    and the last of our lines, so the rest is read as it would have been."""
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
    if not made:
        return 0, last + data
    header = first if name == "csv" else ""
    return made - 1, header + last[last.rfind("\n", 0, -1) + 1 :] + data


def skip_own_packed(puzzle: Puzzle, file: BinaryIO) -> tuple[int, bytes]:
    """How many moves were passed over, and those that were read besides."""
    made = 0
    for block in LocalSolution(puzzle).blocks():
        if (data := file.read(len(block.packed))) != block.packed:
            return made, data
        made += len(data)
    return made, b""
