"""Defines what a text is read as. An item says what was written, and not what it means."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

LONGEST_MOVE = 4_096  # This counts characters. Our own lines reach 3,100 at 10,000 disks.

# `A -> C` is clearly a move wherever it stands. A bare `1 3`, or the digits `13`, may be prose.
Form = Literal["clear", "bare", "digits"]


# A move that has been understood is its source, its target, and its disk if the list names that.
ParsedMove = tuple[int, int, int | None]


class WrittenMove(NamedTuple):
    """Holds a move as the list words it."""

    # The pegs are still names. A move with no source starts wherever its disk is.
    source: str | None
    target: str
    disk: int | None = None
    form: Form = "clear"
    # The disk is picked at the first level, and placed at the second.
    levels: tuple[int | None, int | None] | None = None
    # `number` is the move's place in the list, unless it turns out to be what `may_be` says.
    # The 2 in `2 A B` may be a disk, and a line that holds only `13` may count the moves.
    may_be: Literal["", "disk", "count"] = ""
    number: int | None = None


class WrittenBoard(NamedTuple):
    """Holds a board's stacks as text, and the 4 of `Step 4: [3] [2, 1] []`."""

    text: str
    number: int | None = None


# A header is in a cache's key for every row. With eq=False, it hashes quickly.
@dataclass(frozen=True, eq=False)
class Header:
    """Holds a table's first row. `columns` gives the index of each column that we read."""

    delimiter: str
    cells: tuple[str, ...]
    columns: dict[str, int]


class Unread(NamedTuple):
    """Holds text that is no move. Prose has `words`, and a faulty move has a `fault`."""

    words: str = ""
    fault: str = ""


class Mark(Enum):
    """Names the punctuation of a list."""

    OPEN = auto()  # A bracket opens round several moves.
    CLOSE = auto()
    NAME = auto()  # The text says `moves =`.
    GAP = auto()  # An ellipsis stands for moves that are left out.
    COMMENT = auto()  # A # or a // begins a comment.
    HEADING = auto()  # The line is a Markdown heading, such as `## Phase 2`.
    IGNORED = auto()  # This is a comment, a table's rule, or a JSON member that holds no move.
    END = auto()  # A text that is not blank ends here.


# An int is the count of its moves that a list states.
Item = WrittenMove | WrittenBoard | Header | Unread | Mark | int


# One of each of these two is made for every move, and slots are quicker to fill than named tuples.
@dataclass(slots=True)
class Line:
    """Holds a line's number, its text as it was typed, and at least one item."""

    number: int
    typed: str
    items: tuple[Item, ...]


@dataclass(slots=True)
class Entry:
    """Holds one item of a list, and the line that it is on."""

    line: Line
    item: Item


class ListOptions(NamedTuple):
    """Holds the options of `verify_text`."""

    zero_based: bool = False
    zero_based_disks: bool = False
    pattern: str | None = None
    extract: bool = False
