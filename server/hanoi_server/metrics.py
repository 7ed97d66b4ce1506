"""Prometheus metrics."""

from collections.abc import Callable
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from hanoi_api.statuses import STATUS_NAMES
from hanoi_server.log import DROPPED_LINES

_SECONDS = (0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10)


class Metrics:
    def __init__(self, open_streams: Callable[[], int], queued_calls: Callable[[], int]) -> None:
        registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(DROPPED_LINES)
        self.registry = registry
        streams = Gauge("hanoi_open_streams", "Streams that are open.", registry=registry)
        streams.set_function(open_streams)
        queued = Gauge(
            "hanoi_queued_calls", "Calls in a queue, or at work at its head.", registry=registry
        )
        queued.set_function(queued_calls)
        self.http_connections = Gauge(
            "hanoi_http_connections", "HTTP connections that are open.", registry=registry
        )
        self.moves_sent = Counter("hanoi_moves_sent", "Moves sent in streams.", registry=registry)
        calls = Counter("hanoi_calls", "Finished calls.", ["method", "status"], registry=registry)
        lookup_seconds = Histogram(
            "hanoi_lookup_seconds",
            "Time taken over a look-up, queueing included.",
            ["method"],
            buckets=_SECONDS,
            registry=registry,
        )
        # labels() checks its arguments and takes a lock, which is slow beside a small look-up.
        self._calls = cache(calls.labels)
        self._lookup_seconds = cache(lookup_seconds.labels)

    def declare(self, method: str, is_stream: bool) -> None:
        """Starts a method's series at 0, or `rate()` would miss the first error of each kind."""
        for status in ("OK", "UNKNOWN", *STATUS_NAMES):
            self._calls(method, status)
        if not is_stream:
            self._lookup_seconds(method)

    def count(self, method: str, status: str, lookup_seconds: float | None = None) -> None:
        self._calls(method, status).inc()
        if lookup_seconds is not None:
            self._lookup_seconds(method).observe(lookup_seconds)
