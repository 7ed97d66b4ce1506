"""Every cache in the project: bounded in bytes, and shared between threads.

A hit is one dictionary look-up, with no lock. A miss computes outside the lock, so nobody waits
for another's work, though two threads may both do the same. The oldest entry is dropped first.
`functools.lru_cache` counts entries, whose sizes differ by thousands of times here, and a hit in
cachetools costs several times as much, in loops that have a few hits for each move.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Generic, Self, TypeVar, cast, overload

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
F = TypeVar("F", bound=Callable[..., Any])

KIB, MIB = 1 << 10, 1 << 20
_ENTRY_BYTES = 200  # what the cache itself spends on an entry


class Cache(Generic[K, V]):
    """Keys and values both count. An entry that alone passes the bound is not kept."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.held_bytes = most_bytes, 0
        self._values: dict[K, V] = {}
        self._sizes: dict[K, int] = {}
        self._lock = threading.Lock()
        self.get = self._values.get

    def keep(self, key: K, value: V) -> V:
        size = _ENTRY_BYTES + _bytes_of(key, value)
        with self._lock:
            if size <= self.most_bytes and key not in self._sizes:
                while self.held_bytes + size > self.most_bytes:
                    oldest = next(iter(self._sizes))
                    self.held_bytes -= self._sizes.pop(oldest)
                    del self._values[oldest]
                self._values[key], self._sizes[key] = value, size
                self.held_bytes += size
        return value


def cached(most_bytes: int) -> Callable[[F], F]:
    """Keeps the results of a pure function whose arguments are positional and hashable."""

    def decorate(function: F) -> F:
        cache = Cache[Hashable, Any](most_bytes)
        get, missing = cache.get, object()

        @wraps(function)
        def look_up(*arguments: Hashable) -> Any:
            value = get(arguments, missing)
            return cache.keep(arguments, function(*arguments)) if value is missing else value

        return cast(F, look_up)

    return decorate


def _bytes_of(*values: object) -> int:
    """Looks inside the built-in containers. Any other class must say it in `__sizeof__`."""
    sizes, pending = dict[int, int](), list(values)
    while pending:
        value = pending.pop()
        if id(value) not in sizes:
            sizes[id(value)] = sys.getsizeof(value)
            if isinstance(value, tuple | list | frozenset | dict):
                pending += [*value, *value.values()] if isinstance(value, dict) else value
    return sum(sizes.values())


class lazy(Generic[V]):
    """`cached_property`, which on Python 3.11 has one lock for all instances, without that lock."""

    def __init__(self, compute: Callable[[Any], V]) -> None:
        self._compute, self.name, self.__doc__ = compute, compute.__name__, compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> V: ...
    def __get__(self, instance: object, owner: type | None = None) -> Self | V:
        if instance is None:
            return self
        value = vars(instance)[self.name] = self._compute(instance)
        return value
