"""The packed form of moves, to and fro. Work on each move is left to C loops."""

import sys
from array import array
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import count, repeat

from hanoi_core.position import Position
from hanoi_core.support.caches import lazy
from hanoi_core.values import Block, Move, Step

# Consecutive moves as (packed, disks); the disks are empty unless they were asked for.
Piece = tuple[bytes | memoryview, bytes | memoryview]

SOURCES = bytes(packed >> 4 for packed in range(256))
TARGETS = bytes(packed & 15 for packed in range(256))


class Pattern(bytes):
    """A column that a solver hands out again and again."""

    @lazy
    def digest(self) -> bytes:
        """Stands for it in a cache, without keeping it alive."""
        from hashlib import blake2b

        return blake2b(self, digest_size=16).digest()

    def part(self, begin: int, end: int) -> bytes | memoryview:
        return self if end - begin == len(self) else memoryview(self)[begin:end]


def pack_move(source: int, target: int) -> bytes:
    return (source * 16 + target).to_bytes()


def pack_disk(disk: int) -> bytes:
    return disk.to_bytes(2, "little")


def relabelling(old_pegs: Sequence[int], new_pegs: Sequence[int]) -> bytes:
    """A `bytes.translate` table that renames the pegs of packed moves."""
    renamed = bytes.maketrans(bytes(old_pegs), bytes(new_pegs))
    # As long integers, all 256 entries are packed at once: a peg never outgrows its four bits.
    sources, targets = (int.from_bytes(pegs.translate(renamed)) for pegs in (SOURCES, TARGETS))
    return (sources << 4 | targets).to_bytes(256)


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


def heights_of(position: Position) -> list[int]:
    return [len(stack) for stack in position.stacks]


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
    disks = array("H", block.disks)
    if sys.byteorder == "big":
        disks.byteswap()
    packed = block.packed
    return zip(count(block.first), disks, packed.translate(SOURCES), packed.translate(TARGETS))
