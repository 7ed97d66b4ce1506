"""Turns text into lines of items, in constant memory."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TextIO

from hanoi_support.caches import MIB, cached
from hanoi_text.lists.forms import COUNT
from hanoi_text.lists.items import LONGEST_MOVE, Header, Item, Line, Mark, Unread, WrittenMove
from hanoi_text.lists.lines import has_clear_move
from hanoi_text.lists.phrases import ANY_NUMBER, MASKED, fields_of, is_comment, number_in, plain
from hanoi_text.lists.reasoning import marks_reasoning
from hanoi_text.lists.template import read_among_words, read_whole_line
from hanoi_text.lists.tokens import scan, scan_until
from hanoi_text.lists.values import read_header, read_table_row

PART = 1 << 16  # A line is read in parts of so many characters.
_MOST_JOINED_LINES = 40
_MOST_KNOWN_LINES = 200
_REASONING = Unread(fault="this line marks a model's reasoning, which --extract drops")
_ROW_TOO_LONG = Unread(fault=f"this row is past the limit of {PART:,} characters")

# The first digit stands alone, because `re` then seeks it faster.
_LONG_NUMBER = re.compile("([0-9][0-9]{2,19})")
_COUNT = re.compile(rf'(?:<\w+>)?[ ,;"]*+(?P<count>{COUNT})\.?[ ,;"]*+(?:</\w+>|(?<= )#.*)?')

# A move in brackets or braces may go on in the next line, as it does in indented JSON.
_VALUE = r"""\s*+["']?(?:peg )?[\w.]++["']?\s*+"""
_MEMBERS = r"""\s*+["']?[a-z_]\w*+["']?\s*+:[^][{}]*+"""
_UNFINISHED = re.compile(rf"(?:[\[(](?:{_VALUE},?){{0,3}}+|\{{(?:{_MEMBERS})?)\s*+", re.I)
_FINISHED = re.compile(rf"[\[(]{_VALUE}(?:,{_VALUE}){{1,2}},?\s*+[\])]|\{{{_MEMBERS}\}}", re.I)


class _Layout(NamedTuple):
    """Holds all that the items of a line depend on, besides its text."""

    pegs: int
    pattern: str | None
    header: Header | None = None


def as_file(text: str | TextIO) -> TextIO:
    return io.StringIO(text, newline=None) if isinstance(text, str) else text


def parts_of(text: str | TextIO) -> Iterator[str]:
    """Returns the text's lines. A line that is longer than `PART` comes in several parts."""
    return iter(partial(as_file(text).readline, PART), "")


def read(parts: Iterator[str], pegs: int, pattern: str | None, first: int = 1) -> Iterator[Line]:
    """Yields each line that is not blank. `first` is the number of the first line.

    A very long line is yielded in several parts, which have the same number.
    """
    layout = _Layout(pegs, pattern)
    numbered = enumerate(parts, first)
    # Most lines of a long list are among a few that each hold one move.
    known: dict[str, tuple[Item, ...]] = {}
    for number, typed in numbered:
        if move := known.get(typed) or _lone_move(typed, layout, known):
            yield Line(number, typed, move)
            continue
        texts = [(number, typed)] if pattern else _joined(number, typed, numbered)
        for text_number, text in texts:
            if _is_unfinished_part(text):
                yield from _read_long_line(text_number, text, parts, layout)
            elif text.lstrip("\ufeff").strip():
                items = _read_line(text, layout)
                if isinstance(items[0], Header):
                    layout = _Layout(pegs, pattern, items[0])
                    known.clear()
                yield Line(text_number, text, items)


def _lone_move(typed: str, layout: _Layout, known: dict[str, tuple[Item, ...]]) -> tuple[Item, ...]:
    """Returns the line's items if they are just one move, and () otherwise.

    Such a line is added to those that are `known`. So that lines which differ only in their numbers
    are one, `ANY_NUMBER` is put in place of a long number. No form takes that for a disk or a peg.
    """
    if len(typed) >= LONGEST_MOVE:
        return ()
    number = None
    pieces = _LONG_NUMBER.split(typed, 1)
    if len(pieces) > 1:
        before, number, after = pieces
        typed = before + ANY_NUMBER + after
    items = known.get(typed) or _read_line(typed, layout)
    move = items[0]
    if len(items) > 1 or type(move) is not WrittenMove:
        return ()
    if len(known) < _MOST_KNOWN_LINES:
        known[typed] = items
    if number is None or move.number != MASKED:
        return items
    # This is twice as quick as `move._replace(number=...)`.
    source, target, disk, form, levels, may_be, _ = move
    return (WrittenMove(source, target, disk, form, levels, may_be, int(number)),)


def _joined(number: int, line: str, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yields the line with its number, joined to the next `lines` if they finish a move of its.

    What follows such a move is treated as one more line. Lines that finish no move are yielded
    as they were.
    """
    while (start := _start_of_unfinished_move(line)) is not None:
        held = [(number, line)]
        text = line
        for number, line in lines:
            text += line
            if len(text) >= PART:
                break
            if move := _FINISHED.match(text, start):
                held = [(number, text[: move.end()])]
                line = text[move.end() :]
                break
            if len(held) > _MOST_JOINED_LINES or not _UNFINISHED.fullmatch(text, start):
                break
            held.append((number, line))
        else:  # The text has ended, and all of its last lines are held.
            line = ""
        yield from held
    yield number, line


def _start_of_unfinished_move(line: str) -> int | None:
    last_bracket = max(line.rfind("["), line.rfind("{"), line.rfind("("))
    if len(line) < PART and _UNFINISHED.fullmatch(line, last_bracket):
        return last_bracket
    return None


def _is_unfinished_part(part: str) -> bool:
    return len(part) == PART and not part.endswith("\n")


def _read_long_line(
    number: int, part: str, parts: Iterator[str], layout: _Layout
) -> Iterator[Line]:
    """Reads each part up to where a move might be cut, and carries the rest over to the next."""
    is_row = bool(layout.pattern or layout.header)
    if is_row:
        yield Line(number, part, (_ROW_TOO_LONG,))
    is_skipping = is_row or is_comment(part)
    carried = ""
    while True:
        is_last = not _is_unfinished_part(part)
        items: list[Item] = []
        if marks_reasoning(part):
            items.append(_REASONING)
        elif not is_skipping:
            text = plain(carried + part)
            stop = len(text) if is_last else len(text) - 2 * LONGEST_MOVE
            items, reached = scan_until(text, layout.pegs, stop)
            is_skipping = reached is None
            carried = text[reached:]
        yield Line(number, part, tuple(items) or (Mark.IGNORED,))
        if is_last:
            return
        part = next(parts, "")


@cached(4 * MIB)
def _read_line(typed: str, layout: _Layout) -> tuple[Item, ...]:
    """Returns the items of one line. There is always at least one."""
    text = plain(typed).strip()
    if (whole := _read_as_one_item(typed, text, layout)) is not None:
        return (whole,)
    items = scan(text, layout.pegs)
    if not items:
        return (Mark.IGNORED,)
    # `//3,2,1` is a board and no comment, and a pattern may begin as a comment does.
    if is_comment(text) and type(items[0]) is Unread and not is_comment(layout.pattern or ""):
        return _read_comment(text, layout)
    if layout.pattern and any(type(item) in (Unread, WrittenMove) for item in items):
        return read_among_words(typed, layout.pattern) or (Unread(text),)
    return tuple(items)


def _read_as_one_item(typed: str, text: str, layout: _Layout) -> Item | None:
    """Reads the kinds of item that take up a whole line. `text` is `typed` made plain."""
    if marks_reasoning(typed):
        return _REASONING
    if layout.pattern and (move := read_whole_line(typed, layout.pattern)):
        return move
    if layout.header and not is_comment(text) and (row := read_table_row(typed, layout.header)):
        return row
    if count := _COUNT.fullmatch(text):
        return _read_count(count, layout)
    return None if layout.pattern else read_header(typed)


def _read_count(match: re.Match[str], layout: _Layout) -> int | WrittenMove:
    """Returns the count. Two digits alone may be a move as well, so the parser must decide."""
    count = number_in(fields_of(match)) or 0
    digits = match["count"].strip()
    if len(digits) == 2 and digits.isdigit() and layout.pegs < 10 and not layout.pattern:
        return WrittenMove(digits[0], digits[1], form="digits", may_be="count", number=count)
    return count


def _read_comment(text: str, layout: _Layout) -> tuple[Item, ...]:
    """Ignores a comment, but not the move in a Markdown heading such as `### Step 8: B -> A`."""
    if not text.startswith("##"):
        return (Mark.IGNORED,)
    title = text.lstrip("# ")
    items = read_among_words(title, layout.pattern) if layout.pattern else ()
    items = items or tuple(scan(title, layout.pegs))
    if has_clear_move(items):
        return (Unread("##"), *items)
    return (Mark.HEADING,)
