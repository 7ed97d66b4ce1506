"""Checks that lines are one list, with nothing round it but brackets, tags and a short label."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hanoi_text.lists.items import Entry, Header, Line, Mark, Unread, WrittenBoard, WrittenMove
from hanoi_text.lists.lines import MOVES, TAG, holds, is_heading, is_wrapping

_DEEPEST_NESTING, _MOST_TITLE_LINES = 4, 10
_TWO_LISTS = Unread(fault="there is more than one list: keep one, or mark it for --extract")
_TOO_DEEP = Unread(fault=f"lists nest deeper than the limit of {_DEEPEST_NESTING}")
_CUT_SHORT = Unread(fault="the list has a gap or lacks a closing bracket: add --extract")


def entries_of(lines: Iterator[Line], may_be_cut: bool = False) -> Iterator[Entry]:
    """Whatever cannot be a part of the list is passed on as `Unread`."""
    gap = Mark.GAP if may_be_cut else _CUT_SHORT
    number, typed, depth, gap_line = 0, "", 0, 0
    has_begun = is_over = False
    for number, typed, items in _past_titles(lines):
        for item in items:
            if type(item) is WrittenMove or type(item) is WrittenBoard:
                is_move = type(item) is WrittenMove and (item.may_be != "count" or depth > 0)
                has_begun = has_begun or is_move
                yield number, typed, _TWO_LISTS if is_over and is_move else item
            elif type(item) is Unread and not item.fault and is_wrapping(item.words, not has_begun):
                is_over |= has_begun and bool(re.search(TAG, item.words))
            elif (
                type(item) is Unread and may_be_cut and (gap_line or (depth and Mark.GAP in items))
            ):
                gap_line = gap_line or number  # these words stand for the moves left out
                is_over |= not depth and number != gap_line
            elif item is Mark.GAP:
                gap_line = number
                yield number, typed, gap
            elif type(item) is not Mark:
                is_over |= has_begun and type(item) is Header
                yield number, typed, item
            elif item is Mark.CLOSE and not (depth or may_be_cut):
                yield number, typed, Unread(fault="a bracket closes nothing")
            elif item is Mark.IGNORED:  # in a reply, a Markdown heading may begin another list
                is_over |= may_be_cut and has_begun and not depth and typed.startswith("##")
            else:
                before, depth = depth, max(0, depth + (item is Mark.OPEN) - (item is Mark.CLOSE))
                is_over |= has_begun and not (before and depth)
                if depth > _DEEPEST_NESTING:
                    yield number, typed, _TOO_DEEP
    if depth:
        yield number, typed, gap
    if number:
        yield number, typed, Mark.END


def _past_titles(lines: Iterator[Line]) -> Iterator[Line]:
    """A table may have titles above its header."""
    opening = []
    for line in islice(lines, _MOST_TITLE_LINES + 1):
        if isinstance(line[2][0], Header):
            return chain([line], lines)
        opening.append(line)
        if holds(line) in (*MOVES, "board") and not is_heading(line):
            break
    return chain(opening, lines)
