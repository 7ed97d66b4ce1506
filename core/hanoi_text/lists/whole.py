"""Stage 2 without `--extract`: the whole text is chosen, and must be one list."""

import re
from collections.abc import Iterator
from itertools import chain

from hanoi_text.lists.cues import TAG, WRAPPING, is_remark
from hanoi_text.lists.items import (
    Entry,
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

DEEPEST_NESTING, _MOST_TITLE_LINES = 4, 10
_LABEL = re.compile(rf"{WRAPPING}(?:(?:\w++ ?){{1,3}}[:=]{WRAPPING}){{0,2}}[-*•]?")
_TWO_LISTS = Unreadable(
    "there is more than one list: keep one, or add --extract to take the last", casts_doubt=True
)
_STACK = Unreadable(
    "[] is an empty stack or a second list, not a move: put each board on one line, "
    "or add --extract to take the last list",
    casts_doubt=True,
)
_UNCLOSED = Unreadable(
    "the list is not finished: a closing bracket is missing; --extract judges it as far as it goes"
)


def whole_text(lines: Iterator[Line], has_comments: bool = True) -> Iterator[Entry]:
    """Whatever cannot be a part of the list is passed on as `Prose` or as `Unreadable`."""
    outline, number, typed = _Outline(), 0, ""
    for number, typed, items in _past_titles(lines):
        if len(items) == 1 and type(move := items[0]) is Move:
            yield number, typed, move if outline.takes_any_move else outline.add_move(move)
        elif type(streak := items[0]) is Streak and outline.takes_any_move:
            yield number, typed, streak
        elif type(streak) is Streak:
            yield from ((line, text, outline.add_move(one)) for line, text, one in streak.entries())
        elif has_comments and is_remark(typed, items[0]):
            if isinstance(items[0], Mention) and not items[0].after.strip(". "):
                yield number, typed, items[0]
            elif any(map(form_of, items)):  # a list in brackets
                yield number, typed, Mention("#", items, "")
        else:
            for item in outline.add_line(items):
                yield number, typed, item
    if outline.depth:
        yield number, typed, _UNCLOSED


def _past_titles(lines: Iterator[Line]) -> Iterator[Line]:
    opening = []
    for line in lines:
        first = line[2][0]
        if isinstance(first, Header):
            return lines
        opening.append(line)
        may_be_title = not form_of(first) or (isinstance(first, Move) and first.may_be == "count")
        if len(opening) > _MOST_TITLE_LINES or not may_be_title:
            break
    return chain(opening, lines)


class _Outline:
    """The brackets and tags round the moves. Outermost brackets are a whole list once they hold
    two moves. Until then they may be the way in which one move is written."""

    def __init__(self) -> None:
        self.depth = self._moves = self._moves_inside = 0
        self.takes_any_move = self._is_called_moves = False
        self._objection: Unreadable | None = None  # to any further move

    def add_move(self, move: Move) -> Item:
        if move.may_be == "count" and not self.depth:
            return move
        self._moves += 1
        self._moves_inside += self.depth > 0
        if 1 < self._moves_inside < self._moves:
            self._objection = _TWO_LISTS
        self.takes_any_move = not self._objection and self._moves_inside != 1
        return self._objection or move

    def add_line(self, items: tuple[Item, ...]) -> Iterator[Item]:
        items = items[0].pieces if isinstance(items[0], Mention) else items
        for item, following in zip(items, (*items[1:], None), strict=True):
            if type(item) is Move and type(following) is Move and self.takes_any_move:
                yield item
            elif isinstance(item, Move):
                # `B to C` is not a move in `B to C would be wrong`.
                words = following.text if isinstance(following, Prose) else ""
                yield following if following and words[:1].isalnum() else self.add_move(item)
            elif fault := self._add(item):
                yield fault

    def _add(self, item: Item) -> Item | None:
        self.takes_any_move = False
        match item:
            case Prose(text) if not re.fullmatch(WRAPPING if self._moves else _LABEL, text):
                return item
            case Prose(text):
                if self._moves and re.search(TAG, text):
                    self._objection = _TWO_LISTS
            case Mark.OPEN:
                self.depth += 1
                if self.depth > DEEPEST_NESTING:
                    return Unreadable(f"lists nest deeper than the limit of {DEEPEST_NESTING}")
                return item
            case Mark.CLOSE if not self.depth:
                return Unreadable("a bracket closes nothing")
            case Mark.CLOSE:
                self.depth -= 1
                if not self.depth:
                    self._objection = _TWO_LISTS if self._moves_inside > 1 else self._objection
                    self._moves_inside = 0
            case Mark.CALLED_MOVES | Header():
                self._is_called_moves = True
                self._objection = _TWO_LISTS if self._moves else self._objection
            case Mark.WRAPPING:
                return Prose("") if self._moves and not self._is_called_moves else None
            case Mark.SHORT_STACK:
                self._objection = _STACK
                return _STACK if self._moves else None
            case Mark.CUT_OFF:
                return _UNCLOSED
            case _:
                return item
        return None
