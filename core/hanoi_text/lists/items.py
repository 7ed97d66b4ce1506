"""What a text is read as. An item says what was written, and nothing of what it means."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

LONGEST_MOVE = 4_096  # characters; our own lines reach about 3,100 at 10,000 disks

_CLEAR_FORMS = ("arrow", "to", "brackets", "words")


class Move(NamedTuple):
    """Pegs keep the names that the list gave them, and the disk its number."""

    source: str | None  # None where the list leaves it to be found from the disk
    target: str
    disk: int | None
    form: str  # "arrow", "to", "brackets" and so on: the moves of one list have one form
    may_be: str = ""  # what `number` may be: the "disk", the "count", or only the "place"
    number: int | None = None

    @property
    def is_clear(self) -> bool:
        """Whether it is a move wherever it stands, as `A -> C` is and `1 3` or `n - 1` is not."""
        is_alike = not self.source or self.source[-1].isdigit() == self.target[-1].isdigit()
        return is_alike and (self.disk is not None or self.form in _CLEAR_FORMS)

    def numbered(self, digits: str) -> "Move":
        """With the number that was cut out of its line, if one was."""
        return Move(*self[:-1], int(digits)) if self.number == -1 and digits else self


class Streak(NamedTuple):
    """Lines that each hold one move, deep in a long list. They travel together, only for speed."""

    # Each line's number, its text and its move. Where that has the number -1, the digits follow.
    rows: list[tuple[int, str, Move, str]]

    def entries(self, begin: int = 0) -> Iterator[tuple[int, str, Move]]:
        for line, typed, move, digits in self.rows[begin:]:
            yield line, typed, move.numbered(digits)


class Stacks(NamedTuple):
    """A board."""

    names: tuple[str, ...]  # empty where the stacks are in the pegs' order
    disks: tuple[tuple[int, ...], ...]


class Count(NamedTuple):
    moves: int


class Header(NamedTuple):
    delimiter: str
    cells: tuple[str, ...]
    columns: tuple[int | None, ...]  # of the source, the target and the disk


class Prose(NamedTuple):
    text: str
    unread: int = 0  # characters from here to the line's end, to quote a long line from here


class Mention(NamedTuple):
    """Words that hold a move."""

    before: str
    held: "tuple[Item, ...]"
    after: str
    unread: int = 0

    @property
    def pieces(self) -> "tuple[Item, ...]":
        before = (Prose(self.before, self.unread),) if self.before else ()
        return *before, *self.held, *((Prose(self.after, self.unread),) if self.after else ())


class Unreadable(NamedTuple):
    reason: str
    casts_doubt: bool = False  # on the moves before it, even on an illegal one


class Mark(Enum):
    OPEN = auto()  # a bracket round several moves
    CLOSE = auto()
    CALLED_MOVES = auto()  # moves =
    WRAPPING = auto()  # the rest of an object that has a member "moves"
    SHORT_STACK = auto()  # [] or [3], which is no move
    CUT_OFF = auto()  # [3, 1 and no more
    COMMENT = auto()


Item = Move | Streak | Stacks | Count | Header | Prose | Mention | Unreadable | Mark
Line = tuple[int, str, tuple[Item, ...]]  # its number, its text as it was typed, and its items
Entry = tuple[int, str, Item]  # the same for one item


def form_of(item: Item | None) -> str:
    """The same for the moves of one list, and empty for anything but a move or a board."""
    if isinstance(item, Move):
        return item.form if item.disk is None else f"disk {item.form}"
    return "board" if isinstance(item, Stacks) else ""


class Options(NamedTuple):
    zero_based: bool = False
    zero_based_disks: bool = False
    pattern: str | None = None


class UnreadableError(Exception):
    """Says what is wrong. Whoever catches it knows the line."""


class MisreadError(UnreadableError):
    """Shows that the moves before this point may have been misread too."""
