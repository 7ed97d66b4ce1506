"""Moves as typed tables, which pyarrow writes. It is imported only when a table is made."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from io import SEEK_END, BytesIO
from itertools import islice
from typing import Any

from hanoi_core import Block, Move
from hanoi_core.internal import batch_rows, record_batches, resized, schema_for
from hanoi_text.encoders import Chunk, Encoder, Request


class _Table(Encoder):
    """Hands batches of moves to one of pyarrow's writers, and passes on what it has written."""

    _batches_a_write = 1

    def __init__(self, request: Request) -> None:
        self._request = request
        self._schema = schema_for(request.highest, levels=request.heights is not None)
        self._has_text_numbers = self._schema.field("number").type == "string"

    @abstractmethod
    def _writer(self, sink: BytesIO) -> Any:
        """Returns pyarrow's writer of the format."""

    def block_moves(self, most_bytes: int) -> int:
        return batch_rows(self._request.highest)

    def least_bytes(self, first: int, last: int) -> int:
        """Returns the size of the columns, uncompressed."""
        # A number that is text has an offset of four bytes as well as its digits.
        number_bytes = 4 + len(str(first)) if self._has_text_numbers else 8
        other_bytes = sum(kind.byte_width for kind in self._schema.types[1:])
        return (last - first + 1) * (number_bytes + other_bytes)

    def encode(self, blocks: Iterator[Block], most_bytes: int) -> Iterator[Chunk]:
        request = self._request
        blocks = resized(blocks, request.first, batch_rows(request.highest))
        batches = record_batches(blocks, request.highest, request.heights)
        return self._chunks(batches, most_bytes)

    def encode_moves(self, moves: Sequence[Move]) -> bytes:
        import pyarrow as pa

        spell = str if self._has_text_numbers else int
        rows = [move._asdict() | {"number": spell(move.number)} for move in moves]
        sink = BytesIO()
        with self._writer(sink) as writer:
            writer.write_table(pa.Table.from_pylist(rows, self._schema))
        return sink.getvalue()

    def _chunks(self, batches: Iterator[Any], most_bytes: int) -> Iterator[Chunk]:
        sink = BytesIO()
        with self._writer(sink) as writer:
            while moves := self._write_next(writer, batches):
                yield from _drain(sink, moves, most_bytes)
        yield from _drain(sink, 0, most_bytes)

    def _write_next(self, writer: Any, batches: Iterator[Any]) -> int:
        """Writes the next few batches, and returns how many moves they hold: 0 at the end.

        The batches are freed on return, so a reader that stalls does not keep them in memory.
        """
        import pyarrow as pa

        table = pa.Table.from_batches(islice(batches, self._batches_a_write), self._schema)
        if len(table):
            self._write(writer, table)
        return len(table)

    def _write(self, writer: Any, table: Any) -> None:
        writer.write_table(table)


class ArrowStream(_Table):
    """Arrow's stream format.

    Its readers take a stream that stops between two batches for a whole one. So the end of each
    batch is held back until more can follow it. Wherever the writer is stopped, even by kill -9,
    the stream then ends inside a batch, and its reader raises.
    """

    _HELD_BYTES = 4  # Messages end on multiples of 8 bytes, and this is not one.

    def _writer(self, sink: BytesIO) -> Any:
        from pyarrow.ipc import new_stream

        return new_stream(sink, self._schema)

    def _chunks(self, batches: Iterator[Any], most_bytes: int) -> Iterator[Chunk]:
        sink = BytesIO()
        held_moves = 0  # These are the moves of the batch whose end is still in the sink.
        with self._writer(sink) as writer:
            while moves := self._write_next(writer, batches):
                yield from _drain(sink, held_moves, most_bytes, leaving=self._HELD_BYTES)
                held_moves = moves
        yield from _drain(sink, held_moves, most_bytes)


class Feather(_Table):
    """Arrow's file format, uncompressed, so that readers can map it into memory."""

    def _writer(self, sink: BytesIO) -> Any:
        from pyarrow.ipc import new_file

        return new_file(sink, self._schema)


class Parquet(_Table):
    """Parquet, in row groups of about 2^20 moves, or fewer if their numbers are long."""

    _batches_a_write = 32

    def _write(self, writer: Any, table: Any) -> None:
        """Writes a row group. If it is long, its last move goes into a group of its own.

        Until another group begins, pyarrow keeps the last column uncompressed, at 4 bytes a move.
        A server would hold those 4 MiB for each stalled download. Shorter groups or pages would
        also bound that, but they are slower to write and make the file much larger.
        """
        is_long = len(table) > 1 << 16
        writer.write_table(table, row_group_size=len(table) - 1 if is_long else None)

    def _writer(self, sink: BytesIO) -> Any:
        from pyarrow.parquet import ParquetWriter

        number, *others = self._schema.names
        number_encoding = "DELTA_BYTE_ARRAY" if self._has_text_numbers else "DELTA_BINARY_PACKED"
        puzzle = self._request.puzzle
        # Classic moves repeat so closely that zstd alone is both faster and smaller.
        repeats_closely = puzzle.rules.is_classic and puzzle.pegs == 3
        return ParquetWriter(
            sink,
            self._schema,
            column_encoding={number: number_encoding},
            use_dictionary=[] if repeats_closely else others,
            write_statistics=[] if self._has_text_numbers else [number],
            compression="zstd",
            compression_level=7,  # No lower level finds those repeats.
            # In pages of version 2, fastparquet decodes differences as 32-bit numbers.
            data_page_version="1.0",
            # Each column of a group is one page, which zstd sees whole.
            max_rows_per_page=1 << 20,
            data_page_size=1 << 23,
            write_batch_size=1 << 14,
        )

    def least_bytes(self, first: int, last: int) -> int:
        """Returns a size that no range goes below. The most regular take 3 kB for 2^20 moves."""
        return (last - first + 1) // 512


def _drain(sink: BytesIO, moves: int, most_bytes: int, leaving: int = 0) -> Iterator[Chunk]:
    """Yields all but the last `leaving` bytes of the sink. The last chunk counts the moves."""
    pieces = _take_pieces(sink, most_bytes, leaving)
    while pieces:
        piece = pieces.popleft()  # A piece that has been sent is not kept.
        yield piece, 0 if pieces else moves


def _take_pieces(sink: BytesIO, most_bytes: int, leaving: int) -> deque[bytes]:
    sink.seek(-leaving, SEEK_END)
    end = sink.tell()
    left = sink.read()
    sink.truncate(end)
    data = sink.getvalue()  # This copies nothing, nor does a slice that takes all of it.
    sink.seek(0)
    sink.truncate()
    sink.write(left)
    return deque(data[begin : begin + most_bytes] for begin in range(0, end, most_bytes))
