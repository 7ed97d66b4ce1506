"""Searches on a server: their limit, their queue, and their end."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from socket import create_connection

import grpc
import pytest

from hanoi_api.messages import encode_position
from hanoi_api.transport.address import parse_address
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client
from hanoi_core import InvalidInputError, Position, solve
from hanoi_core.limits import most_searched_disks
from tests.support.processes import wait_until
from tests.support.requests import ONE_MOVE, SHORT, Health, code_of, health
from tests.support.web import WITH_HTTP, get

pytestmark = pytest.mark.slow
Code = grpc.StatusCode
METHODS = pb.DESCRIPTOR.services_by_name["HanoiService"].methods


def scattered(disks, seed, largest_on=1):
    pegs = random.Random(seed).choices([1, 2, 3, 4], k=disks - 1)
    return Position.from_placement([*pegs, largest_on], pegs=4)


def goal(disks, seed):
    """Each seed's needs a search of its own, in which every disk must move."""
    return scattered(disks, seed, largest_on=2)


def puzzle(disks, seed):
    return {"disks": disks, "pegs": 4, "goal": encode_position(goal(disks, seed))}


def query(disks, seed):
    return f"disks={disks}&pegs=4&goal={goal(disks, seed)}"


def begin(stub, method, disks, seed):
    """Begins a call of any method, and gives a function that waits for its status."""
    fields = {
        "GetMove": {"number": "1"},
        "BatchGetMoves": {"numbers": ["1"]},
        "BatchGetColumns": {"numbers": (1).to_bytes(8, "little")},
        "BatchGetPlacements": {"numbers": (1).to_bytes(8, "little")},
        "BatchGetBestMoves": {"placements": bytes(scattered(disks, -1).placement)},
        "GetPosition": {"after": "1"},
        "LocatePosition": {"position": encode_position(scattered(disks, -1))},
    }.get(method.name, {})
    request = getattr(pb, f"{method.name}Request")(puzzle=puzzle(disks, seed), **fields)
    call = getattr(stub, method.name)
    if method.server_streaming:
        return partial(code_of, call(request, timeout=60))
    return call.future(request, timeout=60).code


def paths(disks):
    ends = ["info?", "move?number=1&", "moves?", "counts?", "position?after=1&"]
    ends.append(f"locate?position={scattered(disks, -1)}&")
    return [f"/v1/{end}{query(disks, seed)}" for seed, end in enumerate(ends, 100)]


def test_every_rpc_and_route_searches_up_to_the_limit_and_no_further(start_server):
    server = start_server(*WITH_HTTP, "--max-search", 4**6 * 6)
    with grpc.insecure_channel(server.address) as channel:
        stub = HanoiServiceStub(channel)
        for disks, code, status in [(6, Code.OK, 200), (7, Code.INVALID_ARGUMENT, 400)]:
            assert {begin(stub, one, disks, seed)() for seed, one in enumerate(METHODS)} == {code}
            assert {get(server.http_address, path).status for path in paths(disks)} == {status}
    assert server.metric("hanoi_calls_total") == 2 * (len(METHODS) + 6)  # a second try is no call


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
        wait_until(lambda: server.metric("hanoi_queued_calls") == 8)

        assert (health(channel), code_of(stub.StreamBlocks(SHORT))) == (Health.SERVING, Code.OK)
        assert stub.GetMove(ONE_MOVE).move.disk == 3
        for path in ("/v1/moves?disks=3", "/v1/info?disks=3", "/v1/info?disks=1000"):
            assert get(server.http_address, path).status == 200
        assert server.metric("hanoi_queued_calls") == 8

        for call in calls:
            call.cancel()
        callers.close()
        wait_until(lambda: server.metric("hanoi_calls_total", status="CANCELLED") == 8)


def test_hundreds_of_callers_wait_for_one_search(start_server):
    server = start_server(*WITH_HTTP, "--max-search", "2e8")
    with grpc.insecure_channel(server.address) as channel, ThreadPoolExecutor(50) as pool:
        stub, path = HanoiServiceStub(channel), f"/v1/info?{query(12, 1)}"
        # These searches keep the others waiting until all have come.
        ahead = [
            stub.GetSolution.future(pb.GetSolutionRequest(puzzle=puzzle(12, seed)))
            for seed in range(2, 20)
        ]
        wait_until(lambda: server.metric("hanoi_queued_calls") > 10)
        first = stub.GetSolution.future(pb.GetSolutionRequest(puzzle=puzzle(12, 1)))
        answers = [pool.submit(get, server.http_address, path) for _ in range(50)]
        calls = [begin(stub, method, 12, 1) for method in [*METHODS] * 30]
        wait_until(lambda: server.metric("hanoi_queued_calls") > len(calls) + 50)
        for call in (first, *ahead):
            call.cancel()
        assert {wait_for_status() for wait_for_status in calls} == {Code.OK}
        assert {answer.result().status for answer in answers} == {200}


def test_max_search_is_capped(start_server):
    assert most_searched_disks(4, 10**12) == 12
    server = start_server("--max-search", "1e12")
    two_goals = {
        "placements": bytes([1] * 24),
        "goals": bytes([*goal(12, 1).placement, *goal(12, 2).placement]),
    }
    with grpc.insecure_channel(server.address) as channel:
        stub = HanoiServiceStub(channel)
        assert begin(stub, METHODS[0], 13, 1)() is Code.INVALID_ARGUMENT
        request = pb.BatchGetBestMovesRequest(puzzle={"disks": 12, "pegs": 4}, **two_goals)
        assert stub.BatchGetBestMoves.future(request).code() is Code.INVALID_ARGUMENT


def test_a_client_says_how_to_get_a_search_that_the_server_refuses(start_server):
    server = start_server("--max-search", 0)
    with Client(server.address) as client, pytest.raises(InvalidInputError, match="--max-search"):
        client.solve(3, pegs=4, rules="cyclic")
    assert server.metric("hanoi_calls_total") == 1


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
