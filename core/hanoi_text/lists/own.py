"""Passes over a long list that `hanoi moves` wrote, by comparing it with what that writes."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import TextIO

from hanoi_core import Solution
from hanoi_text.formats import FORMATS
from hanoi_text.lists.reading import PART, parts_of
from hanoi_text.moves_file import format_moves


def skip_own_text(shortest: Solution, file: TextIO) -> tuple[int, Iterator[str]]:
    """Returns how many moves were passed over, and the lines that are left.

    Those lines begin with any header and the last of our moves, so that the rest is read as it
    would have been.
    """
    first_line = file.readline(PART)
    format_name = _format_of(first_line)
    has_levels = FORMATS[format_name].has_levels and "level" in first_line
    matched_moves = 0
    last_match = ""
    unmatched = first_line
    with closing(format_moves(shortest, format=format_name, levels=has_levels)) as listing:
        for chunk in map(bytes.decode, listing):
            unmatched += file.read(max(0, len(chunk) - len(unmatched)))
            if unmatched != chunk:
                break
            matched_moves = listing.next_move - 1
            last_match = chunk
            unmatched = ""
    if not matched_moves:
        return 0, _lines_after(last_match + unmatched, file)
    header = first_line if FORMATS[format_name].has_header else ""
    start_of_last_move = last_match.rfind("\n", 0, -1) + 1
    last_move = last_match[start_of_last_move:]
    return matched_moves - 1, _lines_after(header + last_move + unmatched, file)


def _format_of(first_line: str) -> str:
    for name, form in FORMATS.items():
        if form.beginning and first_line.startswith(form.beginning):
            return name
    return "pairs"  # It alone has no fixed beginning.


def _lines_after(taken: str, file: TextIO) -> Iterator[str]:
    """Returns the lines of the text that was `taken` from the file, and then the file's own."""
    parts = list(parts_of(taken))
    if parts and not parts[-1].endswith("\n"):
        parts[-1] += file.readline(PART - len(parts[-1]))
    return chain(parts, parts_of(file))
