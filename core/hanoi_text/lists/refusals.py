"""The error for a line that we refuse. It quotes the line as it was typed, and says what to do."""

import re

from hanoi_core import InvalidInputError
from hanoi_support.words import brief
from hanoi_text.lists.items import LONGEST_MOVE, Entry, ListOptions, Unread, WrittenMove
from hanoi_text.lists.phrases import FALSE_COMMENT, plain
from hanoi_text.lists.tokens import scan

_LONGEST_QUOTE = 70


def refusal(entry: Entry, reason: str, options: ListOptions) -> InvalidInputError:
    """An empty `reason` is for words, which are searched for the likeliest cause."""
    line, typed, item = entry
    words = item.words if isinstance(item, Unread) else ""
    start = typed.lower().find(words[:4]) if len(typed) > _LONGEST_QUOTE else 0
    quoted = brief(typed[max(0, start) :].strip(), _LONGEST_QUOTE)
    if reason:
        return InvalidInputError(f"line {line}: {reason} (in {quoted})")
    advice = _advice(plain(typed), words, options)
    return InvalidInputError(f"line {line}: cannot read {quoted} as a move: {advice}")


def _advice(text: str, words: str, options: ListOptions) -> str:
    if re.search(r"[\x00-\x1f\ufffd]", text):
        return "the file is not UTF-8 text; save it so, or add --format packed"
    if options.pattern:
        return "it does not fit --pattern; --extract passes over such lines"
    if FALSE_COMMENT.match(text):
        return "it may be a comment or a move: put a space after a comment's #, or give --pattern"
    if fraction := re.search(r"(?<![0-9])[0-9]++\.[0-9]+", text):
        return f"'{fraction[0][:20]}' is not a disk or a peg, which are whole numbers"
    if re.match(rf"\w{{{LONGEST_MOVE}}}", words):
        return f"the limit for one move is {LONGEST_MOVE:,} characters"
    prose = "put the list in <answer> tags" if options.extract else "add --extract"
    fix = "put each move, such as 'A -> C', or each board alone on one line"
    if any(type(item) is WrittenMove for item in scan(text, 3, LONGEST_MOVE)[0]):
        fix = f"remove {brief(words)}, so that the move stands alone"
    return f"{fix}; or describe the lines with --pattern; or, if this is prose, {prose}"
