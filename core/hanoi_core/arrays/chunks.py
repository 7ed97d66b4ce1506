"""Helpers for working through a long array a chunk at a time."""

from collections.abc import Iterator

from hanoi_core.array_types import Array

CHUNK = 1 << 15  # With this many numbers at a time, every temporary array stays in the cache.


def chunks(count: int, size: int = CHUNK) -> Iterator[slice]:
    return (slice(begin, begin + size) for begin in range(0, count, size))


def copy_rows(source: Array, destination: Array) -> None:
    """Copies each row of bytes as one item, which NumPy does much faster than a short row."""
    row = f"V{source.shape[1]}"
    destination.view(row)[:] = source.view(row)
