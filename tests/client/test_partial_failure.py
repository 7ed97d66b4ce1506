"""Look-ups and connections where only some of the way is broken."""

import asyncio
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
import numpy as np
import pytest

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import AsyncClient, Client, ServerError
from hanoi_core import solve
from hanoi_server import service
from tests.support.network import nginx, stand_in
from tests.support.processes import hanoi, wait_until
from tests.support.relay import Relay
from tests.support.requests import ONE_MOVE, Solving

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("way", ["direct", "nginx"])
def test_a_cheap_lookup_leaves_a_frozen_replica(start_server, tmp_path, way):
    replicas = start_server(), start_server()

    async def ask(address):
        with Client(address, timeout=8) as client:  # keepalive alone would take 15 s
            async with AsyncClient(address, timeout=8) as other:
                blocking, awaited = client.solve(3), await other.solve(3)
                wait_until(
                    lambda: (
                        blocking.move(1) and all(r.metric("hanoi_calls_total") for r in replicas)
                    )
                )
                replicas[0].process.send_signal(signal.SIGSTOP)
                for _ in range(2):
                    assert blocking.moves_at([4])[0].disk == 3
                for _ in range(2):
                    assert (await awaited.move(4)).disk == 3

    if way == "direct":
        asyncio.run(ask(",".join(replica.address for replica in replicas)))
    else:
        with nginx(tmp_path, replicas) as address:
            asyncio.run(ask(address))


def test_nginx_keeps_its_connections_and_leaves_a_frozen_replica(start_server, tmp_path):
    frozen = start_server()
    with (
        Relay(start_server()) as relay,
        nginx(tmp_path, [frozen, relay]) as address,
        grpc.insecure_channel(address) as channel,
    ):
        stub = HanoiServiceStub(channel)
        frozen.process.send_signal(signal.SIGSTOP)
        assert {stub.GetMove(ONE_MOVE, timeout=10).move.disk for _ in range(30)} == {3}
    assert relay.connections < 5


class Slow(Solving):
    def __init__(self, batches):
        self._batches = batches

    def BatchGetMoves(self, request, context):
        self._batches.append(request)
        time.sleep(3.5)  # longer than the client or nginx would wait for a cheap look-up
        return self.answer(service.batch_get_moves, request)


@pytest.mark.parametrize("way", ["direct", "nginx"])
def test_a_costly_lookup_that_is_slow_is_not_multiplied(tmp_path, way):
    batches = []
    with ExitStack() as stack:
        addresses = [stack.enter_context(stand_in(Slow(batches))) for _ in range(2)]
        if way == "nginx":
            addresses = [stack.enter_context(nginx(tmp_path, addresses))]
        client = stack.enter_context(Client(",".join(addresses), timeout=60))
        assert len(client.solve(10_000).moves_at(range(1, 101))) == 100
    assert len(batches) == 1


def test_columns_cross_a_slow_uplink_once(server):
    numbers = np.arange(1, 2**17 + 1, dtype=np.uint64) << np.uint64(40)
    # One call would need 4 s, and would be given up after a quarter of the 10.
    with Relay(server, bits_up=8 * 250_000) as relay, Client(relay.address) as client:
        np.testing.assert_equal(client.solve(64).columns_at(numbers), solve(64).columns_at(numbers))
    assert relay.bytes_up < 1.5 * numbers.nbytes


def test_a_column_of_the_wrong_length_is_an_error():
    class Short(Solving):
        def BatchGetColumns(self, request, context):
            return pb.BatchGetColumnsResponse(packed=b"\x12", disks=b"\1\0")

    with stand_in(Short()) as address, Client(address) as client:
        solution = client.solve(64)
        with pytest.raises(ServerError, match="wrong length"):
            solution.columns_at([1, 2])


def test_either_end_works_on_a_python_without_zstd(server, start_server, tmp_path):
    hide = "import sys; sys.modules['backports.zstd'] = sys.modules['compression.zstd'] = None"
    (tmp_path / "sitecustomize.py").write_text(hide)
    without = {"PYTHONPATH": str(tmp_path)}
    command, expected = ["moves", 18, "--format", "pairs"], 2**18 - 1
    lines = hanoi(*command).stdout
    for end, variables in [(start_server(env=without), {}), (server, without)]:
        with Relay(end) as relay:
            done = hanoi(*command, "--server", relay.address, env=os.environ | variables)
        assert (done.stdout == lines, relay.bytes_down > expected) == (True, True)


def test_an_unanswered_connection_does_not_hide_the_server(server):
    with Relay(server, unanswered=1) as relay, Client(relay.address) as client:
        client._has_reached = True  # so that it has 10 s, against gRPC's own 20 s for a connection
        assert client.solve(3).total_moves == 7
    assert relay.connections == 2


def test_a_list_of_addresses_never_goes_to_a_proxy(server, monkeypatch):
    with Relay(server, unanswered=100) as proxy:
        monkeypatch.setenv("grpc_proxy", f"http://{proxy.address}")
        # 127.1 is loopback too, but is not recognised as such.
        done = hanoi("info", 3, "--server", f"127.1:{server.port},{server.address}")
    assert (done.returncode, proxy.connections) == (0, 0)


def test_old_connections_are_renewed_and_keep_their_streams(start_server):
    server = start_server("--max-connection-age", 1)
    with Relay(server) as relay, Client(relay.address, window_bytes=1 << 14) as client:
        solution = client.solve(64)
        blocks = solution.blocks()
        next(blocks)
        wait_until(lambda: solution.move(1) and relay.connections > 2)
        assert next(block for block in blocks if block.first > 10**7)
        assert server.metric("hanoi_open_streams") == 1
        assert server.metric("hanoi_calls_total", method="StreamBlocks") == 0


@pytest.mark.parametrize("method", ["moves", "steps"])
def test_the_async_client_lets_other_tasks_run(server, method):
    async def moves_before_another_task():
        async with AsyncClient(server.address) as client:
            moves, ran = getattr(await client.solve(64), method)(), []
            await anext(moves)
            asyncio.get_running_loop().call_soon(ran.append, True)
            async for move in moves:
                if ran:
                    return move.number

    assert asyncio.run(moves_before_another_task()) <= 1001


def test_closing_from_another_thread_is_a_server_error(server):
    def read(solution, begun, reached):
        for block in solution.blocks():
            reached.append(block.first + len(block.packed))
            begun.set()

    def look_up(solution):
        while solution.move(1):
            pass

    with ThreadPoolExecutor(2) as pool:
        for _ in range(40):
            with Client(server.address, window_bytes=1 << 14) as client:
                solution, begun, reached = client.solve(64), threading.Event(), []
                errors = pool.submit(read, solution, begun, reached), pool.submit(look_up, solution)
                assert begun.wait(20)
            errors = [call.exception(20) for call in errors]
            assert [(type(error), "closed" in str(error)) for error in errors] == [
                (ServerError, True)
            ] * 2
            assert errors[0].next_move == reached[-1]
