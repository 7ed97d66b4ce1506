"""The runner's own cost, a controller's over gRPC, and the simulator's speed."""

import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import hanoi_robot
from hanoi_core import solve
from hanoi_robot.drivers.simulator import Simulator
from hanoi_robot.rig import SimulatorRig
from hanoi_robot.rig_file import BUILT_IN_RIG, read_rig
from tests.benchmarks.measuring import (
    amount,
    amounts,
    background,
    compare,
    comparisons,
    python,
    seconds,
)
from tests.support.processes import HANOI

RUNNER = """
import sys, time
from hanoi_core import solve
from hanoi_robot import Driver, run
from tests.benchmarks.measuring import mib
class Instant(Driver):
    def carry_out(self, step):
        if step.number in (1_000, count):
            sizes.append(mib())
sizes, count, began = [], int(sys.argv[2]), time.perf_counter()
run(solve(64), Instant(), journal=sys.argv[1], count=count)
print((time.perf_counter() - began) / count * 1000, sizes[1] - sizes[0])
"""
LAPS = """
import os, sys
from hanoi_core import solve
from hanoi_robot import Driver, run
from tests.benchmarks.measuring import mib
class Instant(Driver):
    laps = 0
    def carry_out(self, step):
        if step.number == 1:
            self.laps += 1
            if self.laps in (100, 10_100):
                sizes.append((mib(), os.path.getsize(sys.argv[1])))
sizes = []
run(solve(2), Instant(), journal=sys.argv[1], laps=10_100)
print(*(late - early for early, late in zip(*sizes)))
"""
# Both controllers answer at once, and time the moves after the first.
PIPED = """
import json, sys, time
for count, line in enumerate(sys.stdin):
    now = time.perf_counter()
    began = began if count else now
    print("done", json.loads(line)["number"], flush=True)
print(count / (now - began), file=sys.stderr)
"""
DIALLING = """
import grpc, queue, sys, time
from hanoi_api.v1 import controller_pb2 as pb, controller_pb2_grpc as rpc
from tests.benchmarks.measuring import mib
reports, sizes = queue.SimpleQueue(), [0]
reports.put(pb.ControlRequest(ready={}))
channel = grpc.insecure_channel(sys.argv[1], [("grpc.enable_http_proxy", 0)])
for count, order in enumerate(rpc.ControllerServiceStub(channel).Control(iter(reports.get, None))):
    now = time.perf_counter()
    began = began if count else now
    if count in (1_000, 11_000):
        sizes.append(mib(sys.argv[2]))
    reports.put(pb.ControlRequest(done={"number": order.step.move.number}))
print(count / (now - began), sizes[-1] - sizes[len(sizes) // 2])
"""


def command(journal, count, *driver):
    journal.unlink(missing_ok=True)
    return [HANOI, "robot", "run", "20", "--journal", journal, f"--count={count}", *driver]


def piped(journal, count):
    """Moves a second."""
    runner = command(journal, count, "--exec", shlex.join([sys.executable, "-c", PIPED]))
    return float(subprocess.run(runner, capture_output=True, check=True).stderr.split()[0])


def dialling(journal, count):
    """Moves a second, and the runner's growth in MiB from move 1,000 to move 11,000."""
    runner = command(journal, count, "--listen", "127.0.0.1:0")
    with background(*runner, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as run:
        return python(DIALLING, run.stdout.readline().split()[-1], run.pid)


def run(folder):
    comparisons("Robots: moves with a controller that answers at once")
    journal = folder / "controller.db"
    compare(
        "`--listen`",
        lambda: dialling(journal, 500)[0],
        "`--exec`",
        lambda: piped(journal, 500),
        "≥ 0.5x",
        rounds=5,
    )
    amounts("Robots")
    milliseconds, _ = python(RUNNER, folder / "run.db", 2_000)
    amount("the runner's time a move, with two durable writes", milliseconds, "ms", "< 10")
    # Growth needs many moves, and not the disk, whose flushes would take minutes.
    with TemporaryDirectory(dir="/dev/shm") as memory:
        _, growth = python(RUNNER, f"{memory}/run.db", 50_000)
        _, listening_growth = dialling(Path(memory, "controller.db"), 11_001)
        lap_growth, journal_growth = python(LAPS, f"{memory}/laps.db")
    amount("its growth from 1,000 to 50,000 moves", growth, "MiB", "< 1")
    amount("its growth over 10,000 moves with `--listen`", listening_growth, "MiB", "< 1")
    amount("its growth over 10,000 laps", lap_growth, "MiB", "< 1")
    amount("the journal's growth over 10,000 laps", journal_growth, "bytes", "< 1")
    simulator = Simulator(read_rig(BUILT_IN_RIG, SimulatorRig))
    taken = seconds(lambda: hanoi_robot.run(solve(5), simulator, journal=None))
    amount("the simulator against real time, 5 disks", simulator.data.time / taken, "x", "≥ 10")
