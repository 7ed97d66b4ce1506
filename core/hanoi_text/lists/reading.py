"""From text to lines of items, in constant memory."""

import io
import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

from hanoi_support.caches import MIB, cached
from hanoi_text.lists.forms import COUNT
from hanoi_text.lists.items import LONGEST_MOVE, Header, Item, Line, Mark, Unread, WrittenMove
from hanoi_text.lists.phrases import ANY_NUMBER, fields_of, is_comment, number_in, plain
from hanoi_text.lists.template import read_by_pattern
from hanoi_text.lists.tokens import scan
from hanoi_text.lists.values import read_header, read_table_row

PART = 1 << 16  # characters of a line at a time
_MOST_JOINED = 40  # lines
_LONG_NUMBER = re.compile("([0-9][0-9]{2,19})")  # `re` seeks a lone first digit faster
_COUNT = re.compile(rf'(?:<\w+>)?[ ,;"]*+(?P<count>{COUNT})\.?[ ,;"]*+(?:</\w+>|(?<= )#.*)?')
# A move in brackets or braces that goes on in the next line, as indented JSON has it.
_VALUE = r"""\s*+["']?(?:peg )?[\w.]++["']?\s*+"""
_MEMBERS = r"""\s*+["']?[a-z_]\w*+["']?\s*+:[^][{}]*+"""
_UNFINISHED = re.compile(rf"(?:[\[(](?:{_VALUE},?){{0,3}}+|\{{(?:{_MEMBERS})?)\s*+", re.I)
_FINISHED = re.compile(rf"[\[(]{_VALUE}(?:,{_VALUE}){{1,2}},?\s*+[\])]|\{{{_MEMBERS}\}}", re.I)

_Layout = tuple[int, str | None, Header | None]  # the number of pegs, the pattern and the header


def parts_of(text: str | TextIO) -> Iterator[str]:
    """Its lines, with those that are longer than `PART` in pieces."""
    file = io.StringIO(text, newline=None) if isinstance(text, str) else text
    return iter(partial(file.readline, PART), "")


def read(parts: Iterator[str], pegs: int, pattern: str | None, first: int = 1) -> Iterator[Line]:
    """Each line that is not blank. `first` is the number of the first line."""
    layout: _Layout = pegs, pattern, None
    lines = enumerate(parts, first)
    for number, typed in lines:
        if len(typed) < LONGEST_MOVE and (move := _lone_move(typed, layout)):
            yield number, typed, (move,)
            continue
        for line, text in [(number, typed)] if pattern else _joined(number, typed, lines):
            if len(text) == PART and text[-1] != "\n":
                yield from _long_line(line, text, parts, layout)
            elif text.lstrip("\ufeff").strip():
                if isinstance((items := _read_line(text, layout))[0], Header):
                    layout = pegs, pattern, items[0]
                yield line, text, items


def _lone_move(typed: str, layout: _Layout) -> WrittenMove | None:
    """The move, if the line holds nothing else.

    The lines of a long list repeat, but for their numbers. So that they are found in the cache,
    `ANY_NUMBER` is put in place of a long number. No form takes that mark for a disk or a peg.
    """
    pieces = _LONG_NUMBER.split(typed, 1)
    items = _read_line(pieces[0] + ANY_NUMBER + pieces[2] if len(pieces) > 1 else typed, layout)
    if len(items) > 1 or type(move := items[0]) is not WrittenMove:
        return None
    is_masked = move.number == -1 and len(pieces) > 1
    return WrittenMove._make((*move[:-1], int(pieces[1]))) if is_masked else move


def _joined(number: int, line: str, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The line itself, unless a move begins in it and is finished in those that follow."""
    while _UNFINISHED.fullmatch(line, start := max(map(line.rfind, "[{("))) and len(line) < PART:
        held, text = [(number, line)], line
        for number, line in lines:
            if len(text := text + line) < PART and (move := _FINISHED.match(text, start)):
                held, line = [(number, text[: move.end()])], text[move.end() :]
                break
            is_too_long = len(held) > _MOST_JOINED or len(text) >= PART
            if is_too_long or not _UNFINISHED.fullmatch(text, start):
                break
            held.append((number, line))
        else:
            line = ""
        yield from held
    yield number, line


def _long_line(number: int, typed: str, parts: Iterator[str], layout: _Layout) -> Iterator[Line]:
    """Each part is read up to where a move might be cut, and the rest is carried over."""
    carried, reached = "", -1 if any(layout[1:]) or is_comment(typed) else 0
    if any(layout[1:]):
        yield number, typed, (Unread(fault=f"this row is past the limit of {PART:,} characters"),)
    while True:
        is_last, items = len(typed) < PART or typed[-1] == "\n", list[Item]()
        if reached >= 0:
            text = plain(carried + typed)
            items, reached = scan(text, layout[0], len(text) - (0 if is_last else 2 * LONGEST_MOVE))
            carried = text[reached:]
        yield number, typed, tuple(items) or (Mark.IGNORED,)
        if is_last:
            return
        typed = next(parts, "")


@cached(4 * MIB)
def _read_line(typed: str, layout: _Layout) -> tuple[Item, ...]:
    text, (pegs, pattern, header) = plain(typed).strip(), layout
    if pattern and (fit := read_by_pattern(typed, pattern, whole=True)):
        return fit
    if header and not is_comment(text) and (row := read_table_row(typed, header)):
        return (row,)
    if count := _COUNT.fullmatch(text):
        moves, digits = number_in(fields_of(count)) or 0, count["count"].strip()
        if len(digits) == 2 and digits.isdigit() and pegs < 10 and not pattern:
            return (WrittenMove(digits[0], digits[1], form="digits", may_be="count", number=moves),)
        return (moves,)
    if not pattern and (found := read_header(typed)):
        return (found,)
    items = tuple(scan(text, pegs, len(text))[0])
    # `//3,2,1` is a board, and a pattern may begin as a comment does.
    if is_comment(text) and Unread in map(type, items[:1]) and not is_comment(pattern or ""):
        # But in `### Step 8: B -> A`, a Markdown heading, the move must not be overlooked.
        inside = scan(text.lstrip("# "), pegs, len(text))[0] if text.startswith("##") else []
        has_move = any(type(item) is WrittenMove and item.form == "clear" for item in inside)
        return (Unread("##"), *inside) if has_move else (Mark.IGNORED,)
    if pattern and {Unread, WrittenMove} & set(map(type, items)):
        return read_by_pattern(typed, pattern, whole=False) or (Unread(text),)
    return items or (Mark.IGNORED,)
