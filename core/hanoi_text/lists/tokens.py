"""Finds the moves, boards and brackets in a line of plain text. Whatever is left is words."""

import re
from collections.abc import Iterator
from itertools import chain

from hanoi_core.limits import MAX_PEGS
from hanoi_core.support.caches import MIB, cached
from hanoi_text.lists.forms import BOARD_LABEL, END, LABEL, MOVE, MOVE_BY_NAME
from hanoi_text.lists.items import LONGEST_MOVE, Item, Mark, Move, Prose, Stacks
from hanoi_text.lists.phrases import ANY_NUMBER, PEG_NAME, PEG_NOUN, fields_of, move_of, number_in
from hanoi_text.lists.values import bare_name, read_object, read_row

Found = tuple[int, int, tuple[Item, ...]]  # where it starts, where it ends, and what it is

_UP_TO_LIMIT = f"{{0,{LONGEST_MOVE}}}+"
_VALUE = (
    r"(?!i [a-z]{2}|[0-9]++ (?:move|step))"  # as in "1,3, I think" and "1,3, 7 moves"
    rf'"?(?:{PEG_NOUN}[ _]?|dis[ck]|:)?(?:{PEG_NAME}|-?[0-9]{{1,4000}}+(?:\.[0-9]{{1,9}})?)\b"?'
)
_ROW = re.compile(rf"(?:{_VALUE}|{ANY_NUMBER})(?:(?: ?[,;] ?){{1,9}}+{_VALUE}){{1,15}}")
_MEMBER = rf'"?\w{{1,99}}+"? ?: ?(?:"[^"]{_UP_TO_LIMIT}"|[\w.]{{1,99}}+)'
_NAMES_SOURCE = r'(?=[^{}\[]{0,200}(?:from|source|src)\w*"? ?: ?[^\[ ])'
# Brackets with no others in them.
_GROUP = rf"[\[(][^][(){{}}]{_UP_TO_LIMIT}[\])]"
# Braces round a move. They may hold a list only if they name a source.
_OBJECT = (
    rf"\{{(?:{_NAMES_SOURCE}[^{{}}]{_UP_TO_LIMIT}|(?=[^{{}}]{{0,200}}:)[^{{}}\[]{_UP_TO_LIMIT})\}}"
)
_LETTERS = f"(?:[a-p]{{2}}|[lmrc]{{2}}|[a-z]to[a-z]){END}"
# Each kind of token, in the order in which they are tried. None needs anything to follow it.
_KINDS = {
    "arrow": r"(?P<source_0>[a-z0-9]) ?-> ?(?P<target_0>[a-z0-9])(?![^,;])",  # for speed alone
    # moves =, or {"disks": 3, "moves":
    "called": rf'\{{ ?(?:{_MEMBER} ?, ?){{0,20}}+"?moves"? ?:|"?moves"? ?[:=](?= ?(?:[\[(]|$))',
    # 1. [1, 1, 3], move(a, c), {"from": 1, "to": 3} or 1) ac
    "labelled": f"{LABEL}(?:(?P<group>{_GROUP})|(?P<object>{_OBJECT})|(?P<letters>{_LETTERS}))",
    # [3, 1 or {"from": 1, at the end of the line
    "cut": r'(?:[\[(] ?(?![0-9]{2}(?:, ?[0-9]{2}|,$))"?\w{1,4}(?:"?, ?"?\w?){0,2}'
    + rf'|\{{ ?"[^][{{}}]{_UP_TO_LIMIT})$',
    "open": r"[\[(]",
    "close": r"[\])]",
    # "disks": 3 and the braces of an object that has a member "moves"
    "wrapping": rf'(?=")(?!"(?:from|to|source|target)){_MEMBER}|(?:{_MEMBER} ?,? ?){{0,9}}\}}|\{{$',
    # 13 12 32, which "move" would take for a number and two pegs
    "digits": r"[0-9]{2}(?:(?: [0-9]{2}\b){2,15}+| [0-9]{2}\b(?! ?(?:from|to|[-=]*[→>]|\w\b)))",
    "move": f"{MOVE_BY_NAME}|{MOVE}",
    "row": _ROW.pattern + END,
    # 13 or 1to3, but not 15 moves
    "joined": rf"(?:[0-9]{{2}}|[0-9]{{1,2}}to[0-9]{{1,2}}){END}(?! ?(?:move|step|dis))",
    "comment": "#|//",
}
# To find a token is far quicker without the groups that take it apart.
_TOKEN = re.compile(
    r"""(?![ ,])(?:(?<![\w^])\b|(?=[][(){}"#/:\x1a]))(?:"""
    + "|".join(
        f"(?P<{kind}>{re.sub(r'[?]P<[a-z0-9_]+>', '?:', form)})" for kind, form in _KINDS.items()
    )
    + ")"
)
_MARKS = {
    "called": Mark.CALLED_MOVES,
    "cut": Mark.CUT_OFF,
    "open": Mark.OPEN,
    "close": Mark.CLOSE,
    "wrapping": Mark.WRAPPING,
    "comment": Mark.COMMENT,
}
# The form of a move in words, by the first of these that it has.
_FORMS = {
    "arrow": "[>→⟶⇒➔➡]",
    "to": r"\b(?:on)?to(?![a-z]{2})|topeg|torod",
    "dash": "-",
    "pair": "",
}

# Boards: [3, 2] [] [1], {"A": [3, 2], "B": [], "C": [1]} and 3,2//1.
_NAME = rf'"?((?:{PEG_NOUN}[ _]?)?(?:{PEG_NAME}|[0-9]{{1,2}}))"? ?[:=] ?'
_STACK = r"[\[(]((?:[ ,]*+[0-9]{1,9}+\b)*+)[ ,]*+[\])]"
_STACKS = rf"(?:{_STACK}[ ,;|]*){{2,}}{_STACK}|(?:{_NAME}{_STACK}[ ,;|]*){{2,}}{_NAME}{_STACK}"
_BRACKETED_BOARD = re.compile(rf"[\[({{] ?(?:{_STACKS}) ?[\])}}]|(?<!\w)(?:{_STACKS})")
_DISKS = "(?:[0-9]{1,9}+(?:[ ,]++[0-9]{1,9}+)*+)?+"
_SLASHED_BOARD = re.compile(
    rf"^{_DISKS}(?: ?/ ?{_DISKS}){{2,}}+$"
    rf"|(?<![\w/,])(?<![0-9] ){_DISKS}(?:/{_DISKS}){{2,}}+(?![\w/])"
)
_BOARD_LABEL = re.compile(BOARD_LABEL)

# What may stand between tokens, and after the last, without being words.
_LAST_FILLER = re.compile(r'[ ,;"]*+[.!]?[ ,;"]*+')
_FILLER = re.compile(rf'{_LAST_FILLER.pattern}(?:[-*•] "?|(?:and |then,? )*)')
_TOWERS = re.compile(r"\b(?:dis[ck]s|rings|towers?|stack|them|all|everything|hanoi)\b[^:.!,>]*$")


def scan(text: str, pegs: int, stop: int) -> tuple[list[Item], int]:
    """The items of `text`, with `Prose` for its words, up to the first that starts past `stop`.
    Also gives the index that was reached, which is -1 where the rest is a comment."""
    items: list[Item] = []
    done = 0

    def words(end: int) -> Prose:
        return Prose(text[done:end].strip(), len(text[done:].lstrip(" ,;")))

    for start, end, found in _with_board(text, pegs):
        if start > stop:
            stop = start
            break
        has_words = text[done:start] != ", " and not _FILLER.fullmatch(text, done, start)
        if found[0] is Mark.COMMENT:
            if items and not has_words:
                return items, -1
        elif not (has_words and _is_about_towers(text[done:start], text[start:end])):
            items += (words(start), *found) if has_words else found
            done = end
    if done < stop and not _LAST_FILLER.fullmatch(text, done, stop):
        items.append(words(stop))
    return items, max(done, stop)


def _is_about_towers(words: str, token: str) -> bool:
    """In `move 3 disks from A to C`, `from A to C` is not a move."""
    return token.startswith("from") and bool(_TOWERS.search(words[-100:]))


def _with_board(text: str, pegs: int) -> Iterator[Found]:
    if board := _board(text, pegs):
        start, end, items = board
        before = text[:start].rstrip(" :=>-|,;→")
        if _BOARD_LABEL.fullmatch(before):
            start = 0
        elif (found := list(_tokens(before, 0, pegs))) and found[-1][1] >= len(before) - 1:
            start = found[-1][1]
        return chain(
            _tokens(text[:start], 0, pegs), [(start, end, items)], _tokens(text, end, pegs)
        )
    return _tokens(text, 0, pegs)


def _tokens(text: str, index: int, pegs: int) -> Iterator[Found]:
    for match in _TOKEN.finditer(text, index):
        token, (start, end) = match[0], match.span()
        # As in hanoi(3, 1, 3).
        is_call = token[0] == "(" and token != "(" and text[start - 1 : start].isalnum()
        if not is_call and (items := _items(match.lastgroup or "", token, pegs)):
            yield start, end, items


@cached(MIB)
def _items(kind: str, token: str, pegs: int) -> tuple[Item, ...]:
    """Nothing, where it turns out to be words."""
    if kind in _MARKS:
        return (_MARKS[kind],)
    if not (match := re.fullmatch(_KINDS[kind], token)):
        return ()
    fields = fields_of(match)
    if "target" in fields:
        return (move_of(fields, next(f for f, sign in _FORMS.items() if re.search(sign, token))),)
    if kind != "labelled":
        return _values(token, "row", pegs)
    if letters := match["letters"]:
        source, target = letters[0], letters[-1]
        are_initials = pegs == 3 and {source, target} <= set("lmrc")
        if not are_initials and ord(max(source, target)) > ord("a") + pegs:
            return ()  # "ac" is a move, and "ad" a slip, but "ok" is a word
        items: tuple[Item, ...] = (Move(source, target, None, "letters"),)
    else:
        items = (read_object(match["object"]),) if match["object"] else _group(match["group"], pegs)
    if len(items) == 1 and isinstance(items[0], Move) and items[0].number is None:
        return (items[0]._replace(number=number_in(fields)),)
    return items


def _group(group: str, pegs: int) -> tuple[Item, ...]:
    """Brackets with no others in them: one move, a list of moves, a stack, or a remark."""
    inside = group[1:-1].strip(" ,")
    if not inside or re.fullmatch("[0-9]", inside):
        return (Mark.SHORT_STACK,)
    if _ROW.fullmatch(inside):
        items = _values(inside, "brackets", pegs)
    else:
        items = tuple(scan(inside, pegs, len(inside))[0])
    if isinstance(items[0] if items else None, Prose) or not items:
        return items if any(isinstance(item, Move) and item.is_clear for item in items) else ()
    return items if len(items) == 1 else (Mark.OPEN, *items, Mark.CLOSE)


def _values(text: str, form: str, pegs: int) -> tuple[Item, ...]:
    """Digits run together, as in 13, only where no peg's number has two."""
    if "to" in text and text[0].isdigit() and "," not in text:
        source, _, target = text.partition("to")
        return (Move(source, target, None, "to"),)
    if pegs < 10 and re.fullmatch(r'(?:"?[0-9]{2}\b[ ,;"]*)+', text):
        return tuple(Move(s, t, None, "digits") for s, t in re.findall("([0-9])([0-9])", text))
    return () if text.isdigit() else (read_row(re.sub(r"(?<=[0-9]) (?=[0-9])", ",", text), form),)


def _board(text: str, pegs: int) -> Found | None:
    match = _SLASHED_BOARD.search(text) if text.count("/") > 1 else None
    if match and match[0].strip("/ ") and (match[0].count("/") == pegs - 1 or match[0] == text):
        return *match.span(), (Stacks((), tuple(map(_disks, match[0].split("/")))),)
    if not 2 < text.count("[") + text.count("(") <= 2 * MAX_PEGS:
        return None
    if not (match := _BRACKETED_BOARD.search(text)):
        return None
    names = tuple(map(bare_name, re.findall(_NAME, match[0])))
    stacks = tuple(map(_disks, re.findall(_STACK, match[0])))
    disks = list(chain(*stacks))
    # [[2,1], [4,3], [6,5]] might be moves, but so many moves would name some peg twice.
    if names or not all(stacks) or (len(stacks) == pegs and len(set(disks)) == len(disks)):
        return *match.span(), (Stacks(names, stacks),)
    return None


def _disks(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.replace(",", " ").split()))
