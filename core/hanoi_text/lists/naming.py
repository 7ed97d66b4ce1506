"""What a list calls its pegs, and what its leading numbers mean."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from hanoi_core import InvalidInputError
from hanoi_core.internal import Puzzle
from hanoi_support.words import brief
from hanoi_text.lists.items import Item, ListOptions, WrittenBoard, WrittenMove
from hanoi_text.lists.phrases import PLACES, ROLES
from hanoi_text.lists.tokens import STACK_NAME
from hanoi_text.lists.values import bare_name

_LETTERS = {letter: peg for peg, letter in enumerate(ascii_lowercase, 1)}
_INITIALS = {"l": 1, "m": 2, "c": 2, "r": 3}
_Pegs = dict[str | None, int]


class Naming(NamedTuple):
    puzzle: Puzzle
    options: ListOptions
    pegs: _Pegs  # the peg for each name that the list may use
    is_numeric: bool  # its first move's pegs are numbers
    joins_digits: bool  # it writes 13 for a move from peg 1 to peg 3
    leads_with_disks: bool  # in `2 A B`, the number is the disk and not the move's place

    def peg(self, name: str) -> int:
        """The peg's number, which may be that of a peg that the puzzle does not have."""
        if name in self.pegs:
            return self.pegs[name]
        if name[-1].isdigit() and "1" in self.pegs:
            return int(name) + self.options.zero_based
        raise InvalidInputError(f"cannot tell which peg {brief(name)} is: call them A, B, C")


def settle(opening: Sequence[Item], puzzle: Puzzle, options: ListOptions) -> Naming:
    """Decides on the naming, from the first few items of a list."""
    moves = [item for item in opening if type(item) is WrittenMove]
    joins_digits = bool(moves) and all(move.form == "digits" for move in moves[:2])
    if joins_digits and len(moves) == 1:  # alone, 13 is a move and 15 a count
        highest = max(moves[0].source or "", moves[0].target)
        joins_digits = int(highest) + options.zero_based <= puzzle.pegs
    moves = [move for move in moves if joins_digits or move.may_be != "count"]
    board = next((item.text for item in opening if type(item) is WrittenBoard), "")
    names = set(moves[0][:2] if moves else map(bare_name, re.findall(STACK_NAME, board))) - {None}
    leading = [move.number or 0 for move in moves if move.may_be == "disk"]
    pegs = _pegs(names, puzzle, options.zero_based)
    is_numeric = all(str(n)[-1].isdigit() for n in names)
    return Naming(puzzle, options, pegs, is_numeric, joins_digits, _are_disks(leading, puzzle))


def _pegs(first: set[str | None], puzzle: Puzzle, zero_based: bool) -> _Pegs:
    """Roles mix with other names only where the tower goes from the first peg to the last."""
    has_initials = puzzle.pegs == 3 and first - {"c"} and first <= _INITIALS.keys()
    others = _by_ends(PLACES, 1, puzzle.pegs, puzzle.pegs)
    others.update((str(peg - zero_based), peg) for peg in range(1, puzzle.pegs + 1))
    others.update((_INITIALS if has_initials else _LETTERS).items())
    roles = _by_ends(ROLES, puzzle.source, puzzle.target, puzzle.pegs)
    if (puzzle.source, puzzle.target) == (1, puzzle.pegs):
        return others | roles
    return roles if first & roles.keys() else others


def _by_ends(words: Sequence[str], one: int | None, other: int | None, pegs: int) -> _Pegs:
    """The three `words` name the peg `one`, the only peg that is left over, and the `other`."""
    between = 6 - one - other if pegs == 3 and one and other and one != other else None
    named = zip(words, (one, between, other), strict=True)
    return {word: peg for synonyms, peg in named if peg for word in synonyms.split()}


def _are_disks(leading: list[int], puzzle: Puzzle) -> bool:
    """Ever larger disks can move only while there are pegs to put them on. So leading numbers
    count the moves if they rise for longer than that, or if they outgrow the disks."""
    if len(leading) < puzzle.pegs:
        counts = leading in (list(range(len(leading))), list(range(1, len(leading) + 1)))
    else:
        counts = all(one < following for one, following in pairwise(leading[: puzzle.pegs]))
    return not counts and sum(number > puzzle.disks for number in leading) < 2
