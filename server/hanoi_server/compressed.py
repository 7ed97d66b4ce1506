"""A range of moves as messages of zstd frames. Patterns repeat, so each is compressed once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from hanoi_api.transport.frames import checksum, compress
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core.internal import Pattern, Piece, join_pieces
from hanoi_support.caches import MIB, Cache

LEAST_BYTES = 16 << 10  # In smaller messages, frames would not pay for themselves.
_MESSAGE_BYTES = 8 << 10  # This many bytes of frames hold about 16 million classic moves.
_FRAMING_BYTES = 8  # Protobuf adds at most this to a frame and its disks.
_SHORTEST_PATTERN = 3 << 14
_LONGEST_UNCACHED_FRAME = 1 << 18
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
    """Yields each message with the number of moves in it.

    A frame holds up to `frame_moves`, and a message up to `room` bytes of frames.
    """
    # On more pegs the moves repeat less, and level 5 would take longer than making them.
    frames = _frames(pieces, frame_moves, uncached_level=5 if pegs <= 4 else 3)
    for batch in _batches(frames, room):
        moves = sum(frame.moves for frame in batch)
        yield _message(first, batch), moves
        first += moves


def _batches(frames: Iterable[_Frame], room: int) -> Iterator[list[_Frame]]:
    """Yields the frames of each message."""
    batch: list[_Frame] = []
    size = 0
    enough = 0  # The first frame goes alone, and at once.
    for frame in frames:
        added = len(frame.packed) + len(frame.disks) + _FRAMING_BYTES
        if batch and size + added > room:
            yield batch
            batch = []
            size = 0
        batch.append(frame)
        size += added
        if size >= enough:
            yield batch
            batch = []
            size = 0
            enough = _MESSAGE_BYTES
    if batch:
        yield batch


def _message(first: int, frames: list[_Frame]) -> bytes:
    packed = [frame.packed for frame in frames]
    disks = [frame.disks for frame in frames if frame.disks]
    message = pb.StreamBlocksResponse(
        first=str(first),
        packed_frames=packed,
        disks_frames=disks,
        frames_crc32=checksum(packed + disks),
    )
    return message.SerializeToString()


def _frames(pieces: Iterable[Piece], size: int, uncached_level: int) -> Iterator[_Frame]:
    follows_pattern = False

    def repeats(piece: Piece) -> bool:
        """Returns whether it is a pattern that fits a frame, or a seam: the move after one."""
        nonlocal follows_pattern
        packed, _ = piece
        is_pattern = isinstance(packed, Pattern) and _SHORTEST_PATTERN <= len(packed) < size
        is_seam = follows_pattern and len(packed) == 1
        follows_pattern = is_pattern
        return is_pattern or is_seam

    # An uncached frame gets half the moves, so that it fits a message even if it does not shrink.
    uncached_size = min(size // 2, _LONGEST_UNCACHED_FRAME)
    for is_repeat, run in groupby(pieces, repeats):
        if is_repeat:
            yield from _cached_frames(run, size)
        else:
            for block in join_pieces(run, 0, uncached_size):
                disks = compress(block.disks, uncached_level) if block.disks else b""
                yield _Frame(compress(block.packed, uncached_level), disks, len(block.packed))


def _cached_frames(pieces: Iterable[Piece], size: int) -> Iterator[_Frame]:
    held: list[Piece] = []
    moves = 0
    for piece in pieces:
        packed, _ = piece
        if len(packed) > 1 and moves + len(packed) >= size:  # A pattern needs room for its seam.
            yield _cached_frame(held, moves)
            held = []
            moves = 0
        held.append(piece)
        moves += len(packed)
    yield _cached_frame(held, moves)


def _cached_frame(pieces: list[Piece], moves: int) -> _Frame:
    packed_parts, disks_parts = zip(*pieces, strict=True)
    disks = _compress_once(disks_parts) if disks_parts[0] else b""
    return _Frame(_compress_once(packed_parts), disks, moves)


def _compress_once(parts: Sequence[bytes | memoryview]) -> bytes:
    key = tuple([part.digest if isinstance(part, Pattern) else bytes(part) for part in parts])
    frame = _cache.get(key)
    if frame is None:
        frame = _cache.keep(key, compress(b"".join(parts), _CACHED_LEVEL))
    return frame
