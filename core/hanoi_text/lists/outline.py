"""Strips what may surround a list, and marks as `Unread` whatever shows that it is not one list.

A *heading* is `### Phase 2`. A *header* is a table's `disk,source,target`, and a *title* is a line
above that. A *label* is `Output:`, a *name* is `moves =`, and a *gap* is `...`.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain, islice

from hanoi_text.lists.items import Entry, Header, Item, Line, Mark, Unread, WrittenMove
from hanoi_text.lists.lines import MOVES, TAG, Holds, holds, is_wrapping

_DEEPEST_NESTING = 4
_MOST_TITLE_LINES = 10
# A line with one of these tags is no title, since the tag says where the answer is.
_ANSWER_TAG = re.compile(r"</?answer>|\\boxed\{")
_TWO_LISTS = Unread(fault="there is more than one list: keep one, or mark it for --extract")
_TOO_DEEP = Unread(fault=f"lists nest deeper than the limit of {_DEEPEST_NESTING}")
_CLOSES_NOTHING = Unread(fault="a bracket closes nothing")
_CUT_SHORT = Unread(fault="the list has a gap or lacks a closing bracket or tag: add --extract")


class _State(Enum):
    """Says where the text has got to.

    BEFORE --a move--> INSIDE --a heading--> UNDER_HEADING --a move--> INSIDE

    UNDER_HEADING makes several headings in a row count as one.
    Once a move has been seen, an outermost bracket, a tag or a header leads to AFTER. So does a
    remark below a gap. No state follows AFTER, and a move there belongs to a second list.
    """

    BEFORE = auto()
    INSIDE = auto()
    UNDER_HEADING = auto()
    AFTER = auto()


def entries_of(lines: Iterator[Line], may_be_cut: bool = False) -> Iterator[Entry]:
    """Yields the list's moves, boards, counts, headings and gaps, and then `Mark.END`.

    Whatever cannot be a part of the list becomes `Unread`, which the parser refuses. That includes
    a gap, unless the list `may_be_cut`.
    """
    return _Outline(may_be_cut).entries(_past_titles(lines))


class _Outline:
    def __init__(self, may_be_cut: bool) -> None:
        self._may_be_cut = may_be_cut
        self._gap_or_fault: Item = Mark.GAP if may_be_cut else _CUT_SHORT
        self._state = _State.BEFORE
        self._open_brackets = 0
        self._last_gap_line: int | None = None
        self._awaited_tag = ""  # This closes the <answer> or the box that is open.

    def entries(self, lines: Iterator[Line]) -> Iterator[Entry]:
        inside = _State.INSIDE  # Looking a member up for every move would be slow.
        line = None
        for line in lines:
            if "<answer>" in line.typed:
                self._awaited_tag = "</answer>"
                # With --pattern, the tag may be a part of each move.
                if self._state is not _State.BEFORE and type(line.items[0]) is not WrittenMove:
                    yield Entry(line, _TWO_LISTS)
            # Words before a gap on its line belong to it, so the gap is noted first.
            if len(line.items) > 1 and Mark.GAP in line.items:
                self._last_gap_line = line.number
            for item in line.items:
                if self._state is inside and type(item) is WrittenMove:
                    yield Entry(line, item)
                elif (kept := self._follow(item, line)) is not None:
                    yield Entry(line, kept)
            if self._awaited_tag and self._awaited_tag in line.typed:
                self._awaited_tag = ""
        if line is None:
            return
        if self._open_brackets or self._awaited_tag:
            yield Entry(line, self._gap_or_fault)
        yield Entry(line, Mark.END)

    def _follow(self, item: Item, line: Line) -> Item | None:
        """Changes the state, and returns what the parser should get in place of the item."""
        match item:
            case WrittenMove():
                return self._follow_move(item)
            case Unread():
                return self._follow_unread(item, line)
            case Header():
                self._end_list()
                return item
            case Mark.NAME if not self._open_brackets:
                self._end_list()
                return None
            case Mark.OPEN:
                return self._open_bracket()
            case Mark.CLOSE:
                return self._close_bracket()
            case Mark.GAP:
                self._last_gap_line = line.number
                return self._gap_or_fault
            case Mark.HEADING if self._state is _State.INSIDE and not self._open_brackets:
                self._state = _State.UNDER_HEADING
                return item
            case Mark():
                return None
            case _:
                return item

    def _follow_move(self, move: WrittenMove) -> Item:
        if move.may_be == "count" and not self._open_brackets:
            return move  # A lone `31` may be the count of moves, which stands before or after them.
        if self._state is _State.AFTER:
            return _TWO_LISTS
        self._state = _State.INSIDE
        return move

    def _follow_unread(self, unread: Unread, line: Line) -> Item | None:
        may_be_label = self._state is _State.BEFORE
        if not unread.fault and is_wrapping(unread.words, may_be_label):
            if re.search(TAG, unread.words):
                self._end_list()
            if "</answer>" in unread.words:  # Even an empty answer is the whole answer.
                self._state = _State.AFTER
            if "\\boxed{" in unread.words and not self._awaited_tag:
                self._awaited_tag = "}"
            return None
        # Words may tell of a gap, as in `... and so on`, or in `(90 more moves)` after an ellipsis.
        if line.number == self._last_gap_line:
            return self._gap_or_fault
        if self._last_gap_line and unread.words.startswith(("(", "[")):
            self._last_gap_line = line.number
            if not self._open_brackets:
                self._state = _State.AFTER
            return self._gap_or_fault
        return unread

    def _open_bracket(self) -> Unread | None:
        if not self._open_brackets:  # If moves came before this bracket, it opens a second list.
            self._end_list()
        self._open_brackets += 1
        return _TOO_DEEP if self._open_brackets > _DEEPEST_NESTING else None

    def _close_bracket(self) -> Unread | None:
        if self._open_brackets:
            self._open_brackets -= 1
        elif not self._may_be_cut:
            return _CLOSES_NOTHING
        if not self._open_brackets:
            self._end_list()
        return None

    def _end_list(self) -> None:
        """Ends the list, if it has begun."""
        if self._state is not _State.BEFORE:
            self._state = _State.AFTER


def _past_titles(lines: Iterator[Line]) -> Iterator[Line]:
    """Returns the lines without the titles that a table may have above its header."""
    opening: list[Line] = []
    for line in islice(lines, _MOST_TITLE_LINES + 1):
        if isinstance(line.items[0], Header):
            tags = [title for title in opening if _ANSWER_TAG.search(title.typed)]
            return chain(tags, [line], lines)
        opening.append(line)
        if holds(line) in (*MOVES, Holds.BOARD):
            break
    return chain(opening, lines)
