"""What a text is read as. An item says what was written, and nothing of what it means."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

LONGEST_MOVE = 4_096  # characters; our own lines reach about 3,100 at 10,000 disks

# `A -> C` is clearly a move wherever it stands. A bare `1 3`, or the digits `13`, may be prose.
Form = Literal["clear", "bare", "digits"]


class WrittenMove(NamedTuple):
    source: str | None  # a peg's name, or None where it is left to be found from the disk
    target: str
    disk: int | None = None
    form: Form = "clear"
    levels: tuple[int | None, int | None] | None = None  # where the disk is picked and placed
    may_be: Literal["", "disk", "count"] = ""  # what `number` may be, if not its place in the list
    number: int | None = None


class WrittenBoard(NamedTuple):
    text: str
    number: int | None = None  # as in `Step 4: [3] [2, 1] []`


@dataclass(frozen=True, eq=False)  # it is in a cache's key for every row, so it must hash quickly
class Header:
    delimiter: str
    cells: tuple[str, ...]
    columns: dict[str, int]  # the index of each column that we read


class Unread(NamedTuple):
    """Words; or, with a `fault`, something that has the shape of a move but is none."""

    words: str = ""
    fault: str = ""


class Mark(Enum):
    OPEN = auto()  # a bracket round several moves
    CLOSE = auto()
    NAME = auto()  # moves =
    GAP = auto()  # an ellipsis
    COMMENT = auto()  # the # or // that begins one
    IGNORED = auto()  # a comment's line, or the rest of an object that has a member "moves"
    END = auto()  # of a text that is not blank


Item = WrittenMove | WrittenBoard | Header | Unread | Mark | int  # an int is a count of the moves
Line = tuple[int, str, tuple[Item, ...]]  # its number, its text as it was typed, and its items
Entry = tuple[int, str, Item]  # the same for one item


class ListOptions(NamedTuple):
    zero_based: bool = False
    zero_based_disks: bool = False
    pattern: str | None = None
    extract: bool = False
