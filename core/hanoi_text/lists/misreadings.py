"""Refuses a list that may fail only because it was misread."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from hanoi_core import InvalidInputError
from hanoi_core.internal import Board, peg_name
from hanoi_support.words import brief
from hanoi_text.lists.items import Item, ParsedMove, WrittenMove
from hanoi_text.lists.lines import moves_in
from hanoi_text.lists.naming import Naming
from hanoi_text.lists.refusals import A_PART

# A reading gives a move's source, target and disk. With no source, it starts where its disk is.
_Reading = tuple[int | None, int, int | None]
# No move of this disk is legal, so it rules a reading out.
_RULED_OUT = 0

_TITLE = "its first line is a title, such as 'Goal: A -> C': remove that line"
_LABEL = re.compile(r"[^\d:>]+:")


def check_pegs(named: set[int], naming: Naming) -> None:
    """Raises if the list names a stray peg and lacks a real one, as it may if L is its A."""
    real = set(range(1, naming.puzzle.pegs + 1))
    if named <= real or real <= named:
        return
    zero_based = naming.options.zero_based
    if naming.is_numeric and zero_based and 1 not in named:
        advice = "if it counts pegs from 1, leave out --zero-based"
    elif 0 in named and not zero_based:
        advice = "if it counts pegs from 0, add --zero-based"
    else:
        advice = "give --pegs, or rename the pegs A, B, C and so on"
    stray = _name_of(min(named - real), naming)
    missing = _name_of(min(real - named), naming)
    raise InvalidInputError(f"there is a peg {stray} in the list, but no peg {missing}: {advice}")


def _name_of(peg: int, naming: Naming) -> str:
    if 0 < peg <= 26 and not naming.is_numeric:
        return peg_name(peg)
    return brief(peg - 1 if naming.options.zero_based else peg)


def check_opening(opening: Sequence[Item], naming: Naming) -> None:
    """Raises if the list seems to be a part of one, or if its first rows seem to be no moves."""
    moves = [move for move in moves_in(opening) if move.may_be != "count"]
    numbers = [move.number or 0 for move in moves if move.may_be == "disk"]
    if len(numbers) > 1 and numbers[0] > 1 and numbers[1] == numbers[0] + 1:
        raise InvalidInputError(f"the list seems to start at move {brief(numbers[0])}, {A_PART}")
    rows = [_values_of(move) for move in moves]
    shapes = {(len(row), row[-1].isdigit()) for row in rows[:2]}
    if len(shapes) > 1:
        raise InvalidInputError("the first move is unlike the second, and may be no move at all")
    has_value_for_each_disk = len(rows) > 2 and len(rows[0]) == naming.puzzle.disks
    if naming.is_numeric and has_value_for_each_disk and _change_one_by_one(rows):
        raise InvalidInputError("these rows seem to give each disk's peg: write moves, or boards")


def _values_of(move: WrittenMove) -> list[str]:
    leading = move.number if move.may_be else None
    values = (leading, move.disk, move.source, move.target)
    return [str(value) for value in values if value is not None]


def _change_one_by_one(rows: list[list[str]]) -> bool:
    """Says whether each row differs from the one before it in exactly one value."""
    for row, next_row in pairwise(rows):
        changes = sum(old != new for old, new in zip(row, next_row, strict=False))
        if changes != 1:
            return False
    return True


def check_other_readings(moves: Iterable[ParsedMove], naming: Naming, first_line: str) -> None:
    """Raises if the list solves the puzzle when it is read in another way.

    Each other reading has a board, until that reading gives an illegal move.
    """
    boards: dict[str, Board] = {}
    place = 0
    for place, move in enumerate(moves, 1):
        readings = _other_readings(place, move, naming)
        if place == 1:
            boards = {cause: Board(naming.puzzle) for cause in readings}
            if _LABEL.match(first_line):
                del readings[_TITLE]  # That reading leaves the first move out.
        for cause in readings.keys() & boards.keys():
            board = boards[cause]
            source, target, disk = readings[cause]
            if source is None:
                source = board.peg_of(disk) or 0
            if board.move(source, target, disk):
                del boards[cause]
        if not boards:
            return
    for cause, board in boards.items():
        if place > 1 and board.is_at_goal:
            raise InvalidInputError(f"the list is illegal as it was read, but right if {cause}")


def _other_readings(place: int, move: ParsedMove, naming: Naming) -> dict[str, _Reading]:
    """Returns what else the move at this place in the list may mean, under each cause."""
    source, target, named_disk = move
    disk = named_disk or _RULED_OUT
    options = naming.options
    written_disk = disk - 1 if options.zero_based_disks else disk
    # Markdown may give every move the number 1.
    starts_with_place = written_disk == place or (naming.leads_with_disks and disk == 1)
    from_largest = naming.puzzle.disks + 1 - disk
    any_disk = None if starts_with_place else _RULED_OUT
    readings: dict[str, _Reading] = {
        "disk 1 is its largest: give --pattern, with {} for the disk": (
            source,
            target,
            from_largest,
        ),
        "each move starts with its number: give --pattern": (source, target, any_disk),
        "it counts disks from 0: add --zero-based-disks": (source, target, disk + 1),
        _TITLE: (source, target, disk or None),
    }
    if naming.is_numeric and not options.pattern:  # A pattern says what each number is.
        readings.update(_reordered_readings(place, move, naming))
    if naming.is_numeric and not options.zero_based:
        readings["it counts pegs from 0: add --zero-based"] = (source + 1, target + 1, disk or None)
    return readings


def _reordered_readings(place: int, move: ParsedMove, naming: Naming) -> dict[str, _Reading]:
    """Returns what the move may mean if its numbers stand in another order."""
    source, target, named_disk = move
    first_peg = 0 if naming.options.zero_based else 1
    first_disk = 0 if naming.options.zero_based_disks else 1
    # What was read as a disk may be a peg, and the other way round.
    disk_as_peg = (named_disk or _RULED_OUT) + first_disk - first_peg
    source_as_disk = source + first_peg - first_disk
    target_as_disk = target + first_peg - first_disk
    written_target = target + first_peg - 1
    any_disk = None if written_target == place else _RULED_OUT
    readings: dict[str, _Reading] = {
        "each move has its disk last": (disk_as_peg, source, target_as_disk),
        "each move has its disk between its pegs": (disk_as_peg, target, source_as_disk),
        "each move ends with its number": (disk_as_peg, source, any_disk),
    }
    # With two disks, a mere slip can look like a disk and its target. So there, a list that names
    # its disks or its columns is taken at its word.
    is_bare = named_disk is None and not naming.has_header
    if is_bare or naming.puzzle.disks > 2:
        readings["each move is a disk and its target"] = (None, target, source_as_disk)
        readings["each is a disk and a target from 0"] = (None, target + 1, source_as_disk)
    return {f"{cause}: give --pattern": reading for cause, reading in readings.items()}
