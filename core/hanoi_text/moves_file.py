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
from hanoi_text.formats import FORMATS, Format

DEFAULT_CHUNK_BYTES = 512 << 10
_compressed_chunks = Cache[object, Chunk](16 * MIB)
_END = (b"", 0)  # The cache holds this after a file's last chunk.


def format_moves(
    solution: Solution,
    first: int = 1,
    last: int | None = None,
    *,
    format: str = "text",
    levels: bool = False,
    chunk_bytes: int = DEFAULT_CHUNK_BYTES,
) -> "Listing":
    """Returns a range of moves as `hanoi moves` writes it, lazily and in constant memory.

    No chunk is larger than `chunk_bytes`, unless it is a single move or the header.

    >>> from hanoi_core import solve
    >>> list(format_moves(solve(2), format="pairs", chunk_bytes=8))
    [b'1 2\\n1 3\\n', b'2 3\\n']
    """
    puzzle_of(solution)
    if not isinstance(solution, Solution):
        raise InvalidInputError(
            "format_moves cannot wait for an asyncio client's solution: "
            "give it one from solve() or Client.solve()"
        )
    first, last = numbering_of(solution).range(first, last)
    chunk_bytes = whole_number(chunk_bytes, "chunk_bytes")
    if chunk_bytes < 1:
        raise InvalidInputError(f"chunk_bytes must be 1 or more, not {brief(chunk_bytes)}")
    return Listing(MovesFile(solution, first, last, format, levels, chunk_bytes))


@dataclass(frozen=True)
class MovesFile:
    """A range of moves in one format. `first` and `last` are already checked.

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

    @property
    def moves(self) -> int:
        return self.last - self.first + 1

    @property
    def form(self) -> Format:
        """The format's row in the table of formats."""
        if not isinstance(self.format, str) or self.format not in FORMATS:
            raise InvalidInputError(
                f"the formats are {', '.join(FORMATS)}, not {brief(self.format)}"
            )
        return FORMATS[self.format]

    def encoder(self) -> Encoder:
        """Returns a new encoder, or raises if the file cannot be written."""
        if self.form.is_table:
            require_extra(f"the format {self.format}", "arrow", "pyarrow")
        heights = self._heights() if self.levels else None
        highest = max(self.last, self.highest)
        return self.form.encoder(Request(self.solution.puzzle, self.first, highest, heights))

    def _heights(self) -> tuple[int, ...]:
        if not self.form.has_levels:
            *others, last = (name for name, form in FORMATS.items() if form.has_levels)
            raise InvalidInputError(f"levels need the format {', '.join(others)} or {last}")
        return tuple(heights_of(self.solution.position(self.first - 1)))

    def least_bytes(self) -> int:
        """Returns a size that the file is sure to reach, without writing it."""
        return self.encoder().least_bytes(self.first, self.last)

    def chunks(self) -> Generator[Chunk, None, None]:
        """Yields the whole file. If it cannot be written, this raises at the call."""
        return self._encoded(self.encoder())

    def _encoded(self, encoder: Encoder) -> Generator[Chunk, None, None]:
        with closing(self._blocks(encoder)) as blocks:
            yield from encoder.encode(blocks, self.chunk_bytes)

    def _blocks(self, encoder: Encoder) -> Generator[Block, None, None]:
        """Yields the moves. Local blocks are small, because a stalled reader holds one."""
        with_disks = encoder.numbered
        if not isinstance(self.solution, LocalSolution):
            yield from self.solution.blocks(self.first, self.last, with_disks)
            return
        size = encoder.block_moves(self.chunk_bytes)
        aligned = self.first
        if encoder.numbered:
            # One short block comes first, so that the others begin at multiples of their size.
            moves_to_multiple = -self.first % size
            aligned = min(self.first + moves_to_multiple, self.last + 1)
        yield from sized_blocks(self.solution, self.first, aligned - 1, with_disks, size)
        yield from sized_blocks(self.solution, aligned, self.last, with_disks, size)

    def sizes(self) -> Iterator[int]:
        """Yields the size so far after each chunk, so that a server can work in between."""
        if self.form.is_one_byte_a_move:
            return iter([self.moves])
        return accumulate((len(data) for data, _ in self.read()), initial=0)

    def read(self, begin: int = 0, end: int | None = None) -> Generator[Chunk, None, None]:
        """Yields bytes `begin` to `end`, which is included. Each earlier chunk comes empty."""
        offset = begin if self.form.is_one_byte_a_move else 0
        rest = replace(self, first=min(self.first + offset, self.last + 1))
        chunks = rest._cached_chunks() if self.form.is_compressed else rest.chunks()
        with closing(chunks):
            for data, moves in chunks:
                start = max(0, begin - offset)
                stop = None if end is None else end + 1 - offset
                part = data[start:stop]
                offset += len(data)
                yield part, moves if part else 0
                if end is not None and offset > end:
                    return

    def _cached_chunks(self) -> Generator[Chunk, None, None]:
        """Yields the file through a cache, since Polars asks for each row group separately."""
        moves = (self.solution.puzzle, self.first, self.last)
        layout = (self.format, self.levels, self.chunk_bytes, self.highest)
        found = 0
        while chunk := _compressed_chunks.get((moves, layout, found)):
            if chunk is _END:
                return
            yield chunk
            found += 1
        # A writer cannot start in the middle, so the chunks that were found are made again.
        for index, chunk in enumerate(chain(self.chunks(), [_END])):
            _compressed_chunks.keep((moves, layout, index), chunk)
            yield chunk if index >= found else (b"", 0)


class Listing(Iterator[bytes]):
    """A file's bytes, in chunks, as `format_moves` returns them."""

    def __init__(self, file: MovesFile) -> None:
        self._next_move = file.first
        self._chunks = file.chunks()

    @property
    def next_move(self) -> int:
        """The first move that the chunks so far do not complete, from which to resume."""
        return self._next_move

    def __next__(self) -> bytes:
        data, moves = next(self._chunks)
        self._next_move += moves
        return data

    def close(self) -> None:
        """Ends the listing early, and with it any stream from a server."""
        self._chunks.close()
