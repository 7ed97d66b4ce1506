"""Joins pieces into blocks, and unpacks blocks. Work on each move is left to C loops."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import chain, count, repeat

from hanoi_core.array_types import Columns
from hanoi_core.levels import heights_of, levels_of
from hanoi_core.packed import SOURCES, TARGETS, unpack_column
from hanoi_core.position import Position
from hanoi_core.values import Block, Counts, Move, Step, new_tuple
from hanoi_support.caches import lazy

# A piece is some consecutive moves, as (packed, disks). The disks are empty unless asked for.
Piece = tuple[bytes | memoryview, bytes | memoryview]

_STEPS_A_RUN = 128  # Levels are found for this many at a time, so the first step comes at once.


class Pattern(bytes):
    """A column that a solver hands out again and again."""

    @lazy
    def digest(self) -> bytes:
        """Returns a key that stands for the pattern in a cache, without keeping it alive."""
        from hashlib import blake2b

        return blake2b(self, digest_size=16).digest()

    def part(self, begin: int, end: int) -> bytes | memoryview:
        return self if end - begin == len(self) else memoryview(self)[begin:end]


def join_pieces(pieces: Iterable[Piece], first: int, size: int) -> Generator[Block, None, None]:
    """Yields blocks of exactly `size` moves, but for the last."""
    held: list[Piece] = []
    room = size
    for packed, disks in pieces:
        while len(packed) >= room:
            # Slices of a memoryview copy nothing.
            packed = memoryview(packed)
            disks = memoryview(disks)
            held.append((packed[:room], disks[: 2 * room]))
            packed = packed[room:]
            disks = disks[2 * room :]
            yield _block(first, held)
            first += size
            held = []
            room = size
        held.append((packed, disks))
        room -= len(packed)
    if room < size:
        yield _block(first, held)


def resized(blocks: Iterable[Block], first: int, size: int) -> Generator[Block, None, None]:
    """Yields the same moves, cut in a way that does not depend on where they came from."""
    pieces = ((block.packed, block.disks or b"") for block in blocks)
    return join_pieces(pieces, first, size)


def _block(first: int, pieces: list[Piece]) -> Block:
    packed, disks = zip(*pieces, strict=True)
    return Block(first, b"".join(packed), b"".join(disks) or None)


def unpack_moves(blocks: Generator[Block, None, None]) -> Generator[Move, None, None]:
    with closing(blocks):
        for block in blocks:
            yield from moves_of(block)


def unpack_steps(
    blocks: Generator[Block, None, None], before: Position
) -> Generator[Step, None, None]:
    heights = heights_of(before)
    with closing(blocks):
        for block in blocks:
            yield from steps_of(block, heights)


def moves_of(block: Block) -> Iterator[Move]:
    """Returns the moves of a block that has its disk column."""
    rows = zip(count(block.first), *_columns(block))
    return map(new_tuple, repeat(Move), rows)


def moves_of_columns(numbers: list[int], columns: Columns) -> list[Move]:
    """Returns the moves in the columns that `columns_at` gave for these numbers."""
    others = [columns[name].tolist() for name in ("disk", "source", "target")]
    return list(map(new_tuple, repeat(Move), zip(numbers, *others, strict=True)))


def steps_of(block: Block, heights: list[int]) -> Iterator[Step]:
    """Returns `moves_of` with levels. `heights` comes from `heights_of`, and is kept up to date."""
    disks = block.disks or b""

    def steps_from(begin: int) -> Iterator[Step]:
        end = begin + _STEPS_A_RUN
        run = Block(block.first + begin, block.packed[begin:end], disks[2 * begin : 2 * end])
        rows = zip(count(run.first), *_columns(run), *levels_of(run.packed, heights))
        return map(new_tuple, repeat(Step), rows)

    return chain.from_iterable(map(steps_from, range(0, len(block.packed), _STEPS_A_RUN)))


def count_blocks(blocks: Iterable[Block]) -> Counts:
    """Counts the moves of some blocks, one by one."""
    counts = Counter[tuple[int, int, int]]()
    for block in blocks:
        counts.update(zip(*_columns(block), strict=True))
    return dict(sorted(counts.items()))


def _columns(block: Block) -> tuple[Iterable[int], Iterable[int], Iterable[int]]:
    """Returns the disks, the sources and the targets of a block."""
    assert block.disks is not None
    packed = block.packed
    return unpack_column(block.disks), packed.translate(SOURCES), packed.translate(TARGETS)
