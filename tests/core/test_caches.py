import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from hanoi_support.caches import KIB, Cache, cached, lazy


def test_the_oldest_entries_go_to_keep_keys_and_values_within_the_bound():
    cache = Cache(10 * KIB)
    keys = [bytes([number]) * KIB for number in range(20)]
    for key in keys:
        cache.keep(key, {"nested": [bytes(KIB)]})
    assert [key for key in keys if cache.get(key)] == keys[-3:]
    assert cache.keep("too large", bytes(10 * KIB)) == bytes(10 * KIB)
    assert (cache.get("too large"), bool(cache.get(keys[-1]))) == (None, True)


def test_a_result_is_worked_out_once_even_if_it_is_none():
    calls = []
    remembering = cached(KIB)(calls.append)
    assert [remembering(1), remembering(1), remembering(2), calls] == [None, None, None, [1, 2]]


@pytest.mark.parametrize("kind", ["cached", "lazy"])
def test_nobody_waits_for_another_computation(kind):
    both_inside = threading.Barrier(2, timeout=20)

    class Thing:
        @lazy
        def value(self):
            return both_inside.wait()

    ask = cached(KIB)(lambda _: both_inside.wait()) if kind == "cached" else lambda _: Thing().value
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(ask, range(2))) == [0, 1]
