"""Says what a whole line holds."""

import re
from collections.abc import Iterable
from enum import StrEnum, auto

from hanoi_text.lists.items import Header, Item, Line, Mark, Unread, WrittenBoard, WrittenMove


class Holds(StrEnum):
    """Names what a line holds. Where it holds several things, the earliest of these counts."""

    MOVE = auto()  # It has a clear move, or a faulty one.
    BARE_MOVE = auto()  # It has a move such as `1 3`, and no words.
    MAYBE_MOVE = auto()  # It has a bare move after words, or two digits that may be a count.
    BOARD = auto()
    NOTHING = auto()  # It is blank, or a comment.
    FRAME = auto()  # It has a bracket, a header or a gap.
    PROSE = auto()


MOVES = (Holds.MOVE, Holds.BARE_MOVE)

# This matches <answer>, <|end|>, [answer], \boxed{ and their like.
TAG = r"(?:</?[a-z][\w:|-]{2,40}>|<\|\w{1,40}\|>|\[/?[a-z]{3,20}\]|\\boxed\{)"
_FENCE = r"```(?:\w*+$)?"
_TAGS = rf"(?:{TAG}|{_FENCE}|[ .}}])*+"
# A label has up to three words, as in `Output:` and `{"solution":`.
_LABEL = r'(?:\{ ?)?"?(?:\w++ ?){1,3}"?[:=]'
_ONLY_TAGS = re.compile(_TAGS)
_TAGS_AND_LABELS = re.compile(f"{_TAGS}(?:{_LABEL}{_TAGS}){{0,2}}[-*•]?")

# Unicode keeps its arrows in these blocks.
_ARROW = "[\u2190-\u21ff\u2794-\u27bf\u27f0-\u27ff\u2900-\u297f\u2b05-\u2b0d]"
# Each of these is a part of a move, or a move in no known form. It must not be overlooked.
_BROKEN_MOVES = (
    rf"(?:\b\w|\}})\W? ?(?:-+>|{_ARROW})",  # An arrow follows a peg.
    r"^[\W0-9]*+move dis[ck] [0-9]",  # A line begins as a move does.
    r"^[\W0-9]*+[a-d] \u2013 [a-d]$",  # A dash joins two pegs.
    r"^\d+[.)]$",  # A move's number stands alone.
    # A disk goes to a peg, at the end of a line.
    r"\bdis[ck]\b[\w ]{0,30} (?:on)?to (?:\w+ )?(?:[a-d]|[0-4][a-z]*)[.!]?$",
)
_BROKEN_MOVE = re.compile("|".join(_BROKEN_MOVES))


def is_wrapping(words: str, may_be_label: bool = True) -> bool:
    """Says whether the words are only tags, code fences and, if allowed, short labels."""
    wrapping = _TAGS_AND_LABELS if may_be_label else _ONLY_TAGS
    return wrapping.fullmatch(words) is not None


def words_in(line: Line) -> list[str]:
    """Returns the line's runs of words, apart from any wrapping."""
    unread = [item.words for item in line.items if type(item) is Unread]
    return [words for words in unread if not is_wrapping(words)]


def moves_in(items: Iterable[Item]) -> list[WrittenMove]:
    return [item for item in items if type(item) is WrittenMove]


def has_clear_move(items: Iterable[Item]) -> bool:
    return any(move.form == "clear" for move in moves_in(items))


def holds(line: Line) -> Holds:
    items = line.items
    first = items[0]
    if type(first) is WrittenMove and (first.form == "clear" or words_in(line)):
        return Holds.MOVE
    words = words_in(line)
    if has_clear_move(items) or any(map(_BROKEN_MOVE.search, words)):
        return Holds.MOVE
    if moves := moves_in(items):
        return Holds.MAYBE_MOVE if words or moves[0].may_be == "count" else Holds.BARE_MOVE
    if not words and any(type(item) is Unread and item.fault for item in items):
        return Holds.MOVE
    if any(type(item) is WrittenBoard for item in items):
        return Holds.BOARD
    if items in ((Mark.IGNORED,), (Mark.HEADING,)):
        return Holds.NOTHING
    # A count of 0 stands for a whole empty list, as a header with no rows does.
    has_frame = any(type(item) in (Mark, Header) or item == 0 for item in items)
    if first is Mark.GAP or (has_frame and not words):
        return Holds.FRAME
    return Holds.PROSE
