"""Streams across real failures."""

import asyncio
import signal
from contextlib import ExitStack
from itertools import islice

import grpc
import pytest

from hanoi_client import AsyncClient, Client, ServerError
from hanoi_core import solve
from tests.support.network import Authority, nginx
from tests.support.oracles import checksum
from tests.support.processes import free_port, hanoi, wait_until

pytestmark = pytest.mark.slow
FIRST = 2**63 - 10**6
# The smallest window: with the usual one, billions of moves are on their way before any failure.
SMALL = {"window_bytes": 1 << 14}


class Reader:
    """An endless stream, checked against the local solution."""

    def __init__(self, client):
        self._blocks, self._crc, self._next = client.solve(64).blocks(FIRST), 0, FIRST
        self._read(1)

    def _read(self, blocks):
        for block in islice(self._blocks, blocks):
            self._crc, self._next = checksum([block], self._crc), block.first + len(block.packed)

    def read_until(self, resumed):
        while not resumed():
            self._read(200)
        self._read(200)
        assert self._crc == checksum(solve(64).blocks(FIRST, self._next - 1))


def streams(replica):
    return replica.metric("hanoi_open_streams")


@pytest.fixture(params=["direct", "tls", "nginx"])
def replicas_and_client(request, start_server, tmp_path):
    flags, credentials = ["--grace", 1], None
    if request.param == "tls":
        authority = Authority(tmp_path / "authority")
        flags += authority.server_flags()
        credentials = grpc.ssl_channel_credentials(authority.path.read_bytes())
    replicas = [start_server(*flags), start_server(*flags)]
    with ExitStack() as stack:
        address = ",".join(replica.address for replica in replicas)
        if request.param == "nginx":
            address = stack.enter_context(nginx(tmp_path, replicas))
        yield replicas, stack.enter_context(Client(address, credentials=credentials, **SMALL))


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP], ids=str)
def test_a_stream_outlives_its_replica(replicas_and_client, fate):
    replicas, client = replicas_and_client
    reader = Reader(client)
    spare, serving = sorted(replicas, key=streams)
    serving.process.send_signal(fate)
    reader.read_until(lambda: streams(spare))


def test_a_stream_outlives_a_restart_of_every_replica(replicas_and_client):
    replicas, client = replicas_and_client
    reader = Reader(client)
    for replica in replicas:
        replica.kill()
    replicas[0].start()
    reader.read_until(lambda: streams(replicas[0]))


def test_a_reader_behind_nginx_loses_nothing_by_pausing(start_server, tmp_path):
    replicas = [start_server(), start_server()]
    with nginx(tmp_path, replicas) as address, Client(address, **SMALL) as client:
        reader = Reader(client)
        # nginx stops reading too, so in the end the replica takes it for dead.
        wait_until(lambda: not any(map(streams, replicas)), seconds=100)
        reader.read_until(lambda: any(map(streams, replicas)))


def test_the_async_client_waits_for_a_restart(start_server):
    server, last = start_server(), FIRST + 10**7

    async def read():
        crc, restart = 0, None
        async with AsyncClient(server.address, **SMALL) as client:
            async for block in (await client.solve(64)).blocks(FIRST, last):
                crc = checksum([block], crc)
                if restart is None:
                    server.kill()
                    restart = asyncio.create_task(asyncio.to_thread(server.start))
        await restart
        return crc

    assert asyncio.run(read()) == checksum(solve(64).blocks(FIRST, last))
    assert server.metric("hanoi_moves_sent_total") > 0


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=str)
def test_giving_up_names_the_next_move(start_server, fate):
    server = start_server()
    with Client(server.address, give_up_after=1, timeout=1, **SMALL) as client:
        solution = client.solve(64)
        blocks = solution.blocks(FIRST)
        received = [next(blocks)]
        server.process.send_signal(fate)
        with pytest.raises(ServerError, match=server.address) as caught:
            received.extend(blocks)
        assert caught.value.next_move == FIRST + sum(len(block.packed) for block in received)
        assert str(caught.value.next_move) in str(caught.value)
        with pytest.raises(ServerError):
            solution.move(1)


def test_a_first_connection_that_fails_gives_the_address_and_the_cause():
    address = f"127.0.0.1:{free_port()}"
    done = hanoi("move", 3, 1, "--server", address)
    assert (done.returncode, done.stdout) == (3, "")
    assert address in done.stderr
    assert "refused" in done.stderr
