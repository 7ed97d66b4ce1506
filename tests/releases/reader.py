"""Asks a server every kind of question through both clients of the version that runs it."""

import asyncio
import sys
import zlib

from hanoi_client import AsyncClient, Client
from hanoi_core import solve

PUZZLES = [
    {"disks": 64},
    {"disks": 10_000, "source": 2},
    {"disks": 300, "pegs": 4},
    {"disks": 3, "start": [[3], [], [2, 1]], "goal": [[2, 1], [], [3]]},
]


def ends(solution, count):
    first = solution.total_moves // 3
    return first, min(solution.total_moves, first + count)


def answers(solution):
    first, last = ends(solution, 3)
    board, packed, disks = solution.position(first), 0, 0
    for block in solution.blocks(*ends(solution, 3_000_000), with_disks=True):
        packed, disks = zlib.crc32(block.packed, packed), zlib.crc32(block.disks, disks)
    return [
        *(solution.total_moves, solution.start, solution.goal, solution.proven_shortest),
        *(
            solution.move(first),
            solution.moves_at([last, first]),
            list(solution.steps(first, last)),
        ),
        *(board, solution.locate(board), packed, disks),
        # On more pegs, the releases do not know it.
        solution.moves_to_goal(board) if board.pegs == 3 else None,
    ]


async def moves(address, puzzle):
    async with AsyncClient(address) as client:
        solution = await client.solve(**puzzle)
        return [move async for move in solution.moves(*ends(solution, 100))]


with Client(sys.argv[1]) as client:
    for puzzle in PUZZLES:
        local = solve(**puzzle)
        assert answers(client.solve(**puzzle)) == answers(local), puzzle
        assert asyncio.run(moves(sys.argv[1], puzzle)) == list(local.moves(*ends(local, 100)))
        print(zlib.crc32(repr(answers(local)).encode()))
