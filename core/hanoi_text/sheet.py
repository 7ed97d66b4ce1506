"""Many records of one width, written a column at a time instead of a record at a time.

Consecutive moves differ only in a few bytes at fixed places. One stepped slice assignment puts
such a column into every record, so no Python runs for each move:

>>> sheet = Sheet()
>>> bytes(sheet.fill([*sheet.numbers(41, 3), b":", Column(b"abc"), b" "], 3))
b'41:a 42:b 43:c '
"""

from collections.abc import Sequence

from hanoi_support.caches import KIB, cached

# A column has one byte a record. A bytearray translates three times as fast as bytes do.
Column = bytearray
# A record is described by its parts: bytes that every record has, and columns.
RecordPart = bytes | Column

_LOW_DIGITS = 4
_PAGE: int = 10**_LOW_DIGITS  # The numbers of one page differ only in their low digits.


def numbers_alike(first: int) -> int:
    """Returns how many numbers from `first` on have one length and one page, and share a sheet."""
    page: int = 10 ** _low_width(first)
    return page - first % page


def low_digits(first: int, count: int) -> list[Column]:
    """Returns the last digits of `count` numbers. `count` is at most `numbers_alike(first)`."""
    begin = first % _PAGE
    columns = _whole_page()[-_low_width(first) :]
    return [column[begin : begin + count] for column in columns]


def _low_width(number: int) -> int:
    return len(str(min(number, _PAGE - 1)))


class Sheet:
    """Keeps its last records, so that it need only write the columns that have changed."""

    def __init__(self) -> None:
        self._page = 0
        self._high_digits = b""
        self._model = b""  # It is one record, with a zero in the place of each column.
        self._records = bytearray()
        self._written: dict[int, Column] = {}

    def numbers(self, first: int, count: int) -> list[RecordPart]:
        """Returns all the digits of the numbers that `low_digits` takes."""
        # Spelling a number of 3,000 digits would take longer than filling the sheet.
        page = first // _PAGE
        if page != self._page:
            self._page = page
            self._high_digits = b"%d" % page if page else b""
        return [
            self._high_digits[:-2],
            # These change often, and writing a column is cheaper than starting a new sheet.
            *(Column([digit]) * count for digit in self._high_digits[-2:]),
            *low_digits(first, count),
        ]

    def fill(self, parts: Sequence[RecordPart], count: int) -> bytearray:
        """Returns `count` records, in a buffer that the next call writes over."""
        model = b""
        columns = {}
        for part in parts:
            if isinstance(part, Column):
                columns[len(model)] = part
                model += b"\0"
            else:
                model += part
        if model != self._model or len(self._records) != len(model) * count:
            self._model = model
            self._records = bytearray(model) * count
            self._written = {}
        for offset, column in columns.items():
            if column != self._written.get(offset):
                self._records[offset :: len(model)] = column
        self._written = columns
        return self._records


@cached(64 * KIB)
def _whole_page() -> list[Column]:
    """Returns the numbers 0000 to 9999, as four columns."""
    runs = [10**place for place in reversed(range(_LOW_DIGITS))]
    cycles = [Column().join(b"%d" % digit * run for digit in range(10)) for run in runs]
    return [cycle * (_PAGE // len(cycle)) for cycle in cycles]
