"""Compressed ranges, columns and text, against rivals."""

import statistics
from functools import partial

import grpc
import numpy as np

from hanoi_api.messages import encode_move, encode_position
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client
from hanoi_core import Position, solve
from tests.benchmarks.measuring import (
    MIDDLE,
    amount,
    amounts,
    compare,
    comparisons,
    cpu_seconds,
    drain,
    quietly,
    rate,
    seconds,
)
from tests.benchmarks.streaming import PUZZLE, SEQ, bare_server, command, lookups, reading
from tests.support.processes import Server
from tests.support.relay import Relay


def run(_):
    with Server() as server, Client(server.address) as client:
        comparisons("Compressed ranges, and other streams")
        slow_link(server)
        more_pegs(client)
        stubs(server)
        other_csv()
        comparisons("Columns and boards")
        columns(client)
        best_moves(server, "classic")
        best_moves(server, "cyclic")
        amounts("The server's CPU, and bytes on the wire")
        get_move_cpu(server)
        wire_bytes(server)
        amounts("Counts through the client")
        counts(client)


def streaming(channel, method, count):
    """Through the generated stub, so blocks are plain."""
    wanted = {"first": str(MIDDLE), "count": str(count)}
    request = getattr(pb, f"{method}Request")(puzzle=PUZZLE, range=wanted)
    return rate(count, lambda _: drain(getattr(HanoiServiceStub(channel), method)(request)))


def slow_link(server):
    with (
        Relay(server, 10**8) as link,
        Client(link.address) as client,
        grpc.insecure_channel(link.address) as channel,
    ):
        ours = reading(client.solve(64).blocks, 5 * 10**9)
        plain = streaming(channel, "StreamBlocks", 10**7)
        compare("`blocks()` over 100 Mb/s", ours, "plain blocks", plain, "≥ 100x", 3)


def more_pegs(client):
    def from_a_third(solution):
        first = solution.total_moves // 3
        count = min(solution.total_moves - first, 3 * 10**7)
        return rate(count, lambda n: drain(solution.blocks(first, first + n - 1)))

    for disks, pegs in [(200, 4), (10_000, 4), (10_000, 6), (10_000, 15)]:
        remote, local = (from_a_third(make(disks, pegs=pegs)) for make in (client.solve, solve))
        name = f"`blocks()` through the client, {disks:,} disks on {pegs} pegs"
        compare(name, remote, "in process", local, "≥ 0.03x" if pegs == 15 else "≥ 0.07x", 5)


def stubs(server):
    def plain_protobuf(count):
        moves = map(encode_move, solve(64).moves(MIDDLE, MIDDLE + count - 1))
        pb.StreamMovesResponse(moves=moves).SerializeToString()

    with grpc.insecure_channel(server.address) as channel:
        ours, rival = streaming(channel, "StreamMoves", 10**6), rate(10**5, plain_protobuf)
        compare("`StreamMoves`", ours, "protobuf's own encoder, in process", rival, "≥ 5x")


def plain_numpy(k):
    one, three = np.uint64(1), np.uint64(3)
    disk = np.log2(k & -k).astype(np.uint16) + 1
    return disk, (k & (k - one)) % three, ((k | (k - one)) % three + one) % three


def columns(client):
    numbers = np.random.default_rng(1).integers(1, 2**64, 10**6, np.uint64)
    disk, source, target = plain_numpy(numbers)
    formula, pegs = rate(10**6, lambda _: plain_numpy(numbers)), np.array([1, 3, 2])
    for name, solution, bound in [
        ("in process", solve(64), "≥ 2x"),
        ("through the client", client.solve(64), "≥ 0.35x"),
    ]:
        found = solution.columns_at(numbers)
        assert np.array_equal([disk, pegs[source], pegs[target]], list(found.values())[1:])
        mine = rate(10**6, lambda _, solution=solution: solution.columns_at(numbers))
        compare(f"`columns_at`, {name}", mine, "the formula in plain NumPy", formula, bound, 15)


def best_moves(server, rules):
    puzzle = {"disks": 20, "rules": rules}
    boards = np.random.default_rng(1).integers(1, 4, (10**4, 20), np.uint8)
    batch = pb.BatchGetBestMovesRequest(puzzle=puzzle, placements=boards.tobytes())
    positions = [encode_position(Position.from_placement(board, 3)) for board in boards[:300]]
    singles = [pb.LocatePositionRequest(puzzle=puzzle, position=one) for one in positions]
    with grpc.insecure_channel(server.address) as channel:
        stub = HanoiServiceStub(channel)
        moves = [stub.LocatePosition(request).best_move for request in singles]
        assert stub.BatchGetBestMoves(batch).packed[:300] == bytes(
            16 * move.source + move.target for move in moves
        )
        compare(
            f"`BatchGetBestMoves`, 10,000 boards of 20 disks, {rules}",
            rate(20 * 10**4, lambda _: drain(map(stub.BatchGetBestMoves, [batch] * 20))),
            "a `LocatePosition` for each",
            rate(300, lambda _: drain(map(stub.LocatePosition, singles))),
            "≥ 100x",
        )


def counts(client):
    for name, puzzle, target in [
        ("64 disks", {"disks": 64}, "< 5"),
        ("1,000 disks on 4 pegs", {"disks": 1_000, "pegs": 4}, "< 200"),
        ("1,000 disks, cyclic", {"disks": 1_000, "rules": "cyclic"}, "< 200"),
    ]:
        solution = client.solve(**puzzle)
        total = solution.total_moves
        count = partial(solution.counts, total // 7, 6 * total // 7)
        typical = statistics.median(seconds(count) for _ in range(7))
        amount(f"five sevenths of {name}", 1_000 * typical, "ms", target)


def get_move_cpu(server):
    def cpu(process, call):
        before = cpu_seconds(process.pid)
        drain(call() for _ in range(1_500))
        return cpu_seconds(process.pid) - before

    with grpc.insecure_channel(server.address) as channel, bare_server() as (bare, bare_channel):
        get_move, empty = lookups(channel)[0], partial(bare_channel.unary_unary("/Bare/Empty"), b"")
        ratios = [cpu(server.process, get_move) / cpu(bare, empty) for _ in range(9)]
    amount("`GetMove`, against an empty grpcio handler", statistics.median(ratios), "x", "< 1.6")


def other_csv():
    def csv(count, flags, **where):
        return rate(count, lambda n: quietly(*command("csv", n, **where), *flags))

    for name, ours, target in [
        ("3,000 disks on 4 pegs", csv(3 * 10**7, ["--pegs=4"], disks=3000), "≥ 0.2x"),
        ("cyclic", csv(5 * 10**7, ["--rules=cyclic"]), "≥ 0.4x"),
        ("with `--levels`", csv(10**7, ["--levels"]), "≥ 0.1x"),
    ]:
        compare(f"CSV, {name}", ours, *SEQ, target, 3)


def wire_bytes(server):
    for name, puzzle, with_disks, target in [
        ("classic", {"disks": 64}, False, "≥ 500"),
        ("with disks", {"disks": 64}, True, "≥ 200"),
        ("cyclic", {"disks": 64, "rules": "cyclic"}, False, "≥ 100"),
        ("adjacent", {"disks": 64, "rules": "adjacent"}, False, "≥ 100"),
        ("4 pegs, 200 disks", {"disks": 200, "pegs": 4}, False, "≥ 30"),
    ]:
        with Relay(server) as relay, Client(relay.address) as client:
            solution = client.solve(**puzzle)
            count = min(solution.total_moves, 10**9)
            drain(solution.blocks(1, count, with_disks))
        amount(f"moves for each byte: {name}", count / relay.bytes_down, "moves", target)
