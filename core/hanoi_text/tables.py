"""Moves as typed tables, which pyarrow writes. It is imported only when a table is made."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import islice
from typing import Any

from hanoi_core import Block, Move
from hanoi_core.internal import batch_rows, record_batches, resized, schema_for
from hanoi_text.encoders import Chunk, Encoder, Request


def _taken(sink: BytesIO, moves: int, most_bytes: int) -> Iterator[Chunk]:
    """Empties the sink. The moves are counted with the last chunk, as none can be read sooner."""
    data = sink.getvalue()
    sink.truncate(sink.seek(0))
    for end in range(most_bytes, len(data) + most_bytes, most_bytes):
        yield data[end - most_bytes : end], moves if end >= len(data) else 0


class _Table(Encoder):
    _batches_a_write: int

    def __init__(self, request: Request) -> None:
        self._request = request
        self._schema = schema_for(request.highest, request.heights is not None)
        self._has_text_numbers = self._schema.types[0] == "string"

    @abstractmethod
    def _writer(self, sink: BytesIO) -> Any: ...

    def block_moves(self, most_bytes: int) -> int:
        return batch_rows(self._request.highest)

    def encode(self, blocks: Iterator[Block], most_bytes: int) -> Iterator[Chunk]:
        _, first, highest, heights = self._request
        blocks = resized(blocks, first, self.block_moves(most_bytes))
        batches = record_batches(blocks, highest, heights)
        with self._writer(sink := BytesIO()) as writer:
            while moves := self._write(writer, list(islice(batches, self._batches_a_write))):
                yield from _taken(sink, moves, most_bytes)
        yield from _taken(sink, 0, most_bytes)

    def encode_moves(self, moves: Sequence[Move]) -> bytes:
        import pyarrow as pa

        spell = str if self._has_text_numbers else int
        rows = [move._asdict() | {"number": spell(move.number)} for move in moves]
        with self._writer(sink := BytesIO()) as writer:
            self._write(writer, [pa.RecordBatch.from_pylist(rows, self._schema)])
        return sink.getvalue()

    def _write(self, writer: Any, batches: list[Any]) -> int:
        import pyarrow as pa

        if batches:
            writer.write_table(pa.Table.from_batches(batches))
        return sum(map(len, batches))


class ArrowStream(_Table):
    _batches_a_write = 1

    def _writer(self, sink: BytesIO) -> Any:
        from pyarrow.ipc import new_stream

        return new_stream(sink, self._schema)

    def least_bytes(self, first: int, last: int) -> int:
        number = 4 + len(str(first)) if self._has_text_numbers else 8
        return (last - first + 1) * (number + (8 if self._request.heights else 4))


class Parquet(_Table):
    _batches_a_write = 32  # a row group: 2^20 moves, unless their numbers are long

    def _writer(self, sink: BytesIO) -> Any:
        from pyarrow.parquet import ParquetWriter

        schema, is_text = self._schema, self._has_text_numbers
        puzzle = self._request.puzzle
        return ParquetWriter(
            sink,
            schema,
            column_encoding={"number": "DELTA_BYTE_ARRAY" if is_text else "DELTA_BINARY_PACKED"},
            write_statistics=[] if is_text else ["number"],
            # Classic moves repeat so closely that zstd alone is both faster and smaller.
            use_dictionary=[] if puzzle.rules.is_classic and puzzle.pegs == 3 else schema.names[1:],
            compression="zstd",
            compression_level=7,  # the lowest that finds those repeats
            # Each column of a group is one page, which zstd sees whole.
            max_rows_per_page=1 << 20,
            data_page_size=1 << 23,
            write_batch_size=1 << 14,
        )

    def least_bytes(self, first: int, last: int) -> int:
        """The most regular moves take about 3 kB a row group."""
        return (last - first + 1) // 512
