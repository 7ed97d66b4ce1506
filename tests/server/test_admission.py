"""The queues, with work that lasts until the test lets it end."""

import asyncio
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial

import pytest

from hanoi_api.costs import CHEAP, TRIVIAL
from hanoi_api.statuses import CallerGoneError, QueueFullError, ServerFullError
from hanoi_core.search_watcher import search_watcher
from hanoi_server.admission import MOST_WAITING, Caller, Job, WorkQueue
from hanoi_server.calls import Calls
from hanoi_server.searches import SearchNeededError, as_one_search, without_searching
from tests.support.processes import wait_until

PATIENT = Caller("test", lambda: True)


def nothing():
    pass


def job(cost=1, seconds=math.inf, check=nothing, search=None):
    return Job(cost, time.monotonic() + seconds, check, search)


@pytest.fixture(params=["thread", "event loop"])
def run(request):
    if request.param == "thread":
        return WorkQueue.run
    return lambda *arguments: asyncio.run(WorkQueue.run_async(*arguments))


@contextmanager
def at_work(run):
    """`run` is given work that has begun before the block does, and that ends with it."""
    began, may_end = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(run, lambda *_: began.set() or may_end.wait())
        try:
            assert began.wait(20)
            yield
        finally:
            may_end.set()
    call.result()


def test_calls_go_in_order_and_the_queue_is_bounded(run):
    queue, order = WorkQueue("calls", limit=4), []
    with ThreadPoolExecutor(3) as pool, at_work(partial(run, queue, job())):
        for place in range(3):
            pool.submit(run, queue, job(), partial(order.append, place))
            wait_until(lambda place=place: len(queue) == place + 2)
        with pytest.raises(QueueFullError, match="busy"):
            run(queue, job(), nothing)
        assert order == []
    assert (order, len(queue)) == ([0, 1, 2], 0)


def test_calls_that_need_one_search_share_a_turn(run):
    queue, order = WorkQueue("searches", limit=2), []
    run(queue, job(), partial(time.sleep, 0.01))  # so a large cost takes hours
    with ThreadPoolExecutor(4) as pool, at_work(partial(run, queue, job(10**12, search="a"))):
        calls = [("b", math.inf), ("a", 100), ("b", 100), ("a", 100)]
        for place, (search, seconds) in enumerate(calls):
            waiting = job(10**12, seconds, search=search)
            pool.submit(run, queue, waiting, partial(order.append, place))
            wait_until(lambda place=place: len(queue) == place + 2)
        with pytest.raises(QueueFullError, match="2 searches"):
            run(queue, job(search="c"), nothing)
    assert order == [1, 3, 0, 2]


def test_the_calls_that_share_a_turn_are_bounded_too():
    async def crowd():
        queue, may_end = WorkQueue("searches", limit=2), threading.Event()
        calls = [queue.run_async(job(search="a"), may_end.wait) for _ in range(MOST_WAITING + 5)]
        answers = asyncio.gather(*calls, return_exceptions=True)
        await asyncio.sleep(0)
        may_end.set()
        return list(map(type, await answers))

    assert asyncio.run(crowd()) == [bool] * MOST_WAITING + [QueueFullError] * 5


@pytest.mark.parametrize("protocol", ["grpc", "http"])
def test_a_search_goes_on_until_the_last_of_its_callers_has_left(protocol):
    calls, searches = Calls(max_streams=1, max_search=0), []
    first_left, second_left = threading.Event(), threading.Event()

    def search():
        watch = search_watcher.get()
        watch("table", 0, 1)
        searches.append(progress := [])
        while True:
            watch("table", 1, 1)
            progress.append(first_left.is_set())
            time.sleep(0.001)

    async def cancelled_on_leaving(caller, left):
        call = asyncio.create_task(calls.compute_async(caller, 1, search))
        await asyncio.to_thread(left.wait)
        call.cancel()

    def ask(left):
        caller = Caller("test", lambda: not left.is_set())
        if protocol == "http":
            return asyncio.run(cancelled_on_leaving(caller, left))
        return calls.compute(caller, 1, search, is_batch=False)

    def queued():
        return calls.metrics.registry.get_sample_value("hanoi_queued_calls")

    with ThreadPoolExecutor(2) as pool, ExitStack() as stack:
        for count, left in enumerate([first_left, second_left], 1):
            stack.callback(left.set)
            pool.submit(ask, left)
            wait_until(lambda count=count: queued() == count and searches)
        first_left.set()
        wait_until(lambda: sum(searches[0]) > 50)
        assert len(searches) == 1
        second_left.set()
        wait_until(lambda: queued() == 0)
    assert len(searches) == 1


@pytest.mark.parametrize("protocol", ["grpc", "http"])
def test_work_that_fails_on_its_second_try_leaves_the_queue_for_searches_free(protocol):
    calls = Calls(max_streams=1, max_search=0)

    def ask(after_the_search):
        def work():
            search_watcher.get()("table", 0, 1)
            return after_the_search()

        caller = PATIENT._replace(deadline=time.monotonic() + 20)
        if protocol == "http":
            return asyncio.run(calls.compute_async(caller, CHEAP, work))
        return calls.compute(caller, CHEAP, work, is_batch=False)

    with pytest.raises(ZeroDivisionError):
        ask(lambda: 1 / 0)
    assert ask(lambda: "worked") == "worked"
    wait_until(lambda: calls.metrics.registry.get_sample_value("hanoi_queued_calls") == 0)


def test_work_with_several_searches_is_queued_by_their_sum():
    def work():
        with as_one_search(steps=500):
            search_watcher.get()("first table", 0, 7)

    with pytest.raises(SearchNeededError) as caught:
        without_searching(work)
    assert (caught.value.search_key, caught.value.steps) == ("first table", 500)


def test_a_caller_who_leaves_gives_up_its_place(run):
    queue, left = WorkQueue("calls", limit=4), threading.Event()
    leaving = job(check=Caller("test", lambda: not left.is_set()).check_waiting)
    with ThreadPoolExecutor(1) as pool, at_work(partial(run, queue, job())):
        call = pool.submit(run, queue, leaving, pytest.fail)
        wait_until(lambda: len(queue) == 2)
        left.set()
        assert isinstance(call.exception(20), CallerGoneError)
        assert len(queue) == 1


def test_a_call_that_would_miss_its_deadline_is_refused_unless_the_queue_is_empty(run):
    queue = WorkQueue("calls", limit=4)
    run(queue, job(), partial(time.sleep, 0.01))  # so a large cost takes hours
    with at_work(partial(run, queue, job(10**12, seconds=100))), pytest.raises(QueueFullError):
        run(queue, job(seconds=100), nothing)


def test_the_deadline_is_looked_at_again_at_the_head_of_the_queue(run):
    queue = WorkQueue("calls", limit=4)
    with ThreadPoolExecutor(2) as pool, at_work(partial(run, queue, job())):
        hopeless = pool.submit(run, queue, job(10**12, seconds=100), lambda: "worked")
        wait_until(lambda: len(queue) == 2)  # nothing has been timed yet, so it was let in
        behind = pool.submit(run, queue, job(), lambda: "worked")
        wait_until(lambda: len(queue) == 3)
        time.sleep(0.01)  # so that cost is found to take hours
    assert isinstance(hopeless.exception(), QueueFullError)
    assert behind.result() == "worked"


def test_a_small_call_that_was_slow_does_not_condemn_a_large_one():
    queue = WorkQueue("calls", limit=4)
    queue.run(job(), partial(time.sleep, 0.01))
    with ThreadPoolExecutor(1) as pool, at_work(partial(queue.run, job(CHEAP))):
        call = pool.submit(queue.run, job(seconds=100), nothing)
        wait_until(lambda: call.done() or len(queue) == 2)
    call.result()


def test_no_kind_of_call_waits_for_another():
    calls = Calls(max_streams=1, max_search=0)

    def stream(work):
        list(calls.stream("test", PATIENT, lambda: ((work(), 1) for _ in range(1))))

    with ExitStack() as stack:
        stack.enter_context(at_work(stream))
        for cost, is_batch in [(CHEAP + 1, True), (CHEAP, True), (CHEAP, False), (TRIVIAL, False)]:
            stack.enter_context(at_work(partial(calls.compute, PATIENT, cost, is_batch=is_batch)))
        assert calls.metrics.registry.get_sample_value("hanoi_queued_calls") == 3


def test_a_caller_who_leaves_after_the_last_message_was_served():
    calls, left = Calls(max_streams=1, max_search=0), threading.Event()
    caller = Caller("test", lambda: not left.is_set())
    for _ in calls.stream("test", caller, lambda: iter([("only", 1)])):
        left.set()
    labels = {"method": "test", "status": "OK"}
    assert calls.metrics.registry.get_sample_value("hanoi_calls_total", labels) == 1


def test_on_the_event_loop_only_calls_at_work_hold_a_thread():
    calls, may_end = Calls(max_streams=100, max_search=0), threading.Event()

    async def open_stream():
        with calls.stream_async("test", PATIENT) as stream:
            return await stream.begin(may_end.wait)

    async def crowd():
        before = threading.active_count()
        lookups = [calls.compute_async(PATIENT, CHEAP, lambda: may_end.wait()) for _ in range(100)]
        waiting = asyncio.gather(*lookups, *(open_stream() for _ in range(100)))
        try:
            await asyncio.sleep(0.1)
            assert threading.active_count() <= before + 2
            here = await calls.compute_async(PATIENT, TRIVIAL, lambda: threading.current_thread())
            assert here is threading.current_thread()
            with pytest.raises(ServerFullError):
                await open_stream()
        finally:
            may_end.set()
        assert await waiting == [True] * 200

    asyncio.run(crowd())
