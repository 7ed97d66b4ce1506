"""Text without the differences that change nothing, and refusals that quote it as typed."""

import re

from hanoi_core import InvalidInputError
from hanoi_core.support.words import brief
from hanoi_text.lists.items import LONGEST_MOVE, Entry, ListOptions, Unread

# A line such as "#1 A C" or "#REF!,1,3" must not vanish as a comment.
_FALSE_COMMENT = re.compile(r"\s*#(?:[0-9]|n/a|[a-z/0]+[!?])", re.IGNORECASE)
_SPACES = re.compile(r"(?:[\s\ufeff\u200b]|</?(?:[bip]|br|em|li|move|step|strong) ?/?>)++")
# Single quotes, LaTeX's $, Markdown's bold and code marks, and a terminal's colours.
_DECORATION = re.compile(r"['\u2018\u2019$]|\*\*|(?<!`)`(?!`)|\x1b\[[0-9;]*m")
_LATEX_ARROW = re.compile(r"\\(?:to|rightarrow)(?![a-z])")
_LONGEST_QUOTE = 70


def plain(text: str) -> str:
    """In lower case, with each run of white space, or of tags such as <br>, made one space."""
    return _SPACES.sub(" ", _DECORATION.sub("", _LATEX_ARROW.sub("->", text.lower())))


def is_comment(line: str) -> bool:
    start = line[:100].lstrip("\ufeff").lstrip()
    return start.startswith(("#", "//")) and not _FALSE_COMMENT.match(start)


def quote(typed: str, words: str = "") -> str:
    """A line as it was typed; of a long one, the part from where `words` begin."""
    start = typed.lower().find(words[:4]) if len(typed) > _LONGEST_QUOTE else 0
    return brief(typed[max(0, start) :].strip(), _LONGEST_QUOTE)


def refusal(entry: Entry, reason: str, options: ListOptions) -> InvalidInputError:
    """Words have no `reason`: they are looked at only now, for the likeliest cause."""
    line, typed, item = entry
    words = item.words if isinstance(item, Unread) else ""
    quoted, text = quote(typed, words), plain(typed)
    if reason:
        return InvalidInputError(f"line {line}: {reason} (in {quoted})")
    if re.search(r"[\x00-\x1f\ufffd]", text):
        advice = "the file is not UTF-8 text; save it so, or add --format packed"
    elif options.pattern:
        advice = "it does not fit --pattern; --extract passes over such lines"
    elif _FALSE_COMMENT.match(text):
        advice = "it may be a comment or a move: put a space after a comment's #, or give --pattern"
    elif fraction := re.search(r"(?<![0-9])[0-9]++\.[0-9]+", text):
        advice = f"'{fraction[0][:20]}' is not a disk or a peg, which are whole numbers"
    elif re.match(rf"\w{{{LONGEST_MOVE}}}", words):
        advice = f"the limit for one move is {LONGEST_MOVE:,} characters"
    elif options.extract:
        advice = "put only moves between <answer> and </answer>, or pick their lines with --pattern"
    else:
        advice = "put each move, such as 'A -> C', or each board alone on one line; or describe "
        advice += "the lines with --pattern; or add --extract if prose stands round the list"
    return InvalidInputError(f"line {line}: cannot read {quoted} as a move: {advice}")
