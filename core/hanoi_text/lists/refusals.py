"""Words the error for a line that we refuse. It quotes the line, and says what to do."""

import re

from hanoi_core import InvalidInputError
from hanoi_support.words import brief
from hanoi_text.lists.items import LONGEST_MOVE, Entry, ListOptions, Unread
from hanoi_text.lists.lines import moves_in
from hanoi_text.lists.phrases import FALSE_COMMENT, plain
from hanoi_text.lists.tokens import scan_until

A_PART = "so it is a part: check it with 'hanoi moves DISKS --first K --last L | diff - FILE'"
_LONGEST_QUOTE = 70


def line_refusal(number: int, typed: str, reason: str) -> InvalidInputError:
    """Returns the error for the line that has this number and this text."""
    return InvalidInputError(f"line {number}: {reason} (in {_quoted(typed)})")


def refusal(entry: Entry, reason: str, options: ListOptions) -> InvalidInputError:
    """Returns the error for an entry. With no `reason`, its words are searched for a cause."""
    line = entry.line
    words = entry.item.words if isinstance(entry.item, Unread) else ""
    shown = line.typed
    if len(shown) > _LONGEST_QUOTE:  # A long line is quoted from where its words begin.
        start = shown.lower().find(words[:4])
        shown = shown[max(0, start) :]
    if reason:
        return line_refusal(line.number, shown, reason)
    advice = _advice(plain(line.typed), words, options)
    return InvalidInputError(
        f"line {line.number}: cannot read {_quoted(shown)} as a move: {advice}"
    )


def _quoted(typed: str) -> str:
    return brief(typed.strip(), _LONGEST_QUOTE)


def _advice(text: str, words: str, options: ListOptions) -> str:
    """Returns the likeliest cure for a line of plain `text`, whose `words` were not read."""
    if re.search(r"[\x00-\x1f\ufffd]", text):
        return "the file is not UTF-8 text; save it so, or add --format packed"
    for_prose = "put the list in <answer> tags" if options.extract else "add --extract"
    if options.pattern and options.extract:
        return "it does not fit --pattern; if this is prose, remove it from the list"
    if options.pattern:
        return f"it does not fit --pattern; if this is prose, {for_prose}"
    if FALSE_COMMENT.match(text):
        return "it may be a comment or a move: put a space after a comment's #, or give --pattern"
    if fraction := re.search(r"(?<![0-9])[0-9]++\.[0-9]+", text):
        return f"'{fraction[0][:20]}' is not a disk or a peg, which are whole numbers"
    if re.match(rf"\w{{{LONGEST_MOVE}}}", words):
        return f"the limit for one move is {LONGEST_MOVE:,} characters"
    items, _ = scan_until(text, pegs=3, stop=LONGEST_MOVE)
    if moves_in(items):
        for_move = f"remove {brief(words)}, so that the move stands alone"
    else:
        for_move = "put each move, such as 'A -> C', or each board alone on one line"
    return f"{for_move}; or describe the lines with --pattern; or, if this is prose, {for_prose}"
