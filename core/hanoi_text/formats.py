"""The table of formats, and a range of moves in any of them."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from hanoi_core import Block, InvalidInputError, Solution
from hanoi_core.limits import whole_number
from hanoi_core.packing import heights_of
from hanoi_core.puzzle import puzzle_of
from hanoi_core.solution import LocalSolution
from hanoi_core.support.extras import require_extra
from hanoi_core.support.words import brief
from hanoi_text.encoders import Chunk, Encoder, Lines, Packed, Pairs, Request
from hanoi_text.tables import ArrowStream, Parquet

DEFAULT_CHUNK_BYTES = 512 << 10


class Format(NamedTuple):
    media_type: str
    ending: str
    encoder: Callable[[Request], Encoder]
    # A table needs pyarrow, whose version its bytes depend on. Only writing it tells its size.
    is_table: bool = False


_TEXT = partial(
    Lines,
    "{number}: disk {disk} from {source_name} to {target_name}\n",
    "{number}: disk {disk} from {source_name} (level {pick_level}) "
    "to {target_name} (level {place_level})\n",
)
_CSV = partial(
    Lines,
    "{number},{disk},{source},{target}\n",
    "{number},{disk},{source},{target},{pick_level},{place_level}\n",
    titled=True,
)
_JSONL = partial(
    Lines,
    '{{"number": "{number}", "disk": {disk}, "source": {source}, "target": {target}}}\n',
    '{{"number": "{number}", "disk": {disk}, "source": {source}, "target": {target}, '
    '"pick_level": {pick_level}, "place_level": {place_level}}}\n',
)

# The commands, the HTTP routes and the page all take their formats from here.
FORMATS = {
    "text": Format("text/plain", ".txt", _TEXT),
    "csv": Format("text/csv", ".csv", _CSV),
    "jsonl": Format("application/x-ndjson", ".jsonl", _JSONL),
    "pairs": Format("text/plain", ".txt", Pairs),
    "packed": Format("application/octet-stream", ".bin", Packed),
    "arrow": Format("application/vnd.apache.arrow.stream", ".arrows", ArrowStream, is_table=True),
    "parquet": Format("application/vnd.apache.parquet", ".parquet", Parquet, is_table=True),
}
# The formats that `hanoi verify` can read back.
FORMAT_NAMES = tuple(name for name, form in FORMATS.items() if not form.is_table)


def available_formats() -> dict[str, Format]:
    """The formats that this installation can write."""
    return {name: f for name, f in FORMATS.items() if not f.is_table or find_spec("pyarrow")}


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
    first, last = solution.numbering.range(first, last)
    if (chunk_bytes := whole_number(chunk_bytes, "chunk_bytes")) < 1:
        raise InvalidInputError(f"chunk_bytes must be 1 or more, not {brief(chunk_bytes)}")
    return list_part(solution, first, last, last, format, levels, chunk_bytes)


def list_part(
    solution: Solution,
    first: int,
    last: int,
    highest: int,
    format: str,
    levels: bool,
    chunk_bytes: int = DEFAULT_CHUNK_BYTES,
) -> "Listing":
    """Part of a checked range that ends at `highest`. All its parts get the same column types."""
    form = encoder_for(solution, format, first if levels else None, highest)
    blocks = blocks_for(form, solution, first, last, chunk_bytes)
    return Listing(form, blocks, first, last, chunk_bytes)


def encoder_for(
    solution: Solution, format: str, levels_from: int | None = None, highest: int = 0
) -> Encoder:
    """`levels_from` is the first move, where levels are wanted."""
    if not isinstance(format, str) or format not in FORMATS:
        raise InvalidInputError(f"the formats are {', '.join(FORMATS)}, not {brief(format)}")
    if FORMATS[format].is_table:
        require_extra(f"the format {format}", "arrow", "pyarrow")
    heights = tuple(heights_of(solution.position(levels_from - 1))) if levels_from else None
    return FORMATS[format].encoder(Request(solution.puzzle, highest, heights))


def blocks_for(
    form: Encoder, solution: Solution, first: int, last: int, chunk_bytes: int
) -> Generator[Block, None, None]:
    """Local blocks are kept small, because a stalled reader holds one in memory."""
    if not isinstance(solution, LocalSolution):
        yield from solution.blocks(first, last, form.numbered)
        return
    size = form.block_moves(chunk_bytes)
    aligned = min(first + -first % size, last + 1) if form.numbered else first
    yield from solution.sized_blocks(first, aligned - 1, form.numbered, size)
    yield from solution.sized_blocks(aligned, last, form.numbered, size)


class Listing(Iterator[bytes]):
    """A file's bytes, in chunks. `next_move` is the first move that is not yet handed out."""

    def __init__(
        self,
        form: Encoder,
        blocks: Generator[Block, None, None],
        first: int,
        last: int,
        chunk_bytes: int = DEFAULT_CHUNK_BYTES,
    ) -> None:
        self.next_move, self.last = first, last
        self.least_bytes = form.least_bytes(first, last)
        self._chunks = _chunks(form, blocks, chunk_bytes)

    def __next__(self) -> bytes:
        data, count = next(self._chunks)
        self.next_move += count
        return data

    def close(self) -> None:
        self._chunks.close()


def _chunks(
    form: Encoder, blocks: Generator[Block, None, None], most_bytes: int
) -> Generator[Chunk, None, None]:
    with closing(blocks):
        yield from form.encode(blocks, most_bytes)
