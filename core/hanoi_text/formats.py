"""The table of formats, and a range of moves in any of them."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

from hanoi_core import Block, InvalidInputError, Solution, Step
from hanoi_core.limits import whole_number
from hanoi_core.packing import heights_of
from hanoi_core.puzzle import puzzle_of
from hanoi_core.solution import LocalSolution
from hanoi_core.support.words import brief
from hanoi_text.encoders import Chunk, Encoder, Heights, Lines, Packed, Pairs

DEFAULT_CHUNK_BYTES = 512 << 10


class Format(NamedTuple):
    media_type: str
    ending: str
    encoder: Callable[[int, Heights], Encoder]  # from the number of pegs, and the heights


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
}
FORMAT_NAMES = tuple(FORMATS)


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
    form = encoder_for(solution, format, first if levels else None)
    return Listing(
        form, blocks_for(form, solution, first, last, chunk_bytes), first, last, chunk_bytes
    )


def encoder_for(solution: Solution, format: str, levels_from: int | None = None) -> Encoder:
    """`levels_from` is the first move, where levels are wanted."""
    if not isinstance(format, str) or format not in FORMATS:
        raise InvalidInputError(f"the formats are {', '.join(FORMATS)}, not {brief(format)}")
    heights = levels_from and tuple(heights_of(solution.position(levels_from - 1)))
    return FORMATS[format].encoder(solution.start.pegs, heights or None)


def blocks_for(
    form: Encoder, solution: Solution, first: int, last: int, chunk_bytes: int
) -> Generator[Block, None, None]:
    """Where we make the blocks they are small, since a stalled reader holds one."""
    if not isinstance(solution, LocalSolution):
        yield from solution.blocks(first, last, form.numbered)
        return
    size = form.block_moves(chunk_bytes)
    aligned = min(first + -first % size, last + 1) if form.numbered else first
    yield from solution.sized_blocks(first, aligned - 1, form.numbered, size)
    yield from solution.sized_blocks(aligned, last, form.numbered, size)


class Listing(Iterator[bytes]):
    """Bytes, each lot ending on a whole move. `next_move` is the first not yet handed out."""

    def __init__(
        self,
        form: Encoder,
        blocks: Generator[Block, None, None],
        first: int,
        last: int,
        chunk_bytes: int = DEFAULT_CHUNK_BYTES,
    ) -> None:
        self.next_move = first
        self.least_bytes = _least_bytes(form, first, last)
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
        if form.header:
            yield form.header, 0
        for block in blocks:
            yield from form.chunks(block, most_bytes)


def _least_bytes(form: Encoder, first: int, last: int) -> int:
    """The size of a range, were every disk, peg and level a single digit."""
    total, power = (last - first + 1) * len(form.line(Step(1, 1, 1, 2, 1, 1))), 10
    while form.numbered and power <= last:
        total += max(0, last - max(first, power) + 1)
        power *= 10
    return total
