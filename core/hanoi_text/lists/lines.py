"""What a whole line holds, and which lines lie between a text's first move and its last."""

import re
from collections.abc import Iterable
from typing import Literal

from hanoi_core import InvalidInputError
from hanoi_text.lists.items import Header, Line, Mark, Unread, WrittenBoard, WrittenMove
from hanoi_text.lists.phrases import plain

# A "maybe" is a bare move after words, or two digits that may be a count. A "frame" is a bracket,
# a header or a gap.
Holds = Literal["move", "bare move", "maybe", "board", "frame", "nothing", "prose"]
MOVES = ("move", "bare move")

TAG = r"(?:</?(?!think)[a-z][\w:|-]{2,40}>|<\|\w{1,40}\|>|\[/?[a-z]{3,20}\]|\\boxed\{)"
_TAGS = rf"(?:{TAG}|```(?:\w*+$)?|[ .}}])*+"
_LABELS = rf'{_TAGS}(?:(?:\{{ ?)?"?(?:\w++ ?){{1,3}}"?[:=]{_TAGS}){{0,2}}[-*•]?'
# A move in none of the forms, or a part of one. It cannot be read, but must not be overlooked.
_BROKEN_MOVE = re.compile(
    r"(?:\b\w|\})\W? ?(?:-+>|→)|^[\W0-9]*+(?:move dis[ck] [0-9]|[a-d] \u2013 [a-d]$)|^\d+[.)]$"
    r"|\bdis[ck]\b[\w ]{0,30} (?:on)?to (?:\w+ )?(?:[a-d]|[0-4][a-z]*)[.!]?$"
)


def is_wrapping(words: str, may_be_label: bool = True) -> bool:
    """Whether the words are only tags, code fences and short labels."""
    return bool(re.fullmatch(_LABELS if may_be_label else _TAGS, words))


def words_in(line: Line) -> list[str]:
    return [item.words for item in line[2] if type(item) is Unread and not is_wrapping(item.words)]


def moves_in(lines: Iterable[Line]) -> list[WrittenMove]:
    return [item for line in lines for item in line[2] if type(item) is WrittenMove]


def holds(line: Line) -> Holds:
    items = line[2]
    if type(items[0]) is WrittenMove and (items[0].form == "clear" or words_in(line)):
        return "move"
    words, moves = words_in(line), moves_in([line])
    if any(move.form == "clear" for move in moves) or any(map(_BROKEN_MOVE.search, words)):
        return "move"
    if moves:
        return "maybe" if words or moves[0].may_be == "count" else "bare move"
    if not words and any(type(item) is Unread and item.fault for item in items):
        return "move"
    if WrittenBoard in map(type, items):
        return "board"
    if items == (Mark.IGNORED,):
        return "nothing"
    has_frame = any(type(item) in (Mark, Header) or item == 0 for item in items)
    return "frame" if items[0] is Mark.GAP or (has_frame and not words) else "prose"


def extent(lines: Iterable[Line]) -> tuple[int, int, range]:
    """The numbers of the first and the last line that hold a move, and of all the list's lines.

    The list takes in any frame that touches it, and the boards that follow its last move.
    """
    held, headings = list[Holds](["prose"]), set()  # by the line's number
    for line in lines:
        if (number := line[0]) > len(held):
            held += ["nothing"] * (number - len(held))
        if number == len(held) or held[-1] not in MOVES:  # a long line comes in parts
            held[number:] = [holds(line)]
        if type(line[2][-1]) is Unread and plain(line[1][-100:]).rstrip().endswith(":"):
            headings.add(number)
    numbers = range(len(held))
    # `8 - 1` in a sentence counts as a move only where the list's own moves are as bare.
    is_bare = "bare move" in held or held.count("maybe") > 2 * held.count("move")
    for wanted in ((*MOVES, "maybe") if is_bare else MOVES, ("board",), ("frame",)):
        if first := next((n for n in numbers if held[n] in wanted and n not in headings), 0):
            last = next(n for n in reversed(numbers) if held[n] in wanted)
            above = (n for n in reversed(numbers[:first]) if held[n] not in ("frame", "nothing"))
            below = (n for n in numbers[last + 1 :] if held[n] not in ("frame", "board", "nothing"))
            return first, last, range(next(above) + 1, next(below, len(held)))
    raise InvalidInputError("found no list of moves in the text: describe its lines with --pattern")
