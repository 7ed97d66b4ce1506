"""Finds the move that each item stands for, and checks whatever else the list states."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from hanoi_core import InvalidInputError, Position
from hanoi_core.internal import Board, ParsedMove
from hanoi_support.words import brief, counted, grouped
from hanoi_text.lists.items import Entry, Header, Item, Mark, Unread, WrittenBoard, WrittenMove
from hanoi_text.lists.naming import Naming
from hanoi_text.lists.refusals import refusal
from hanoi_text.lists.tokens import STACK_NAME
from hanoi_text.lists.values import bare_name

EARLY_MOVES = 8  # a list that numbers things in a way of its own fails within so many moves
_BOARDS_ARE_MOVES = "the boards above stand for moves, so none may be named"
_JOINED_DIGITS = "12 may be one peg or two: write it as '1 2', or describe the line with --pattern"
_DISK_0 = "there is a disk 0: if this list counts disks from 0, add --zero-based-disks"
A_PART = "so it is a part: check it with 'hanoi moves DISKS --first K --last L | diff - FILE'"


class Parser:
    """It looks at the board, and never changes it.

    `made` moves come before the first entry, and the puzzle's solution has `shortest` moves.
    """

    def __init__(self, naming: Naming, board: Board, made: int = 0, shortest: int = -1) -> None:
        self.entry: Entry = (0, "", Mark.END)  # the one being parsed
        self.moves, self.latest = made, deque[ParsedMove](maxlen=EARLY_MOVES)
        self.pegs_named = set(range(1, board.pegs + 1) if made else ())
        self.is_replayed = True  # whether `board` has had every move so far
        self.has_gap, self.notes = False, list[str]()
        self._naming, self._board, self._shortest = naming, board, shortest
        self._first_number, self._has_header = 1, False
        self._board_numbering: set[int | None] = set()  # each board's number, less the moves made
        self._counts: dict[str, int] = {}  # on the "first" line, and on the "last"
        self._why_no_more_moves = ""

    def parse(self, entries: Iterable[Entry]) -> Iterator[ParsedMove | None]:
        """Make each move before asking for the next. None stands for moves that are not known."""
        try:
            for self.entry in entries:
                item = self.entry[2]
                if type(item) is not WrittenMove or (item.may_be and self._is_count(item)):
                    yield from self._parse_other(item)
                    continue
                yield self._parse_move(item)
                if item.levels and self.is_replayed:
                    self._check_levels(*item.levels)
        except InvalidInputError as error:
            raise refusal(self.entry, str(error), self._naming.options) from None

    def _parse_move(self, item: WrittenMove) -> ParsedMove:
        if self._why_no_more_moves:
            raise InvalidInputError(self._why_no_more_moves)
        naming = self._naming
        source_name, target_name, disk, form, _, may_be, number = item
        if may_be == "disk" and naming.leads_with_disks:
            disk = number
        elif number is not None and number != self.moves + self._first_number and may_be != "count":
            self._check_number(number)
        if disk is not None:
            disk += naming.options.zero_based_disks
            if disk == 0 and not self.moves:
                raise InvalidInputError(_DISK_0)
        source, target = naming.pegs.get(source_name), naming.pegs.get(target_name)
        if not (source and target) or form == "digits":
            source, target = self._unusual_pegs(item, disk)
        self.pegs_named.add(source if source_name else target)
        self.pegs_named.add(target)
        self.moves += 1
        self.latest.append(move := (source, target, disk))
        return move

    def _check_levels(self, pick: int | None, place: int | None) -> None:
        """Of the move that was just made."""
        (source, target, _), height = self.latest[-1], self._board.placement.count
        true_pick, true_place = height(source) + 1, height(target)
        if pick not in (None, true_pick) or place not in (None, true_place):
            raise InvalidInputError(f"the levels are really {true_pick} and {true_place}")

    def _check_number(self, number: int) -> None:
        """For a number that is not the next. A list may count from 0, and a gap skips numbers."""
        if self.has_gap or (number == 0 and not self.moves):
            self._first_number = number - self.moves
        elif self.moves:
            expected = self.moves + self._first_number
            raise InvalidInputError(f"this is move {expected}, but its number is {brief(number)}")
        else:
            raise InvalidInputError(f"the list starts at move {brief(number)}, {A_PART}")

    def _unusual_pegs(self, move: WrittenMove, disk: int | None) -> tuple[int, int]:
        naming = self._naming
        is_two_pegs = len(move.target) == len(naming.pegs.keys() & set(move.target)) == 2
        if is_two_pegs or (move.form == "digits" and not naming.joins_digits):
            raise InvalidInputError(_JOINED_DIGITS)
        if (source := naming.peg(move.source) if move.source else self._board.peg_of(disk)) is None:
            raise InvalidInputError("the puzzle has no such disk, so the move has no source")
        return source, naming.peg(move.target)

    def _is_count(self, move: WrittenMove) -> bool:
        """Among moves such as 13, the count is on the first line, or follows the last move."""
        if move.may_be != "count":
            return False
        if not (self._naming.joins_digits and self.is_replayed):
            return not self._naming.joins_digits
        source, target = (self._naming.pegs.get(name, 0) for name in move[:2])
        if self.moves:
            fits = (move.number == self.moves or not source * target) and self._board.is_at_goal
        else:
            fits = move.number == self._shortest and move.source != "0" and not self._counts
        if fits and not self._board.objection(source, target):
            raise InvalidInputError("this may be the count or a move: write '13 moves', or '1 3'")
        return fits

    def _parse_other(self, item: Item) -> Iterator[ParsedMove | None]:
        match item:
            case WrittenBoard() if not self.is_replayed:
                yield None
            case WrittenBoard(text=text, number=number):
                if move := self._move_to(text):
                    self.moves, self._why_no_more_moves = self.moves + 1, _BOARDS_ARE_MOVES
                    self.latest.append(move)
                    yield move
                self._check_board_number(number)
            case int(count) | WrittenMove(number=int(count)):
                if self._counts.setdefault("last" if self.moves else "first", count) != count:
                    raise InvalidInputError("this is a second count, or a move that lacks a peg")
                if self.moves:
                    self._why_no_more_moves = f"a move follows the lone number {brief(count)}"
            case Header():
                self._has_header = True
            case Mark.GAP if not self.has_gap:
                self.has_gap = True
                self.notes.append(f"the list is cut short, or has a gap, on line {self.entry[0]}")
                yield None
            case Mark.END:
                self._check_counts()
            case Unread(fault=fault):
                raise InvalidInputError(fault)

    def _move_to(self, text: str) -> ParsedMove | None:
        """The move that a board stands for, or None where it shows the board as it is."""
        board, peg = self._board, self._naming.peg
        with_numbered_pegs = re.sub(STACK_NAME, lambda name: f"{peg(bare_name(name[1]))}:", text)
        before, after = board.stacks, board.read_stacks(with_numbered_pegs)
        if len(after) != board.pegs:
            raise InvalidInputError(f"a board shows each peg once, and --pegs is {board.pegs}")
        may_move = not self.moves or self._why_no_more_moves == _BOARDS_ARE_MOVES
        move = _move_between(before, after) if may_move else None
        if move or after == before:
            return move
        if any(0 in stack for stack in after):
            raise InvalidInputError(_DISK_0)
        Position(after)  # which says what is wrong with a board that cannot be
        true = brief(str(board.position))
        if may_move:
            raise InvalidInputError(f"this is not one move from {true}: check DISKS and --start")
        raise InvalidInputError(f"the board disagrees with the moves, which lead to {true}")

    def _check_board_number(self, number: int | None) -> None:
        """The start may be board 0 or board 1, but the others must count on from it."""
        self._board_numbering.add(None if number is None else number - self.moves)
        offsets = self._board_numbering - {None}
        if self.is_replayed and (len(offsets) > 1 or offsets - {-1, 0, 1}):
            made = counted(self.moves, "move")
            raise InvalidInputError(f"this board follows {made}, but its number is {brief(number)}")

    def _check_counts(self) -> None:
        is_said_to_be_empty = (self._counts or self._has_header) and not any(self._counts.values())
        if not (self.moves or self._board_numbering or is_said_to_be_empty):
            raise InvalidInputError("found no move in the text: describe its lines with --pattern")
        held = f"the list holds {counted(self.moves, 'move')}"
        for place, count in self._counts.items():
            if count != self.moves and self.is_replayed:
                self.notes.append(f"the count on its {place} line is {grouped(count)}, but {held}")
                if self._board.is_at_goal:
                    raise InvalidInputError(self.notes[-1])


def _move_between(before: list[list[int]], after: list[list[int]]) -> ParsedMove | None:
    """The move, legal or not, that puts one disk on top of another stack and changes no more."""
    growth = [len(now) - len(then) for then, now in zip(before, after, strict=True)]
    if 1 not in growth or -1 not in growth:
        return None
    source, target = growth.index(-1), growth.index(1)
    expected = [[disk for disk in stack if disk != after[target][-1]] for stack in before]
    expected[target].append(after[target][-1])
    return (source + 1, target + 1, after[target][-1]) if expected == after else None
