"""Decides what a list calls its pegs, and what its leading numbers mean."""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase
from typing import NamedTuple

from hanoi_core import InvalidInputError
from hanoi_core.internal import Puzzle, third_peg
from hanoi_support.caches import MIB, cached
from hanoi_support.words import brief
from hanoi_text.lists.boards import STACK_NAME
from hanoi_text.lists.items import Header, Item, ListOptions, WrittenBoard, WrittenMove
from hanoi_text.lists.lines import moves_in
from hanoi_text.lists.phrases import PLACES, ROLES
from hanoi_text.lists.values import bare_name

_LETTERS = {letter: peg for peg, letter in enumerate(ascii_lowercase, 1)}
_INITIALS = {"l": 1, "m": 2, "c": 2, "r": 3}


class Naming(NamedTuple):
    """Holds how one list names things."""

    puzzle: Puzzle
    options: ListOptions
    pegs: dict[str, int]  # This gives the peg for each name that the list may use.
    is_numeric: bool  # The pegs of the first move are numbers.
    joins_digits: bool  # The list writes 13 for a move from peg 1 to peg 3.
    leads_with_disks: bool  # In `2 A B`, the number is the disk and not the move's place.
    has_header: bool  # The list is a table, and names its columns.

    def peg(self, name: str) -> int:
        """Returns the peg's number, which may be that of a peg that the puzzle does not have."""
        if name in self.pegs:
            return self.pegs[name]
        if name[-1].isdigit() and "1" in self.pegs:
            return int(name) + 1 if self.options.zero_based else int(name)
        raise InvalidInputError(f"cannot tell which peg {brief(name)} is: call them A, B, C")


def settle(opening: Sequence[Item], puzzle: Puzzle, options: ListOptions) -> Naming:
    """Decides on the naming, from the first few items of a list."""
    moves = moves_in(opening)
    first_number = 0 if options.zero_based else 1
    joins_digits = _joins_digits(moves, last_number=first_number + puzzle.pegs - 1)
    if not joins_digits:
        moves = [move for move in moves if move.may_be != "count"]
    names = _first_names(moves, opening)
    leading_numbers = [move.number or 0 for move in moves if move.may_be == "disk"]
    return Naming(
        puzzle,
        options,
        pegs=_pegs_by_name(
            frozenset(names), puzzle.pegs, puzzle.source, puzzle.target, first_number
        ),
        is_numeric=all(name[-1].isdigit() for name in names),
        joins_digits=joins_digits,
        leads_with_disks=_are_disks(leading_numbers, puzzle),
        has_header=Header in map(type, opening),
    )


def _joins_digits(moves: list[WrittenMove], last_number: int) -> bool:
    """Says whether pairs of digits are moves. Alone on three pegs, 13 is a move and 15 a count."""
    if not moves or any(move.form != "digits" for move in moves[:2]):
        return False
    if len(moves) > 1:
        return True
    highest_digit = max(moves[0].source or "", moves[0].target)
    return int(highest_digit) <= last_number


def _first_names(moves: list[WrittenMove], opening: Sequence[Item]) -> set[str]:
    """Returns the names of the pegs in the first move or, if there is none, in the first board."""
    if moves:
        return {name for name in (moves[0].source, moves[0].target) if name}
    for item in opening:
        if type(item) is WrittenBoard:
            return {bare_name(name) for name in re.findall(STACK_NAME, item.text)}
    return set()


@cached(MIB)
def _pegs_by_name(
    first_names: frozenset[str],
    pegs: int,
    source: int | None,
    target: int | None,
    first_number: int,
) -> dict[str, int]:
    """Returns the peg for each name that goes with the list's first names."""
    fixed = _pegs_by_word(PLACES, 1, pegs, pegs)
    for index in range(pegs):
        fixed[str(first_number + index)] = index + 1
    # A "c" alone is the third letter. Beside an "l" or an "r", it is the centre.
    are_initials = first_names <= _INITIALS.keys() and not first_names <= {"c"}
    fixed.update(_INITIALS if are_initials and pegs == 3 else _LETTERS)
    roles = _pegs_by_word(ROLES, source, target, pegs)
    # Roles mix with other names only where the tower goes from the first peg to the last.
    if source == 1 and target == pegs:
        return fixed | roles
    return roles if first_names & roles.keys() else fixed


def _pegs_by_word(
    words: Sequence[str], one: int | None, other: int | None, pegs: int
) -> dict[str, int]:
    """Maps three strings of synonyms to the peg `one`, the only peg left over, and the `other`."""
    left_over = None
    if pegs == 3 and one and other and one != other:
        left_over = third_peg(one, other)
    named = {}
    for synonyms, peg in zip(words, (one, left_over, other), strict=True):
        if peg:
            named.update(dict.fromkeys(synonyms.split(), peg))
    return named


def _are_disks(leading: list[int], puzzle: Puzzle) -> bool:
    """Says whether the leading numbers are disks, and not the numbers of the moves.

    Ever larger disks can move only while there are pegs to put them on. So the numbers count the
    moves if they rise for longer than that, or if they outgrow the disks.
    """
    if len(leading) < puzzle.pegs:
        from_zero = list(range(len(leading)))
        from_one = list(range(1, len(leading) + 1))
        count_the_moves = leading in (from_zero, from_one)
    else:
        count_the_moves = all(one < later for one, later in pairwise(leading[: puzzle.pegs]))
    too_large = [number for number in leading if number > puzzle.disks]
    return not count_the_moves and len(too_large) < 2
