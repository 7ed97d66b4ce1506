"""Text without the differences that change nothing: case, spacing and decoration."""

import re
from bisect import bisect_left

from hanoi_core.support.words import brief

# A line such as "#1 A C" or "#REF!,1,3" must not vanish as a comment.
FALSE_COMMENT = re.compile(r"\s*#(?:[0-9]|n/a|[a-z/0]+[!?])", re.IGNORECASE)
_SPACES = re.compile(r"(?:[\s\ufeff\u200b]|</?(?:[bip]|br|em|li|move|step|strong) ?/?>)++")
# Single quotes, Markdown's bold and code marks, and a terminal's colours.
_DECORATION = re.compile(r"['\u2018\u2019]|\*\*|(?<!`)`(?!`)|\x1b\[[0-9;]*m")
_LONGEST_QUOTE = 70


def plain(text: str) -> str:
    """In lower case, with each run of white space, or of tags such as <br>, made one space."""
    return _SPACES.sub(" ", _DECORATION.sub("", text.lower()))


def is_comment(line: str) -> bool:
    start = line[:100].lstrip("\ufeff").lstrip()
    return start.startswith(("#", "//")) and not FALSE_COMMENT.match(start)


def quote(typed: str, unread: int = 0) -> str:
    """A line as it was typed; of a long one, the part that its last `unread` plain
    characters came from."""
    typed = typed.strip()
    if unread and len(typed) > _LONGEST_QUOTE:
        start = bisect_left(range(len(typed)), 1 - unread, key=lambda i: -len(plain(typed[i:])))
        typed = typed[max(0, start - 1) :]
    return brief(typed.strip(), _LONGEST_QUOTE)
