"""Decides whether a line of prose beside a list may be a move in a form that we do not know.

Such a move cannot be read, but it gives itself away: it begins as the list's moves do, or it names
a peg or one disk. To doubt a line costs only a refusal, so the rule leans that way.
"""

import re

from hanoi_text.lists.items import LONGEST_MOVE, Line, Mark, Unread
from hanoi_text.lists.lines import Holds, holds, moves_in, words_in
from hanoi_text.lists.naming import settle
from hanoi_text.lists.phrases import PEG_NAME, PEG_NOUN, plain
from hanoi_text.lists.reply import Reply

MAY_BE_MOVE = (
    "this line may be a move that cannot be read, so it is not left out: reword it, "
    "or put the list in <answer> tags"
)

# The disks are the subject here, which they are not in "move all the disks".
_DISKS = r"all (?:\w+ ){0,2}(?:dis[ck]s|rings|them) "
_ALL_DISKS = rf"(?:\b{_DISKS}(?:are|were|have|end) |(?:^|[.!] )\W{{0,3}}{_DISKS})"
_PEG = rf"(?:{PEG_NAME}|[0-9]++)\b(?: {PEG_NOUN}\b)?"
_NAMED_PEG = rf"\b(?:{PEG_NOUN} )?{_PEG}"
# These name numbers or pegs, but move nothing. They are removed before a line is looked at.
_HARMLESS_PHRASES = (
    # All the disks are now on peg C.
    rf"{_ALL_DISKS}(?:\w+ ){{0,4}}?(?:on|onto|to|at) (?:the )?(?:\w+ )??(?:{PEG_NOUN} )?{_PEG}",
    # A program shows a stack as `Peg C: [3, 2, 1]`, and is run as `hanoi(3, "A", "C")`.
    rf"^\W*+(?:{PEG_NOUN} ?)?\w+ ?[:=] ?\[[0-9, ]*+\]$",
    r"hanoi[\w.]{0,20} ?(?:\([^()]{0,99}\)|[0-9]++)",
    # It takes 7 moves, on 3 pegs, for the 3-disk puzzle.
    r"[0-9][0-9,]{0,30}[ -](?:\w+ )?(?:(?:move|step|dis[ck]|ring|peg|rod)s|(?<=-)\w+)\b",
    # The number of disks: 3, or n = 3.
    r"\b(?:dis[ck]s|of dis[ck]|moves|steps|input|n) ?(?:[:=]|is) ?[0-9]++",
    # That is 2^3 - 1.
    r"2(?:\^ ?[{(]?\w{1,9}[})]?|[\u00b2\u00b3\u00b9\u2070-\u207f]{1,9}) ?[-\u2212\u2013] ?1",
    # A source is cited as [1].
    r"\[[0-9]{1,2}\]",
)
_HARMLESS = re.compile("|".join(_HARMLESS_PHRASES))

_ONE_DISK = (
    r"\b(?:dis[ck]|ring) ?#?[0-9]"
    r"|\bthe (?:\w+ )?(?:dis[ck]|ring)\b(?! numbers)"
    r"|\b(?:smallest|largest|biggest)\b(?! (?:possible )?number)"
)
_VERB = "(?:put|place|move|undo|redo|repeat|reverse|return|shift)"
# Each of these shows a move, whatever the list calls its pegs.
_SIGNS_OF_MOVE = (
    r"^\W*+(?:(?:step|move) ?#?[0-9]|[0-9]++[a-z]{2} move)",
    _ONE_DISK,
    r"\bback (?:on|onto|to)\b",
    r"\b(?:the|its) \w+ (?:peg|rod|pole)\b",
    r"\b(?:peg|rod|pole) ?(?:[0-9]|[a-z]\b)",
    rf"^[\W0-9]*+(?:\w+,? ){{0,2}}{_VERB} (?:it|that|the)\b",
)
_SIGN_OF_MOVE = re.compile("|".join(_SIGNS_OF_MOVE))
# Below a list, a line with the number 1 may begin an explanation. Any other number counts on.
_LATER_NUMBER = re.compile(r"\W*+(?!1\b)[0-9]++(?:[.):](?![0-9])| - [a-z])")

# A line with one of these may end as a heading does, but it begins the list.
_SIGNS_OF_FIRST_MOVE = (
    r"\b(?:first|then|followed|(?:start|begin) by)\b",
    rf"(?:{_ONE_DISK})[\w ]{{0,30}} (?:on)?to ",
    # It has two pegs and no words of its own, as `Step 1: A ~> C:` has.
    rf"^(?:[\W0-9]|step|move){{0,20}}{_NAMED_PEG}\W++{_NAMED_PEG}\W*+$",
)
_SIGN_OF_FIRST_MOVE = re.compile("|".join(_SIGNS_OF_FIRST_MOVE))

# A line opens with a number, a word or a mark.
_OPENING = re.compile(r"(?P<number>[0-9]+)|[^\W0-9]+|\S")
# Names are made of Latin letters, so that `移到a上` names the peg a.
_NAME = re.compile(r"[0-9]+(?:,[0-9]{3}|\.[0-9]+)*|[a-z\u00c0-\u024f]+")
_ARTICLE = re.compile(r"(?<![a-z])a(?= [a-z]{2})")
# In the middle of a sentence, a capital A is no article.
_CAPITAL_A = re.compile(r"[a-z,] \W{0,2}A\b")


def is_text(line: Line) -> bool:
    """Says whether the line has prose. A fence, a label, a count, a board or a rule has none."""
    if holds(line) is Holds.BOARD and not words_in(line):
        return False
    return _has_words(line) or bool(moves_in(line.items))


def _has_words(line: Line) -> bool:
    return any(re.search(r"[^\W_]", words) for words in words_in(line))


def is_heading(line: Line) -> bool:
    """Says whether the line introduces the list, as `From A to C:` does, and is no part of it."""
    if type(line.items[-1]) is not Unread:
        return False
    text = plain(line.typed[-LONGEST_MOVE:]).strip()
    if not text.endswith(":") or _SIGN_OF_FIRST_MOVE.search(text):
        return False
    moves = moves_in(line.items)
    if not moves:
        return True
    # A heading may say where the tower goes, but that takes one move, no disk and no bracket.
    if len(moves) > 1 or moves[0].disk is not None or Mark.OPEN in line.items:
        return False
    return _has_words(line) or text.startswith(("from ", "moves "))


def counts_on(line: Line) -> bool:
    """Says whether a line below a list is numbered as a further move may be."""
    return _LATER_NUMBER.match(plain(line.typed[:100])) is not None


def may_be_move(line: Line, nearest: Line, reply: Reply) -> bool:
    """Says whether the line may be a move. `nearest` is the list's own move on that side."""
    typed = line.typed[:LONGEST_MOVE]
    text = _HARMLESS.sub("", plain(typed).strip()).strip()
    if not re.search(r"\w", text):
        return False
    if _SIGN_OF_MOVE.search(text) or (line.number > nearest.number and counts_on(line)):
        return True
    if not _CAPITAL_A.search(typed):
        text = _ARTICLE.sub("", text)
    if _opening_of(text) == _opening_of(plain(nearest.typed[:100])):
        return True
    return not _peg_names(nearest, reply).isdisjoint(_NAME.findall(text))


def _opening_of(text: str) -> str:
    """Returns the line's first word or mark, or "0" for any number."""
    opening = _OPENING.search(text)
    if not opening:
        return ""
    return "0" if opening["number"] else opening[0]


def _peg_names(nearest: Line, reply: Reply) -> set[str]:
    """Returns the letters of the pegs, and their numbers or words if the list uses those."""
    naming = settle(nearest.items, reply.puzzle, reply.options)
    uses_words = any(len(move.target) > 2 for move in moves_in(nearest.items))
    names = [name for name, peg in naming.pegs.items() if peg <= naming.puzzle.pegs]
    used = {name for name in names if name.isalpha() and len(name) == 1}
    if naming.is_numeric:
        used.update(filter(str.isdigit, names))
    if uses_words:
        used.update(filter(str.isalpha, names))
    return used
