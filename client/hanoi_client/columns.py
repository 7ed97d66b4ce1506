"""`columns_at` as calls of bounded size. It needs NumPy, so import it on first use."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from hanoi_api.columns import encode_numbers, number_bytes
from hanoi_api.costs import price_of
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.remote import Lookup, RemotePuzzle
from hanoi_client.settings import Settings
from hanoi_core import Columns, InvalidInputError
from hanoi_core.arrays.checks import number_column

_FIRST_CALL_BYTES = 16 << 10
_MOST_CALL_BYTES = 1_048_000  # just under 1 MiB, past which protobuf would double its buffer


class ColumnQuery:
    """Each of its look-ups fills in some rows of `columns`."""

    def __init__(self, settings: Settings, puzzle: RemotePuzzle, numbers: Iterable[int]) -> None:
        self._settings, self._puzzle, self._is_wanted = settings, puzzle, True
        self.number = number_column(numbers, puzzle.numbering)
        types = {"disk": np.uint16, "source": np.uint8, "target": np.uint8}
        unfilled = {name: np.empty(len(self.number), kind) for name, kind in types.items()}
        self.columns: Columns = {"number": self.number, **unfilled}
        self._width = number_bytes(self.number)
        self._request = partial(
            pb.BatchGetColumnsRequest, puzzle=puzzle.message, number_bytes=self._width
        )
        self._most_rows = min(price_of(self._request()).most_rows, _MOST_CALL_BYTES // self._width)

    @contextmanager
    def lanes(self) -> Iterator[list[Iterator[Lookup[None]]]]:
        """A large array is split in two lanes, whose calls are to be made at the same time.

        Then one lane's numbers travel while the server works out the other's. Wider numbers take
        far longer to work out than to send, so they stay in one lane. Once the `with` block is
        left, as when one lane fails, neither makes a further call.
        """
        count = len(self.number)
        try:
            if count > self._most_rows and self._width == 8:
                yield [self._batches(0, count // 2), self._batches(count // 2, count)]
            else:
                yield [self._batches(0, count)]
        finally:
            self._is_wanted = False

    def _batches(self, begin: int, end: int) -> Iterator[Lookup[None]]:
        """Make each call before taking the next, whose size depends on how long that one took.

        The first call is small, and each later one is sized to take a tenth of the time-out. So a
        call that takes much longer has met a frozen replica, and little has to be sent again.
        """
        puzzle, clock = self._puzzle.puzzle, self._settings.clock
        size = least = _FIRST_CALL_BYTES // self._width
        while begin < end and self._is_wanted:
            rows = slice(begin, min(begin + min(size, self._most_rows), end))
            request = self._request(numbers=encode_numbers(self.number[rows], self._width))
            began = clock()
            yield Lookup(puzzle, "BatchGetColumns", request, partial(self._fill, rows))
            rate = (rows.stop - begin) / max(clock() - began, 1e-6)
            begin, size = rows.stop, max(least, int(rate * self._settings.timeout / 10))

    def _fill(self, rows: slice, response: pb.BatchGetColumnsResponse) -> None:
        pegs, disks = np.frombuffer(response.packed, np.uint8), response.disks
        if len(pegs) != rows.stop - rows.start or len(disks) != 2 * len(pegs):
            raise InvalidInputError("a column has the wrong length")
        self.columns["disk"][rows] = np.frombuffer(disks, "<u2")
        self.columns["source"][rows], self.columns["target"][rows] = pegs >> 4, pegs & 15
