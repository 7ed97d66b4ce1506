"""Whatever a server sends, a gap or a repeat is never passed on."""

import asyncio
import zlib

import grpc
import pytest

from hanoi_api.transport.frames import zstd
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client import AsyncClient, Client, ServerError
from hanoi_core import InvalidInputError, OutOfRangeError
from tests.support.network import stand_in
from tests.support.requests import Solving


class Scripted(Solving):
    """Sends moves 1 and 2, and then a wrong block or a status."""

    def __init__(self, then):
        self.calls, self._then = 0, then

    def GetMove(self, request, context):
        return pb.GetMoveResponse(move={"number": "2", "disk": 2, "source": 1, "target": 2})

    def CountMoves(self, request, context):
        return pb.CountMovesResponse(counts=[{"disk": 1, "source": 1, "target": 3, "count": "6"}])

    def StreamBlocks(self, request, context):
        self.calls += 1
        yield pb.StreamBlocksResponse(first="1", packed=b"\x13\x12")
        if isinstance(self._then, grpc.StatusCode):
            context.abort(self._then, "no")
        if self._then:
            yield pb.StreamBlocksResponse(**self._then)


def frames(*packed, disks=(), damage=0):
    crc = zlib.crc32(b"".join([*packed, *disks])) ^ damage
    return {"first": "3", "packed_frames": packed, "disks_frames": disks, "frames_crc32": crc}


ONE = zstd.compress(b"\x32")


def read_blocking(address, received):
    with Client(address) as client:
        received.extend(client.solve(3).blocks())


def read_async(address, received):
    async def read():
        async with AsyncClient(address) as client:
            async for block in (await client.solve(3)).blocks():
                received.append(block)

    asyncio.run(read())


@pytest.mark.parametrize("read", [read_blocking, read_async])
@pytest.mark.parametrize(
    ("then", "error", "words"),
    [
        ({"first": "4", "packed": b"\x13"}, ServerError, "out of turn; the next move is 3"),
        ({"first": "2", "packed": b"\x12"}, ServerError, "out of turn; the next move is 3"),
        ({"first": "3", "packed": b"\x32" * 6}, ServerError, "does not fit"),
        ({"first": "3", "packed": b"\x32", "disks": b"\1"}, ServerError, "disk column"),
        (frames(ONE, damage=1), ServerError, "damaged frame.*the next move is 3"),
        (frames(ONE[:-1]), ServerError, "damaged frame"),
        (frames(ONE + ONE), ServerError, "damaged frame"),
        (frames(b"no frame"), ServerError, "damaged"),
        (frames(zstd.compress(bytes(2**20 + 1))), ServerError, "too large|over 1,048,576"),
        (frames(zstd.compress(bytes(2**26))), ServerError, "too large|over 1,048,576"),
        (frames(zstd.compress(b"")), ServerError, "does not fit"),
        (frames(ONE, disks=[ONE]), ServerError, "disk column"),
        (frames(ONE) | {"packed": b"\x32"}, ServerError, "both"),
        ({"first": "3", "packed": b"\x32", "rules": "cyclic"}, ServerError, "other rules.*is 3"),
        (None, ServerError, "early"),
        (grpc.StatusCode.PERMISSION_DENIED, ServerError, "PERMISSION_DENIED"),
        (grpc.StatusCode.INVALID_ARGUMENT, InvalidInputError, "no"),
        (grpc.StatusCode.OUT_OF_RANGE, OutOfRangeError, "no"),
    ],
)
def test_wrong_streams_fail_and_are_not_retried(read, then, error, words):
    servicer, received = Scripted(then), []
    with stand_in(servicer) as address, pytest.raises(error, match=words):
        read(address, received)
    assert ([block.packed for block in received], servicer.calls) == ([b"\x13\x12"], 1)


@pytest.mark.parametrize("read", [read_blocking, read_async])
@pytest.mark.parametrize(
    ("resumed", "words"),
    [
        ({"first": "1", "packed": b"\x13"}, "out of turn"),
        ({"first": "3", "packed": b"\x32", "rules": "cyclic"}, "other rules"),
        (frames(ONE, damage=1), "checksum"),
        (None, "early"),
    ],
)
def test_a_stream_that_is_resumed_after_two_failures_is_checked_as_before(read, resumed, words):
    class Recovering(Solving):
        def StreamBlocks(self, request, context):
            asked.append(request.range.first)
            if len(asked) == 1:
                yield pb.StreamBlocksResponse(first="1", packed=b"\x13\x12")
            if len(asked) < 3:
                context.abort(grpc.StatusCode.UNAVAILABLE, "down")
            if resumed:
                yield pb.StreamBlocksResponse(**resumed)

    asked, received = [], []
    with stand_in(Recovering()) as address, pytest.raises(ServerError, match=words) as caught:
        read(address, received)
    assert (asked, len(received), caught.value.next_move) == (["1", "3", "3"], 1, 3)


def test_a_repeated_frame_is_checked_each_time():
    class Repeating(Scripted):
        def StreamBlocks(self, request, context):
            for first, damage in [("1", 0), ("2", 0), ("3", 1)]:
                yield pb.StreamBlocksResponse(**frames(ONE, damage=damage) | {"first": first})

    received = []
    with stand_in(Repeating(None)) as address, pytest.raises(ServerError, match="checksum"):
        read_blocking(address, received)
    assert [block.first for block in received] == [1, 2]


def test_the_classic_stream_is_a_few_decoded_frames(server):
    with Client(server.address) as client:
        blocks = list(client.solve(64).blocks(2**63, 2**63 + 10**8))
    assert len({id(block.packed) for block in blocks}) < len(blocks) / 8


def test_an_answer_to_another_question_is_an_error():
    with stand_in(Scripted(None)) as address, Client(address) as client:
        solution = client.solve(3)
        with pytest.raises(ServerError, match="not the moves"):
            solution.move(1)
        with pytest.raises(ServerError, match="do not add up"):
            solution.counts()
        with pytest.raises(ServerError, match="other rules than cyclic"):
            client.solve(3, rules="cyclic")  # the stand-in never names its rules
        with pytest.raises(ServerError, match="UNIMPLEMENTED"):
            solution.columns_at([1])
