"""What is special to the asyncio client: event loops, and Python's habits that cannot await."""

import asyncio
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from hanoi_client import AsyncClient, AsyncSolution
from hanoi_core import InvalidInputError, Solution, solve, verify

LOOP_AFTER_LOOP = """
import asyncio, sys
from hanoi_client import AsyncClient
client = AsyncClient(sys.argv[1], timeout=5)
solution = asyncio.run(client.solve(64))
async def disks():
    return [move.disk async for move in solution.moves(1, 4)]
for _ in range(3):
    print(asyncio.run(solution.move(2**63)).disk, asyncio.run(disks()))
asyncio.run(client.close())
"""


def test_a_client_made_outside_any_loop_serves_one_loop_after_another(server):
    command = [sys.executable, "-c", LOOP_AFTER_LOOP, server.address]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr, done.returncode) == ("64 [1, 2, 1, 3]\n" * 3, "", 0)


def test_a_second_loop_is_refused_while_the_first_is_open(server):
    client = AsyncClient(server.address)
    with closing(asyncio.new_event_loop()) as first:
        solution = first.run_until_complete(client.solve(3))
        with pytest.raises(InvalidInputError, match="another event loop"):
            asyncio.run(solution.move(4))
        assert first.run_until_complete(solution.move(4)).disk == 3
        first.run_until_complete(client.close())


def test_habits_that_cannot_await_are_refused_at_once(server):
    async def solved():
        async with AsyncClient(server.address) as client:
            return await client.solve(64)

    solution, local = asyncio.run(solved()), solve(64)
    habits = [list, sorted, np.array, lambda s: local.move(2**63) in s, lambda s: local.goal in s]
    for habit in habits:
        with pytest.raises(TypeError, match=r"async for.*locate"):
            habit(solution)
    assert "64 disks" in repr(solution)
    assert solution
    for habit, member in [
        (lambda s: s[0], r"move\(number\)"),
        (lambda s: s[:3], r"moves\(first, last\)"),
        (reversed, r"move\(number\)"),
        (len, "total_moves"),
    ]:
        with pytest.raises(TypeError, match=member):
            habit(solution)


def test_it_shares_what_needs_no_server_and_can_be_verified_against(server):
    async def solved():
        async with AsyncClient(server.address) as client:
            solution = await client.solve(3, rules="cyclic")
            return solution, [move async for move in solution]

    solution, moves = asyncio.run(solved())  # The client is closed from here on.
    assert verify(solution, moves).optimal
    assert verify(solution, [(1, 3)]).illegal
    assert solution.placements_at([0, len(moves)]).tolist() == [[1, 1, 1], [3, 3, 3]]
    assert solution.best_move(solution.start) == moves[0]
    with pytest.raises(TypeError, match="async for"):
        verify(solution, solution)


def test_it_lacks_only_to_arrow():
    def members(kind):
        return {name for name in dir(kind) if not name.startswith("_")}

    assert members(Solution) ^ members(AsyncSolution) == {"to_arrow"}
