"""A range of moves as a file that is never made: its exact size, and any part of its bytes."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate, chain

from hanoi_core import Solution
from hanoi_core.support.caches import MIB, Cache
from hanoi_text.encoders import Chunk, LineEncoder
from hanoi_text.formats import DEFAULT_CHUNK_BYTES, FORMATS, blocks_for, encoder_for, list_part

_parquet_chunks = Cache[object, Chunk](16 * MIB)
_END = b"", 0


@dataclass(frozen=True)
class VirtualFile:
    """`first` and `last` are already checked.

    Packed moves are a byte each, so any range of them will do. In other formats, measuring and
    seeking each take a pass over the moves, in constant memory. That may take a second, so both
    yield after each block, and a server can see to its other readers meanwhile.
    """

    solution: Solution
    first: int
    last: int
    format: str
    levels: bool = False
    chunk_bytes: int = DEFAULT_CHUNK_BYTES

    def sizes(self) -> Iterator[int]:
        """How many bytes have been measured so far. The last is the file's size."""
        if self.format == "packed":
            return iter([self.last - self.first + 1])
        if FORMATS[self.format].is_table:
            return accumulate(len(data) for data, _ in self.read())
        return (offset for offset, _ in self._offsets())

    def read(self, begin: int = 0, end: int | None = None) -> Generator[Chunk, None, None]:
        """Bytes `begin` to `end`, which is included, and how many moves each chunk touches."""
        offset, first = yield from self._seek(begin)
        is_past_header = offset > 0
        with closing(self._parquet() if self.format == "parquet" else self._write(first)) as chunks:
            for data, moves in chunks:
                if not moves and is_past_header:
                    continue
                part = data[max(0, begin - offset) : None if end is None else end + 1 - offset]
                offset += len(data)
                yield part, moves if part else 0
                if end is not None and offset > end:
                    return

    def _write(self, first: int) -> Generator[Chunk, None, None]:
        listing = list_part(
            self.solution, first, self.last, self.last, self.format, self.levels, self.chunk_bytes
        )
        with closing(listing):
            for data in listing:
                moves, first = listing.next_move - first, listing.next_move
                yield data, moves

    def _parquet(self) -> Generator[Chunk, None, None]:
        """Polars asks for each row group separately, so the file's chunks are cached."""
        file, done = (self.solution.puzzle, self.first, self.last, self.levels, self.chunk_bytes), 0
        while chunk := _parquet_chunks.get((file, done)):
            if chunk is _END:
                return
            yield chunk
            done += 1
        for index, chunk in enumerate(chain(self._write(self.first), [_END])):
            _parquet_chunks.keep((file, index), chunk)
            yield chunk if index >= done else (b"", 0)

    def _seek(self, byte: int) -> Generator[Chunk, None, tuple[int, int]]:
        """Returns the offset and number of a move that begins shortly before that byte."""
        if self.format == "packed":
            return byte, min(self.first + byte, self.last + 1)
        found = 0, self.first
        can_skip = byte and not FORMATS[self.format].is_table
        for offset, number in self._offsets() if can_skip else ():
            if offset > byte:
                break
            found = offset, number
            yield b"", 0
        return found

    def _offsets(self) -> Iterator[tuple[int, int]]:
        """The offset and number of each block's first move, and then of the end."""
        form = encoder_for(self.solution, self.format, self.first if self.levels else None)
        assert isinstance(form, LineEncoder)
        offset = len(form.header)
        yield offset, self.first
        for block in blocks_for(form, self.solution, self.first, self.last, self.chunk_bytes):
            offset += form.size(block)
            yield offset, block.first + len(block.packed)
