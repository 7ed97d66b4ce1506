"""Many records of one width, written a column at a time instead of a record at a time.

Consecutive moves differ only in a few bytes at fixed places. One stepped slice assignment puts
such a column into every record, so no Python runs for each move:

>>> sheet = Sheet()
>>> bytes(sheet.fill([*sheet.numbers(41, 3), b":", Column(b"abc"), b" "], 3))
b'41:a 42:b 43:c '
"""

from collections.abc import Sequence

from hanoi_support.caches import KIB, cached

# One byte for each record. A bytearray, because those translate three times as fast as bytes.
Column = bytearray
# A record is described by its parts: bytes that every record has, and columns.
RecordPart = bytes | Column

_LOW_DIGITS = 4
_PAGE: int = 10**_LOW_DIGITS  # the numbers of one page differ only in their low digits


def numbers_alike(first: int) -> int:
    """How many numbers from `first` on can share a sheet: they have one length and one page."""
    page: int = 10 ** len(str(min(first, _PAGE - 1)))
    return page - first % page


def low_digits(first: int, count: int) -> list[Column]:
    """The last digits of `count` numbers, which is at most `numbers_alike(first)`."""
    begin, width = first % _PAGE, len(str(min(first, _PAGE - 1)))
    return [column[begin : begin + count] for column in _whole_page()[-width:]]


class Sheet:
    """Keeps its last records, so that it need only write the columns that have changed."""

    def __init__(self) -> None:
        self._page, self._high_digits = 0, b""
        self._model, self._records = b"", bytearray()
        self._written: dict[int, Column] = {}

    def numbers(self, first: int, count: int) -> list[RecordPart]:
        """As `low_digits`, but all of the digits."""
        # Spelling a number of 3,000 digits would take longer than filling the sheet.
        if (page := first // _PAGE) != self._page:
            self._page, self._high_digits = page, b"%d" % page if page else b""
        return [
            self._high_digits[:-2],
            # These change often, and writing a column is cheaper than starting a new sheet.
            *(Column([digit]) * count for digit in self._high_digits[-2:]),
            *low_digits(first, count),
        ]

    def fill(self, parts: Sequence[RecordPart], count: int) -> bytearray:
        """`count` records, in a buffer that the next call writes over."""
        model, columns = b"", {}
        for part in parts:
            if isinstance(part, Column):
                columns[len(model)] = part
                model += b"\0"
            else:
                model += part
        if model != self._model or len(self._records) != len(model) * count:
            self._model, self._records, self._written = model, bytearray(model) * count, {}
        for offset, column in columns.items():
            if column != self._written.get(offset):
                self._records[offset :: len(model)] = column
        self._written = columns
        return self._records


@cached(64 * KIB)
def _whole_page() -> list[Column]:
    """The numbers 0000 to 9999, as four columns."""
    runs = [10**place for place in reversed(range(_LOW_DIGITS))]
    cycles = [Column().join(b"%d" % digit * run for digit in range(10)) for run in runs]
    return [cycle * (_PAGE // len(cycle)) for cycle in cycles]
