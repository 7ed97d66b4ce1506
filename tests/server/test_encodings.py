"""Messages that we put together ourselves, against protobuf's encoder and another zstd library."""

import zlib

import pyarrow
import pytest

from hanoi_api.messages import decode_puzzle, encode_move
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import solve
from hanoi_core.local import LocalSolution
from hanoi_server import compressed
from hanoi_server.moves_encoder import encode_moves
from hanoi_server.service import stream_blocks
from tests.support.requests import solution_of


@pytest.mark.parametrize(
    ("puzzle", "first"),
    [
        ({"disks": 12}, 1),
        ({"disks": 20}, 9000),
        ({"disks": 64}, 10**18 - 1200),
        *(({"disks": 10_000}, 2**bits - 30) for bits in (126, 127, 128, 255, 390, 9999)),
        ({"disks": 10_000, "pegs": 15}, 1),
        ({"disks": 3000, "pegs": 9}, 5000),
    ],
    ids=lambda value: str(value)[:20],
)
def test_streamed_moves_are_what_protobuf_would_write(puzzle, first):
    solution = solve(**puzzle)
    last = first + (2500 if first < 2**64 else 60)
    [block] = solution.blocks(first, last, with_disks=True)
    expected = pb.StreamMovesResponse(moves=map(encode_move, solution.moves(first, last)))
    assert encode_moves(block) == expected.SerializeToString()


def decoded(frame):
    return pyarrow.input_stream(pyarrow.py_buffer(frame), "zstd").read()


@pytest.mark.parametrize("with_disks", [False, True])
@pytest.mark.parametrize("max_bytes", [0, 2**14, 2**18, 3 * 2**18])
@pytest.mark.parametrize(
    "puzzle",
    [
        {"disks": 10_000},
        {"disks": 22},
        {"disks": 64, "rules": "cyclic"},
        {"disks": 10_000, "pegs": 4},
    ],
    ids=str,
)
def test_frames_hold_the_plain_bytes_within_the_limits(puzzle, max_bytes, with_disks):
    solution = LocalSolution(decode_puzzle(pb.Puzzle(**puzzle)))
    first = solution.total_moves // 3
    last, limit = first + 1_500_000, max_bytes or 2**20
    request = pb.StreamBlocksRequest(
        puzzle=puzzle,
        range={"first": str(first), "last": str(last)},
        with_disks=with_disks,
        max_bytes=max_bytes,
        accept_zstd=True,
    )
    packed, disks = bytearray(), bytearray()
    for data, moves in stream_blocks(request, solution_of(request)):
        message = pb.StreamBlocksResponse.FromString(data)
        assert (len(data) <= limit, int(message.first)) == (True, first + len(packed))
        frames = [*message.packed_frames, *message.disks_frames]
        assert zlib.crc32(b"".join(frames)) == message.frames_crc32
        parts = list(map(decoded, message.packed_frames))
        assert sum(map(len, parts)) == moves
        assert max(map(len, parts)) * (3 if with_disks else 1) <= limit
        packed += b"".join(parts)
        disks += b"".join(map(decoded, message.disks_frames))
    plain = list(solution.blocks(first, last, with_disks))
    assert packed == b"".join(block.packed for block in plain)
    assert disks == b"".join(block.disks or b"" for block in plain)


def test_a_pattern_is_compressed_once(monkeypatch):
    sizes, compress = [], compressed.compress
    monkeypatch.setattr(
        compressed, "compress", lambda data, level: sizes.append(len(data)) or compress(data, level)
    )
    request = pb.StreamBlocksRequest(puzzle={"disks": 30}, accept_zstd=True)
    messages = list(stream_blocks(request, solution_of(request)))
    assert sum(moves for _, moves in messages) == 2**30 - 1
    assert sum(sizes) < 2**30 / 50
    assert sum(len(data) for data, _ in messages) < 2**30 / 500


def test_tiny_messages_stay_plain():
    request = pb.StreamBlocksRequest(puzzle={"disks": 1}, accept_zstd=True, max_bytes=100)
    [(data, _)] = stream_blocks(request, solution_of(request))
    assert pb.StreamBlocksResponse.FromString(data).packed == b"\x13"
