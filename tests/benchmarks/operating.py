"""The server under many, stalled, cancelled and frozen peers."""

import signal
import statistics
import subprocess
import time
from contextlib import ExitStack

import grpc

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client
from hanoi_core import solve
from tests.benchmarks.measuring import amount, amounts, background, drain, mib, row, seconds
from tests.benchmarks.streaming import PUZZLE, lookups
from tests.support.processes import HANOI, Server, wait_until

FIXED_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.use_local_subchannel_pool", 1)]


def run(_):
    amounts("Operating")
    stalled("256 KiB, the default", 0, "< 1.5")
    stalled("1 MiB", 2**20, "")
    cancelled()
    latency()
    costliest()
    frozen()
    paused()


def stalled(name, max_bytes, target):
    request = pb.StreamBlocksRequest(puzzle=PUZZLE, max_bytes=max_bytes)
    with Server("--max-streams", 500) as server, ExitStack() as stack:
        before, streams = mib(server.process.pid), []
        for _ in range(500):
            channel = stack.enter_context(grpc.insecure_channel(server.address, FIXED_WINDOW))
            streams.append(HanoiServiceStub(channel).StreamBlocks(request))
            next(streams[-1])
        time.sleep(3)
        assert server.metric("hanoi_open_streams") == 500
        each = (mib(server.process.pid) - before) / 500
    amount(f"each of 500 stalled streams, messages of {name}", each, "MiB", target)


def cancelled():
    request = pb.StreamBlocksRequest(puzzle=PUZZLE)
    with Server() as server, grpc.insecure_channel(server.address, FIXED_WINDOW) as channel:
        stub, sizes = HanoiServiceStub(channel), []
        for count in (3_000, 20_000):
            for _ in range(count):
                stream = stub.StreamBlocks(request)
                next(stream)
                stream.cancel()
            wait_until(lambda: server.metric("hanoi_open_streams") == 0)
            sizes.append(mib(server.process.pid))
    amount("growth over 20,000 cancelled streams, after 3,000", sizes[1] - sizes[0], "MiB", "< 5")


def reader(server, stdout):
    flags = ("--count", "1e12", "--format", "packed", "--server", server.address)
    return background(HANOI, "moves", 64, *flags, stdout=stdout)


def latency():
    with Server() as server, grpc.insecure_channel(server.address) as channel, ExitStack() as stack:
        calls = lookups(channel)

        def p99(name):
            times = [[1000 * seconds(call) for call in calls] for _ in range(3_000)]
            ours, check = (statistics.quantiles(t, n=100)[-1] for t in zip(*times, strict=True))
            row(f"p99 of `GetMove` / a health check, {name}", f"{ours:.3g} / {check:.3g} ms")
            return ours / check

        p99("idle")
        for _ in range(4):
            stack.enter_context(reader(server, subprocess.DEVNULL))
        wait_until(lambda: server.metric("hanoi_open_streams") == 4)
        amount("the ratio of those two", p99("beside 4 full-speed streams"), "x", "< 1.5")


def costliest():
    with Server() as server, Client(server.address) as client:
        solution = client.solve(10_000, pegs=4)
        taken = seconds(lambda: solution.moves_at(range(1, 1025)))
    amount("a full batch of the deepest moves: 10,000 disks, 4 pegs", taken, "s")


def frozen():
    with Server() as server, reader(server, subprocess.DEVNULL) as client:
        wait_until(lambda: server.metric("hanoi_open_streams") == 1)
        client.send_signal(signal.SIGSTOP)
        waited = seconds(lambda: wait_until(lambda: not server.metric("hanoi_open_streams"), 90))
        amount("a frozen client loses its place after", waited, "s", "< 20")
    with Server() as one, Server() as other, Client(f"{one.address},{other.address}") as client:
        blocks = client.solve(64).blocks(1, 10**8)
        next(blocks)
        serving = one if one.metric("hanoi_open_streams") else other
        serving.process.send_signal(signal.SIGSTOP)
        waited = seconds(lambda: drain(blocks))
        amount("a stream leaves a frozen replica after", waited, "s", "< 20")


def paused():
    with Server() as server, Client(server.address) as client:
        blocks = client.solve(27).blocks()
        received = [next(blocks)]
        time.sleep(120)
        received += blocks
        assert b"".join(b.packed for b in received) == b"".join(
            b.packed for b in solve(27).blocks()
        )
        broken = server.metric("hanoi_calls_total", method="StreamBlocks") - 1
    row(
        "reconnections of a reader that pauses for two minutes",
        f"{broken:g}",
        value=broken,
        target="< 1",
    )
