"""A line's form as the user describes it in `--pattern`, with `{}` for anything.

Each stretch between two `{}` is sought once, from where the one before it ended, so the time is
linear however many there are.
"""

import re
import unicodedata

from hanoi_core import InvalidInputError
from hanoi_support.caches import MIB, cached
from hanoi_support.words import brief
from hanoi_text.lists.items import LONGEST_MOVE, Item, Unread
from hanoi_text.lists.phrases import fields_of, move_of, phrase, plain

LONGEST_PATTERN = 500
_FIELDS = {"number", "disk", "source", "target"}
_LATIN = "0-9a-z\u00c0-\u024f"  # a field next to one of these is a part of some other word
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
    if "target" not in fields or not {"source", "disk"} & set(fields):
        raise InvalidInputError("a pattern needs {target}, and {source} or {disk}")


def read_by_pattern(line: str, pattern: str, whole: bool) -> tuple[Item, ...]:
    """The move that is the `whole` line, or else a move and the words round it, or nothing."""
    text, stretches = _comparable(line), _compiled(pattern, whole)
    if len(line) > LONGEST_MOVE or not (matches := _fit(stretches, text, 0)):
        return ()
    fields = {name: value for match in matches for name, value in fields_of(match).items()}
    if not whole:
        before, after = text[: matches[0].start()].strip(), text[matches[-1].end() :].strip()
        return Unread(before), move_of(fields, "clear"), Unread(after)
    if any(m.lastindex and _fits_again(m, stretches[i + 1 :]) for i, m in enumerate(matches)):
        return (Unread(fault="the pattern fits this line in two ways: put words in place of {}"),)
    return (move_of(fields, "clear"),)


@cached(MIB)
def _compiled(pattern: str, whole: bool) -> _Stretches:
    stretches, compiled = _comparable(pattern).split("{}"), []
    for index, stretch in enumerate(stretches):
        start = "^" if whole and not index else _start(stretch)
        end = r"\.?$" if whole and index == len(stretches) - 1 else _end(stretch)
        if stretch.strip():
            compiled.append(re.compile(start + phrase([stretch.strip()], synonyms={}) + end))
    return tuple(compiled)


def _fit(stretches: _Stretches, text: str, index: int) -> list[re.Match[str]] | None:
    matches = []
    for stretch in stretches:
        if not (match := stretch.search(text, index)):
            return None
        matches.append(match)
        index = match.end()
    return matches


def _fits_again(match: re.Match[str], rest: _Stretches) -> bool:
    later = match
    while found := match.re.search(match.string, later.start() + 1):
        if found.groups() != match.groups():
            return _fit(rest, match.string, found.end()) is not None
        later = found
    return False


def _comparable(text: str) -> str:
    return plain(unicodedata.normalize("NFC", text)).strip()


def _start(stretch: str) -> str:
    if stretch.startswith(" "):
        return "(?<![^ ])"
    return f"(?<![{_LATIN}])" if stretch.startswith("{") else ""


def _end(stretch: str) -> str:
    if stretch.rstrip().endswith("}"):
        return rf"(?![{_LATIN}]|\.[0-9])"
    return "(?![^ ])" if stretch.endswith(" ") else ""
