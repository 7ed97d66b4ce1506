"""Finds a list that nothing marks: it runs from a text's first move to its last."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from hanoi_core import InvalidInputError
from hanoi_text.lists.items import LONGEST_MOVE, Header, Line, Unread
from hanoi_text.lists.lines import MOVES, Holds, has_clear_move, holds, words_in
from hanoi_text.lists.neighbours import MAY_BE_MOVE, is_heading, is_text, may_be_move
from hanoi_text.lists.phrases import plain
from hanoi_text.lists.reply import Answer, Reply, Span
from hanoi_text.lists.tokens import scan

_MAY_BE_MOVE = Unread(fault=MAY_BE_MOVE)
_DOES_NOT_FIT = Unread(fault="this line has a move, but does not fit --pattern")


class _Extent(NamedTuple):
    """Holds a list's first and last move, and the numbers of all its lines.

    Those take in any frame that touches the list, and the boards that follow its last move.
    """

    first: Line
    last: Line
    numbers: range


def find_unmarked(reply: Reply, span: Span) -> Answer:
    """Finds the list within the span, which is read once to find it and once more to judge it."""
    lines = reply.lines(span)
    if reply.options.pattern:
        lines = filter(_fits_pattern, lines)
    extent = _extent(lines)
    return Answer(_lines_to_judge(reply, span, extent), extent.first.number, extent.last.number)


def _extent(lines: Iterable[Line]) -> _Extent:
    # The index is a line's number. Line 0 does not exist, and stops a search upwards as prose does.
    held = [Holds.PROSE]
    firsts: dict[Holds, Line] = {}
    lasts: dict[Holds, Line] = {}
    for line in lines:
        kind = holds(line)
        if line.number >= len(held):
            blank_lines = line.number - len(held)
            if blank_lines:
                held += [Holds.NOTHING] * blank_lines
            held.append(kind)
        elif held[-1] not in MOVES:  # This is a further part of a long line.
            held[-1] = kind
        if kind not in firsts and not is_heading(line):
            firsts[kind] = line
        lasts[kind] = line

    kinds = _kinds_of_list(held, firsts.keys())
    first = min((firsts[kind] for kind in kinds if kind in firsts), key=lambda line: line.number)
    last = max((lasts[kind] for kind in kinds if kind in lasts), key=lambda line: line.number)
    start = first.number
    while held[start - 1] in (Holds.FRAME, Holds.NOTHING):
        start -= 1
    stop = last.number + 1
    while stop < len(held) and held[stop] in (Holds.FRAME, Holds.BOARD, Holds.NOTHING):
        stop += 1
    return _Extent(first, last, range(start, stop))


def _kinds_of_list(held: list[Holds], found: Iterable[Holds]) -> set[Holds]:
    """Returns what the lines of the list hold: moves, or else boards, or else only a frame."""
    moves = set(MOVES)
    # `8 - 1` in a sentence counts as a move only where the list's own moves are as bare.
    if Holds.BARE_MOVE in held or held.count(Holds.MAYBE_MOVE) > 2 * held.count(Holds.MOVE):
        moves.add(Holds.MAYBE_MOVE)
    for kinds in (moves, {Holds.BOARD}, {Holds.FRAME}):
        if kinds.intersection(found):
            return kinds
    raise InvalidInputError("found no list of moves in the text: describe its lines with --pattern")


def _lines_to_judge(reply: Reply, span: Span, extent: _Extent) -> Iterator[Line]:
    """Returns the list's lines, and a fault for each line outside it that may be a move."""
    lines = reply.lines(span)
    return chain(_up_to_first_move(lines, reply, extent), _after_first_move(lines, reply, extent))


def _up_to_first_move(lines: Iterator[Line], reply: Reply, extent: _Extent) -> Iterator[Line]:
    pattern = reply.options.pattern
    nearest_text = None
    for line in lines:
        if line.number in extent.numbers and (not pattern or _fits_pattern(line)):
            if isinstance(line.items[0], Header):
                nearest_text = None  # No move stands above a table's header.
            is_first = line.number == extent.first.number
            if is_first and nearest_text and may_be_move(nearest_text, extent.first, reply):
                yield _faulty(nearest_text, _MAY_BE_MOVE)
            yield line
            if is_first:
                return
        elif is_heading(line):
            nearest_text = None
        elif pattern and _has_any_move(line, reply.puzzle.pegs):
            yield _faulty(line, _DOES_NOT_FIT)
        elif is_text(line):
            nearest_text = line


def _after_first_move(lines: Iterator[Line], reply: Reply, extent: _Extent) -> Iterator[Line]:
    pattern = reply.options.pattern
    has_seen_text_below = False
    for line in lines:
        if line.number <= extent.last.number:
            yield line  # Nothing is left out between two moves.
        elif line.number in extent.numbers and (not pattern or _fits_pattern(line)):
            yield line
        elif pattern and _has_any_move(line, reply.puzzle.pegs):
            yield _faulty(line, _DOES_NOT_FIT)
        elif not has_seen_text_below and (is_text(line) or is_heading(line)):
            if may_be_move(line, extent.last, reply):
                yield _faulty(line, _MAY_BE_MOVE)
            has_seen_text_below = is_text(line)  # A mere label does not end the search.


def _faulty(line: Line, fault: Unread) -> Line:
    return Line(line.number, line.typed, (fault,))


def _fits_pattern(line: Line) -> bool:
    """Says whether the line is a part of a list that has a pattern. Prose and counts are not."""
    return holds(line) is not Holds.PROSE and not words_in(line)


def _has_any_move(line: Line, pegs: int) -> bool:
    """Says whether the line has a move in the pattern's form, or in one that needs no pattern."""
    if holds(line) is Holds.MOVE:
        return True
    return has_clear_move(scan(plain(line.typed[:LONGEST_MOVE]), pegs))
