"""A range of moves as messages of zstd frames. Patterns repeat, so each is compressed once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from hanoi_api.transport.frames import checksum, compress
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core.internal import Pattern, Piece, join_pieces
from hanoi_support.caches import MIB, Cache

LEAST_BYTES = 16 << 10  # in smaller messages, frames would not pay for themselves
_MESSAGE_BYTES = 8 << 10  # of frames: about 16 million classic moves
_SHORTEST_PATTERN, _LONGEST_UNCACHED_FRAME = 3 << 14, 1 << 18
# Below 9, zstd misses the long repeats within a pattern. Only a cached frame can afford that level.
_CACHED_LEVEL = 9
_cache = Cache[tuple[bytes, ...], bytes](8 * MIB)


class _Frame(NamedTuple):
    packed: bytes
    disks: bytes
    moves: int


def compressed_messages(
    pieces: Iterable[Piece], first: int, frame_moves: int, room: int, pegs: int
) -> Iterator[tuple[bytes, int]]:
    """A frame holds up to `frame_moves`, and a message up to `room` bytes of frames."""
    # On more pegs the moves repeat less, and level 5 would take longer than making them.
    frames = _frames(pieces, frame_moves, uncached_level=5 if pegs <= 4 else 3)
    batch, size, limit = list[_Frame](), 0, 0  # the first frame goes alone, and at once
    for frame in frames:
        added = len(frame.packed) + len(frame.disks) + 8
        if batch and size + added > room:
            yield (sent := _message(first, batch))
            first, batch, size = first + sent[1], [], 0
        batch.append(frame)
        size += added
        if size >= limit:
            yield (sent := _message(first, batch))
            first, batch, size, limit = first + sent[1], [], 0, _MESSAGE_BYTES
    if batch:
        yield _message(first, batch)


def _message(first: int, frames: list[_Frame]) -> tuple[bytes, int]:
    packed, disks, moves = zip(*frames, strict=True)
    message = pb.StreamBlocksResponse(
        first=str(first),
        packed_frames=packed,
        disks_frames=filter(None, disks),
        frames_crc32=checksum(packed + disks),
    )
    return message.SerializeToString(), sum(moves)


def _frames(pieces: Iterable[Piece], size: int, uncached_level: int) -> Iterator[_Frame]:
    repeating = False

    def repeats(piece: Piece) -> bool:
        """Whether it is a whole pattern that fits a frame, or the one move after such."""
        nonlocal repeating
        is_pattern = isinstance(piece[0], Pattern) and _SHORTEST_PATTERN <= len(piece[0]) < size
        is_seam, repeating = repeating and len(piece[0]) == 1, is_pattern
        return is_pattern or is_seam

    for is_repeat, run in groupby(pieces, repeats):
        if is_repeat:
            yield from _cached_frames(run, size)
        else:  # half the size, so that it fits a message even if it does not shrink
            for block in join_pieces(run, 0, min(size // 2, _LONGEST_UNCACHED_FRAME)):
                disks = compress(block.disks, uncached_level) if block.disks else b""
                yield _Frame(compress(block.packed, uncached_level), disks, len(block.packed))


def _cached_frames(pieces: Iterable[Piece], size: int) -> Iterator[_Frame]:
    held, moves = list[Piece](), 0
    for piece in pieces:
        if len(piece[0]) > 1 and moves + len(piece[0]) >= size:  # leave room for its seam
            yield _cached_frame(held, moves)
            held, moves = [], 0
        held.append(piece)
        moves += len(piece[0])
    yield _cached_frame(held, moves)


def _cached_frame(pieces: list[Piece], moves: int) -> _Frame:
    packed, disks = zip(*pieces, strict=True)
    return _Frame(_compress_once(packed), _compress_once(disks) if disks[0] else b"", moves)


def _compress_once(parts: Sequence[bytes | memoryview]) -> bytes:
    key = tuple([part.digest if isinstance(part, Pattern) else bytes(part) for part in parts])
    return _cache.get(key) or _cache.keep(key, compress(b"".join(parts), _CACHED_LEVEL))
