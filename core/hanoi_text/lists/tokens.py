"""Finds the moves, boards and brackets in a line of plain text. Whatever is left is words."""

import re
from collections.abc import Iterator
from itertools import chain

from hanoi_core.internal import MAX_PEGS
from hanoi_support.caches import MIB, cached
from hanoi_text.lists.forms import BOARD_LABEL, END, LABEL, MOVE, MOVE_BY_NAME
from hanoi_text.lists.items import LONGEST_MOVE, Item, Mark, Unread, WrittenBoard, WrittenMove
from hanoi_text.lists.phrases import ANY_NUMBER, PEG_NAME, PEG_NOUN, fields_of, move_of, number_in
from hanoi_text.lists.values import read_object, read_row

Found = tuple[int, int, tuple[Item, ...]]  # where it starts, where it ends, and what it is

_MANY = f"{{0,{LONGEST_MOVE}}}+"
_VALUE = (
    r"(?!i [a-z]{2}|[0-9]++ (?:move|step))"  # as in "1,3, I think" and "1,3, 7 moves"
    rf'"?(?:{PEG_NOUN}[ _]?|dis[ck]|:)?(?:{PEG_NAME}|-?[0-9]{{1,4000}}+(?:\.[0-9]{{1,9}})?)\b"?'
)
_ROW = re.compile(rf"(?:{_VALUE}|{ANY_NUMBER})(?:(?: ?[,;] ?){{1,9}}+{_VALUE}){{1,15}}")
# A member is passed over, so its text must not hold a move, as `"first": "B -> C"` does.
_STRING = rf'"(?:(?![>→]|\b\w to )[^"]){_MANY}"'
_MEMBER = rf'"?\w{{1,99}}+"? ?: ?(?:{_STRING}|[0-9.]{{1,99}}+|true|false|null)'
_OTHER_MEMBER = f'(?!"?(?:from|to|source|target)){_MEMBER}'
_NAMES_SOURCE = r'(?=[^{}\[]{0,200}(?:from|source|src)\w*"? ?: ?[^\[ ])'
# Brackets with no others in them.
_GROUP = rf"[\[(][^][(){{}}]{_MANY}[\])]"
# Braces round a move. They may hold a list only if they name a source.
_OBJECT = rf"\{{(?:{_NAMES_SOURCE}[^{{}}]{_MANY}|(?=[^{{}}]{{0,200}}:)[^{{}}\[]{_MANY})\}}"
_LETTERS = f"(?:[a-p]{{2}}|[lmrc]{{2}}|[a-z]to[a-z]){END}"
# Each kind of token, in the order in which they are tried. Those in capitals are a `Mark`.
_KINDS = {
    # a->c, which "move" would also find, but much more slowly
    "arrow": r"(?P<source_0>[a-z0-9]) ?-> ?(?P<target_0>[a-z0-9])(?![^,;])",
    # moves =, or {"disks": 3, "moves":
    "NAME": rf'\{{ ?(?:{_MEMBER} ?, ?){{0,20}}+"?moves"? ?:|"?moves"? ?[:=](?= ?(?:[\[(]|$))',
    # 1. [1, 1, 3], move(a, c), {"from": 1, "to": 3} or 1) ac
    "labelled": f"{LABEL}(?:(?P<group>{_GROUP})|(?P<object>{_OBJECT})|(?P<letters>{_LETTERS}))",
    "GAP": r"\.(?: ?\.)++|[…⋮]|\\[lcv]?dots",
    "OPEN": r"[\[(]",
    "CLOSE": r"[\])]",
    # "disks": 3 and the braces of an object that has a member "moves"
    "IGNORED": rf'(?="){_OTHER_MEMBER}|(?:{_OTHER_MEMBER} ?,? ?){{0,9}}\}}(?! ?->)|(?<!boxed)\{{$',
    # 13 12 32, which "move" would take for a number and two pegs
    "digits": r"[0-9]{2}(?:(?: [0-9]{2}\b){2,15}+| [0-9]{2}\b(?! ?(?:from|to|[-=]*[→>]|\w\b)))",
    "move": rf'(?=[":]?[\w{ANY_NUMBER}])(?:{MOVE_BY_NAME}|{MOVE})',
    "row": _ROW.pattern + END,
    # 13, but not 15 moves
    "joined": rf"[0-9]{{2}}{END}(?! ?(?:move|step|dis)|,[0-9]{{3}})",
    "tight": rf"(?P<source_0>[0-9]{{1,2}})to(?P<target_0>[0-9]{{1,2}}){END}",  # 1to3
    "COMMENT": "#(?![0-9])|//",  # but #2 may number a move
}
# To find a token is far quicker without the groups that take it apart.
_ANY_KIND = "|".join(f"(?P<{k}>{re.sub(r'[?]P<[a-z0-9_]+>', '?:', v)})" for k, v in _KINDS.items())
_TOKEN = re.compile(rf"""(?![ ,])(?:(?<![\w^])\b|(?=[][(){{}}"#/:.…⋮\\\x1a]))(?:{_ANY_KIND})""")
_CLEAR_SIGN = re.compile(r"[>→⟶⇒➔➡]|(?<![a-z])(?:on)?to(?![a-z]{2})|topeg|torod")

# Boards: [3, 2] [] [1], {"A": [3, 2], "B": [], "C": [1]} and 3,2//1.
STACK_NAME = rf'"?((?:{PEG_NOUN}[ _]?)?(?:{PEG_NAME}|[0-9]{{1,2}}))"? ?[:=] ?'
_STACK = r"[\[(](?:[ ,]*+[0-9]{1,9}+\b)*+[ ,]*+[\])]"
_STACKS = "|".join(f"(?:{one} ?[,;|]? ?){{2,}}{one}" for one in (_STACK, STACK_NAME + _STACK))
_BRACKETED_BOARD = re.compile(rf"[\[({{] ?(?P<inside>{_STACKS}) ?[\])}}]|(?<!\w)(?:{_STACKS})")
_DISKS = "(?:[0-9]{1,9}+(?:[ ,]++[0-9]{1,9}+)*+)?+"
_SLASHED_BOARD = re.compile(
    rf"^{_DISKS}(?: ?/ ?{_DISKS}){{2,}}+$"
    rf"|(?<![\w/,])(?<![0-9,] ){_DISKS}(?:/{_DISKS}){{2,}}+(?![\w/])"
)
_BOARD_LABEL = re.compile(BOARD_LABEL)

# What may stand between tokens, and after the last, without being words.
_LAST_FILLER = re.compile(r'[ ,;"]*+[.!]?[ ,;"]*+')
_FILLER = re.compile(rf'{_LAST_FILLER.pattern}(?:[-*•] "?|(?:and |then,? )*)')


def scan(text: str, pegs: int, stop: int) -> tuple[list[Item], int]:
    """The items of `text`, with `Unread` for its words, up to the first that starts past `stop`.
    Also gives the index that was reached, which is -1 where the rest is a comment."""
    items, done = list[Item](), 0
    for start, end, found in _with_board(text, pegs):
        if start > stop:
            stop = start
            break
        has_words = not _FILLER.fullmatch(text, done, start)
        if found[0] is Mark.COMMENT and items and not has_words:
            return items, -1
        if has_words:
            items.append(Unread(text[done:start].strip(" ,")))
        items += [Unread(text[start:end])] if found[0] is Mark.COMMENT else found
        done = end
    if done < stop and not _LAST_FILLER.fullmatch(text, done, stop):
        items.append(Unread(text[done:stop].strip(" ,")))
    return items, max(done, stop)


def _with_board(text: str, pegs: int) -> Iterator[Found]:
    """The line's tokens, among which may be one board."""
    if not (found := _find_board(text, pegs)):
        return _tokens(text, 0, pegs)
    start, end, board = found
    before, number = text[:start].rstrip(" :=>-|,;→"), None
    if label := _BOARD_LABEL.fullmatch(before):
        start, number = 0, number_in(fields_of(label))
    elif (earlier := list(_tokens(before, 0, pegs))) and earlier[-1][1] >= len(before) - 1:
        start = earlier[-1][1]  # only punctuation parts the board from the move before it
    token = start, end, (WrittenBoard(board, number),)
    return chain(_tokens(text[:start], 0, pegs), [token], _tokens(text, end, pegs))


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
    if kind.isupper():
        return (Mark[kind],)
    if not (match := re.fullmatch(_KINDS[kind], token)):
        return ()
    fields = fields_of(match)
    if "target" in fields:
        is_clear = "disk" in fields or _CLEAR_SIGN.search(token)
        return (move_of(fields, "clear" if is_clear else "bare"),)
    if kind != "labelled":
        return _values(token, pegs, in_brackets=False)
    if letters := match["letters"]:
        source, target = letters[0], letters[-1]
        are_initials = pegs == 3 and {source, target} <= set("lmrc")
        if not are_initials and ord(max(source, target)) > ord("a") + pegs:
            return ()  # "ac" is a move, and "ad" a slip, but "ok" is a word
        items: tuple[Item, ...] = (WrittenMove(source, target, form="bare"),)
    else:
        items = (read_object(match["object"]),) if match["object"] else _group(match["group"], pegs)
    if len(items) == 1 and isinstance(items[0], WrittenMove) and items[0].number is None:
        return (items[0]._replace(number=number_in(fields)),)
    return items


def _group(group: str, pegs: int) -> tuple[Item, ...]:
    """Brackets with no others in them: one move, a list of moves, or a remark."""
    inside = group[1:-1].strip(" ,")
    if _ROW.fullmatch(inside):
        items = _values(inside, pegs, in_brackets=True)
    else:
        items = tuple(scan(inside, pegs, len(inside))[0])
    if all(item is Mark.GAP or (isinstance(item, Unread) and item.words) for item in items):
        return (Mark.GAP,) * (Mark.GAP in items)
    return items if len(items) == 1 else (Mark.OPEN, *items, Mark.CLOSE)


def _values(text: str, pegs: int, in_brackets: bool) -> tuple[Item, ...]:
    """Digits run together, as in 13, only where no peg's number has two."""
    if pegs < 10 and re.fullmatch(r'(?:"?[0-9]{2}\b[ ,;"]*+)++', text):
        return tuple(WrittenMove(s, t, form="digits") for s, t in re.findall(r"(\d)(\d)", text))
    return () if text.isdigit() else (read_row(re.sub(r"(?<=\d) (?=\d)", ",", text), in_brackets),)


def _find_board(text: str, pegs: int) -> tuple[int, int, str] | None:
    """Where a board starts and ends, and its stacks as text, which the core knows how to read."""
    match = _SLASHED_BOARD.search(text) if text.count("/") > 1 else None
    if match and match[0].strip("/ ") and (match[0].count("/") == pegs - 1 or match[0] == text):
        return *match.span(), match[0]
    brackets = text.count("[") + text.count("(")
    if not (2 < brackets <= 2 * MAX_PEGS and (match := _BRACKETED_BOARD.search(text))):
        return None
    board = match["inside"] or match[0]
    disks = re.findall("[0-9]+", board)
    # [[2,1], [4,3], [6,5]] might be moves, but so many moves would name some peg twice.
    has_each_once = len(re.findall(_STACK, board)) == pegs and len(set(disks)) == len(disks)
    has_name_or_empty_stack = re.search(r"[:=]|[\[(][ ,]*+[\])]", board)
    return (*match.span(), board) if has_each_once or has_name_or_empty_stack else None
