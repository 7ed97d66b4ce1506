"""Standard zstd frames, each of which stands alone."""

import sys
import zlib
from collections.abc import Iterable

from hanoi_api.limits import MAX_BLOCK_BYTES
from hanoi_core import InvalidInputError
from hanoi_support.caches import MIB, cached

try:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
except ImportError:  # Python may be built without it, and plain blocks need none.
    HAS_ZSTD = False
else:
    HAS_ZSTD = True

_WINDOW_BITS = (MAX_BLOCK_BYTES - 1).bit_length()


def compress(column: bytes, level: int) -> bytes:
    return zstd.compress(column, level)


def checksum(frames: Iterable[bytes]) -> int:
    """Returns the CRC-32 of the compressed frames.

    zstd's own checksum covers the decoded bytes, and would halve the speed.
    """
    return zlib.crc32(b"".join(frames))


@cached(6 * MIB)  # A long stream is the same few frames, again and again.
def decompress(frame: bytes) -> bytes:
    """Returns a frame's bytes. It never makes more than the limit, whatever the frame claims."""
    if not HAS_ZSTD:
        raise InvalidInputError("a compressed frame, which was not asked for")
    decoder = zstd.ZstdDecompressor(
        options={zstd.DecompressionParameter.window_log_max: _WINDOW_BITS}
    )
    try:
        column = decoder.decompress(frame, MAX_BLOCK_BYTES + 1)
    except zstd.ZstdError as error:
        raise InvalidInputError(f"a frame that is damaged or too large ({error})") from None
    if len(column) > MAX_BLOCK_BYTES:
        raise InvalidInputError(f"a frame of over {MAX_BLOCK_BYTES:,} bytes")
    if not decoder.eof or decoder.unused_data:
        raise InvalidInputError("a damaged frame, which does not end where it should")
    return column
