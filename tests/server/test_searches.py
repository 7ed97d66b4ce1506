"""Searches on a server: their limit, their queue, and their end."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from socket import create_connection

import grpc
import pytest

from hanoi_api.messages import encode_position
from hanoi_api.transport.address import parse_address
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_core import Position, solve
from tests.support.processes import wait_until
from tests.support.requests import ONE_MOVE, SHORT, Health, code_of, health
from tests.support.web import WITH_HTTP, get

pytestmark = pytest.mark.slow
Code = grpc.StatusCode
METHODS = pb.DESCRIPTOR.services_by_name["HanoiService"].methods


def scattered(disks, seed):
    return Position.from_placement(random.Random(seed).choices([1, 2, 3, 4], k=disks), pegs=4)


def puzzle(disks, seed):
    """Each seed has a goal of its own, and so needs a search of its own."""
    return {"disks": disks, "pegs": 4, "goal": encode_position(scattered(disks, seed))}


def query(disks, seed):
    return f"disks={disks}&pegs=4&goal={scattered(disks, seed)}"


def ask(stub, method, disks, seed):
    """The status of a call of any method."""
    fields = {
        "GetMove": {"number": "1"},
        "BatchGetMoves": {"numbers": ["1"]},
        "BatchGetColumns": {"numbers": (1).to_bytes(8, "little")},
        "GetPosition": {"after": "1"},
        "LocatePosition": {"position": encode_position(scattered(disks, -1))},
    }.get(method.name, {})
    request = getattr(pb, f"{method.name}Request")(puzzle=puzzle(disks, seed), **fields)
    call = getattr(stub, method.name)
    return code_of(call(request)) if method.server_streaming else call.future(request).code()


def paths(disks):
    ends = ["info?", "move?number=1&", "moves?", "position?after=1&"]
    ends.append(f"locate?position={scattered(disks, -1)}&")
    return [f"/v1/{end}{query(disks, seed)}" for seed, end in enumerate(ends, 100)]


def test_every_rpc_and_route_searches_up_to_the_limit_and_no_further(start_server):
    server = start_server(*WITH_HTTP, "--max-search", 4**6 * 6)
    with grpc.insecure_channel(server.address) as channel:
        stub = HanoiServiceStub(channel)
        for disks, code, status in [(6, Code.OK, 200), (7, Code.INVALID_ARGUMENT, 400)]:
            assert {ask(stub, one, disks, seed) for seed, one in enumerate(METHODS)} == {code}
            assert {get(server.http_address, path).status for path in paths(disks)} == {status}
    assert server.metric("hanoi_calls_total") == 2 * (len(METHODS) + 5)  # a second try is no call


@pytest.mark.parametrize(("disks", "is_known"), [(8, True), (12, False)])
def test_by_default_a_long_search_is_not_made_and_the_distance_is_unknown(server, disks, is_known):
    board = scattered(disks, 1)
    located = get(server.http_address, f"/v1/locate?disks={disks}&pegs=4&position={board}")
    distance = str(solve(disks, pegs=4).moves_to_goal(board)) if is_known else None
    assert json.loads(located.body)["moves_to_goal"] == distance


def test_searches_wait_only_for_each_other_and_end_with_their_callers(start_server):
    server = start_server(*WITH_HTTP, "--max-search", "2e8")
    with grpc.insecure_channel(server.address) as channel, ExitStack() as callers:
        stub = HanoiServiceStub(channel)
        calls = [
            stub.GetSolution.future(pb.GetSolutionRequest(puzzle=puzzle(12, 1))),
            stub.StreamBlocks(pb.StreamBlocksRequest(puzzle=puzzle(12, 2))),
        ]
        for path in paths(12):
            client = callers.enter_context(create_connection(parse_address(server.http_address)))
            client.sendall(f"GET {path} HTTP/1.0\r\n\r\n".encode())
        wait_until(lambda: server.metric("hanoi_queued_calls") == 7)

        assert (health(channel), code_of(stub.StreamBlocks(SHORT))) == (Health.SERVING, Code.OK)
        assert stub.GetMove(ONE_MOVE).move.disk == 3
        for path in ("/v1/moves?disks=3", "/v1/info?disks=3", "/v1/info?disks=1000"):
            assert get(server.http_address, path).status == 200
        assert server.metric("hanoi_queued_calls") == 7

        for call in calls:
            call.cancel()
        callers.close()
        wait_until(lambda: server.metric("hanoi_calls_total", status="CANCELLED") == 7)


def test_stopping_ends_a_search(start_server):
    server = start_server(*WITH_HTTP, "--max-search", "2e8")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(get, server.http_address, paths(12)[0])
        wait_until(lambda: server.metric("hanoi_queued_calls") == 1)
        server.process.terminate()
    assert (answer.result().status, server.process.wait(30)) == (503, 0)


def test_a_long_name_of_the_rules_counts_towards_a_messages_size(stub):
    moves = [f"{one}{other}" for one in "ABCDEF" for other in "ABCDEF" if one != other]
    wanted = {"disks": 5, "pegs": 6, "rules": ",".join(moves[1:])}
    request = pb.StreamBlocksRequest(puzzle=wanted, max_bytes=120, with_disks=True)
    assert max(block.ByteSize() for block in stub.StreamBlocks(request)) <= 120
