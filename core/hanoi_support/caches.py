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

KIB = 1 << 10
MIB = 1 << 20
_CONTAINERS = tuple, list, frozenset, dict
_ENTRY_BYTES = 200  # The cache itself spends this much on an entry.


class Cache(Generic[K, V]):
    """Counts the bytes of keys and values. It does not keep an entry that alone is too large."""

    def __init__(self, most_bytes: int) -> None:
        self.most_bytes = most_bytes
        self.held_bytes = 0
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
                self._values[key] = value
                self._sizes[key] = size
                self.held_bytes += size
        return value


def cached(most_bytes: int) -> Callable[[F], F]:
    """Keeps the results of a pure function whose arguments are positional and hashable."""

    def decorate(function: F) -> F:
        cache = Cache[Hashable, Any](most_bytes)
        get = cache.get
        missing = object()

        @wraps(function)
        def look_up(*arguments: Hashable) -> Any:
            value = get(arguments, missing)
            if value is missing:
                return cache.keep(arguments, function(*arguments))
            return value

        return cast(F, look_up)

    return decorate


def _bytes_of(*values: object) -> int:
    """Looks inside the built-in containers. Any other class must say it in `__sizeof__`."""
    sizes: dict[int, int] = {}
    pending = list(values)
    while pending:
        value = pending.pop()
        if id(value) not in sizes:
            sizes[id(value)] = sys.getsizeof(value)
            if isinstance(value, _CONTAINERS):
                pending += value
            if isinstance(value, dict):
                pending += value.values()
    return sum(sizes.values())


class lazy(Generic[V]):
    """Is `cached_property` without its lock, which on Python 3.11 all instances share."""

    def __init__(self, compute: Callable[[Any], V]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    @overload
    def __get__(self, instance: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type | None = None) -> V: ...
    def __get__(self, instance: object, owner: type | None = None) -> Self | V:
        if instance is None:
            return self
        value = self._compute(instance)
        vars(instance)[self._name] = value
        return value
