"""The server under many, stalled, cancelled and frozen peers."""

import random
import signal
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from threading import Event

import grpc

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client
from hanoi_core import Position, solve
from tests.benchmarks.measuring import amount, amounts, background, drain, mib, row, seconds
from tests.benchmarks.streaming import PUZZLE, lookups
from tests.support.oracles import checksum, random_board
from tests.support.processes import HANOI, Server, wait_until, wait_until_stalled

FIXED_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.use_local_subchannel_pool", 1)]


def run(_):
    amounts("Operating")
    # The targets of the stalled streams are the sizing rule of docs/operating.md.
    blocks = partial(pb.StreamBlocksRequest, puzzle=PUZZLE)
    stalled("plain blocks of 256 KiB, the default", blocks(), 1.5)
    stalled("plain blocks of 1 MiB", blocks(max_bytes=2**20), 3)
    stalled("blocks of 1 KiB, with disks", blocks(max_bytes=1024, with_disks=True), 1.5)
    stalled("zstd blocks, with disks", blocks(accept_zstd=True, with_disks=True), 1.5)
    stalled("`StreamMoves`", pb.StreamMovesRequest(puzzle=PUZZLE), 1.5)
    far = {
        "puzzle": {"disks": 10_000, "start": board_of(10_000, 1)},
        "range": {"first": str(2**9000)},
    }
    stalled("`StreamSteps` from a board of 10,000 disks", pb.StreamStepsRequest(**far), 1.5)
    start, goal = (board_of(1_000, seed) for seed in (2, 3))
    cyclic = {"disks": 1_000, "rules": "cyclic", "start": start, "goal": goal}
    stalled("between two boards of 1,000 cyclic disks", blocks(puzzle=cyclic), 1.5)
    cancelled()
    latency()
    beside_other_rules(cyclic)
    costliest()
    searches()
    with ThreadPoolExecutor() as pool:  # these only wait, so they can do it together
        waits = [pool.submit(wait) for wait in (frozen_client, frozen_replica, paused)]
    client, replica, broken = (wait.result() for wait in waits)
    amount("a frozen client loses its place after", client, "s", "< 20")
    amount("a stream leaves a frozen replica after", replica, "s", "< 20")
    row("reconnections of a reader that pauses for 25 s", f"{broken:g}", value=broken, target="< 1")


def board_of(disks, seed):
    return {"stacks": [{"disks": stack} for stack in random_board(disks, random.Random(seed))]}


def stalled(name, request, most_mib):
    method = type(request).__name__.removesuffix("Request")
    with Server() as server, ExitStack() as stack:
        before, streams = mib(server.process.pid), []
        for _ in range(256):
            channel = stack.enter_context(grpc.insecure_channel(server.address, FIXED_WINDOW))
            streams.append(getattr(HanoiServiceStub(channel), method)(request))
            next(streams[-1])
        wait_until_stalled(server)
        assert server.metric("hanoi_open_streams") == 256
        each = (mib(server.process.pid) - before) / 256
    amount(f"each of 256 stalled streams: {name}", each, "MiB", f"< {most_mib:g}")


def cancelled():
    request = pb.StreamBlocksRequest(puzzle=PUZZLE)
    with Server() as server, grpc.insecure_channel(server.address, FIXED_WINDOW) as channel:
        stub, sizes = HanoiServiceStub(channel), []
        for count in (2_000, 5_000):
            for _ in range(count):
                stream = stub.StreamBlocks(request)
                next(stream)
                stream.cancel()
            wait_until(lambda: server.metric("hanoi_open_streams") == 0)
            sizes.append(mib(server.process.pid))
    amount("growth over 5,000 cancelled streams, after 2,000", sizes[1] - sizes[0], "MiB", "< 5")


def reader(server, stdout):
    flags = ("--count", "1e12", "--format", "packed", "--server", server.address)
    return background(HANOI, "moves", 64, *flags, stdout=stdout)


def latency():
    with Server() as server, grpc.insecure_channel(server.address) as channel, ExitStack() as stack:
        calls = lookups(channel)

        def p99(name):
            times = [[1000 * seconds(call) for call in calls] for _ in range(1_000)]
            ours, check = (statistics.quantiles(t, n=100)[-1] for t in zip(*times, strict=True))
            row(f"p99 of `GetMove` / a health check, {name}", f"{ours:.3g} / {check:.3g} ms")
            return ours / check

        p99("idle")
        for _ in range(4):
            stack.enter_context(reader(server, subprocess.DEVNULL))
        wait_until(lambda: server.metric("hanoi_open_streams") == 4)
        amount("the ratio of those two", p99("beside 4 full-speed streams"), "x", "< 1.5")


def beside_other_rules(puzzle):
    over, slow = Event(), pb.GetMoveRequest(puzzle=puzzle, number="1")
    with Server() as server, grpc.insecure_channel(server.address) as channel:
        stub = HanoiServiceStub(channel)

        def keep_asking():
            while not over.is_set():
                stub.GetMove(slow)

        with ThreadPoolExecutor() as pool:
            callers = [pool.submit(keep_asking) for _ in range(2)]
            times = [[1000 * seconds(call) for call in lookups(channel)] for _ in range(200)]
            over.set()
        drain(caller.result() for caller in callers)
    ours, check = map(statistics.median, zip(*times, strict=True))
    name = "`GetMove` / a health check, beside two callers of 1,000 cyclic disks"
    row(name, f"{ours:.3g} / {check:.3g} ms", value=ours / check, target="< 2x")


def costliest():
    with Server() as server, Client(server.address) as client:
        solution = client.solve(10_000, pegs=4)
        taken = seconds(lambda: solution.moves_at(range(1, 1025)))
    amount("a full batch of the deepest moves: 10,000 disks, 4 pegs", taken, "s")


def searches():
    """Each goal needs a table of its own, so they fill the cache of tables."""
    with Server() as server, Client(server.address) as client:
        before, draw = mib(server.process.pid), random.Random(1)
        placements = [[*draw.choices([1, 2, 3, 4], k=10), 4] for _ in range(12)]  # all disks move
        goals = [Position.from_placement(placement, 4) for placement in placements]
        times = [seconds(partial(client.solve, 11, pegs=4, goal=goal)) for goal in goals]
        growth = mib(server.process.pid, "VmHWM") - before
    amount(
        "a search of 11 disks on 4 pegs, the default limit", statistics.median(times), "s", "< 1"
    )
    amount("the server's growth over 12 of those", growth, "MiB", "< 100")


def frozen_client():
    with Server() as server, reader(server, subprocess.DEVNULL) as client:
        wait_until(lambda: server.metric("hanoi_open_streams") == 1)
        client.send_signal(signal.SIGSTOP)
        return seconds(lambda: wait_until(lambda: not server.metric("hanoi_open_streams"), 90))


def frozen_replica():
    with Server() as one, Server() as other, Client(f"{one.address},{other.address}") as client:
        blocks = client.solve(64).blocks(1, 3 * 10**9)  # more than the window holds
        next(blocks)
        serving = one if one.metric("hanoi_open_streams") else other
        serving.process.send_signal(signal.SIGSTOP)
        return seconds(lambda: drain(blocks))


def paused():
    with Server() as server, Client(server.address) as client:
        blocks = client.solve(32).blocks()
        crc = checksum([next(blocks)])
        time.sleep(25)  # longer than a frozen client lasts
        assert server.metric("hanoi_open_streams") == 1
        assert checksum(blocks, crc) == checksum(solve(32).blocks())
        return server.metric("hanoi_calls_total", method="StreamBlocks") - 1
