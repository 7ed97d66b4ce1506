"""Disks, pegs and levels as columns of decimal digits, where not all have the same width.

There are two ways. Padding suits any values: short ones get blanks, which are deleted from the
finished text. Splicing is faster where nearly all have one digit, as the disks of the classic
puzzle do: the few others leave a mark, which is replaced as the text is copied out.

Values come as a block has its disks: one little-endian uint16 each.
"""

from hanoi_core.internal import MAX_DISKS, unpack_column
from hanoi_support.caches import KIB, cached
from hanoi_text.sheet import Column

_BLANK = b"\0"
_MOST_DIGITS = 5
_WIDE = b"\1"
_ONE_DIGIT = b"0123456789".ljust(256, _WIDE)
_RARE = 64  # Splicing is the faster way where at most one value in this many is wide.
# Searching for one blank takes as long as testing this many bytes. A sample says which is faster.
_BYTES_A_BLANK = 32
_SAMPLE_BYTES = 2_048


def padded(values: bytes, with_numpy: bool) -> list[Column]:
    """Returns the digits, highest first."""
    try:
        columns = _digits_by_low_byte(Column(_as_characters(values), "latin-1"), high=0)
    except UnicodeEncodeError:
        columns = _digits_past_255(values, with_numpy)
    return [column for column in columns if column != _BLANK * len(column)]


def _as_characters(values: bytes) -> str:
    """Makes a character of each value. Codecs are the fastest way from two bytes a value to one."""
    return values.decode("utf-16-le")


def _digits_by_low_byte(low: Column, high: int) -> list[Column]:
    return list(map(low.translate, _digit_tables(high)))


def _digits_past_255(values: bytes, with_numpy: bool) -> list[Column]:
    both = Column(values)
    high = both[1::2]
    if high == high[:1] * len(high):
        return _digits_by_low_byte(both[0::2], high[0])
    if with_numpy:
        import numpy as np

        index = np.frombuffer(values, "<u2").astype(np.intp)
        return [Column(np.frombuffer(place, np.uint8).take(index)) for place in _all_places()]
    text = Column().join(map(_all_spelt().__getitem__, unpack_column(values)))
    return _by_place(text)


def _by_place(text: Column) -> list[Column]:
    return [text[place::_MOST_DIGITS] for place in range(_MOST_DIGITS)]


def padding_tables(values: bytes, highest: int) -> list[bytes]:
    """Takes a table for `translate`, and returns tables that give the digits of its results."""
    places = len(str(highest))
    return [values.translate(table) for table in _digit_tables(0)[-places:]]


def without_blanks(text: bytes | bytearray) -> bytes:
    if text.count(_BLANK, 0, _SAMPLE_BYTES) < _SAMPLE_BYTES // _BYTES_A_BLANK:
        return bytes(text.replace(_BLANK, b""))
    return bytes(text.translate(None, _BLANK))


def marked(values: bytes) -> tuple[Column, list[tuple[int, int]]] | None:
    """Returns one column, and the row and value of each wide value; or None if those are many."""
    characters = _as_characters(values)
    # A value past 255 is replaced by 63, a "?", which is wide too.
    column = Column(characters, "latin-1", "replace").translate(_ONE_DIGIT)
    most = len(column) // _RARE
    wide: list[tuple[int, int]] = []
    row = column.find(_WIDE)
    while row >= 0:
        if len(wide) == most:
            return None
        wide.append((row, ord(characters[row])))
        row = column.find(_WIDE, row + 1)
    return column, wide


def spliced(text: bytearray, wide: list[tuple[int, int]], width: int) -> bytes:
    """Returns `text`, whose lines have that width, with each wide value in place of its mark."""
    parts: list[bytes | memoryview] = []
    view = memoryview(text)
    begin = 0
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


@cached(64 * KIB)
def _all_places() -> list[Column]:
    """Returns a table for each place, from any value to its digit there."""
    return _by_place(Column().join(map(_spelt, range(MAX_DISKS + 1))))


@cached(96 * KIB)
def _digit_tables(high: int) -> list[bytes]:
    """Returns a table for each place that has digits, from a value's low byte to its digit."""
    text = Column().join(_spelt(256 * high + low) for low in range(256))
    return [bytes(table) for table in _by_place(text) if any(table)]
