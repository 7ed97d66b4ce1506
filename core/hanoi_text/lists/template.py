"""Reads a line by the form that the user describes in `--pattern`, with `{}` for anything.

A stretch is the part of a pattern between two `{}`. Each stretch is sought once, from where the one
before it ended, so the time is linear however many there are.
"""

import re
import unicodedata

from hanoi_core import InvalidInputError
from hanoi_support.caches import MIB, cached
from hanoi_support.words import brief
from hanoi_text.lists.items import LONGEST_MOVE, Item, Unread, WrittenMove
from hanoi_text.lists.phrases import fields_of, move_of, phrase, plain

LONGEST_PATTERN = 500
_FIELDS = {"number", "disk", "source", "target"}
# A field that touches one of these characters is a part of some other word.
_LATIN = "0-9a-z\u00c0-\u024f"
_Stretches = tuple[re.Pattern[str], ...]


def check_pattern(text: object) -> None:
    if not isinstance(text, str) or len(text) > LONGEST_PATTERN or "\n" in text.strip():
        raise InvalidInputError(f"a pattern is one line of up to {LONGEST_PATTERN} characters")
    fields = re.findall(r"\{(\w+)\}", plain(text))
    if not _FIELDS.issuperset(fields) or len(set(fields)) < len(fields):
        raise InvalidInputError(
            f"{brief(text)} has an unknown field, or has one twice: the fields are {{number}}, "
            "{disk}, {source}, {target}, and {} for anything"
        )
    has_start = "source" in fields or "disk" in fields
    if not has_start or "target" not in fields:
        raise InvalidInputError("a pattern needs {target}, and {source} or {disk}")


def read_whole_line(line: str, pattern: str) -> WrittenMove | Unread | None:
    """Returns the move if the whole line fits the pattern, and None if it does not."""
    if len(line) > LONGEST_MOVE:
        return None
    stretches = _compiled(pattern, True)
    matches = _fit(stretches, _comparable(line), 0)
    if not matches:
        return None
    for index, match in enumerate(matches):
        has_field = match.lastindex is not None
        if has_field and _fits_again(match, stretches[index + 1 :]):
            return Unread(fault="the pattern fits this line in two ways: put words in place of {}")
    return _move_in(matches)


def read_among_words(line: str, pattern: str) -> tuple[Item, ...]:
    """Returns a move that fits the pattern, between the words round it. Returns () if none fits."""
    if len(line) > LONGEST_MOVE:
        return ()
    text = _comparable(line)
    matches = _fit(_compiled(pattern, False), text, 0)
    if not matches:
        return ()
    before = text[: matches[0].start()].strip()
    after = text[matches[-1].end() :].strip()
    return Unread(before), _move_in(matches), Unread(after)


def _move_in(matches: list[re.Match[str]]) -> WrittenMove | Unread:
    fields: dict[str, str] = {}
    for match in matches:
        fields.update(fields_of(match))
    return move_of(fields, "clear")


@cached(MIB)
def _compiled(pattern: str, is_whole_line: bool) -> _Stretches:
    stretches = _comparable(pattern).split("{}")
    starts = [_start_of(stretch) for stretch in stretches]
    ends = [_end_of(stretch) for stretch in stretches]
    if is_whole_line:
        starts[0] = "^"
        ends[-1] = r"\.?$"
    return tuple(
        re.compile(start + phrase([stretch.strip()], synonyms={}) + end)
        for start, stretch, end in zip(starts, stretches, ends, strict=True)
        if stretch.strip()
    )


def _fit(stretches: _Stretches, text: str, index: int) -> list[re.Match[str]] | None:
    """Returns a match for each stretch in turn, from `index` on, or None if one is missing."""
    matches = []
    for stretch in stretches:
        match = stretch.search(text, index)
        if not match:
            return None
        matches.append(match)
        index = match.end()
    return matches


def _fits_again(match: re.Match[str], rest: _Stretches) -> bool:
    """Says whether the stretch also fits later with other values, and leaves room for the rest."""
    text = match.string
    index = match.start() + 1
    while later := match.re.search(text, index):
        if later.groups() != match.groups():
            return _fit(rest, text, later.end()) is not None
        index = later.start() + 1
    return False


def _comparable(text: str) -> str:
    return plain(unicodedata.normalize("NFC", text)).strip()


def _start_of(stretch: str) -> str:
    """Returns the expression that keeps a stretch from starting in the middle of a word."""
    if stretch.startswith(" "):
        return "(?<![^ ])"
    return f"(?<![{_LATIN}])" if stretch.startswith("{") else ""


def _end_of(stretch: str) -> str:
    """Returns the expression that keeps a stretch from ending in a word or in a fraction."""
    if stretch.rstrip().endswith("}"):
        return rf"(?![{_LATIN}]|\.[0-9])"
    return "(?![^ ])" if stretch.endswith(" ") else ""
