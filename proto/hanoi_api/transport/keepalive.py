"""Keepalive pings, on which client and server must agree."""

# A frozen peer is noticed within 15 s. Without the ping time-out, gRPC waits over a minute.
KEEPALIVE = (
    ("grpc.keepalive_time_ms", 10_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
)
# A server must accept those pings from a paused reader, and not call them "too many".
ACCEPT_PINGS = (("grpc.http2.min_ping_interval_without_data_ms", 5_000),)
