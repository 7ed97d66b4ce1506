"""An encoder of `StreamMoves` messages that works a column at a time, as the text formats do.

Protobuf encodes the first move of a run, and the rest are copies with a few bytes written over.
"""

import re

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import Block
from hanoi_core.internal import SOURCES, TARGETS
from hanoi_text.sheet import Column, RecordPart, Sheet, low_digits, numbers_alike

_DISK_TAG = b"\x10"
_SOURCE_TAG = b"\x18"
_TARGET_TAG = b"\x20"
# Protobuf writes a number seven bits to a byte, and sets the top bit of each byte but the last.
_CONTINUED = bytes(byte | 128 for byte in range(256))
# In the column of high bits, this finds a run of disks that all take one byte, or all two.
_SAME_WIDTH = re.compile(rb"\0+|[^\0]+")


def encode_moves(block: Block) -> bytes:
    """Returns `StreamMovesResponse(moves=...).SerializeToString()` for a block that has disks."""
    packed = Column(block.packed)
    low, high = _varint_columns(block.disks or b"")
    runs = []
    begin = 0
    while same_width := _SAME_WIDTH.match(high, begin):
        first = block.first + begin
        stop = min(same_width.end(), begin + numbers_alike(first))
        runs.append(_run(first, packed[begin:stop], low[begin:stop], high[begin:stop]))
        begin = stop
    return b"".join(runs)


def _varint_columns(disks: bytes) -> tuple[Column, Column]:
    """Returns the low and the high seven bits of each disk. One long integer shifts them all."""
    column = int.from_bytes(disks, "little")
    low_mask = int.from_bytes(b"\x7f\0" * (len(disks) // 2), "little")
    low = column & low_mask
    high = (column << 1) & (low_mask << 8)
    both = Column((low | high).to_bytes(len(disks), "little"))
    return both[0::2], both[1::2]


def _run(first: int, packed: Column, low: Column, high: Column) -> bytearray:
    """Encodes moves whose records all have one length, and differ only in their last bytes."""
    is_wide = high[0] != 0
    disk = [low.translate(_CONTINUED), high] if is_wide else [low]
    last_bytes: list[RecordPart] = [
        *low_digits(first, len(packed)),
        _DISK_TAG,
        *disk,
        _SOURCE_TAG,
        packed.translate(SOURCES),
        _TARGET_TAG,
        packed.translate(TARGETS),
    ]
    model = pb.Move(number=str(first), disk=128 if is_wide else 1, source=1, target=1)
    record = pb.StreamMovesResponse(moves=[model]).SerializeToString()
    return Sheet().fill([record[: -len(last_bytes)], *last_bytes], len(packed))
