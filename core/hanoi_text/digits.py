"""Disks, pegs and levels as columns of decimal digits, where not all have the same width.

There are two ways. Padding suits any values: short ones get blanks, which are deleted from the
finished text. Splicing is faster where nearly all have one digit, as the disks of the classic
puzzle do: the few others leave a mark, which is replaced as the text is copied out.

Values come as a block has its disks: one little-endian uint16 each.
"""

from struct import unpack

from hanoi_core.internal import MAX_DISKS
from hanoi_support.caches import KIB, cached
from hanoi_text.sheet import Column

_BLANK = b"\0"
_MOST_DIGITS = 5
_WIDE = b"\1"
_ONE_DIGIT = b"0123456789".ljust(256, _WIDE)
_RARE = 64  # splicing is the faster way where at most one value in this many is wide
_LONG_LINE = 64  # from this width on, searching for each blank is faster than testing every byte


def padded(values: bytes) -> list[Column]:
    """The digits, highest first."""
    both = Column(values)
    low, high = both[0::2], both[1::2]
    if high == high[:1] * len(high):  # as is usual, so the low byte says all
        columns = list(map(low.translate, _digit_tables(high[0])))
    else:
        text = Column().join(map(_all_spelt().__getitem__, unpack(f"<{len(low)}H", values)))
        columns = [text[place::_MOST_DIGITS] for place in range(_MOST_DIGITS)]
    return [column for column in columns if column != _BLANK * len(column)]


def padding_tables(values: bytes, highest: int) -> list[bytes]:
    """`values` is a table for `translate`. These give the digits of its results instead."""
    return [values.translate(table) for table in _digit_tables(0)[-len(str(highest)) :]]


def without_blanks(text: bytearray, lines: int) -> bytearray:
    if _BLANK not in text:
        return text
    is_long = len(text) >= _LONG_LINE * lines
    return text.replace(_BLANK, b"") if is_long else text.translate(None, _BLANK)


def marked(values: bytes) -> tuple[Column, list[tuple[int, int]]] | None:
    """One column, and the row and value of each wide one; None unless those are rare."""
    # Codecs are the fastest way from two bytes a value to one. Past 255 they give 63, a "?".
    characters = values.decode("utf-16-le")
    column = Column(characters.encode("latin-1", "replace")).translate(_ONE_DIGIT)
    wide, row, most = list[tuple[int, int]](), -1, len(column) // _RARE
    while (row := column.find(_WIDE, row + 1)) >= 0:
        if len(wide) == most:
            return None
        wide.append((row, ord(characters[row])))
    return column, wide


def spliced(text: bytearray, wide: list[tuple[int, int]], width: int) -> bytes:
    """`text`, in lines of that width, with each wide value in place of its mark."""
    parts, view, begin = list[bytes | memoryview](), memoryview(text), 0
    for row, value in wide:
        mark = text.index(_WIDE, row * width)
        parts += view[begin:mark], b"%d" % value
        begin = mark + 1
    return b"".join([*parts, view[begin:]])


def _spelt(value: int) -> bytes:
    return (b"%d" % value).rjust(_MOST_DIGITS, _BLANK)


@cached(512 * KIB)
def _all_spelt() -> list[bytes]:
    return list(map(_spelt, range(MAX_DISKS + 1)))


@cached(96 * KIB)
def _digit_tables(high: int) -> list[bytes]:
    """For each place that has a digit at all, the table from a value's low byte to that digit."""
    text = b"".join(_spelt(256 * high + low) for low in range(256))
    tables = (text[place::_MOST_DIGITS] for place in range(_MOST_DIGITS))
    return [table for table in tables if any(table)]
