"""Finds a board in a line of plain text, and the move between two boards.

A board is written as `[3, 2] [] [1]`, as `{"A": [3, 2], "B": [], "C": [1]}` or as `3,2//1`.
"""

import re

from hanoi_core.internal import MAX_PEGS
from hanoi_text.lists.items import ParsedMove
from hanoi_text.lists.phrases import PEG_NAME, PEG_NOUN

# A peg's name may stand before its stack. The one group is that name.
STACK_NAME = rf'"?((?:{PEG_NOUN}[ _]?)?(?:{PEG_NAME}|[0-9]{{1,2}}))"? ?[:=] ?'
_STACK = r"[\[(](?:[ ,]*+[0-9]{1,9}+\b)*+[ ,]*+[\])]"
_BETWEEN_STACKS = " ?[,;|]? ?"
_STACKS = (
    f"(?:{_STACK}{_BETWEEN_STACKS}){{2,}}{_STACK}"
    f"|(?:{STACK_NAME}{_STACK}{_BETWEEN_STACKS}){{2,}}{STACK_NAME}{_STACK}"
)
# One more pair of brackets may surround the stacks.
_BRACKETED = re.compile(rf"[\[({{] ?(?P<inside>{_STACKS}) ?[\])}}]|(?<!\w)(?:{_STACKS})")
_NAME_OR_EMPTY_STACK = re.compile(r"[:=]|[\[(][ ,]*+[\])]")

_DISKS = "(?:[0-9]{1,9}+(?:[ ,]++[0-9]{1,9}+)*+)?+"
# The slashes may have spaces round them only if the board is the whole line.
_SLASHED = re.compile(
    rf"^{_DISKS}(?: ?/ ?{_DISKS}){{2,}}+$"
    rf"|(?<![\w/,])(?<![0-9,] ){_DISKS}(?:/{_DISKS}){{2,}}+(?![\w/])"
)


def find_board(text: str, pegs: int) -> re.Match[str] | None:
    """Returns the match of the line's board, if it has one."""
    return _slashed_board(text, pegs) or _bracketed_board(text, pegs)


def stacks_in(board: re.Match[str]) -> str:
    """Returns the board without any outer brackets, as the core reads it."""
    return board.groupdict().get("inside") or board[0]


def _slashed_board(text: str, pegs: int) -> re.Match[str] | None:
    if text.count("/") < 2:
        return None
    match = _SLASHED.search(text)
    if not match or not match[0].strip("/ "):
        return None
    shows_each_peg = match[0].count("/") == pegs - 1
    return match if shows_each_peg or match[0] == text else None


def _bracketed_board(text: str, pegs: int) -> re.Match[str] | None:
    brackets = text.count("[") + text.count("(")
    if not 2 < brackets <= 2 * MAX_PEGS:
        return None
    match = _BRACKETED.search(text)
    if not match:
        return None
    stacks = stacks_in(match)
    if _NAME_OR_EMPTY_STACK.search(stacks):
        return match
    # [[2,1], [4,3], [6,5]] might be moves, but so many moves would name some peg twice.
    disks = re.findall("[0-9]+", stacks)
    shows_each_peg = len(re.findall(_STACK, stacks)) == pegs
    return match if shows_each_peg and len(set(disks)) == len(disks) else None


def move_between(before: list[list[int]], after: list[list[int]]) -> ParsedMove | None:
    """Returns the move, legal or not, that puts one disk on another stack and changes no more."""
    growth = [len(now) - len(then) for then, now in zip(before, after, strict=True)]
    if 1 not in growth or -1 not in growth:
        return None
    source_index = growth.index(-1)
    target_index = growth.index(1)
    moved = after[target_index][-1]
    expected = [[disk for disk in stack if disk != moved] for stack in before]
    expected[target_index].append(moved)
    if expected != after:
        return None
    return source_index + 1, target_index + 1, moved
