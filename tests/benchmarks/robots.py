"""The runner's own cost, and the simulator's speed."""

from tempfile import TemporaryDirectory

import hanoi_robot
from hanoi_core import solve
from hanoi_robot.drivers.simulator import Simulator
from hanoi_robot.rig_file import BUILT_IN_RIG, load_rig
from tests.benchmarks.measuring import amount, amounts, python, seconds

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


def run(folder):
    amounts("Robots")
    milliseconds, _ = python(RUNNER, folder / "run.db", 2_000)
    amount("the runner's time a move, with two durable writes", milliseconds, "ms", "< 10")
    # Growth needs many moves, and not the disk, whose flushes would take minutes.
    with TemporaryDirectory(dir="/dev/shm") as memory:
        _, growth = python(RUNNER, f"{memory}/run.db", 50_000)
    amount("its growth from 1,000 to 50,000 moves", growth, "MiB", "< 1")
    simulator = Simulator(load_rig(BUILT_IN_RIG))
    taken = seconds(lambda: hanoi_robot.run(solve(5), simulator, journal=None))
    amount("the simulator against real time, 5 disks", simulator.data.time / taken, "x", "≥ 10")
