"""Makes text plain, and turns patterns such as `{source} to {target}` into expressions for it.

The built-in forms and `--pattern` are both made of these. A field has a bounded length and
nothing repeats, so a match at one place takes a time that the text's length does not affect.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from hanoi_text.lists.items import Form, Unread, WrittenMove

# Each string holds the synonyms for one peg.
PLACES = ("left", "middle mid centre center", "right")
ROLES = (
    "source src start origin",
    "spare auxiliary aux temporary temp tmp helper buffer via",
    "target destination dest dst goal end",
)
_PEG_WORDS = " ".join(PLACES + ROLES).split()
PEG_NAME = "(?:" + "|".join(_PEG_WORDS) + "|[a-z])"

# Words may surround a peg's name, as in "the source peg A" and "left tower".
PEG_NOUN = "(?:peg|rod|pole|tower|post|stack|pillar|pin|needle|column)"
BEFORE_PEG = rf"(?:the )?(?:(?:source|destination|target|auxiliary) )?(?:{PEG_NOUN}[ _]?#?)?"
_AFTER_PEG = rf'"?(?: {PEG_NOUN}(?! ?[a-z0-9]\b))?'
# A name may be quoted, or be a keyword such as Clojure's :a.
_QUOTE_OR_COLON = '(?:(?<![a-z]):(?=[a-z])|")?'

# This character stands in for a move's number, so that lines which differ only in their numbers
# share a place in a cache. No other field matches it, and it is read as MASKED.
ANY_NUMBER = "\x1a"
MASKED = -1

_DIGITS = "[0-9]{1,4000}+"
_WITH_COMMAS = "[0-9]{1,3}(?:,[0-9]{3}){1,20}+"
_NUMBER = f"{_WITH_COMMAS}|{_DIGITS}|{ANY_NUMBER}"
_PEG = f"{PEG_NAME}|{_DIGITS}"
_NUMBER_FIELDS = {"{number}": _NUMBER, "{leading}": _NUMBER, "{disk}": _DIGITS}
# A level in brackets may follow a peg. This gives the name of the level's field.
_PEG_FIELDS = {"{source}": "pick", "{target}": "place"}

# A pattern's pieces are its fields, words and marks.
_PIECE = re.compile(r"( ?)(\{[a-z]+\}|\w+|->|[^ ])")
# Parts follow one another with or without a space, but never meet in the middle of a word.
_SEAM = r"(?:(?<![a-z0-9])|(?![a-z0-9])) ?+"
# No two groups of an expression may have one name, so each name ends in a serial number.
_serials = count()

# A line such as "#1 A C" or "#REF!,1,3" must not vanish as a comment.
FALSE_COMMENT = re.compile(r"\s*#(?:[0-9]|n/a|[a-z/0]+[!?])", re.IGNORECASE)
_SPACES = re.compile(r"(?:[\s\ufeff\u200b]|</?(?:[bip]|br|em|li|move|step|strong) ?/?>)++")
# This matches single quotes, LaTeX's $, Markdown's bold and code marks, and a terminal's colours.
_DECORATION = re.compile(r"['\u2018\u2019$]|\*\*|(?<!`)`(?!`)|\x1b\[[0-9;]*m")
_LATEX_ARROW = re.compile(r"\\(?:to|rightarrow)(?![a-z])")


def plain(text: str) -> str:
    """Returns the text in lower case and undecorated.

    Each run of white space, or of tags such as <br>, becomes one space.
    """
    text = _LATEX_ARROW.sub("->", text.lower())
    text = _DECORATION.sub("", text)
    return _SPACES.sub(" ", text)


def is_comment(line: str) -> bool:
    start = line[:100].lstrip("\ufeff").lstrip()
    return start.startswith(("#", "//")) and not FALSE_COMMENT.match(start)


def phrase(*parts: Sequence[str], synonyms: Mapping[str, str]) -> str:
    """Returns an expression that matches one pattern from each of `parts` in turn.

    `synonyms` gives an expression for each word or mark that stands for more than itself.
    """
    choices = []
    for patterns in parts:
        choice = "|".join(_expression(pattern, synonyms) for pattern in patterns)
        choices.append(f"(?:{choice})")
    return _SEAM.join(choices)


class _Piece(NamedTuple):
    text: str
    follows_space: bool

    @property
    def is_field(self) -> bool:
        return self.text in _NUMBER_FIELDS or self.text in _PEG_FIELDS

    @property
    def is_word(self) -> bool:
        return self.is_field or self.text[:1].isalnum()


_NO_PIECE = _Piece("", follows_space=False)


def _expression(pattern: str, synonyms: Mapping[str, str]) -> str:
    pieces = [_Piece(text, bool(space)) for space, text in _PIECE.findall(pattern)]
    padded = [_NO_PIECE, *pieces, _NO_PIECE]
    expression = ""
    for before, piece, after in zip(padded, pieces, padded[2:], strict=False):
        if piece.follows_space and before.is_word and piece.is_word:
            expression += " "
        elif before is not _NO_PIECE:
            expression += " ?"
        if piece.is_field:
            follows_field = before.is_field and not piece.follows_space
            precedes_field = after.is_field and not after.follows_space
            expression += _field(piece.text, follows_field, precedes_field)
        else:
            expression += synonyms.get(piece.text) or re.escape(piece.text)
    return expression


def _field(field: str, follows_field: bool, precedes_field: bool) -> str:
    """Returns the expression for a field. The flags say whether other fields touch it."""
    name = field.strip("{}")
    if field in _NUMBER_FIELDS:
        digits = _NUMBER_FIELDS[field]
        if precedes_field:  # The number must be able to give digits back to the next field.
            digits = digits.replace("}+", "}")
        number = _group(name, digits)
        return number if follows_field else f"(?<![0-9]){number}"
    if follows_field or precedes_field:  # In AC or 13, a peg is one character.
        return _group(name, "[a-z0-9]")
    peg = _group(name, _PEG)
    level = _group(_PEG_FIELDS[field], "[0-9]{1,9}")
    return rf"{BEFORE_PEG}{_QUOTE_OR_COLON}(?<![0-9]){peg}{_AFTER_PEG}(?: ?\(level {level}\))?"


def _group(name: str, expression: str) -> str:
    return f"(?P<{name}_{next(_serials)}>{expression})"


def fields_of(match: re.Match[str]) -> dict[str, str]:
    """Returns the text of each field that matched, by its name without the serial number."""
    return {name.partition("_")[0]: text for name, text in match.groupdict().items() if text}


def number_in(fields: Mapping[str, str]) -> int | None:
    """Returns the number that labels a move or a board, if the fields have one."""
    number = fields.get("number") or fields.get("leading") or fields.get("step")
    if not number:
        return None
    if number == ANY_NUMBER:
        return MASKED
    return int(re.sub("[ ,.]", "", number))


def move_of(fields: Mapping[str, str], form: Form) -> WrittenMove | Unread:
    """Returns the move that the fields describe, or a fault if its pegs are named unalike."""
    source = fields.get("source")
    target = fields["target"]
    if source and source[-1].isdigit() != target[-1].isdigit():
        return Unread(fault="this may be a disk and a peg: name both pegs alike, or give --pattern")
    if source and source.isalpha() and (len(source) == 1) != (len(target) == 1):
        return Unread(fault="these two names may be one peg, or two: name both pegs alike")
    disk = _whole_number(fields, "disk")
    levels = None
    if "pick" in fields or "place" in fields:
        levels = _whole_number(fields, "pick"), _whole_number(fields, "place")
    move = WrittenMove(source, target, disk, form, levels, number=number_in(fields))
    if "leading" in fields and disk is None:
        return move._replace(may_be="disk")
    return move


def _whole_number(fields: Mapping[str, str], name: str) -> int | None:
    return int(fields[name]) if name in fields else None
