"""Compressed ranges, columns and text, against rivals and earlier releases."""

import grpc
import numpy as np

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client
from hanoi_core import solve
from tests.benchmarks.measuring import (
    MIDDLE,
    amount,
    amounts,
    compare,
    comparisons,
    drain,
    python,
    quietly,
    rate,
)
from tests.benchmarks.streaming import PUZZLE, command
from tests.support.processes import HANOI, Server
from tests.support.relay import Relay
from tests.support.releases import RELEASES, Release

RELEASE = RELEASES[0]
OLD = f"release {RELEASE.version}"
# Reads a range again and again with the client of whichever version runs it.
READER = """
import collections, sys, time
from hanoi_client import Client
disks, pegs, count, times = map(int, sys.argv[2:])
with Client(sys.argv[1]) as client:
    solution = client.solve(disks, pegs=pegs)
    first = solution.total_moves // 3
    last = min(solution.total_moves, first + count - 1)
    next(solution.blocks())
    began = time.perf_counter()
    for _ in range(times):
        collections.deque(solution.blocks(first, last), maxlen=0)
    print(times * (last - first + 1) / (time.perf_counter() - began))
"""


def run(_):
    with Server() as server, RELEASE.server() as old, Client(server.address) as client:
        comparisons("Against earlier releases")
        slow_link(server, old)
        more_pegs(server, old)
        stubs(server, old)
        other_csv()
        comparisons("Columns")
        columns(client)
        amounts("Bytes on the wire")
        wire_bytes(server)


def ours(address, *arguments):
    return lambda: python(READER, address, *arguments)[0]


def theirs(address, *arguments):
    return lambda: float(RELEASE.python("-c", READER, address, *arguments))


def slow_link(server, old):
    with RELEASE.server("--gzip") as gzipped, Relay(server, 10**8) as link:
        for name, rival, count, target in [
            (OLD, old, 10**7, "≥ 100x"),
            (f"{OLD}, `--gzip`", gzipped, 10**8, ""),
        ]:
            with Relay(rival, 10**8) as other:
                mine, old_rate = (
                    ours(link.address, 64, 3, 5 * 10**9, 1),
                    theirs(other.address, 64, 3, count, 1),
                )
                compare("`blocks()` over 100 Mb/s", mine, name, old_rate, target, 3)


def more_pegs(server, old):
    for disks, pegs in [(200, 4), (10_000, 4), (10_000, 5), (10_000, 6), (10_000, 9), (10_000, 15)]:
        times = max(1, min(40, 10**8 // solve(disks, pegs=pegs).total_moves))
        mine, rival = (
            reader(end.address, disks, pegs, 10**8, times)
            for reader, end in ((ours, server), (theirs, old))
        )
        compare(f"`blocks()`, {disks:,} disks on {pegs} pegs", mine, OLD, rival, "≥ 0.7x", 5)


def stubs(server, old):
    def streaming(channel, method, count):
        wanted = {"first": str(MIDDLE), "count": str(count)}
        request = getattr(pb, f"{method}Request")(puzzle=PUZZLE, range=wanted)
        return rate(count, lambda _: drain(getattr(HanoiServiceStub(channel), method)(request)))

    with grpc.insecure_channel(server.address) as now, grpc.insecure_channel(old.address) as then:
        for name, method, counts, target in [
            ("plain blocks", "StreamBlocks", (3 * 10**8, 3 * 10**8), "≥ 0.9x"),
            ("`StreamMoves`", "StreamMoves", (2 * 10**6, 2 * 10**5), "≥ 5x"),
        ]:
            mine, rival = streaming(now, method, counts[0]), streaming(then, method, counts[1])
            compare(f"{name}, through the generated stub", mine, OLD, rival, target, 11)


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
        ("through the client", client.solve(64), "≥ 0.5x"),
    ]:
        found = solution.columns_at(numbers)
        assert np.array_equal([disk, pegs[source], pegs[target]], list(found.values())[1:])
        mine = rate(10**6, lambda _, solution=solution: solution.columns_at(numbers))
        compare(f"`columns_at`, {name}", mine, "the formula in plain NumPy", formula, bound, 15)


def other_csv():
    def csv(program, count, flags, where):
        return rate(count, lambda n: quietly(*command("csv", n, program=program, **where), *flags))

    far = {"first": "2^9999", "disks": 10_000}
    for name, flags, where, counts, target in [
        ("3,000 disks on 4 pegs", ["--pegs=4"], {"disks": 3000}, (5 * 10**7, 10**7), "≥ 2x"),
        (
            "250 disks on 4 pegs",
            ["--pegs=4"],
            {"disks": 250, "first": 1},
            (3 * 10**7, 10**7),
            "≥ 2x",
        ),
        ("cyclic", ["--rules=cyclic"], {}, (10**8, 10**7), "≥ 2x"),
        ("with `--levels`", ["--levels"], {}, (10**7, 10**7), "≥ 1x"),
        ("with `--levels`, at move 2^9999", ["--levels"], far, (5 * 10**5, 5 * 10**5), "≥ 1x"),
    ]:
        mine = csv(HANOI, counts[0], flags, where)
        rival = csv(Release("0.2.0").program("hanoi"), counts[1], flags, where)
        compare(f"CSV, {name}", mine, "release 0.2.0", rival, target, 3)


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
