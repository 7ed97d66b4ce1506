"""Holds a model's reply, and reads any stretch of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hanoi_core import InvalidInputError, Solution
from hanoi_text.lists.items import LONGEST_MOVE, Line, ListOptions
from hanoi_text.lists.reading import parts_of, read
from hanoi_text.lists.reasoning import without_reasoning
from hanoi_text.lists.refusals import line_refusal

# A reply that ran out of room may end in `[3, 1`, in `{"from": 1,` or in `Move disk 3 from`.
_HALF_ROW = r'[\[(] ?"?\w{1,4}(?:"?, ?"?\w?){0,2}'
_HALF_OBJECT = r'\{ ?"[^][{}]{0,200}+'
_HALF_SENTENCE = r"^ ?move( disk ?\d*+( from( peg)? ?\w?( to( peg)?)?)?)?"
_HALF_MOVE = re.compile(rf"(?:{_HALF_ROW}|{_HALF_OBJECT}|{_HALF_SENTENCE})\Z", re.I | re.M)
_LONGEST_HALF_MOVE = 210


class Span(NamedTuple):
    """Holds the indexes in a reply's text at which a stretch starts and ends."""

    start: int
    end: int


class Answer(NamedTuple):
    """Holds the lines to judge, and the numbers of the first and the last of them."""

    lines: Iterator[Line]
    first: int
    last: int


class Reply:
    """Holds a reply without its reasoning, and what is needed to read it."""

    def __init__(self, text: str, shortest: Solution, options: ListOptions) -> None:
        self.text = _with_gap_if_cut(without_reasoning(text))
        self.puzzle = shortest.puzzle
        self.fewest_moves = shortest.total_moves
        self.options = options

    def lines(self, span: Span) -> Iterator[Line]:
        parts = parts_of(self.text[span.start : span.end])
        return read(parts, self.puzzle.pegs, self.options.pattern, self.line_at(span.start))

    def line_at(self, index: int) -> int:
        """Returns the number of the line that this index is in."""
        return self.text.count("\n", 0, index) + 1

    def start_of_line(self, index: int) -> int:
        return self.text.rfind("\n", 0, index) + 1

    def refusal_at(self, index: int, reason: str) -> InvalidInputError:
        """Returns an error that quotes the text from this index on."""
        typed = self.text[index : index + LONGEST_MOVE].partition("\n")[0]
        return line_refusal(self.line_at(index), typed, reason)

    def closer(self, brackets: re.Pattern[str], inside: int) -> re.Match[str] | None:
        """Finds the bracket that closes the one before the index `inside`.

        In `brackets`, the first group matches an opening bracket, and the second a closing one.
        """
        depth = 1
        for match in brackets.finditer(self.text, inside):
            if match[1]:
                depth += 1
            elif match[2]:
                depth -= 1
                if depth == 0:
                    return match
        return None


def _with_gap_if_cut(text: str) -> str:
    """Puts an ellipsis where the reply stops inside a move or an answer, as moves may be lost."""
    end = len(text.rstrip())
    if half_move := _HALF_MOVE.search(text, max(0, end - _LONGEST_HALF_MOVE), end):
        return text[: half_move.start()] + "..."
    lowered = text.lower()
    if lowered.rfind("<answer>") > lowered.rfind("</answer>"):
        return text + "\n..."
    return text
