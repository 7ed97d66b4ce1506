"""Chooses the lines of a reply that are its answer, for --extract. docs/verify.md has the rule."""

import re
from typing import TextIO

from hanoi_core import InvalidInputError
from hanoi_text.lists.assignment import find_assignment
from hanoi_text.lists.lines import MOVES, holds
from hanoi_text.lists.reading import parts_of, read
from hanoi_text.lists.reply import Answer, Reply, Span
from hanoi_text.lists.unmarked import find_unmarked

LONGEST_TEXT = 64_000_000  # The jsonl of 20 disks, a million moves, has 61 million characters.
_OPENER = re.compile(r"<(?P<answer>(?i:answer))>|\\(?i:boxed)\{")
_END_OF_ANSWER = re.compile("</?answer>", re.I)
_BRACES = re.compile(r"(\{)|(\})")
# A comment begins at the start of a line, or after a move. `## Answer` is a heading.
_COMMENT = re.compile(r"^\s*+(?:#(?!#)|//)|\s(?:#|//)\s")
_IN_COMMENT = "the last list that is marked is in a comment, and may not be the answer"


def read_whole(file: TextIO) -> str:
    """Returns all of the text. It must be held, since the last answer is the one that counts."""
    text = file.read(LONGEST_TEXT + 1)
    if len(text) > LONGEST_TEXT:
        raise InvalidInputError(f"--extract reads up to {LONGEST_TEXT:,} characters")
    return text


def find_answer(reply: Reply) -> Answer:
    """Returns the list in the last tags, or in the last `moves = [...]`, or an unmarked one."""
    pattern = reply.options.pattern
    span = _find_tagged(reply)
    if span is None and not pattern:
        span = find_assignment(reply)
    if span is None:
        return find_unmarked(reply, Span(0, len(reply.text)))
    if _COMMENT.search(reply.text[reply.start_of_line(span.start) : span.start]):
        raise reply.refusal_at(reply.start_of_line(span.start), _IN_COMMENT)
    body = reply.text[span.start : span.end].lstrip()
    if not body:
        return find_unmarked(reply, span)
    first = reply.line_at(span.end - len(body))
    last = first + body.rstrip().count("\n")
    return Answer(reply.lines(span), first, last)


def _find_tagged(reply: Reply) -> Span | None:
    """Finds the last <answer>, or box that holds a move. A box inside either is a part of it."""
    if _OPENER.search(reply.options.pattern or ""):
        return None  # Each move has a tag of its own.
    text = reply.text
    found = None
    end = 0
    while opener := _OPENER.search(text, end):
        start = opener.end()
        if opener["answer"]:
            closer = _END_OF_ANSWER.search(text, start)
        else:
            closer = reply.closer(_BRACES, start)
        end = closer.start() if closer else len(text)
        if opener["answer"] or _has_move(text[start:end], reply):
            if not closer and not opener["answer"]:
                raise InvalidInputError(f"line {reply.line_at(start)}: the box is never closed")
            found = Span(start, end)
    return found


def _has_move(text: str, reply: Reply) -> bool:
    lines = read(parts_of(text), reply.puzzle.pegs, reply.options.pattern)
    return any(holds(line) in MOVES for line in lines)
