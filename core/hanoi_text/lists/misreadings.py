"""A list may fail only because it was misread. These checks refuse such a list."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hanoi_core import InvalidInputError
from hanoi_core.internal import Board, ParsedMove, peg_name
from hanoi_support.words import brief
from hanoi_text.lists.items import Item, WrittenMove
from hanoi_text.lists.naming import Naming
from hanoi_text.lists.parser import A_PART

_ITS_PEG = -9  # as a move's source: whichever peg its disk is on
_TITLE = "its first line is a title, such as 'Goal: A -> C': remove that line"
_LABEL = re.compile(r"[^\d:>]+:")


def check_pegs(named: set[int], naming: Naming) -> None:
    """A list that has a peg L but no peg A, for example, may be using L as a name for A."""
    real, zero_based = set(range(1, naming.puzzle.pegs + 1)), naming.options.zero_based
    if not (named - real and real - named):
        return
    advice = "give --pegs, or rename the pegs A, B, C and so on"
    if naming.is_numeric and zero_based and 1 not in named:
        advice = "if it counts pegs from 1, leave out --zero-based"
    elif 0 in named and not zero_based:
        advice = "if it counts pegs from 0, add --zero-based"
    stray, missing = (
        peg_name(peg) if 0 < peg <= 26 and not naming.is_numeric else brief(peg - zero_based)
        for peg in (min(named - real), min(real - named))
    )
    raise InvalidInputError(f"there is a peg {stray} in the list, but no peg {missing}: {advice}")


def check_opening(opening: Sequence[Item], naming: Naming) -> None:
    """The list may be a part. Or its first row may be a stack, or give each disk's peg."""
    moves = [item for item in opening if type(item) is WrittenMove and item.may_be != "count"]
    numbers = [move.number or 0 for move in moves if move.may_be == "disk"]
    if len(numbers) > 1 and numbers[1] - 1 == numbers[0] > 1:
        raise InvalidInputError(f"the list seems to start at move {brief(numbers[0])}, {A_PART}")
    written = ((m.number if m.may_be else None, m.disk, m.source, m.target) for m in moves)
    rows = [[str(value) for value in row if value is not None] for row in written]
    if len({(len(row), row[-1].isdigit()) for row in rows[:2]}) > 1:
        raise InvalidInputError("the first move is unlike the second, and may be no move at all")
    changes = {sum(map(str.__ne__, *pair)) for pair in pairwise(rows)}
    if naming.is_numeric and changes == {1} and rows[2:] and len(rows[0]) == naming.puzzle.disks:
        raise InvalidInputError("these rows seem to give each disk's peg: write moves, or boards")


def check_other_readings(moves: Iterable[ParsedMove], naming: Naming, first_line: str) -> None:
    """Refuses a list that solves the puzzle when it is read in another way."""
    boards = {cause: Board(naming.puzzle) for cause in _readings(0, 0, 0, 0, naming)}
    for place, (source, target, disk) in enumerate(moves, 1):
        readings = _readings(place, disk or 0, source, target, naming)
        for cause, board in list(boards.items()):
            if cause == _TITLE and place == 1 and _LABEL.match(first_line):
                continue
            s, t, d = readings[cause]
            if board.move((board.peg_of(d) or 0) if s == _ITS_PEG else s, t, d):
                del boards[cause]
        if not boards:
            return
    if place > 1 and (causes := [cause for cause, board in boards.items() if board.is_at_goal]):
        raise InvalidInputError(f"the list is illegal as it was read, but right if {causes[0]}")


def _readings(k: int, d: int, s: int, t: int, naming: Naming) -> dict[str, ParsedMove]:
    """What may be meant by move `k`, read as disk `d` from peg `s` to peg `t`.

    A disk of 0 is never legal, and so rules a reading out.
    """
    disks, (from_0, disks_from_0, *_) = naming.puzzle.disks, naming.options
    starts_with_k = d - disks_from_0 == k or (naming.leads_with_disks and d == 1)  # as Markdown may
    readings = {
        "disk 1 is its largest: give --pattern, with {} for the disk": (s, t, disks + 1 - d),
        "each move starts with its number: give --pattern": (s, t, None if starts_with_k else 0),
        "it counts disks from 0: add --zero-based-disks": (s, t, d + 1),
        _TITLE: (s, t, d or None),
    }
    shift, unless_k = from_0 - disks_from_0, None if t - from_0 == k else 0
    only_disk = s - shift if disks > 2 else 0  # with fewer disks, a mere slip can look like this
    reordered = {
        "each move has its disk last: give --pattern": (d + shift, s, t - shift),
        "each move has its disk between its pegs: give --pattern": (d + shift, t, s - shift),
        "each move ends with its number: give --pattern": (d + shift, s, unless_k),
        "each move is a disk and its target: give --pattern": (_ITS_PEG, t, only_disk),
        "each is a disk and a target from 0: give --pattern": (_ITS_PEG, t + 1, only_disk),
        "it counts pegs from 0: add --zero-based": (s + 1, t + 1, 0 if from_0 else d or None),
    }
    return readings | reordered if naming.is_numeric else readings
