"""Moves as an Arrow table. pyarrow is slow to import, so it is loaded on first use.

>>> from hanoi_core import solve
>>> blocks = solve(100).blocks(2**64 - 1, 2**64, with_disks=True)
>>> next(record_batches(blocks, 2**64, None)).to_pydict()["number"]
['18446744073709551615', '18446744073709551616']
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from hanoi_core.blocks import resized
from hanoi_core.values import Block
from hanoi_support.words import counted

if TYPE_CHECKING:
    import pyarrow

_MOST_ROWS = 1 << 15
_MOST_DIGITS = 20 * _MOST_ROWS  # A batch of long numbers takes no more memory than one of short.


class MoveTable:
    """A range of moves as a table, which is made anew each time that it is read.

    Iterating over it yields `pyarrow.RecordBatch`es. DuckDB, Polars, pandas and pyarrow read it
    through Arrow's stream interface, any number of times.
    """

    def __init__(
        self,
        blocks: Callable[[int, int, bool], Iterator[Block]],
        first: int,
        last: int,
        heights: Sequence[int] | None,
    ) -> None:
        self._blocks = blocks
        self._first = first
        self._last = last
        self._heights = heights

    @property
    def schema(self) -> "pyarrow.Schema":
        """The names and types of the columns."""
        return schema_for(self._last, levels=self._heights is not None)

    def __iter__(self) -> Iterator["pyarrow.RecordBatch"]:
        blocks = self._blocks(self._first, self._last, True)
        blocks = resized(blocks, self._first, batch_rows(self._last))
        return record_batches(blocks, self._last, self._heights)

    def read_all(self) -> "pyarrow.Table":
        """Returns the whole range as a `pyarrow.Table`, in memory."""
        return self._reader().read_all()

    def read_pandas(self, **options: Any) -> Any:
        """Returns the whole range as a data frame. The options go to `pyarrow.Table.to_pandas`."""
        return self._reader().read_pandas(**options)

    def __repr__(self) -> str:
        return f"<a table of {counted(self._last - self._first + 1, 'move')}>"

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._reader().__arrow_c_stream__(requested_schema)

    def _reader(self) -> "pyarrow.RecordBatchReader":
        from pyarrow import RecordBatchReader

        return RecordBatchReader.from_batches(self.schema, iter(self))


def schema_for(highest: int, levels: bool) -> "pyarrow.Schema":
    """Returns the columns of a table. `highest` is the move number that decides their types."""
    from hanoi_core.arrays.arrow import schema

    return schema(has_text_numbers=highest >= 2**64, levels=levels)


def batch_rows(highest: int) -> int:
    """Returns how many moves a batch holds, if no move's number is above `highest`."""
    return min(_MOST_ROWS, _MOST_DIGITS // len(str(highest)))


def record_batches(
    blocks: Iterator[Block], highest: int, heights: Sequence[int] | None
) -> Iterator["pyarrow.RecordBatch"]:
    """Yields a batch for each block, which may hold at most `batch_rows` moves.

    `heights` is the size of each stack before the first move, or None if levels are not wanted.
    """
    from hanoi_core.arrays.arrow import record_batch

    schema = schema_for(highest, heights is not None)
    heights = list(heights or ())
    for block in blocks:
        yield record_batch(schema, block.first, block.packed, block.disks or b"", heights)
