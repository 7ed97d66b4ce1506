"""Stage 1: from text to lines of items, in constant memory."""

import re
from collections.abc import Iterator

from hanoi_core.support.caches import MIB, Cache
from hanoi_text.lists.forms import COUNT
from hanoi_text.lists.items import (
    LONGEST_MOVE,
    Count,
    Header,
    Item,
    Line,
    Mark,
    Mention,
    Move,
    Prose,
    Streak,
    Unreadable,
    form_of,
)
from hanoi_text.lists.phrases import ANY_NUMBER, fields_of, number_in
from hanoi_text.lists.plain import is_comment, plain
from hanoi_text.lists.template import read_by_pattern
from hanoi_text.lists.tokens import scan
from hanoi_text.lists.values import bare_name, read_header, read_table_row

PART = 1 << 16  # characters of a line at a time
_STREAKS_BEGIN = 64  # moves in a row, by when the list's outline and its dialect are settled
_LONGEST_STREAK = 512
_LONGEST_CACHED, _MOST_JOINED_LINES = 1_000, 40
_LONG_NUMBER = re.compile("[0-9]{3,20}")
_COUNT = re.compile(rf'(?:<\w+>)?[ ,;"]*(?P<count>{COUNT})\.?[ ,;"]*(?:</\w+>| #.*)?')
# A move in brackets or braces that goes on in the next line, as indented JSON has it.
_VALUE = r"""\s*+["']?(?:peg )?[\w.]++["']?\s*+"""
_MEMBERS = rf"""\s*+["']?[a-z_]\w*+["']?\s*+:[^][{{}}]{{0,{LONGEST_MOVE}}}+"""
_UNFINISHED = re.compile(rf"(?:[\[(](?:{_VALUE},?){{0,3}}+|\{{(?:{_MEMBERS})?)\s*+", re.I)
_FINISHED = re.compile(rf"[\[(]{_VALUE}(?:,{_VALUE}){{1,2}},?\s*+[\])]|\{{{_MEMBERS}\}}", re.I)
# `_HAS_LIST` matches a line's items, spelt with these signs, b for a move in brackets, m for any
# other move, and w for the rest.
_SIGNS: dict[Item, str] = {Mark.OPEN: "(", Mark.CLOSE: ")", Mark.CALLED_MOVES: "="}
_WORDS = _SIGNS | {Mark.CALLED_MOVES: "moves:", Mark.WRAPPING: "}"}
# A move of one disk in none of the forms: it cannot be read, but must not be overlooked.
_IN_OTHER_WORDS = re.compile(r"\bdis[ck]\b[\w ]{0,30} (?:on)?to (?:\w+ )?([a-d]|[0-4][a-z]*)[.!]?$")
_HAS_LIST = re.compile(r"\(b|\(mm|\(\(m|=\(|\(m?$|^[bm]*+\)")


_Layout = tuple[int, str | None, Header | None]  # the number of pegs, the pattern and the header
_known = Cache[tuple[str, _Layout], tuple[Item, ...]](4 * MIB)  # what `_read_line` gave


def read(
    parts: Iterator[str], pegs: int, pattern: str | None, first: int = 1, in_streaks: bool = False
) -> Iterator[Line]:
    """`parts` are lines, or pieces of `PART` characters of longer ones.

    The lines of a long list repeat, but for their numbers. So a line is looked up with
    `ANY_NUMBER` where the last one had a long number. No form takes that for a disk or a peg.
    """
    layout: _Layout = pegs, pattern, None
    lines, known, streak = enumerate(parts, first), _known.get, Streak([])
    start = end = moves_in_a_row = 0
    for number, typed in lines:
        if end and (cut := typed[start:end]).isdecimal():
            items = known((f"{typed[:start]}{ANY_NUMBER}{typed[end:]}", layout))
        else:
            items, cut = known((typed, layout)), ""
        if items == () and not cut:
            continue
        if items and len(items) == 1 and type(move := items[0]) is Move:
            moves_in_a_row += 1
            if in_streaks and moves_in_a_row > _STREAKS_BEGIN:
                streak.rows.append((number, typed, move, cut))
                if not moves_in_a_row % _LONGEST_STREAK:
                    yield number, typed, (streak,)
                    streak = Streak([])
            else:
                yield number, typed, (move.numbered(cut),) if cut else items
            continue
        if streak.rows:
            yield number, typed, (streak,)
            streak = Streak([])
        if len(typed) <= _LONGEST_CACHED and (digits := _LONG_NUMBER.search(typed)):
            start, end = digits.span()
            _items(f"{typed[:start]}{ANY_NUMBER}{typed[end:]}", layout)  # for the lines to come
        for line, text in [(number, typed)] if pattern else _joined(number, typed, lines):
            if len(text) == PART and text[-1] != "\n":
                yield from _long_line(line, text, parts, layout)
            elif items := _items(text, layout):
                match items[0]:
                    case Header(cells=cells) if moves_in_a_row and all(map(bare_name, cells)):
                        items = _free_items(plain(text), pegs)  # here "source,target" is a move
                    case Header() as header:
                        layout = pegs, pattern, header
                    case Prose() if not is_comment(text):
                        layout = pegs, pattern, None
                moves_in_a_row = moves_in_a_row + 1 if type(items[0]) is Move else 0
                yield line, text, items
    if streak.rows:
        yield number, typed, (streak,)


def _joined(number: int, line: str, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The line itself, unless a move begins in it and goes on in those that follow."""
    while len(line) < PART and _UNFINISHED.fullmatch(line, start := _last_opening(line)):
        held = [(number, line)]
        for number, line in lines:
            text = "".join(part for _, part in held) + line
            if move := _FINISHED.match(text, start):
                held, line = [(number, text[: move.end()])], text[move.end() :]
            if move or len(held) > _MOST_JOINED_LINES or not _UNFINISHED.fullmatch(text, start):
                break
            held.append((number, line))
        else:
            line = ""
        yield from held
    yield number, line


def _last_opening(line: str) -> int:
    return max(line.rfind("["), line.rfind("{"), line.rfind("("))


def _long_line(number: int, typed: str, parts: Iterator[str], layout: _Layout) -> Iterator[Line]:
    """Each part is read up to where a move might be cut, and the rest is carried over."""
    carried, reached = "", -1 if any(layout[1:]) or is_comment(typed) else 0
    if any(layout[1:]):
        yield (
            number,
            typed,
            (Unreadable(f"this row is longer than the limit of {PART:,} characters"),),
        )
    while True:
        is_last = len(typed) < PART or typed[-1] == "\n"
        if reached >= 0:
            text = plain(carried + typed)
            items, reached = scan(text, layout[0], len(text) - (0 if is_last else 2 * LONGEST_MOVE))
            carried = text[reached:]
            if items:
                yield number, typed, _with_mention(items)
        if is_last:
            return
        typed = next(parts, "")


def _items(typed: str, layout: _Layout) -> tuple[Item, ...]:
    if (items := _known.get((typed, layout))) is None:
        items = _read_line(typed, *layout)
        if len(typed) <= _LONGEST_CACHED:
            _known.keep((typed, layout), items)
    return items


def _read_line(
    typed: str, pegs: int, pattern: str | None, header: Header | None
) -> tuple[Item, ...]:
    text = plain(typed).strip()
    if pattern and (move := read_by_pattern(typed, pattern, whole=True)):
        return (move,)
    if header and not is_comment(text) and (row := read_table_row(typed, header)) is not None:
        return row
    if count := _COUNT.fullmatch(text):
        moves, digits = number_in(fields_of(count)) or 0, count["count"].strip()
        if len(digits) == 2 and digits.isdigit() and pegs < 10 and not pattern:
            return (Move(digits[0], digits[1], None, "digits", "count", moves),)
        return (Count(moves),)
    if not pattern:
        return (found,) if (found := read_header(typed)) else _free_items(text, pegs)
    items = _free_items(text, pegs)
    if not items or (len(items) == 1 and form_of(items[0]) == "board"):
        return items
    return (read_by_pattern(typed, pattern, whole=False) or Prose(text),)


def _free_items(text: str, pegs: int) -> tuple[Item, ...]:
    return _with_mention(scan(text, pegs, len(text))[0])


def _with_mention(items: list[Item]) -> tuple[Item, ...]:
    """A line with words in it is prose or a `Mention`, unless it has a list in brackets."""
    words = next((item for item in items if type(item) is Prose), None)
    if not words or _HAS_LIST.search("".join(map(_sign, items))):
        return tuple(items)
    places = [i for i, item in enumerate(items) if form_of(item)]
    places = [i for i in places if getattr(items[i], "is_clear", True)] or places
    if not places:
        text = _as_words(items)
        if loose := _IN_OTHER_WORDS.search(text[-200:]):
            return (Mention(text, (Move(None, loose[1], None, "words"),), "_", words.unread),)
        return (Prose(text, words.unread),)
    first, end = places[0], places[-1] + 1
    before, after = _as_words(items[:first]), _as_words(items[end:])
    return (Mention(before, tuple(items[first:end]), after, words.unread),)


def _sign(item: Item) -> str:
    if isinstance(item, Move):
        return "b" if item.form == "brackets" else "m"
    return _SIGNS.get(item, "w")


def _as_words(items: list[Item]) -> str:
    return " ".join(i.text if type(i) is Prose else _WORDS.get(i, "(_)") for i in items)
