"""`columns_at` as calls of bounded size. It needs NumPy, so import it on first use."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from hanoi_api.columns import batch_limit, encode_numbers, number_bytes
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.remote import Lookup, RemotePuzzle
from hanoi_client.settings import Settings
from hanoi_core import Columns, InvalidInputError, Move
from hanoi_core.arrays.checks import number_column
from hanoi_core.arrays.columns import move_columns

_FIRST_CALL_BYTES = 16 << 10
_MOST_NUMBERS = 131_000  # just under 1 MiB, past which protobuf would double its buffer


class ColumnQuery:
    """Each of its look-ups fills in some rows of `columns`."""

    def __init__(self, settings: Settings, puzzle: RemotePuzzle, numbers: Iterable[int]) -> None:
        self._settings, self._puzzle, self._is_wanted = settings, puzzle, True
        self.number = number_column(numbers, puzzle.numbering)
        types = {"disk": np.uint16, "source": np.uint8, "target": np.uint8}
        unfilled = {name: np.empty(len(self.number), kind) for name, kind in types.items()}
        self.columns: Columns = {"number": self.number, **unfilled}

    @contextmanager
    def lanes(self) -> Iterator[list[Iterator[Lookup[None]]]]:
        """Ask them side by side, so that one's numbers travel while the other's are worked out.

        Once this is left, as when one of them fails, they make no further calls.
        """
        count = len(self.number)
        try:
            if min(count, batch_limit(self._puzzle.puzzle)) > _MOST_NUMBERS:
                yield [self._batches(0, count // 2), self._batches(count // 2, count)]
            else:
                yield [self._batches(0, count)]
        finally:
            self._is_wanted = False

    def _batches(self, begin: int, end: int) -> Iterator[Lookup[None]]:
        """Ask each before taking the next, whose size depends on how long that took.

        A call that is far from its deadline can be told from one that met a frozen replica, and
        little is sent twice. So the first is small, and the others take a tenth of the time-out.
        """
        puzzle, clock = self._puzzle.puzzle, self._settings.clock
        size = least = max(1, _FIRST_CALL_BYTES // number_bytes(self.number))
        most = min(batch_limit(puzzle), _MOST_NUMBERS)
        while begin < end and self._is_wanted:
            rows = slice(begin, min(begin + min(size, most), end))
            request, began = encode_numbers(self._puzzle.message, self.number[rows]), clock()
            yield Lookup(puzzle, "BatchGetColumns", request, partial(self._fill, rows))
            rate = (rows.stop - begin) / max(clock() - began, 1e-6)
            begin, size = rows.stop, max(least, int(rate * self._settings.timeout / 10))

    def _fill(self, rows: slice, response: pb.BatchGetColumnsResponse) -> None:
        pegs, disks = np.frombuffer(response.packed, np.uint8), response.disks
        if len(pegs) != rows.stop - rows.start or len(disks) != 2 * len(pegs):
            raise InvalidInputError("a column has the wrong length")
        self.columns["disk"][rows] = np.frombuffer(disks, "<u2")
        self.columns["source"][rows], self.columns["target"][rows] = pegs >> 4, pegs & 15

    def from_moves(self, moves: list[Move]) -> Columns:
        return move_columns(self.number, moves)
