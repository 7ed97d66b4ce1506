"""`columns_at` as calls of bounded size. It needs NumPy, so import it on first use."""

from collections.abc import Iterable, Iterator
from functools import partial

from hanoi_api.columns import batch_limit, encode_numbers, number_bytes
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.remote import Lookup, RemotePuzzle
from hanoi_client.settings import Settings
from hanoi_core import Columns, InvalidInputError, Move
from hanoi_core.arrays.checks import number_column
from hanoi_core.arrays.columns import move_columns, unpacked

Answer = tuple[bytes, bytes]

_FIRST_CALL_BYTES = 16 << 10


class ColumnQuery:
    def __init__(self, settings: Settings, puzzle: RemotePuzzle, numbers: Iterable[int]) -> None:
        self._settings, self._puzzle = settings, puzzle
        self.number = number_column(numbers, puzzle.numbering)

    def batches(self) -> Iterator[Lookup[Answer]]:
        """Ask each before taking the next, whose size depends on how long that took.

        A call that is far from its deadline can be told from one that met a frozen replica, and
        little is sent twice. So the first is small, and the others take a tenth of the time-out.
        """
        puzzle, clock = self._puzzle.puzzle, self._settings.clock
        least = max(1, _FIRST_CALL_BYTES // number_bytes(self.number))
        begin, size = 0, least
        while len(part := self.number[begin : begin + min(size, batch_limit(puzzle))]):
            request, began = encode_numbers(self._puzzle.message, part), clock()
            yield Lookup(puzzle, "BatchGetColumns", request, partial(_read, len(part)))
            rate = len(part) / max(clock() - began, 1e-6)
            begin, size = begin + len(part), max(least, int(rate * self._settings.timeout / 10))

    def join(self, answers: list[Answer]) -> Columns:
        packed, disks = (b"".join(answer[column] for answer in answers) for column in (0, 1))
        return unpacked(self.number, packed, disks)

    def from_moves(self, moves: list[Move]) -> Columns:
        return move_columns(self.number, moves)


def _read(count: int, response: pb.BatchGetColumnsResponse) -> Answer:
    packed, disks = response.packed, response.disks
    if (len(packed), len(disks)) != (count, 2 * count):
        raise InvalidInputError("a column has the wrong length")
    return packed, disks
