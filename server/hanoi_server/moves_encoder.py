"""An encoder of `StreamMoves` messages that works a column at a time, as the text formats do.

Protobuf encodes the first move of a run, and the rest are copies with a few bytes written over.
"""

import re

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import Block
from hanoi_core.internal import SOURCES, TARGETS
from hanoi_text.sheet import Column, RecordPart, Sheet, low_digits, numbers_alike

_DISK_TAG, _SOURCE_TAG, _TARGET_TAG = b"\x10", b"\x18", b"\x20"
_CONTINUED = bytes(byte | 128 for byte in range(256))
_SAME_WIDTH = re.compile(rb"\0+|[^\0]+")


def encode_moves(block: Block) -> bytes:
    """`StreamMovesResponse(moves=...).SerializeToString()` for a block with its disk column."""
    packed, (low, high) = Column(block.packed), _varint_columns(block.disks or b"")
    runs, begin = [], 0
    while same_width := _SAME_WIDTH.match(high, begin):
        run = slice(begin, min(same_width.end(), begin + numbers_alike(block.first + begin)))
        runs.append(_run(block.first + begin, packed[run], low[run], high[run]))
        begin = run.stop
    return b"".join(runs)


def _varint_columns(disks: bytes) -> tuple[Column, Column]:
    """The low and the high seven bits of each disk. One long integer shifts them all at once."""
    column, low_bits = (int.from_bytes(b, "little") for b in (disks, b"\x7f\0" * (len(disks) // 2)))
    split = Column((column & low_bits | column << 1 & low_bits << 8).to_bytes(len(disks), "little"))
    return split[0::2], split[1::2]


def _run(first: int, packed: Column, low: Column, high: Column) -> bytearray:
    parts: list[RecordPart] = [  # the last bytes of a record, one part for each
        *low_digits(first, len(packed)),
        _DISK_TAG,
        *((low.translate(_CONTINUED), high) if high[0] else (low,)),
        *(_SOURCE_TAG, packed.translate(SOURCES), _TARGET_TAG, packed.translate(TARGETS)),
    ]
    model = pb.Move(number=str(first), disk=128 if high[0] else 1, source=1, target=1)
    record = pb.StreamMovesResponse(moves=[model]).SerializeToString()
    return Sheet().fill([record[: -len(parts)], *parts], len(packed))
