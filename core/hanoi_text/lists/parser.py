"""Finds the move that each item stands for, and checks whatever else the list states."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from hanoi_core import InvalidInputError, Position
from hanoi_core.internal import Board
from hanoi_support.words import brief, counted, grouped
from hanoi_text.lists.boards import STACK_NAME, move_between
from hanoi_text.lists.items import (
    Entry,
    Header,
    Item,
    Line,
    Mark,
    ParsedMove,
    Unread,
    WrittenBoard,
    WrittenMove,
)
from hanoi_text.lists.naming import Naming
from hanoi_text.lists.refusals import A_PART, refusal
from hanoi_text.lists.sections import Sections
from hanoi_text.lists.values import bare_name

EARLY_MOVES = 8  # A list that numbers things in a way of its own fails within so many moves.
_BOARDS_ARE_MOVES = "the boards above stand for moves, so none may be named"
_JOINED_DIGITS = "12 may be one peg or two: write it as '1 2', or describe the line with --pattern"
_DISK_0 = "there is a disk 0: if this list counts disks from 0, add --zero-based-disks"


class Parser:
    """Turns entries into moves. It looks at the board, but only its caller changes that.

    `made` moves come before the first entry, and the puzzle's solution has `shortest` moves.
    """

    def __init__(
        self, naming: Naming, board: Board, made: int = 0, shortest: int | None = None
    ) -> None:
        self._naming = naming
        self._board = board
        self._shortest = shortest
        # The caller clears this when it stops making the moves, and the board falls behind.
        self.is_replayed = True

        # These say what has been read so far.
        self.line = Line(0, "", (Mark.END,))
        self.moves = made
        self.latest = deque[ParsedMove](maxlen=EARLY_MOVES)
        self.pegs_named = set(range(1, board.pegs + 1)) if made else set()
        self.has_gap = False
        self.notes: list[str] = []

        # The next move's number should be this, plus the moves so far.
        self._first_number = 1
        # An offset is a board's number, less the moves before that board.
        self._board_offsets: set[int] = set()
        self._has_board = False
        self._has_header = False
        # The keys say which line states the count: the "first" or the "last".
        self._counts: dict[str, int] = {}
        self._why_no_more_moves = ""
        self._sections: Sections | None = None

    def parse(self, entries: Iterable[Entry]) -> Iterator[ParsedMove | None]:
        """Yields each move, or None where moves are not known, as in a gap.

        The caller must make each move on the board before it asks for the next.
        """
        for entry in entries:
            self.line = entry.line
            item = entry.item
            try:
                if type(item) is not WrittenMove:
                    yield from self._parse_other(item)
                elif item.may_be == "count" and self._is_count(item):
                    self._take_count(item.number or 0)
                else:
                    yield self._parse_move(item)
                    if item.levels and self.is_replayed:
                        self._check_levels(*item.levels)
            except InvalidInputError as error:
                raise refusal(entry, str(error), self._naming.options) from None

    def _parse_other(self, item: Item) -> Iterator[ParsedMove | None]:
        match item:
            case WrittenBoard() if not self.is_replayed:
                yield None
            case WrittenBoard():
                yield from self._parse_board(item)
            case int():
                self._take_count(item)
            case Header():
                self._has_header = True
            case Mark.HEADING:
                self._sections = self._sections or Sections(self._naming.puzzle)
                self._sections.begin(self.is_replayed and self._board.is_at_goal)
            case Mark.GAP if not self.has_gap:
                self.has_gap = True
                self.notes.append(
                    f"the list is cut short, or has a gap, on line {self.line.number}"
                )
                yield None
            case Mark.END:
                self._check_end()
            case Unread():
                raise InvalidInputError(item.fault)

    # Moves

    def _parse_move(self, written: WrittenMove) -> ParsedMove:
        if self._why_no_more_moves:
            raise InvalidInputError(self._why_no_more_moves)
        naming = self._naming
        source_name, target_name, disk, form, _, may_be, number = written
        if may_be == "disk" and naming.leads_with_disks:
            disk = number
            number = None
        elif may_be == "count":
            number = None
        elif number is not None and number != self.moves + self._first_number:
            self._renumber(number)
        if disk is not None and naming.options.zero_based_disks:
            disk += 1
        if disk == 0 and not self.moves:
            raise InvalidInputError(_DISK_0)

        source = naming.pegs.get(source_name or "")
        target = naming.pegs.get(target_name)
        if not source or not target or form == "digits":
            source, target = self._unusual_pegs(written, disk)
        if source_name:
            self.pegs_named.add(source)
        self.pegs_named.add(target)
        if self._sections and number is None:  # Numbers that go on show that the list is one.
            self._sections.move(source if source_name else None, target, disk)

        move = source, target, disk
        self.moves += 1
        self.latest.append(move)
        return move

    def _renumber(self, number: int) -> None:
        """Raises for a number that is not the next, unless it is a first 0 or follows a gap."""
        if self.has_gap or (number == 0 and not self.moves):
            self._first_number = number - self.moves
        elif self.moves:
            expected = self.moves + self._first_number
            raise InvalidInputError(f"this is move {expected}, but its number is {brief(number)}")
        else:
            raise InvalidInputError(f"the list starts at move {brief(number)}, {A_PART}")

    def _unusual_pegs(self, move: WrittenMove, disk: int | None) -> tuple[int, int]:
        """Returns the pegs of a move that joins digits, has no source, or names a stray peg."""
        naming = self._naming
        pegs_in_target = naming.pegs.keys() & set(move.target)
        is_target_two_pegs = len(move.target) == 2 and len(pegs_in_target) == 2
        if is_target_two_pegs or (move.form == "digits" and not naming.joins_digits):
            raise InvalidInputError(_JOINED_DIGITS)
        source = naming.peg(move.source) if move.source else self._board.peg_of(disk)
        if source is None:
            raise InvalidInputError("the puzzle has no such disk, so the move has no source")
        return source, naming.peg(move.target)

    def _check_levels(self, pick: int | None, place: int | None) -> None:
        """Raises if the stated levels of the move that was just made are wrong."""
        source, target, _ = self.latest[-1]
        placement = self._board.placement
        true_pick = placement.count(source) + 1
        true_place = placement.count(target)
        if pick not in (None, true_pick) or place not in (None, true_place):
            raise InvalidInputError(f"the levels are really {true_pick} and {true_place}")

    # Boards

    def _parse_board(self, written: WrittenBoard) -> Iterator[ParsedMove]:
        self._has_board = True
        if move := self._move_to(self._stacks_of(written)):
            self._why_no_more_moves = _BOARDS_ARE_MOVES
            self.moves += 1
            self.latest.append(move)
            yield move
        if written.number is not None and self.is_replayed:
            self._check_board_number(written.number)

    def _stacks_of(self, written: WrittenBoard) -> list[list[int]]:
        def numbered(name: re.Match[str]) -> str:
            peg = self._naming.peg(bare_name(name[1]))
            return f"{peg}:"

        board = self._board
        stacks = board.read_stacks(re.sub(STACK_NAME, numbered, written.text))
        if len(stacks) != board.pegs:
            raise InvalidInputError(f"a board shows each peg once, and --pegs is {board.pegs}")
        return stacks

    def _move_to(self, stacks: list[list[int]]) -> ParsedMove | None:
        """Returns the move that leads to the stacks, or None if they show the board as it is."""
        present = self._board.stacks
        if stacks == present:
            return None
        # In a list that names its moves, a board only shows their result.
        may_be_move = not self.moves or self._why_no_more_moves == _BOARDS_ARE_MOVES
        if may_be_move and (move := move_between(present, stacks)):
            return move
        if any(0 in stack for stack in stacks):
            raise InvalidInputError(_DISK_0)
        Position(stacks)  # This raises, with the reason, if no such board can be.
        actual = brief(str(self._board.position))
        if may_be_move:
            raise InvalidInputError(f"this is not one move from {actual}: check DISKS and --start")
        raise InvalidInputError(f"the board disagrees with the moves, which lead to {actual}")

    def _check_board_number(self, number: int) -> None:
        """Raises unless the boards count on from the first, which may be board 0 or board 1."""
        offset = number - self.moves
        self._board_offsets.add(offset)
        if len(self._board_offsets) > 1 or abs(offset) > 1:
            made = counted(self.moves, "move")
            raise InvalidInputError(f"this board follows {made}, but its number is {brief(number)}")

    # Counts

    def _is_count(self, digits: WrittenMove) -> bool:
        """Says whether two digits alone on a line count the moves, or are a move themselves."""
        if not self._naming.joins_digits:
            return True
        if not self.is_replayed:
            return False
        # Among moves such as 13, the count is on the first line, or follows the last move.
        source = self._naming.pegs.get(digits.source or "", 0)
        target = self._naming.pegs.get(digits.target, 0)
        if self.moves:
            are_pegs = source and target
            is_count = self._board.is_at_goal and (digits.number == self.moves or not are_pegs)
        else:
            is_count = digits.number == self._shortest and digits.source != "0" and not self._counts
        if is_count and not self._board.objection(source, target):
            raise InvalidInputError("this may be the count or a move: write '13 moves', or '1 3'")
        return is_count

    def _take_count(self, count: int) -> None:
        place = "last" if self.moves else "first"
        if self._counts.get(place, count) != count:
            raise InvalidInputError("this is a second count, or a move that lacks a peg")
        self._counts[place] = count
        if self.moves:
            self._why_no_more_moves = f"a move follows the lone number {brief(count)}"

    def _check_end(self) -> None:
        """Raises if the text has no list or several, or if a list that would pass is miscounted."""
        has_frame = self._has_header or bool(self._counts)
        is_said_to_be_empty = has_frame and not any(self._counts.values())
        if not (self.moves or self._has_board or is_said_to_be_empty):
            raise InvalidInputError("found no move in the text: describe its lines with --pattern")
        if self._sections:
            self._sections.end()
        for place, count in self._counts.items():
            if count != self.moves and self.is_replayed:
                held = counted(self.moves, "move")
                note = (
                    f"the count on its {place} line is {grouped(count)}, but the list holds {held}"
                )
                if self._board.is_at_goal:
                    raise InvalidInputError(note)
                self.notes.append(note)
