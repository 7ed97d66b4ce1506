"""Makes text plain, and turns patterns such as `{source} to {target}` into expressions for it.

The built-in forms and `--pattern` are both made of these. A field has a bounded length and
nothing repeats, so a match at one place takes a time that the text's length does not affect.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import count

from hanoi_text.lists.items import Form, Unread, WrittenMove

PLACES = ("left", "middle mid centre center", "right")
ROLES = (
    "source src start origin",
    "spare auxiliary aux temporary temp tmp helper buffer via",
    "target destination dest dst goal end",
)

# As in "the source peg A", "left tower" and ":a".
PEG_NOUN = "(?:peg|rod|pole|tower|post|stack|pillar|pin|needle|column)"
BEFORE_PEG = rf"(?:the )?(?:(?:source|destination|target|auxiliary) )?(?:{PEG_NOUN}[ _]?#?)?"
PEG_NAME = f"(?:{'|'.join(' '.join(PLACES + ROLES).split())}|[a-z])"
ANY_NUMBER = "\x1a"  # stands for a move's number; no other field matches it

_PIECE = re.compile(r"( ?)(\{[a-z]+\}|\w+|->|[^ ])")  # a field, a word or a mark
_DIGITS = "[0-9]{1,4000}+"
_NUMBER = rf"[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,20}}+|{_DIGITS}|{ANY_NUMBER}"
_PEG = rf"{PEG_NAME}|{_DIGITS}"
_AFTER_PEG = rf'"?(?: {PEG_NOUN}(?! ?[a-z0-9]\b))?'
_VALUES = {"{number}": _NUMBER, "{leading}": _NUMBER, "{disk}": _DIGITS}
_VALUES |= {"{source}": _PEG, "{target}": _PEG}
# Parts follow one another with or without a space, but never meet in the middle of a word.
_SEAM = r"(?:(?<![a-z0-9])|(?![a-z0-9])) ?+"
_serials = count()  # no two groups of an expression may have one name

# A line such as "#1 A C" or "#REF!,1,3" must not vanish as a comment.
FALSE_COMMENT = re.compile(r"\s*#(?:[0-9]|n/a|[a-z/0]+[!?])", re.IGNORECASE)
_SPACES = re.compile(r"(?:[\s\ufeff\u200b]|</?(?:[bip]|br|em|li|move|step|strong) ?/?>)++")
# Single quotes, LaTeX's $, Markdown's bold and code marks, and a terminal's colours.
_DECORATION = re.compile(r"['\u2018\u2019$]|\*\*|(?<!`)`(?!`)|\x1b\[[0-9;]*m")
_LATEX_ARROW = re.compile(r"\\(?:to|rightarrow)(?![a-z])")


def plain(text: str) -> str:
    """In lower case, with each run of white space, or of tags such as <br>, made one space."""
    return _SPACES.sub(" ", _DECORATION.sub("", _LATEX_ARROW.sub("->", text.lower())))


def is_comment(line: str) -> bool:
    start = line[:100].lstrip("\ufeff").lstrip()
    return start.startswith(("#", "//")) and not FALSE_COMMENT.match(start)


def phrase(*parts: Sequence[str], synonyms: Mapping[str, str]) -> str:
    """One pattern from each of `parts` in turn. `synonyms` gives an expression for each word or
    mark that stands for more than itself."""
    choices = ("|".join(_expression(pattern, synonyms) for pattern in part) for part in parts)
    return _SEAM.join(f"(?:{choice})" for choice in choices)


def _expression(pattern: str, synonyms: Mapping[str, str]) -> str:
    pieces = _PIECE.findall(pattern)
    expression = ""
    for index, (space, piece) in enumerate(pieces):
        before = pieces[index - 1][1] if index else ""
        if before:
            expression += " " if space and _is_word(before) and _is_word(piece) else " ?"
        if piece not in _VALUES:
            expression += synonyms.get(piece) or re.escape(piece)
            continue
        next_space, after = pieces[index + 1] if index + 1 < len(pieces) else ("", "")
        touching = (before in _VALUES and not space, after in _VALUES and not next_space)
        expression += _field(piece, *touching)
    return expression


def _field(field: str, follows_field: bool, precedes_field: bool) -> str:
    group = f"?P<{field[1:-1]}_{next(_serials)}>"
    if _VALUES[field] != _PEG:
        value = _VALUES[field].replace("}+", "}") if precedes_field else _VALUES[field]
        return f"{'' if follows_field else '(?<![0-9])'}({group}{value})"
    if follows_field or precedes_field:  # as in AC or 13
        return f"({group}[a-z0-9])"
    level = f"?P<{'pick' if field == '{source}' else 'place'}_{next(_serials)}>"
    peg = f'{BEFORE_PEG}(?:(?<![a-z]):(?=[a-z])|")?(?<![0-9])({group}{_PEG}){_AFTER_PEG}'
    return rf"{peg}(?: ?\(level ({level}[0-9]{{1,9}})\))?"


def _is_word(piece: str) -> bool:
    return piece in _VALUES or piece[0].isalnum()


def fields_of(match: re.Match[str]) -> dict[str, str]:
    return {name.partition("_")[0]: text for name, text in match.groupdict().items() if text}


def number_in(fields: Mapping[str, str]) -> int | None:
    """-1 for `ANY_NUMBER`."""
    number = fields.get("number") or fields.get("leading") or fields.get("step")
    return int(re.sub("[ ,.]", "", number).replace(ANY_NUMBER, "-1")) if number else None


def move_of(fields: Mapping[str, str], form: Form) -> WrittenMove | Unread:
    source, target = fields.get("source"), fields["target"]
    if source and source[-1].isdigit() != target[-1].isdigit():
        return Unread(fault="this may be a disk and a peg: name both pegs alike, or give --pattern")
    if source and source.isalpha() and (len(source) == 1) != (len(target) == 1):
        return Unread(fault="these two names may be one peg, or two: name both pegs alike")
    disk, pick, place = (int(fields[f]) if f in fields else None for f in ("disk", "pick", "place"))
    levels = None if pick is None and place is None else (pick, place)
    move = WrittenMove(source, target, disk, form, levels, number=number_in(fields))
    return move._replace(may_be="disk") if "leading" in fields and disk is None else move
