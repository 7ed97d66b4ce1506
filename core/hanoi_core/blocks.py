"""Joins pieces into blocks, and unpacks blocks. Work on each move is left to C loops."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import count, repeat

from hanoi_core.levels import heights_of
from hanoi_core.packed import SOURCES, TARGETS, unpack_column
from hanoi_core.position import Position
from hanoi_core.values import Block, Move, Step
from hanoi_support.caches import lazy

# Consecutive moves as (packed, disks); the disks are empty unless they were asked for.
Piece = tuple[bytes | memoryview, bytes | memoryview]

# How many times each (disk, source, target) is moved.
Counts = dict[tuple[int, int, int], int]


class Pattern(bytes):
    """A column that a solver hands out again and again."""

    @lazy
    def digest(self) -> bytes:
        """Stands for it in a cache, without keeping it alive."""
        from hashlib import blake2b

        return blake2b(self, digest_size=16).digest()

    def part(self, begin: int, end: int) -> bytes | memoryview:
        return self if end - begin == len(self) else memoryview(self)[begin:end]


def join_pieces(pieces: Iterable[Piece], first: int, size: int) -> Generator[Block, None, None]:
    """Blocks of exactly `size` moves, but for the last."""
    held: list[Piece] = []
    room = size
    for packed, disks in pieces:
        while len(packed) >= room:
            packed, disks = memoryview(packed), memoryview(disks)  # so that slices copy nothing
            held.append((packed[:room], disks[: 2 * room]))
            packed, disks = packed[room:], disks[2 * room :]
            yield _block(first, held)
            first += size
            held, room = [], size
        held.append((packed, disks))
        room -= len(packed)
    if room < size:
        yield _block(first, held)


def resized(blocks: Iterable[Block], first: int, size: int) -> Generator[Block, None, None]:
    """The same moves, cut in a way that does not depend on where they came from."""
    return join_pieces(((block.packed, block.disks or b"") for block in blocks), first, size)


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
    """The moves of a block that has its disk column."""
    # tuple.__new__ skips the named tuple's own constructor, which is written in Python.
    return map(tuple.__new__, repeat(Move), _rows(block))


def steps_of(block: Block, heights: list[int]) -> Iterator[Step]:
    """The same with levels. `heights` comes from `heights_of`, and is kept up to date."""
    new = tuple.__new__
    for number, disk, source, target in _rows(block):
        pick_level = heights[source - 1]
        heights[source - 1] = pick_level - 1
        heights[target - 1] = place_level = heights[target - 1] + 1
        yield new(Step, (number, disk, source, target, pick_level, place_level))


def _rows(block: Block) -> Iterator[tuple[int, int, int, int]]:
    assert block.disks is not None
    disks = unpack_column(block.disks)
    packed = block.packed
    return zip(count(block.first), disks, packed.translate(SOURCES), packed.translate(TARGETS))


def count_blocks(blocks: Iterable[Block]) -> Counts:
    """Counts the moves of blocks one by one."""
    counts = Counter(row[1:] for block in blocks for row in _rows(block))
    return dict(sorted(counts.items()))
