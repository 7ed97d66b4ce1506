"""A range of moves as a file that is never stored. Its bytes are made as they are read."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import accumulate, chain

from hanoi_core import Block, InvalidInputError, Solution
from hanoi_core.internal import (
    LocalSolution,
    heights_of,
    numbering_of,
    puzzle_of,
    sized_blocks,
    whole_number,
)
from hanoi_support.caches import MIB, Cache
from hanoi_support.extras import require_extra
from hanoi_support.words import brief
from hanoi_text.encoders import Chunk, Encoder, Request
from hanoi_text.formats import FORMATS

DEFAULT_CHUNK_BYTES = 512 << 10
_parquet_chunks = Cache[object, Chunk](16 * MIB)
_END = b"", 0


def format_moves(
    solution: Solution,
    first: int = 1,
    last: int | None = None,
    *,
    format: str = "text",
    levels: bool = False,
    chunk_bytes: int = DEFAULT_CHUNK_BYTES,
) -> "Listing":
    """A range of moves as `hanoi moves` writes it, lazily and in constant memory.

    No chunk is larger than `chunk_bytes`, unless it is a single move or the header.

    >>> from hanoi_core import solve
    >>> list(format_moves(solve(2), format="pairs", chunk_bytes=8))
    [b'1 2\\n1 3\\n', b'2 3\\n']
    """
    puzzle_of(solution)
    first, last = numbering_of(solution).range(first, last)
    if (chunk_bytes := whole_number(chunk_bytes, "chunk_bytes")) < 1:
        raise InvalidInputError(f"chunk_bytes must be 1 or more, not {brief(chunk_bytes)}")
    return Listing(MovesFile(solution, first, last, format, levels, chunk_bytes))


@dataclass(frozen=True)
class MovesFile:
    """`first` and `last` are already checked.

    If the file is one part of a longer range, `highest` is the last move of that range. All the
    parts then get the same column types.
    """

    solution: Solution
    first: int
    last: int
    format: str
    levels: bool = False
    chunk_bytes: int = DEFAULT_CHUNK_BYTES
    highest: int = 0

    def encoder(self) -> Encoder:
        if not isinstance(self.format, str) or self.format not in FORMATS:
            raise InvalidInputError(
                f"the formats are {', '.join(FORMATS)}, not {brief(self.format)}"
            )
        form, solution, first = FORMATS[self.format], self.solution, self.first
        if form.is_table:
            require_extra(f"the format {self.format}", "arrow", "pyarrow")
        heights = tuple(heights_of(solution.position(first - 1))) if self.levels else None
        return form.encoder(Request(solution.puzzle, first, max(self.last, self.highest), heights))

    def chunks(self) -> Generator[Chunk, None, None]:
        encoder = self.encoder()
        with closing(self._blocks(encoder)) as blocks:
            yield from encoder.encode(blocks, self.chunk_bytes)

    def _blocks(self, encoder: Encoder) -> Generator[Block, None, None]:
        """Local blocks are kept small, because a stalled reader holds one in memory."""
        solution, first, last, with_disks = self.solution, self.first, self.last, encoder.numbered
        if not isinstance(solution, LocalSolution):
            yield from solution.blocks(first, last, with_disks)
            return
        size = encoder.block_moves(self.chunk_bytes)
        aligned = min(first + -first % size, last + 1) if encoder.numbered else first
        yield from sized_blocks(solution, first, aligned - 1, with_disks, size)
        yield from sized_blocks(solution, aligned, last, with_disks, size)

    def sizes(self) -> Iterator[int]:
        """The bytes so far, after each chunk, so that a server can do other work in between."""
        if self.format == "packed":
            return iter([self.last - self.first + 1])
        return accumulate((len(data) for data, _ in self.read()), initial=0)

    def read(self, begin: int = 0, end: int | None = None) -> Generator[Chunk, None, None]:
        """Bytes `begin` to `end`, which is included. Each earlier chunk comes as an empty one."""
        # Packed moves are a byte each, so only in that format can the earlier moves be skipped.
        offset = begin if self.format == "packed" else 0
        rest = replace(self, first=min(self.first + offset, self.last + 1))
        with closing(rest._cached() if self.format == "parquet" else rest.chunks()) as chunks:
            for data, moves in chunks:
                part = data[max(0, begin - offset) : None if end is None else end + 1 - offset]
                offset += len(data)
                yield part, moves if part else 0
                if end is not None and offset > end:
                    return

    def _cached(self) -> Generator[Chunk, None, None]:
        """Polars asks for each row group separately, so a Parquet file's chunks are cached."""
        name, done = (self.solution.puzzle, self.first, self.last, self.levels, self.chunk_bytes), 0
        while chunk := _parquet_chunks.get((name, done)):
            if chunk is _END:
                return
            yield chunk
            done += 1
        for index, chunk in enumerate(chain(self.chunks(), [_END])):
            _parquet_chunks.keep((name, index), chunk)
            yield chunk if index >= done else (b"", 0)


class Listing(Iterator[bytes]):
    """A file's bytes, in chunks. `next_move` is the first move that is not yet handed out."""

    def __init__(self, file: MovesFile) -> None:
        self.next_move, self.last = file.first, file.last
        self.least_bytes = file.encoder().least_bytes(file.first, file.last)
        self._chunks = file.chunks()

    def __next__(self) -> bytes:
        data, count = next(self._chunks)
        self.next_move += count
        return data

    def close(self) -> None:
        self._chunks.close()
