"""Limits and transport settings on which client and server must agree."""

MAX_BATCH = 1_024
MAX_REQUEST_BYTES = 4 << 20  # holds a full batch of the longest move numbers
DEFAULT_BLOCK_BYTES = 256 << 10  # a stalled stream costs the server a few times this
MAX_BLOCK_BYTES = 1 << 20

# A frozen peer is noticed within 15 s. Without the ping time-out, gRPC waits over a minute.
KEEPALIVE = (
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
)
# The server's side of that: a paused reader's pings are welcome, not "too many".
ACCEPT_PINGS = (("grpc.http2.min_ping_interval_without_data_ms", 5_000),)


def keep_large_buffers(size: int) -> None:
    """Stop glibc from fetching fresh pages for each large message, which is slow.

    Once it has freed a block of `size`, it serves smaller ones from its heaps, and lets each
    thread's heap keep twice that (see mallopt(3)). The block is never touched, and other
    allocators lose nothing.
    """
    bytes(size)
