"""Checks that lines are one list, with nothing round it but brackets, tags and a short label."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from hanoi_text.lists.items import Entry, Header, Item, Line, Mark, Unread, WrittenMove
from hanoi_text.lists.lines import MOVES, TAG, holds, is_wrapping

_DEEPEST_NESTING, _MOST_TITLE_LINES = 4, 10
_TWO_LISTS = Unread(fault="there is more than one list: keep one, or mark it for --extract")
_TOO_DEEP = Unread(fault=f"lists nest deeper than the limit of {_DEEPEST_NESTING}")
_CUT_SHORT = Unread(fault="the list has a gap or lacks a closing bracket or tag: add --extract")


def entries_of(lines: Iterator[Line], may_be_cut: bool = False) -> Iterator[Entry]:
    """The moves, boards, counts and gaps. What cannot be a part of the list becomes `Unread`."""
    gap = Mark.GAP if may_be_cut else _CUT_SHORT
    number, typed, depth, gap_line = 0, "", 0, 0
    has_begun = is_over = False  # a closing bracket, a tag or a second header ends the list
    is_in_tag = False
    for number, typed, items in _past_titles(lines):
        if "answer>" in typed:
            is_in_tag = "</answer>" not in typed
        if len(items) > 1 and Mark.GAP in items:
            gap_line = number
        for item in items:
            if type(item) is WrittenMove:
                is_move = item.may_be != "count" or depth > 0
                has_begun = has_begun or is_move
                yield number, typed, _TWO_LISTS if is_over and is_move else item
            elif type(item) is Unread and not item.fault and is_wrapping(item.words, not has_begun):
                is_over |= has_begun and bool(re.search(TAG, item.words))
            elif item is Mark.GAP or (gap_line and _tells_of_gap(item, number == gap_line)):
                is_over |= item is not Mark.GAP and number != gap_line and not depth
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
    if depth or is_in_tag:
        yield number, typed, gap
    if number:
        yield number, typed, Mark.END


def _tells_of_gap(item: Item, is_on_its_line: bool) -> bool:
    """As the words do in `... and so on`, or in `(90 more moves)` below an ellipsis."""
    return type(item) is Unread and (is_on_its_line or item.words.startswith(("(", "[")))


def _past_titles(lines: Iterator[Line]) -> Iterator[Line]:
    """A table may have titles above its header."""
    opening = []
    for line in islice(lines, _MOST_TITLE_LINES + 1):
        if isinstance(line[2][0], Header):
            return chain([line], lines)
        opening.append(line)
        if holds(line) in (*MOVES, "board"):
            break
    return chain(opening, lines)
