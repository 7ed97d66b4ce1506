"""A server's answer never depends on what it was asked before."""

from hanoi_api.messages import decode_move, encode_puzzle
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client import Client
from hanoi_core import solve

# Each differs from the first in one thing only.
PUZZLES = [
    {"disks": 4},
    {"disks": 5},
    {"disks": 4, "pegs": 4, "target": 3},
    {"disks": 4, "source": 2},
    {"disks": 4, "target": 2},
    {"disks": 4, "start": "4,3/2,1/"},
    {"disks": 4, "goal": "/2,1/4,3"},
    {"disks": 4, "rules": "cyclic"},
    {"disks": 4, "rules": "adjacent"},
]


def test_small_solutions_are_kept_apart(stub):
    for puzzle in PUZZLES * 2:
        local = solve(**puzzle)
        for move in local:
            request = pb.GetMoveRequest(puzzle=encode_puzzle(local.puzzle), number=str(move.number))
            assert decode_move(stub.GetMove(request).move) == move


def test_compressed_frames_are_kept_apart(server):
    def joined(solution, first):
        blocks = list(solution.blocks(first, first + 2**20, with_disks=True))
        return b"".join(b.packed for b in blocks), b"".join(b.disks for b in blocks)

    # Frames of one length differ by their pegs, or only by the move that joins two patterns.
    puzzles = [{"disks": 40}, {"disks": 41}, {"disks": 40, "source": 2}, {"disks": 40, "target": 2}]
    with Client(server.address) as client:
        for puzzle in puzzles:
            for first in (1, 2**30 - 2**19 + 1):
                is_same = joined(client.solve(**puzzle), first) == joined(solve(**puzzle), first)
                assert is_same, (puzzle, first)
