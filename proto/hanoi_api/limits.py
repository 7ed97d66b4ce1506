"""Limits on which client and server must agree."""

MAX_BATCH = 16_384
WIDE_DIGITS = 20  # A number with more digits does not fit in 64 bits.
MAX_WIDE_BATCH = 1_024  # A batch holds this many numbers, however wide they are.
MAX_PACKED_BATCH = 131_072
MAX_RESPONSE_BYTES = 4_000_000  # By default, gRPC clients refuse a message over 4 MiB.
MAX_NUMBER_BYTES = 1_250  # This holds 10,000 bits.
MAX_REQUEST_BYTES = 4 << 20  # This holds a full batch of the longest move numbers.
DEFAULT_BLOCK_BYTES = 256 << 10  # A stalled stream costs the server a few times this.
MAX_BLOCK_BYTES = 1 << 20
