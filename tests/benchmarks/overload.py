"""The server at three times the load that fits, and with a replica frozen."""

import signal
import statistics
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import grpc

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client, ServerError
from tests.benchmarks.measuring import amount, amounts, background, cpu_seconds, drain, seconds
from tests.benchmarks.streaming import PUZZLE, lookups
from tests.support.network import nginx
from tests.support.processes import Server, wait_until
from tests.support.requests import COSTLY

THREADS = 32
READERS = """
import sys
from tests.benchmarks.overload import read_moves
read_moves(sys.argv[1], 128)
"""


def run(folder):
    amounts("Overload and partial failure")
    with Server() as server, grpc.insecure_channel(server.address) as channel:
        batches(server, channel)
        streams(server, channel)
    with Server("--grace", 5) as server, batch_load(server, timeout=10):
        time.sleep(2)
        server.process.terminate()
        amount("exit after SIGTERM under those batches", seconds(server.process.wait), "s", "< 5")
    frozen(folder)


@contextmanager
def batch_load(server, timeout):
    """Threads that each ask one costly batch after another. Gives when each answer came."""
    finished, over = [], threading.Event()

    def ask(solution):
        while not over.is_set():
            try:
                solution.moves_at(range(1, 1025))
                finished.append(time.perf_counter())
            except ServerError:
                pass

    with ThreadPoolExecutor(THREADS) as pool, Client(server.address, timeout=timeout) as client:
        solution = client.solve(10_000, pegs=4)
        for _ in range(THREADS):
            pool.submit(ask, solution)
        try:
            yield finished
        finally:
            over.set()


def batches(server, channel):
    def alone():
        batch = HanoiServiceStub(channel).BatchGetMoves
        return statistics.mean(seconds(lambda: batch(COSTLY)) for _ in range(6))

    before = alone()
    with batch_load(server, timeout=THREADS * before / 3) as finished:  # a third of them fit
        began = time.perf_counter()
        slowest = p99s(channel, 15)
        rate = len(finished) / (time.perf_counter() - began)
    idle = cpu_used(server)
    ratio = rate * (before + alone()) / 2
    amount("costly batches finished, against one after another", ratio, "x", "≥ 0.6")
    report("those batches", slowest, idle)


def streams(server, channel):
    with background(sys.executable, "-c", READERS, server.address):
        wait_until(lambda: server.metric("hanoi_open_streams") == 128, seconds=60)
        slowest = p99s(channel, 4)
    report("128 `StreamMoves`", slowest, cpu_used(server))


def read_moves(address, count):
    def read(_):
        with grpc.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
            # Not decoded, so that the server is the limit.
            call = channel.unary_stream("/hanoi_api.v1.HanoiService/StreamMoves")
            drain(call(pb.StreamMovesRequest(puzzle=PUZZLE).SerializeToString(), timeout=100))

    with ThreadPoolExecutor(count) as pool:
        drain(pool.map(read, range(count)))


def p99s(channel, duration):
    times, end = [], time.perf_counter() + duration
    while time.perf_counter() < end:
        times.append([seconds(call) for call in lookups(channel)])
        time.sleep(0.05)
    return [
        statistics.quantiles(t, n=100, method="inclusive")[-1] for t in zip(*times, strict=True)
    ]


def report(load, slowest, idle):
    for name, taken in zip(("`GetMove`", "a health check"), slowest, strict=True):
        amount(f"p99 of {name} beside {load}", taken, "s", "< 0.5")
    amount(f"CPU used once the callers of {load} have left", idle, "s", "< 0.2")


def cpu_used(server, duration=1.5):
    before = cpu_seconds(server.process.pid)
    time.sleep(duration)
    return cpu_seconds(server.process.pid) - before


def frozen(folder):
    for road in ("directly", "behind nginx"):
        with Server() as one, Server() as other, ExitStack() as stack:
            address = f"{one.address},{other.address}"
            if road == "behind nginx":
                address = stack.enter_context(nginx(folder, [one, other]))
            solution = stack.enter_context(Client(address)).solve(64)
            drain(solution.move(1) for _ in range(100))
            one.process.send_signal(signal.SIGSTOP)
            worst = max(seconds(lambda s=solution: s.move(1)) for _ in range(8))
        amount(f"the slowest look-up with one of two replicas frozen, {road}", worst, "s", "< 3")
