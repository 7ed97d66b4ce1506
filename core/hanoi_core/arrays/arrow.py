"""Moves as Arrow record batches.

>>> from hanoi_core import solve
>>> next(record_batches(solve(100), 2**64 - 1, 2**64, False)).to_pydict()["number"]
['18446744073709551615', '18446744073709551616']
"""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from hanoi_core.arrays import Array

if TYPE_CHECKING:
    from hanoi_core import Block, Solution

_TYPES = {"disk": pa.uint16(), "source": pa.uint8(), "target": pa.uint8()}
_LEVEL_TYPES = {"pick_level": pa.uint16(), "place_level": pa.uint16()}
_COUNTING = np.arange(1 << 15, dtype=np.uint64)  # as long as the longest batch
_MOST_DIGITS = 20 << 15  # in one batch, so that long numbers take no more memory than short ones
_PAGE = 10**18  # the numbers of one page differ only in digits that a uint64 holds


def record_batches(
    solution: "Solution", first: int, last: int, levels: bool
) -> pa.RecordBatchReader:
    """A range that is already checked. Nothing is computed until a batch is read."""

    def batches() -> Iterator[pa.RecordBatch]:
        heights = list(map(len, solution.position(first - 1).stacks)) if levels else None
        maker = BatchMaker(last, heights)
        with closing(solution.blocks(first, last, with_disks=True)) as blocks:
            for block in blocks:
                yield from maker.batches(block)

    return pa.RecordBatchReader.from_batches(_schema(last, levels), batches())


def _schema(highest: int, levels: bool) -> pa.Schema:
    number = pa.uint64() if highest < 2**64 else pa.string()
    types = {"number": number, **_TYPES, **(_LEVEL_TYPES if levels else {})}
    return pa.schema([pa.field(name, kind, nullable=False) for name, kind in types.items()])


class BatchMaker:
    """Give it each block of one range, in order.

    `highest` is the move number that decides the type of that column. `heights` is the size of
    each stack before the first move, or None where levels are not wanted.
    """

    def __init__(self, highest: int, heights: Sequence[int] | None) -> None:
        self.schema = _schema(highest, heights is not None)
        self.has_text_numbers = highest >= 2**64
        self.rows = min(len(_COUNTING), _MOST_DIGITS // len(str(highest)))
        self._heights = list(heights or ())

    def batches(self, block: "Block") -> Iterator[pa.RecordBatch]:
        for begin in range(0, len(block.packed), self.rows):
            pegs = np.frombuffer(block.packed, np.uint8)[begin : begin + self.rows]
            disk = np.frombuffer(block.disks or b"", "<u2")[begin : begin + self.rows]
            columns = [disk.astype(np.uint16, copy=False), pegs >> 4, pegs & 15]
            if self._heights:
                columns += self._levels(*columns[1:])
            number = self._numbers(block.first + begin, len(pegs))
            yield pa.record_batch([number, *map(_array, columns)], schema=self.schema)

    def _numbers(self, first: int, count: int) -> pa.Array:
        if first + count <= 2**64:
            numbers = _array(_COUNTING[:count] + np.uint64(first))
            return numbers.cast(pa.string()) if self.has_text_numbers else numbers
        from pyarrow.compute import binary_replace_slice  # slow to import

        page, low = divmod(first, _PAGE)
        if (room := _PAGE - low) < count:
            halves = self._numbers(first, room), self._numbers(first + room, count - room)
            return pa.concat_arrays(halves)
        # A leading 1 keeps the zeros of the low digits. The page's digits then replace the 1.
        return binary_replace_slice(self._numbers(_PAGE + low, count), 0, 1, str(page))

    def _levels(self, source: Array, target: Array) -> list[Array]:
        pick, place = np.zeros((2, len(source)), np.int16)
        for peg, before in enumerate(self._heights, 1):
            leaves, arrives = source == peg, target == peg
            height = np.cumsum(arrives.astype(np.int16) - leaves, dtype=np.int16) + before
            pick += (height + 1) * leaves
            place += height * arrives
            self._heights[peg - 1] = int(height[-1])
        return [pick.view(np.uint16), place.view(np.uint16)]


def _array(column: Array) -> pa.Array:
    """`pyarrow.array` would import pandas, which takes longer than millions of moves."""
    kind = pa.from_numpy_dtype(column.dtype)
    return pa.Array.from_buffers(kind, len(column), [None, pa.py_buffer(column)])
