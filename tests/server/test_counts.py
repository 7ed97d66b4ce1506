"""Counts over gRPC and HTTP, against counting the moves one by one."""

import json
import random
from collections import Counter
from socket import create_connection

import grpc
import pytest

from hanoi_api.costs import CHEAP
from hanoi_api.messages import encode_counts, encode_puzzle
from hanoi_api.statuses import CallerGoneError
from hanoi_api.transport.address import parse_address
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client
from hanoi_core import InvalidInputError, Position, solve
from hanoi_server.counting import JSON_ENTRY_BYTES, PROTOBUF_ENTRY_BYTES, Count
from hanoi_text.records import counts_record
from tests.support.oracles import recursive
from tests.support.processes import wait_until
from tests.support.requests import ONE_MOVE
from tests.support.web import WITH_HTTP, get, problem_of

SLOW = pb.CountMovesRequest(puzzle={"disks": 10_000, "pegs": 15})


def one_by_one(moves):
    return sorted(Counter(tuple(move[-3:]) for move in moves).items())


def over_grpc(stub, puzzle, **wanted):
    request = pb.CountMovesRequest(puzzle=encode_puzzle(solve(**puzzle).puzzle), range=wanted)
    counts = stub.CountMoves(request).counts
    return [((one.disk, one.source, one.target), int(one.count)) for one in counts]


def path_of(puzzle, **wanted):
    return "/v1/counts?" + "&".join(f"{name}={value}" for name, value in (puzzle | wanted).items())


def over_http(server, puzzle, **wanted):
    counts = json.loads(get(server.http_address, path_of(puzzle, **wanted)).body)["counts"]
    assert all(isinstance(one["count"], str) for one in counts)
    return [((one["disk"], one["source"], one["target"]), int(one["count"])) for one in counts]


def test_the_whole_solution_agrees_with_the_recursive_solver(server, stub):
    expected = one_by_one(recursive(9))
    assert over_grpc(stub, {"disks": 9}) == over_http(server, {"disks": 9}) == expected


@pytest.mark.parametrize(
    "puzzle",
    [
        {"disks": 0},
        {"disks": 200},
        {"disks": 7, "start": "7,4,1/6,3/5,2", "goal": "6,5/7,2,1/4,3"},
        {"disks": 50, "rules": "cyclic"},
        {"disks": 300, "pegs": 5},
        {"disks": 5, "pegs": 4, "rules": "adjacent"},
    ],
    ids=str,
)
def test_any_range_agrees_with_its_moves(server, stub, puzzle):
    solution, draw = solve(**puzzle), random.Random(1)
    for count in (0, 1, 30, 3_000):
        first = draw.randint(1, solution.total_moves + 1)
        last = min(first + count - 1, solution.total_moves)
        expected = one_by_one(solution.moves(first, last))
        for wanted in ({"last": str(last)}, {"count": str(count)}):
            assert over_grpc(stub, puzzle, first=str(first), **wanted) == expected
            assert over_http(server, puzzle, first=first, **wanted) == expected


def test_disk_d_moves_two_to_the_n_minus_d_times(server, stub):
    for counts in (over_grpc(stub, {"disks": 1_000}), over_http(server, {"disks": 1_000})):
        by_disk = Counter()
        for (disk, _, _), count in counts:
            by_disk[disk] += count
        assert by_disk == {disk: 2 ** (1_000 - disk) for disk in range(1, 1_001)}


@pytest.mark.parametrize(
    "wanted", [{"first": "0"}, {"first": "9"}, {"last": "8"}, {"first": "5", "last": "2"}], ids=str
)
def test_a_bad_range_gets_the_error_that_its_moves_get(server, stub, wanted):
    counting = stub.CountMoves.future(pb.CountMovesRequest(puzzle={"disks": 3}, range=wanted))
    reading = stub.StreamMoves(pb.StreamMovesRequest(puzzle={"disks": 3}, range=wanted))
    assert (counting.code(), counting.details()) == (reading.code(), reading.details())
    path = path_of({"disks": 3}, **wanted)
    for_moves = problem_of(get(server.http_address, path.replace("counts", "moves")))
    assert problem_of(get(server.http_address, path)) == for_moves


def test_an_answer_that_may_be_too_large_is_refused_with_the_limit(server):
    assert "4,000,000" in problem_of(get(server.http_address, "/v1/counts?disks=1e4"))["detail"]
    with Client(server.address) as client:
        with pytest.raises(InvalidInputError, match=r"4,000,000.*shorter range"):
            client.solve(10_000).counts()
        assert sum(client.solve(10_000).counts(2**9_000, 2**9_000 + 10**30).values()) == 10**30 + 1


def scattered(disks, seed):
    return Position.from_placement(random.Random(seed).choices([1, 2, 3], k=disks), pegs=3)


@pytest.mark.parametrize(
    "puzzle",
    [
        {},
        {"start": scattered(300, 1), "goal": scattered(300, 2)},
        {"rules": "adjacent"},
        {"rules": "cyclic", "start": scattered(300, 1)},
        {"rules": "AB,BA,BC,CB,AC", "goal": scattered(300, 2)},
        {"pegs": 4},
        {"pegs": 7},
        {"pegs": 15},
    ],
    ids=range(8),
)
def test_no_answer_is_larger_than_was_foreseen(puzzle):
    solution, draw = solve(300, **puzzle), random.Random(1)
    total = solution.total_moves
    for moves in (1, 50, int(total**0.5), total // 3, total):
        first = draw.randint(1, total - moves + 1)
        count = Count(solution, first, first + moves - 1)
        counts = count.run(lambda: None)
        assert encode_counts(counts).ByteSize() <= count.most_bytes(PROTOBUF_ENTRY_BYTES)
        as_json = json.dumps(counts_record(counts)["counts"])
        assert len(as_json) <= count.most_bytes(JSON_ENTRY_BYTES)


def test_any_range_of_64_disks_is_cheap():
    assert Count(solve(64), 1, 2**64 - 1).cost <= CHEAP < Count(solve(1_000), 1, 2**999).cost


def test_the_work_stops_once_it_is_not_wanted():
    def leave():
        raise CallerGoneError

    with pytest.raises(CallerGoneError):
        Count(solve(64), 1, 2**63).run(leave)


@pytest.mark.slow
def test_long_counts_wait_in_a_queue_and_end_with_their_callers(start_server):
    server = start_server(*WITH_HTTP)
    with grpc.insecure_channel(server.address) as channel:
        stub = HanoiServiceStub(channel)
        at_work = stub.CountMoves.future(SLOW)
        wait_until(lambda: server.metric("hanoi_queued_calls") == 1)
        at_work.cancel()
        wait_until(lambda: server.metric("hanoi_calls_total") == 1)
        assert server.metric("hanoi_calls_total", status="CANCELLED") == 1

        calls = [stub.CountMoves.future(SLOW) for _ in range(20)]
        wait_until(lambda: server.metric("hanoi_queued_calls") > 10)
        with create_connection(parse_address(server.http_address)) as client:
            client.sendall(b"GET /v1/counts?disks=3000&pegs=15 HTTP/1.0\r\n\r\n")
            assert stub.GetMove(ONE_MOVE).move.disk == 3
            assert over_grpc(stub, {"disks": 1}) == [((1, 1, 3), 1)]
        wait_until(lambda: server.metric("hanoi_calls_total", method="/v1/counts"))
        assert server.metric("hanoi_calls_total", method="/v1/counts", status="CANCELLED") == 1
        for call in calls:
            call.cancel()
        wait_until(lambda: server.metric("hanoi_queued_calls") == 0)
