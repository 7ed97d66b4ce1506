"""Text without the differences that change nothing."""

import re

# A line such as "#1 A C" or "#REF!,1,3" must not vanish as a comment.
FALSE_COMMENT = re.compile(r"\s*#(?:[0-9]|n/a|[a-z/0]+[!?])", re.IGNORECASE)
_SPACES = re.compile(r"(?:[\s\ufeff\u200b]|</?(?:[bip]|br|em|li|move|step|strong) ?/?>)++")
# Single quotes, LaTeX's $, Markdown's bold and code marks, and a terminal's colours.
_DECORATION = re.compile(r"['\u2018\u2019$]|\*\*|(?<!`)`(?!`)|\x1b\[[0-9;]*m")
_LATEX_ARROW = re.compile(r"\\(?:to|rightarrow)(?![a-z])")


def plain(text: str) -> str:
    """In lower case, with each run of white space, or of tags such as <br>, made one space."""
    return _SPACES.sub(" ", _DECORATION.sub("", _LATEX_ARROW.sub("->", text.lower())))


def is_comment(line: str) -> bool:
    start = line[:100].lstrip("\ufeff").lstrip()
    return start.startswith(("#", "//")) and not FALSE_COMMENT.match(start)
