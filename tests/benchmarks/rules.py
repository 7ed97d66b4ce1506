"""Cyclic, adjacent and other restricted rules."""

from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

from hanoi_client import Client
from hanoi_core import solve
from tests.benchmarks.measuring import (
    amount,
    amounts,
    compare,
    comparisons,
    cpu_seconds,
    drain,
    python,
    rate,
)
from tests.benchmarks.streaming import reading
from tests.core.test_rules import RULES, text
from tests.support.oracles import ADJACENT, CYCLIC, restricted
from tests.support.processes import Server

COLD = """
import random, sys, time
from hanoi_core import solve
from tests.benchmarks.measuring import mib
from tests.support.oracles import random_board
rng = random.Random(1)
ends = {end: random_board(1_000, rng) for end in ("start", "goal")}
before, began = mib(), time.perf_counter()
solution = solve(1_000, rules=sys.argv[1], **ends)
next(solution.moves(solution.total_moves // 3))
print(time.perf_counter() - began, mib(field="VmHWM") - before)
"""
STALLED = """
import random
from hanoi_core import solve
from tests.benchmarks.measuring import mib
from tests.support.oracles import random_board
rng, streams = random.Random(1), []
for _ in range(41):
    ends = {end: random_board(1_000, rng) for end in ("start", "goal")}
    solution = solve(1_000, rules="cyclic", **ends)
    streams.append((solution, solution.moves(solution.total_moves // 3)))
    next(streams[-1][1])
    if len(streams) == 1:
        before = mib()
print((mib() - before) / 40)
"""
# One rule of each shape; the other thirteen only rename the pegs.
SHAPES = ["cyclic", "adjacent", "AB,BC,CA,AC", "AB,AC,BA,BC,CA"]


def in_turn(rules):
    """Moves a second, as a block is read from a stream under each of those rules in turn."""
    streams = [solve(64, rules=one).blocks(2**62, with_disks=True) for one in rules]
    turns = cycle(streams)
    return rate(2**18 * 1_700, lambda moves: drain(map(next, islice(turns, moves >> 18))))


def served(server, client, rules):
    """Moves for each second of the server's CPU, as it serves 17 streams at once."""

    def read(one):
        drain(client.solve(64, rules=one).blocks(2**62, 2**62 + 10**8 - 1, with_disks=True))

    def measure():
        before = cpu_seconds(server.process.pid)
        with ThreadPoolExecutor(17) as pool:
            drain(pool.map(read, islice(cycle(rules), 17)))
        return 17 * 10**8 / (cpu_seconds(server.process.pid) - before)

    return measure


def run(_):
    comparisons("Other rules")
    classic = reading(solve(64).blocks, 3 * 10**9)
    for name, allowed in (("cyclic", CYCLIC), ("adjacent", ADJACENT)):
        solution = solve(64, rules=name)
        blocks, moves = reading(solution.blocks, 3 * 10**9), reading(solution.moves, 10**6)
        textbook = rate(10**5, lambda n, allowed=allowed: drain(islice(restricted(allowed, 64), n)))
        compare(f"`blocks()`, {name}", blocks, "the classic puzzle", classic, "≥ 0.25x")
        compare(f"`moves()`, {name}", moves, "recursive generator", textbook, "≥ 5x")
    every = [text(allowed) for allowed in RULES if len(allowed) < 6]
    with Server() as server, Client(server.address) as client:
        ours, two = (served(server, client, rules) for rules in (every, SHAPES[:2]))
        compare("a server's CPU under all 17 rules", ours, "under two", two, "≥ 0.5x", rounds=3)
    # Here the work is only copying, and only two rules' patterns fit the processor's cache.
    compare(
        "`blocks()` under all 17 rules in turn", in_turn(every), "under two", in_turn(SHAPES[:2])
    )
    amounts("1,000 disks under other rules")
    times, sizes = zip(*(python(COLD, rules) for rules in SHAPES), strict=True)
    amount("cold solve, seek and first move: the worst rule", max(times), "s", "< 0.2")
    amount("memory for that", max(sizes), "MiB", "< 8")
    amount("a stalled reader between two boards", python(STALLED)[0], "MiB", "< 1")
