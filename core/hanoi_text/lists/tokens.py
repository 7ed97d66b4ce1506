"""Finds the moves, boards and brackets in a line of plain text. Whatever is left is words."""

import re
from collections.abc import Iterator
from itertools import chain

from hanoi_support.caches import MIB, cached
from hanoi_text.lists.boards import find_board, stacks_in
from hanoi_text.lists.forms import BOARD_LABEL, END, LABEL, MOVE, MOVE_BY_NAME
from hanoi_text.lists.items import LONGEST_MOVE, Item, Mark, Unread, WrittenBoard, WrittenMove
from hanoi_text.lists.phrases import ANY_NUMBER, PEG_NAME, PEG_NOUN, fields_of, move_of, number_in
from hanoi_text.lists.values import read_object, read_row

# A token is its start, its end and its items.
_Token = tuple[int, int, tuple[Item, ...]]

# This repeats as * does, but no further than a move can reach.
_MANY = f"{{0,{LONGEST_MOVE}}}+"

# A row is two or more values between commas or semicolons, such as `1, A, C`.
_VALUE = (
    r"(?!i [a-z]{2}|[0-9]++ (?:move|step))"  # A row ends before "I think" and "7 moves".
    rf'"?(?:{PEG_NOUN}[ _]?|dis[ck]|:)?(?:{PEG_NAME}|-?[0-9]{{1,4000}}+(?:\.[0-9]{{1,9}})?)\b"?'
)
_ROW = re.compile(rf"(?:{_VALUE}|{ANY_NUMBER})(?:(?: ?[,;] ?){{1,9}}+{_VALUE}){{1,15}}")

# A JSON member is passed over, so its text must not hold a move, as `"first": "B -> C"` does.
_STRING = rf'"(?:(?![>→]|\b\w to )[^"]){_MANY}"'
_MEMBER = rf'"?\w{{1,99}}+"? ?: ?(?:{_STRING}|[0-9.]{{1,99}}+|true|false|null)'
_OTHER_MEMBER = f'(?!"?(?:from|to|source|target)){_MEMBER}'

# A group is a pair of brackets with no others in it.
_GROUP = rf"[\[(][^][(){{}}]{_MANY}[\])]"
# An object is a pair of braces round a move. It may hold a list only if it names a source.
_NAMES_SOURCE = r'(?=[^{}\[]{0,200}(?:from|source|src)\w*"? ?: ?[^\[ ])'
_HAS_MEMBER = "(?=[^{}]{0,200}:)"
_OBJECT = rf"\{{(?:{_NAMES_SOURCE}[^{{}}]{_MANY}|{_HAS_MEMBER}[^{{}}\[]{_MANY})\}}"
# Two letters may make one word, as in ac, lr and atoc.
_LETTERS = f"(?:[a-p]{{2}}|[lmrc]{{2}}|[a-z]to[a-z]){END}"

# The kinds of token are tried in this order. A kind in capitals is the name of a `Mark`.
_KINDS = {
    # This matches a->c, which "move" would also find, but much more slowly.
    "arrow": r"(?P<source_0>[a-z0-9]) ?-> ?(?P<target_0>[a-z0-9])(?![^,;])",
    # This matches `moves =` and `{"disks": 3, "moves":`.
    "NAME": rf'\{{ ?(?:{_MEMBER} ?, ?){{0,20}}+"?moves"? ?:|"?moves"? ?[:=](?= ?(?:[\[(]|$))',
    # This matches `1. [1, 1, 3]`, `move(a, c)`, `{"from": 1, "to": 3}` and `1) ac`.
    "labelled": f"{LABEL}(?:(?P<group>{_GROUP})|(?P<object>{_OBJECT})|(?P<letters>{_LETTERS}))",
    "GAP": r"\.(?: ?\.)++|[…⋮]|\\[lcv]?dots",
    "OPEN": r"[\[(]",
    "CLOSE": r"[\])]",
    # This matches `"disks": 3`, and the braces of an object that has a member "moves".
    "IGNORED": rf'(?="){_OTHER_MEMBER}|(?:{_OTHER_MEMBER} ?,? ?){{0,9}}\}}(?! ?->)|(?<!boxed)\{{$',
    # This matches `13 12 32`, which "move" would take for a number and two pegs.
    "digits": r"[0-9]{2}(?:(?: [0-9]{2}\b){2,15}+| [0-9]{2}\b(?! ?(?:from|to|[-=]*[→>]|\w\b)))",
    "move": rf'(?=[":]?[\w{ANY_NUMBER}])(?:{MOVE_BY_NAME}|{MOVE})',
    "row": _ROW.pattern + END,
    # This matches `13`, but not `15 moves`.
    "joined": rf"[0-9]{{2}}{END}(?! ?(?:move|step|dis)|,[0-9]{{3}})",
    # This matches `1to3`.
    "tight": rf"(?P<source_0>[0-9]{{1,2}})to(?P<target_0>[0-9]{{1,2}}){END}",
    # A # before a digit begins no comment, since #2 may number a move.
    "COMMENT": "#(?![0-9])|//",
}


def _without_groups(expression: str) -> str:
    """Strips the groups that take a token apart, since it is found far quicker without them."""
    return re.sub(r"[?]P<[a-z0-9_]+>", "?:", expression)


_ANY_KIND = "|".join(f"(?P<{kind}>{_without_groups(form)})" for kind, form in _KINDS.items())
# A token starts at the beginning of a word, or at one of these marks.
_TOKEN_START = rf"""(?![ ,])(?:(?<![\w^])\b|(?=[][(){{}}"#/:.…⋮\\{ANY_NUMBER}]))"""
_TOKEN = re.compile(f"{_TOKEN_START}(?:{_ANY_KIND})")

# An arrow or the word "to" shows that two pegs are a move.
_CLEAR_SIGN = re.compile(r"[>→⟶⇒➔➡]|(?<![a-z])(?:on)?to(?![a-z]{2})|topeg|torod")
_PAIRS_OF_DIGITS = re.compile(r'(?:"?[0-9]{2}\b[ ,;"]*+)++')
_BOARD_LABEL = re.compile(BOARD_LABEL)

# Filler may stand between tokens, and after the last, without counting as words.
_LAST_FILLER = re.compile(r'[ ,;"]*+[.!]?[ ,;"]*+')
_FILLER = re.compile(rf'{_LAST_FILLER.pattern}(?:[-*•] "?|(?:and |then,? )*)')


def scan(text: str, pegs: int) -> list[Item]:
    """Returns the items of plain text, with an `Unread` for each run of words."""
    items, _ = scan_until(text, pegs, len(text))
    return items


def scan_until(text: str, pegs: int, stop: int) -> tuple[list[Item], int | None]:
    """Returns the items that start no later than `stop`, and the index at which to go on.

    That index is None if the rest of the line is a comment.
    """
    items: list[Item] = []
    done = 0
    comment = Mark.COMMENT  # Looking a member up for every token would be slow.
    for start, end, found in _tokens_and_board(text, pegs):
        if start > stop:
            stop = start
            break
        follows_words = not _FILLER.fullmatch(text, done, start)
        if follows_words:
            items.append(Unread(text[done:start].strip(" ,")))
        if found[0] is not comment:
            items += found
        elif items and not follows_words:
            return items, None
        else:  # Only an item can have a comment after it. Among words, a # is one more word.
            items.append(Unread(text[start:end]))
        done = end
    if done < stop and not _LAST_FILLER.fullmatch(text, done, stop):
        items.append(Unread(text[done:stop].strip(" ,")))
    return items, max(done, stop)


def _tokens_and_board(text: str, pegs: int) -> Iterator[_Token]:
    """Returns the line's tokens, among which may be one board."""
    board = find_board(text, pegs)
    if not board:
        return _tokens(text, 0, pegs)
    start, end = board.span()
    number = None
    before = text[:start].rstrip(" :=>-|,;→")
    if label := _BOARD_LABEL.fullmatch(before):
        start = 0
        number = number_in(fields_of(label))
    elif earlier := list(_tokens(before, 0, pegs)):
        _, end_of_earlier, _ = earlier[-1]
        if end_of_earlier >= len(before) - 1:  # Only punctuation parts the board from a move.
            start = end_of_earlier
    token = start, end, (WrittenBoard(stacks_in(board), number),)
    return chain(_tokens(text[:start], 0, pegs), [token], _tokens(text, end, pegs))


def _tokens(text: str, index: int, pegs: int) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text, index):
        token = match[0]
        start, end = match.span()
        if token[0] == "(" and token != "(" and text[start - 1 : start].isalnum():
            continue  # The brackets belong to a call, such as hanoi(3, 1, 3).
        if items := _parse_token(match.lastgroup or "", token, pegs):
            yield start, end, items


@cached(MIB)
def _parse_token(kind: str, token: str, pegs: int) -> tuple[Item, ...]:
    """Parses one token into items. Returns () if it is only prose."""
    if kind.isupper():
        return (Mark[kind],)
    match = re.fullmatch(_KINDS[kind], token)
    if not match:
        return ()
    fields = fields_of(match)
    if "target" in fields:
        is_clear = "disk" in fields or _CLEAR_SIGN.search(token)
        return (move_of(fields, "clear" if is_clear else "bare"),)
    if kind == "labelled":
        return _parse_labelled(fields, pegs)
    return _parse_values(token, pegs, in_brackets=False)


def _parse_labelled(fields: dict[str, str], pegs: int) -> tuple[Item, ...]:
    """Parses what follows a label. A lone move gets the label's number, if it has none."""
    if "letters" in fields:
        items = _parse_letters(fields["letters"], pegs)
    elif "object" in fields:
        items = (read_object(fields["object"]),)
    else:
        items = _parse_group(fields["group"], pegs)
    if len(items) == 1 and isinstance(items[0], WrittenMove) and items[0].number is None:
        return (items[0]._replace(number=number_in(fields)),)
    return items


def _parse_letters(letters: str, pegs: int) -> tuple[Item, ...]:
    """Parses two pegs in one word. On 3 pegs "ac" is a move, "ad" a slip, and "ok" a word."""
    source = letters[0]
    target = letters[-1]
    are_initials = pegs == 3 and {source, target} <= set("lmrc")
    first_unused_letter = chr(ord("a") + pegs)
    if are_initials or max(source, target) <= first_unused_letter:
        return (WrittenMove(source, target, form="bare"),)
    return ()


def _parse_group(group: str, pegs: int) -> tuple[Item, ...]:
    """Parses innermost brackets, which hold one move, a list of moves, or a remark."""
    inside = group[1:-1].strip(" ,")
    if _ROW.fullmatch(inside):
        items = _parse_values(inside, pegs, in_brackets=True)
    else:
        items = tuple(scan(inside, pegs))
    is_remark = all(item is Mark.GAP or (isinstance(item, Unread) and item.words) for item in items)
    if is_remark:
        return (Mark.GAP,) if Mark.GAP in items else ()
    if len(items) == 1:
        return items
    return (Mark.OPEN, *items, Mark.CLOSE)


def _parse_values(text: str, pegs: int, in_brackets: bool) -> tuple[Item, ...]:
    """Parses a row of values. Digits run together, as in 13, only if no peg's number has two."""
    if pegs < 10 and _PAIRS_OF_DIGITS.fullmatch(text):
        pairs = re.findall(r"(\d)(\d)", text)
        return tuple(WrittenMove(source, target, form="digits") for source, target in pairs)
    if text.isdigit():
        return ()
    with_commas = re.sub(r"(?<=\d) (?=\d)", ",", text)
    return (read_row(with_commas, in_brackets),)
