"""When the clients try again and give up, on a clock that the tests set."""

import asyncio
import threading

import grpc
import pytest

from hanoi_api.costs import price_of
from hanoi_api.messages import decode_puzzle
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceServicer
from hanoi_client import AsyncClient, Client, ServerError
from hanoi_client.cursor import Cursor
from hanoi_client.lookup import Lookup
from hanoi_client.remote import RemotePuzzle
from hanoi_client.retry import Attempts, Deadline, Failure
from hanoi_core import solve
from hanoi_core.internal import LocalSolution
from tests.support.network import stand_in
from tests.support.requests import COSTLY, ONE_MOVE

DOWN = Failure(grpc.StatusCode.UNAVAILABLE, "down")
DEFAULTS = AsyncClient("a:1")._settings
THREE = decode_puzzle(pb.Puzzle(disks=3))


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr("hanoi_client.retry.time", clock := Clock())
    return clock


def test_the_back_off_doubles_from_50_ms_to_2_s_with_jitter():
    deadline = Deadline("a:1", 1000, THREE)
    delays = [deadline.delay_after(DOWN) for _ in range(12)]
    for delay, ceiling in zip(delays, [0.05, 0.1, 0.2, 0.4, 0.8, 1.6, *[2] * 6], strict=True):
        assert ceiling / 2 <= delay <= ceiling
    assert len(set(delays)) == 12


def test_the_time_to_give_up_starts_again_with_each_block(clock):
    remote = RemotePuzzle(LocalSolution(THREE), 7)
    cursor = Cursor(DEFAULTS, remote, 1, 7, False)
    for number in (1, 2, 3):
        assert cursor.seconds_to_wait() == 60
        clock.now += 50
        assert cursor.delay_after(DOWN) <= 0.05
        assert cursor.delay_after(DOWN) >= 0.05
        next(cursor.accept(pb.StreamBlocksResponse(first=str(number), packed=b"\x13")))
        clock.now += 1000  # the reader's own pause
    cursor.delay_after(DOWN)
    clock.now += 61
    with pytest.raises(ServerError, match=r"gave up.*60 s") as caught:
        cursor.delay_after(DOWN)
    assert caught.value.next_move == 4


class FallsSilent(HanoiServiceServicer):
    """Answers pings, as a proxy does for a frozen replica, but its first stream stops."""

    def __init__(self):
        self.asked_from = []

    def GetSolution(self, request, context):
        board = {"stacks": [{"disks": [1]}, {}, {}]}
        return pb.GetSolutionResponse(total_moves="2", start=board, goal=board)

    def StreamBlocks(self, request, context):
        self.asked_from.append(request.range.first)
        yield pb.StreamBlocksResponse(first=request.range.first, packed=b"\x13")
        if len(self.asked_from) == 1:
            context.add_callback((cancelled := threading.Event()).set)
            cancelled.wait(20)


@pytest.mark.slow
def test_the_watchdog_ends_a_silent_call():
    servicer = FallsSilent()
    with stand_in(servicer) as address, Client(address, give_up_after=0.5) as client:
        assert [block.first for block in client.solve(1).blocks()] == [1, 2]
    assert servicer.asked_from == ["1", "2"]


@pytest.mark.slow
def test_the_async_client_ends_a_silent_call_too():
    async def firsts(address):
        async with AsyncClient(address, give_up_after=0.5) as client:
            return [block.first async for block in (await client.solve(1)).blocks()]

    with stand_in(servicer := FallsSilent()) as address:
        assert asyncio.run(firsts(address)) == [1, 2]
    assert servicer.asked_from == ["1", "2"]


@pytest.mark.parametrize("ending", ["close", "cancel"])
def test_an_async_stream_that_is_waiting_ends_with_its_client_or_its_task(ending):
    async def wait_and_end(address):
        async with AsyncClient(address) as client:
            blocks = (await client.solve(1)).blocks()
            await anext(blocks)
            waiting = asyncio.ensure_future(anext(blocks))
            await asyncio.sleep(0.1)
            await client.close() if ending == "close" else waiting.cancel()
            await waiting

    error = ServerError if ending == "close" else asyncio.CancelledError
    with stand_in(FallsSilent()) as address, pytest.raises(error):
        asyncio.run(wait_and_end(address))


class Ended(grpc.RpcError):
    def __init__(self, name):
        self.code, self.details = lambda: grpc.StatusCode[name], lambda: ""


def lookup_of(request):
    return Lookup([decode_puzzle(request.puzzle)], None, request, str, price_of(request).cost)


def attempts_for(lookup, reached_before=True):
    return Attempts(DEFAULTS, lookup, reached_before)


def test_a_first_call_that_searches_has_the_whole_timeout_unless_nobody_is_there(clock):
    searched = pb.GetSolutionRequest(puzzle={"disks": 12, "pegs": 4, "rules": "cyclic"})
    attempts = attempts_for(lookup_of(searched), reached_before=False)
    assert attempts.timeout == 10
    attempts.delay_after_error(Ended("UNAVAILABLE"))
    assert attempts.timeout == 3.5


@pytest.mark.parametrize(
    ("asked", "failure", "tries"),
    [
        (ONE_MOVE, "DEADLINE_EXCEEDED", [(1, 1), (2, 1), (2, 1), (2, 10)]),
        (ONE_MOVE, "RESOURCE_EXHAUSTED", [(1, 1), (1, 10)]),
        (COSTLY, "DEADLINE_EXCEEDED", [(1, 10), (1, 10)]),
        (
            pb.BatchGetColumnsRequest(puzzle={"disks": 64}, numbers=bytes(2**20)),
            "DEADLINE_EXCEEDED",
            [(1, 2.5), (1, 2.5), (1, 10)],
        ),
    ],
    ids=["cheap", "busy", "costly", "large"],
)
def test_the_copies_and_the_time_that_each_try_gets(clock, asked, failure, tries):
    attempts = attempts_for(lookup_of(asked))
    for expected in tries:
        assert (attempts.copies, attempts.timeout) == expected
        attempts.delay_after_error(Ended(failure))


@pytest.mark.parametrize(("disks", "first_try"), [(64, 1), (1_000, 10)])
def test_only_a_cheap_count_is_asked_again(clock, disks, first_try):
    remote = RemotePuzzle(solve(disks), 2**disks - 1)
    assert attempts_for(remote.counts(1, None)).timeout == first_try


@pytest.mark.parametrize(("misplaced", "first_try"), [(3, 1), (11, 10), (13, 1)])
def test_a_board_that_may_need_a_long_search_is_not_asked_again(clock, misplaced, first_try):
    puzzle = decode_puzzle(pb.Puzzle(disks=30, pegs=4))
    remote = RemotePuzzle(LocalSolution(puzzle), 1025)
    board = puzzle.position(bytes([1] + [2] * (misplaced - 1) + [4] * (30 - misplaced)))
    assert attempts_for(remote.locate(board)).timeout == first_try
