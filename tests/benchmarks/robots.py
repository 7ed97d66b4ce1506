"""The runner's own cost, and the simulator's speed."""

import hanoi_robot
from hanoi_core import solve
from hanoi_robot.drivers.simulator import Simulator
from hanoi_robot.rig_file import load_rig
from tests.benchmarks.measuring import amount, amounts, python, seconds

RUNNER = """
import sys, time
from hanoi_core import solve
from hanoi_robot import Driver, run
from tests.benchmarks.measuring import mib
class Instant(Driver):
    def carry_out(self, step):
        if step.number in (10**3, 10**5):
            sizes.append(mib())
sizes, began = [], time.perf_counter()
run(solve(64), Instant(), journal=sys.argv[1], count=10**5)
print((time.perf_counter() - began) / 10**5 * 1000, sizes[1] - sizes[0])
"""


def run(folder):
    amounts("Robots")
    milliseconds, growth = python(RUNNER, folder / "run.db")
    amount("the runner's time a move, with two durable writes", milliseconds, "ms", "< 10")
    amount("its growth from 10^3 to 10^5 moves", growth, "MiB", "< 1")
    simulator = Simulator(load_rig(None))
    taken = seconds(lambda: hanoi_robot.run(solve(5), simulator, journal=None))
    amount("the simulator against real time, 5 disks", simulator.data.time / taken, "x", "≥ 10")
