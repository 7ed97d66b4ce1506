"""The classic puzzle: speed against C, bare grpcio and Python generators; memory."""

import statistics
import subprocess
import sys
import time
import zlib
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import grpc
import hanoi as hanoi_viz
from grpc_health.v1 import health_pb2, health_pb2_grpc

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client
from hanoi_core import solve
from tests.benchmarks.bare_server import MESSAGE
from tests.benchmarks.measuring import (
    MIDDLE,
    amount,
    amounts,
    background,
    compare,
    comparisons,
    drain,
    figure,
    mib,
    python,
    quietly,
    rate,
    row,
    seconds,
)
from tests.support.oracles import recursive
from tests.support.processes import HANOI, Server

HERE = Path(__file__).parent
PUZZLE = pb.Puzzle(disks=64)


def baseline_in_c(folder):
    baseline = folder / "baseline"
    quietly("cc", "-O3", "-march=native", "-o", baseline, HERE / "baseline.c")
    for name in ("packed", "csv", "pairs"):
        theirs = subprocess.check_output([baseline, name, str(MIDDLE - 500), "1000"])
        assert theirs == subprocess.check_output(command(name, 1000, first=MIDDLE - 500))

    def in_c(name, count):
        return rate(count, lambda n: quietly(baseline, name, MIDDLE, n))

    return in_c


def run(folder):
    in_c = baseline_in_c(folder)
    comparisons("Every move read")
    with Server() as server, Client(server.address) as client:
        text(in_c)
        checksums(client)
        move_objects(client)
        comparisons("Blocks that nobody reads, and calls")
        blocks(client, in_c("packed", 3 * 10**8))
        with grpc.insecure_channel(server.address) as channel:
            calls(channel)
            amounts("Other calls, start-up and memory")
            other_calls(HanoiServiceStub(channel))
        start_up(client)
    memory()


def command(name, count, first=MIDDLE, disks=64):
    return [HANOI, "moves", str(disks), f"--first={first}", f"--count={count}", f"--format={name}"]


def reading(method, count):
    return rate(count, lambda n: drain(method(MIDDLE, MIDDLE + n - 1)))


SEQ = (
    "GNU `seq`, the numbers alone",
    rate(5 * 10**7, lambda n: quietly("seq", MIDDLE, MIDDLE + n - 1)),
)


def text(in_c):
    def ours(name, count):
        return f"`hanoi moves --format {name}`", rate(count, lambda n: quietly(*command(name, n)))

    compare(*ours("csv", 2 * 10**8), *SEQ, "≥ 1x", 5)
    compare(*ours("text", 10**8), *SEQ, "≥ 0.5x", 5)
    compare(*ours("jsonl", 10**8), *SEQ, "≥ 0.5x", 5)
    compare(*ours("csv", 10**8), "C, with `printf`", in_c("csv", 4 * 10**6), "≥ 1x", 3)
    compare(*ours("pairs", 10**9), "C, with `printf`", in_c("pairs", 4 * 10**6), "≥ 10x", 3)


def checksums(client):
    def crc(blocks):
        checksum = 0
        for block in blocks:
            checksum = zlib.crc32(block.packed, checksum)
        return checksum

    remote, count = client.solve(64), 2**30
    assert crc(remote.blocks(MIDDLE, MIDDLE + 10**8)) == crc(
        solve(64).blocks(MIDDLE, MIDDLE + 10**8)
    )
    block = next(solve(64).blocks(MIDDLE))
    compare(
        "a CRC-32 of every byte, through the client",
        rate(count, lambda n: crc(remote.blocks(MIDDLE, MIDDLE + n - 1))),
        "the same CRC of one block in memory",
        rate(count, lambda n: crc([block] * (n // len(block.packed)))),
        "≥ 0.8x",
        rounds=15,
    )


@contextmanager
def bare_server():
    with (
        background(sys.executable, HERE / "bare_server.py", stdout=subprocess.PIPE) as bare,
        grpc.insecure_channel(bare.stdout.readline().decode().strip()) as channel,
    ):
        yield bare, channel


def blocks(client, in_c):
    remote = reading(client.solve(64).blocks, 3 * 10**9)
    compare(
        "`blocks()` in process", reading(solve(64).blocks, 10**10), "C, bit formula", in_c, "≥ 30x"
    )
    compare("`blocks()` through the client", remote, "C, bit formula", in_c, "≥ 12x")
    with bare_server() as (_, channel):
        repeat = channel.unary_stream("/Bare/Repeat")
        raw = rate(4000 * len(MESSAGE), lambda n: drain(repeat(b"%d" % (n // len(MESSAGE)))))
        compare("`blocks()` through the client", remote, "bare grpcio", raw, "≥ 3x")


def move_objects(client):
    textbook = rate(2 * 10**5, lambda n: drain(islice(recursive(64), n)))
    package = rate(2 * 10**5, lambda n: drain(islice(hanoi_viz.hanoi(64), n)))
    local, remote = (reading(s.moves, 2 * 10**6) for s in (solve(64), client.solve(64)))
    compare("`moves()` in process", local, "recursive generator", textbook, "≥ 5x")
    compare("`moves()` in process", local, "`hanoi-viz` 0.3.8", package, "≥ 5x")
    compare("`moves()` through the client", remote, "recursive generator", textbook, "≥ 5x")


def lookups(channel):
    """One GetMove, and one health check."""
    get_move, check = HanoiServiceStub(channel).GetMove, health_pb2_grpc.HealthStub(channel).Check
    request, empty = (
        pb.GetMoveRequest(puzzle=PUZZLE, number=str(MIDDLE)),
        health_pb2.HealthCheckRequest(),
    )
    return lambda: get_move(request), lambda: check(empty)


def calls(channel):
    ours, checks = (
        rate(300, lambda n, f=f: drain(f() for _ in range(n))) for f in lookups(channel)
    )
    compare("`GetMove` calls", ours, "health checks", checks, "≥ 0.8x", rounds=31)


def other_calls(stub):
    def stream(method):
        request = getattr(pb, f"{method}Request")
        return lambda n: drain(
            getattr(stub, method)(
                request(puzzle=PUZZLE, range={"first": str(MIDDLE), "count": str(n)})
            )
        )

    batch = pb.BatchGetMovesRequest(puzzle=PUZZLE, numbers=[str(MIDDLE + i) for i in range(1024)])
    for name, measure in {
        "`StreamSteps`": rate(3_000, stream("StreamSteps")),
        "`BatchGetMoves`, 1,024 a call": rate(
            50 * 1024, lambda n: drain(stub.BatchGetMoves(batch) for _ in range(n // 1024))
        ),
    }.items():
        row(name, f"{figure(statistics.median(measure() for _ in range(5)))} moves a second")


def start_up(client):
    for name, solution in (("in process", solve(64)), ("through the client", client.solve(64))):

        def first_move(k, solution=solution):
            return 1000 * seconds(lambda: next(solution.moves(k)))

        rounds = [[first_move(k) for k in (1, MIDDLE, 2**64 - 2**30)] for _ in range(41)]
        times = " / ".join(f"{statistics.median(t):.2g}" for t in zip(*rounds, strict=True))
        row(f"first move {name}, from 1 / 2^63 / 2^64 - 2^30", f"{times} ms")
    ratios = [
        seconds(lambda: quietly(HANOI, "move", 64, 1))
        / seconds(lambda: quietly(sys.executable, "-c", "import click"))
        for _ in range(21)
    ]
    amount(
        '`hanoi move 64 1` against `python -c "import click"`',
        statistics.median(ratios),
        "x",
        "< 2",
    )


def memory():
    with Server() as server:
        program = "import sys, tests.benchmarks.streaming as s; s.read_and_stall(*sys.argv[1:])"
        # The worst of ten: it varies with how many of gRPC's threads happen to read.
        runs = [python(program, server.address, server.process.pid) for _ in range(10)]
        growth = map(max, zip(*runs, strict=True))
        amount("server's peak with one stream", mib(server.process.pid, "VmHWM"), "MiB", "< 80")
    for when in ("from 10^8 to 5 x 10^9 moves", "while the reader stalls for 5 s"):
        for end in ("client", "server"):
            amount(f"{end}'s growth {when}", next(growth), "MiB", "< 8")


def read_and_stall(address, server_pid):
    def peaks():
        return mib("self", "VmHWM"), mib(server_pid, "VmHWM")

    with Client(address) as client:
        stream, readings = client.solve(64).blocks(MIDDLE), []
        for count in (10**8, 5 * 10**9):
            next(block for block in stream if block.first >= MIDDLE + count)
            readings += peaks()
        time.sleep(5)
        readings += peaks()
    print(*(after - before for before, after in zip(readings, readings[2:], strict=False)))
