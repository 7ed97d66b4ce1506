"""`--extract`: which lines of a reply are its answer. docs/verify.md states the rule."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from hanoi_core import InvalidInputError, Solution
from hanoi_text.lists.items import LONGEST_MOVE, Line, ListOptions, Mark, Unread, WrittenMove
from hanoi_text.lists.lines import MOVES, extent, holds, is_wrapping, moves_in, words_in
from hanoi_text.lists.naming import settle
from hanoi_text.lists.reading import parts_of, read
from hanoi_text.lists.refusals import refusal

LONGEST_TEXT = 64_000_000  # characters; the jsonl of 20 disks, a million moves, has 61 million
_MOST_REPEATS = 1_000  # each is sought in the whole list
_THINK_TAG = re.compile(r"<(/?)think(?:ing)?>", re.I)
_OPENER = re.compile(r"(<answer>)|\\boxed\{", re.I)
_END_OF_ANSWER = re.compile(r"</answer>|(?=<answer>)|\Z", re.I)
_NAME = r"""(?:\bmoves[*`]*+\s*+=|["']moves["']\s*+:)\s*+"""
# `moves = [[disk, from, to], ...]` only describes the form, and a program begins with `moves = []`.
_CALLED_MOVES = re.compile(rf"{_NAME}\[(?!\s*+\[dis[ck][a-z_ ]*+,)(?=(\])?)", re.I)
# A reply that ran out of room may end in `[3, 1`, in `{"from": 1,` or in `Move disk 3 from`.
_HALF_ROW, _HALF_OBJECT = r'[\[(] ?"?\w{1,4}(?:"?, ?"?\w?){0,2}', r'\{ ?"[^][{}]{0,200}+'
_HALF_SENTENCE = r"^ ?move( disk ?\d*+( from( peg)? ?\w?( to( peg)?)?)?)?"
_HALF_MOVE = re.compile(rf"(?:{_HALF_ROW}|{_HALF_OBJECT}|{_HALF_SENTENCE})\s*+\Z", re.I | re.M)
_PLUS = re.compile(r" *+\+.*")
_BRACES = re.compile(r"(\{)|(\})")
_BRACKETS = re.compile(r"(\[)|(\])|(?:#(?![0-9])|//).*")  # a comment may hold either
_TWO_ANSWERS = "other moves follow 'moves = [...]': keep one list, or put one in <answer> tags"
_Run = tuple[Line, list[WrittenMove]]  # moves in a row, and the line on which they begin


class Reply:
    """The whole text is held, since the last answer is the one that counts."""

    def __init__(self, file: TextIO, solution: Solution, options: ListOptions) -> None:
        if len(text := file.read(LONGEST_TEXT + 1)) > LONGEST_TEXT:
            raise InvalidInputError(f"--extract reads up to {LONGEST_TEXT:,} characters")
        text = _without_thoughts(text)
        if half_move := _HALF_MOVE.search(text, max(0, len(text) - LONGEST_MOVE)):
            text = text[: half_move.start()] + "..."
        elif text.lower().rfind("<answer>") > text.lower().rfind("</answer>"):
            text += "\n..."  # the reply stops inside its answer, so a further move may be lost
        self._text, self._options = text, options
        self._puzzle, self._shortest = solution.puzzle, solution.total_moves
        self.note = ""  # says which lines were taken
        self.near_miss: list[str] = []  # names a line that fits --pattern but for words round it

    def answer(self) -> Iterator[Line]:
        text, pattern = self._text, self._options.pattern
        bounds = self._tagged() or (None if pattern else self._called_moves())
        start, end = bounds or (0, len(text))
        lines = self._lines(start, end)
        if bounds and not pattern and (body := text[start:end].lstrip()):
            first = self._line_at(end - len(body))
            last = first + body.rstrip().count("\n")
        else:
            first, last, taken = extent(self._fitting(self._lines(start, end)))
            lines = (line for line in self._fitting(lines) if line[0] in taken)
        self.note = f"took the list from line{f's {first} to' * (first < last)} {last}"
        return lines

    def _tagged(self) -> tuple[int, int] | None:
        """The last <answer>, or box that holds a move. A box inside either is a part of it."""
        text, pattern, found, end = self._text, self._options.pattern, None, 0
        while opener := _OPENER.search(text, end):
            start, is_box = opener.end(), not opener[1]
            closer = _closer(_BRACES, text, start) if is_box else _END_OF_ANSWER.search(text, start)
            end = closer.start() if closer else len(text)
            inside = read(parts_of(text[start:end]), self._puzzle.pegs, pattern)
            if not (is_box or pattern) or any(holds(line) in MOVES for line in inside):
                if not closer:
                    raise InvalidInputError(f"line {self._line_at(start)}: the box is never closed")
                found = start, end
        return found

    def _called_moves(self) -> tuple[int, int] | None:
        """The last `moves = [...]`, so long as the moves after it only repeat it."""
        text = self._text
        has_program = ".append(" in text
        found = (m.end() for m in _CALLED_MOVES.finditer(text) if not (m[1] and has_program))
        if not (inside := max(found, default=0)):
            return None
        closer = _closer(_BRACKETS, text, inside)
        start, end = inside - 1, closer.end() if closer else len(text)
        end = plus.end() if (plus := _PLUS.match(text, end)) else end  # so that the + is refused
        if runs := _runs(self._lines(end, len(text))):
            self._check_repeats(list(self._lines(start, end)), runs)
        return start, end

    def _check_repeats(self, lines: list[Line], runs: list[_Run]) -> None:
        moves = moves_in(lines)
        has_gap = any(Mark.GAP in items for _, _, items in lines)
        if has_gap and len(moves) + sum(len(later) for _, later in runs) < self._shortest:
            return  # they may be from the gap, and there are too few for either list to pass
        peg = settle(moves[:2], self._puzzle, self._options).pegs.get

        def spelt(moves: Iterable[WrittenMove], disks: bool) -> str:
            return "".join(f"({disks and m.disk} {peg(m.source)} {peg(m.target)})" for m in moves)

        whole = spelt(moves, False), spelt(moves, True)
        for count, ((number, typed, _), later) in enumerate(runs):
            disks = all(move.disk is not None for move in moves[:1] + later)
            if count == _MOST_REPEATS or spelt(later, disks) not in whole[disks]:
                raise refusal((number, typed, later[0]), _TWO_ANSWERS, self._options)

    def _fitting(self, lines: Iterator[Line]) -> Iterator[Line]:
        """With --pattern, prose and counts are no part of the list, wherever they stand."""
        for line in lines:
            if not self._options.pattern or (holds(line) != "prose" and not words_in(line)):
                yield line
            elif moves_in([line]):
                self.near_miss = [f"line {line[0]} has a move, but does not fit --pattern"]

    def _lines(self, start: int, end: int) -> Iterator[Line]:
        parts = parts_of(self._text[start:end])
        return read(parts, self._puzzle.pegs, self._options.pattern, self._line_at(start))

    def _line_at(self, index: int) -> int:
        return self._text.count("\n", 0, index) + 1


def _without_thoughts(text: str) -> str:
    """Each `<think>` block becomes blank lines, so that the other lines keep their numbers."""
    kept, done, thinking = list[str](), 0, False
    for tag in _THINK_TAG.finditer(text):
        # A reply may begin inside a block, whose opening tag was a part of the prompt.
        is_thought = thinking or bool(tag[1] and not done)
        before = text[done : tag.start()]
        kept.append("\n" * before.count("\n") if is_thought else before)
        done, thinking = tag.end(), not tag[1]
    return "".join([*kept, "" if thinking else text[done:]])


def _closer(brackets: re.Pattern[str], text: str, inside: int) -> re.Match[str] | None:
    """The bracket that closes the one before the index `inside`."""
    depth = 1
    for match in brackets.finditer(text, inside):
        if not (depth := depth + bool(match[1]) - bool(match[2])):
            return match
    return None


def _runs(lines: Iterator[Line]) -> list[_Run]:
    """Two or more moves in a row: on lines that each start with a move, or within a sentence."""
    runs, is_in_run = list[_Run](), False
    for line in (line for line in lines if holds(line) not in ("board", "nothing")):
        is_sentence = starts_with_move = False
        for item in line[2]:
            if type(item) is Unread and not is_wrapping(item.words):
                is_in_run, is_sentence = False, True
            # In a sentence `1 3` may be anything, and `[1, 1, 3] (disk 1 from 1 to 3)` is one move.
            elif type(item) is WrittenMove and (item.form == "clear" or not is_sentence):
                if not is_in_run:
                    runs.append((line, [item]))
                elif not (is_sentence and item.disk and item == runs[-1][1][-1]):
                    runs[-1][1].append(item)
                is_in_run, starts_with_move = True, starts_with_move or not is_sentence
        is_in_run = starts_with_move
    return [(line, moves) for line, moves in runs if len(moves) > 1]
