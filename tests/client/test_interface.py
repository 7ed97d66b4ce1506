"""A remote solution answers, and refuses, exactly as the local one does."""

import asyncio
import inspect
from itertools import islice

import numpy as np
import pytest

from hanoi_client import AsyncClient, Client, ServerError
from hanoi_core import HanoiError, InvalidInputError, Solution, solve, verify
from tests.support.processes import wait_until

PUZZLES = [
    {"disks": 0},
    {"disks": 5, "source": 3},
    {"disks": 64},
    {"disks": 10_000},
    {"disks": 70, "rules": "adjacent"},
    {"disks": 4, "rules": "ca, ab, bc, ac", "start": "4,1/3/2"},
    {"disks": 30, "pegs": 5, "target": 2},
    {"disks": 6, "pegs": 4, "rules": "cyclic", "start": "6,1/5,2/4/3"},
    {"disks": 3, "start": [[3], [], [2, 1]], "goal": [[2, 1], [], [3]]},
]


def questions(solution):
    total = solution.total_moves
    middle = total // 2
    for number in (0, 1, middle, total, total + 1, -1, 1.0, 10**5000):
        yield "move", (number,)
        yield "position", (number,)
        yield "moves_at", ([1, number],)
    yield "moves_at", ([max(1, middle)] * 1500,)
    yield "moves_at", ([max(1, middle), 1, total] * 700,)
    for numbers in ([], [total, 1, max(1, middle)] * 400, [1, total + 1], [1, 2.0]):
        yield "columns_at", (numbers,)
    for board in (solution.position(middle), solution.goal.stacks[::-1], [[2], [], []]):
        yield "locate", (board,)
        yield "moves_to_goal", (board,)
    yield "shards", (3,)
    yield "placements_at", ([0, middle, total],)
    for member in ("legal_moves", "best_move"):
        yield member, (solution.position(middle),)
    yield "after_move", (solution.start, 1, 2)
    yield "steps", (np.uint64(1), np.uint64(min(total, 3)))
    for ends in [(middle + 1, min(total, middle + 50)), (total + 1,), (total + 2,), (3, 1)]:
        yield "moves", ends
        yield "steps", ends
        yield "blocks", ends
        yield "counts", ends


async def outcome(solution, method, arguments):
    try:
        answer = getattr(solution, method)(*arguments)
        answer = await answer if inspect.isawaitable(answer) else answer
    except HanoiError as error:
        return type(error), str(error)
    if method == "counts":
        return list(answer.items())
    if isinstance(answer, dict):
        return {name: (column.dtype, column.tolist()) for name, column in answer.items()}
    if isinstance(answer, np.ndarray):
        return answer.tolist()
    if inspect.isasyncgen(answer):
        return [item async for item in answer]
    return list(answer) if inspect.isgenerator(answer) else answer


@pytest.mark.parametrize("puzzle", PUZZLES, ids=lambda puzzle: str(puzzle["disks"]))
@pytest.mark.slow
def test_both_clients_agree_with_the_local_solution(server, puzzle):
    async def compare():
        local = solve(**puzzle)
        with Client(server.address) as client:
            async with AsyncClient(server.address) as async_client:
                for remote in (client.solve(**puzzle), await async_client.solve(**puzzle)):
                    for fact in (
                        "disks",
                        "pegs",
                        "rules",
                        "total_moves",
                        "start",
                        "goal",
                        "proven_shortest",
                    ):
                        assert getattr(remote, fact) == getattr(local, fact)
                    for question in questions(local):
                        assert await outcome(remote, *question) == await outcome(local, *question)

    asyncio.run(compare())


def test_a_remote_solution_is_a_solution(server):
    with Client(server.address) as client:
        solution = client.solve(6)
        assert isinstance(solution, Solution)
        assert verify(solution, solution).optimal
        with pytest.raises(InvalidInputError, match="10,000"):
            client.solve(2**31)


def test_leaving_a_loop_cancels_the_call(start_server):
    server = start_server()

    async def leave():
        async with AsyncClient(server.address) as client:
            async for _ in await client.solve(64):
                break
            await asyncio.to_thread(wait_until, lambda: cancelled() == 3)

    def cancelled():
        return server.metric("hanoi_calls_total", status="CANCELLED")

    with Client(server.address) as client:
        for moves in (client.solve(64).moves, client.solve(64).steps):
            for _ in moves():
                break
        wait_until(lambda: cancelled() == 2)
    asyncio.run(leave())


def test_a_closed_client_says_so(server):
    async def use_after_closing():
        async with AsyncClient(server.address) as client:
            blocks = (await client.solve(64)).blocks()
            await anext(blocks)
        for _ in range(100):
            await anext(blocks)

    with Client(server.address) as client:
        solution = client.solve(64)
        blocks = solution.blocks()
        next(blocks)
    uses = (lambda: solution.move(1), lambda: list(islice(blocks, 100)))
    for use in (*uses, lambda: asyncio.run(use_after_closing())):
        with pytest.raises(ServerError, match="closed"):
            use()


def test_replicas_share_the_calls(start_server):
    replicas = start_server(), start_server()
    with Client(f"{replicas[0].address},localhost:{replicas[1].port}") as client:
        solution = client.solve(3)
        wait_until(
            lambda: solution.move(1) and all(r.metric("hanoi_calls_total") > 3 for r in replicas)
        )


@pytest.mark.parametrize(
    "settings",
    [
        {"address": "nowhere"},
        {"address": "a:1,"},
        {"address": ["a:1"]},
        {"timeout": 0},
        {"timeout": 1e10},
        {"give_up_after": float("nan")},
    ],
)
def test_bad_settings(settings):
    with pytest.raises(InvalidInputError):
        Client(**settings)


def test_columns_over_several_calls(start_server):
    async def awaited():
        async with AsyncClient(server.address) as client:
            return await (await client.solve(64)).columns_at(numbers)

    server, numbers = start_server(), np.random.default_rng(1).integers(1, 2**64, 300_000, "uint64")
    with Client(server.address) as client:
        for found in (client.solve(64).columns_at(numbers), asyncio.run(awaited())):
            np.testing.assert_equal(found, solve(64).columns_at(numbers))
    # Each client begins with a small call, and soon makes them of the full size.
    assert 6 <= server.metric("hanoi_calls_total", method="BatchGetColumns") < 40


@pytest.mark.slow
@pytest.mark.parametrize("puzzle", [{"disks": 1_000}, {"disks": 60, "rules": "cyclic"}], ids=str)
@pytest.mark.parametrize(("bits", "count"), [(63, 140_000), (80, 25_000)])
def test_columns_keep_within_the_limit_on_a_batch(server, puzzle, bits, count):
    numbers = range(2**bits, 2**bits + count)
    with Client(server.address, timeout=1_000) as client:  # which allows the largest calls
        found = client.solve(**puzzle).columns_at(numbers)
    sample = solve(**puzzle).columns_at(numbers[::97])
    np.testing.assert_equal({name: column[::97] for name, column in found.items()}, sample)
