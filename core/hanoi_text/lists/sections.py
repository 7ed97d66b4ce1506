"""Tells the phases of one list from several lists, where headings divide the moves.

`## Phase 2` goes on with a list, and `## Second try` begins another. We cannot read the words, so
we look at the moves: a section that solves the puzzle by itself may be a list of its own.
"""

from hanoi_core import InvalidInputError
from hanoi_core.internal import Board, Puzzle

_MOST_BOARDS = 8  # A section that goes on with a list is soon illegal alone, so few boards last.
_TWO_LISTS = (
    "the moves on one side of a heading solve the puzzle alone, so there may be more than one "
    "list: keep one, or number the moves"
)


class Sections:
    """Replays the moves after each heading from the puzzle's start, until one is illegal."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._boards: list[Board] = []
        self._is_new_section = False
        self._was_solved = False

    def begin(self, is_list_solved: bool) -> None:
        """Begins a section. `is_list_solved` says whether the moves so far reach the goal."""
        self._was_solved = is_list_solved or self._is_solved()
        self._is_new_section = True

    def move(self, source: int | None, target: int, disk: int | None) -> None:
        """Follows a move. With no source, it starts wherever its disk is."""
        if self._was_solved:
            raise InvalidInputError(_TWO_LISTS)
        if self._is_new_section and len(self._boards) < _MOST_BOARDS:
            self._boards.append(Board(self._puzzle))
        self._is_new_section = False
        for board in list(self._boards):
            objection = board.move(source or board.peg_of(disk) or 0, target, disk)
            if objection:
                self._boards.remove(board)

    def end(self) -> None:
        if self._is_solved():
            raise InvalidInputError(_TWO_LISTS)

    def _is_solved(self) -> bool:
        return any(board.is_at_goal for board in self._boards)
