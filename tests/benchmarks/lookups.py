"""Random look-ups by the million, for every kind of puzzle. Each round is a new process."""

import statistics

from tests.benchmarks.measuring import comparisons, figure, python, row

MEASURE = """
import random, sys
import numpy as np
from hanoi_core import solve
from tests.benchmarks.measuring import seconds
member, puzzle = sys.argv[1], eval(sys.argv[2])
solution, rng = solve(**puzzle), random.Random(1)
numbers = [rng.randint(1, solution.total_moves) for _ in range(10**6)]
if solution.total_moves < 2**64:
    single = solution.move if member == "columns_at" else solution.position
    given, few = np.array(numbers, np.uint64), numbers[:10_000]
    loop = lambda: [single(k) for k in few]
else:
    given, few = numbers, numbers
    loop = lambda: [((k & -k).bit_length(), (k & k - 1) % 3, ((k | k - 1) + 1) % 3) for k in few]
print(10**6 / seconds(lambda: getattr(solve(**puzzle), member)(given)), len(few) / seconds(loop))
"""
MOVE, POSITION, FORMULA = "a loop over `move(k)`", "a loop over `position(k)`", "the bare formula"
ROWS = [
    ("columns_at", {"disks": 40, "rules": "cyclic"}, MOVE, 30),
    ("columns_at", {"disks": 40, "rules": "adjacent"}, MOVE, 30),
    ("columns_at", {"disks": 200, "pegs": 4}, MOVE, 30),
    ("columns_at", {"disks": 1_000, "pegs": 4}, MOVE, 30),
    ("columns_at", {"disks": 1_000, "pegs": 5}, MOVE, 30),
    ("placements_at", {"disks": 40, "rules": "cyclic"}, POSITION, 10),
    ("placements_at", {"disks": 200, "pegs": 4}, POSITION, 10),
    ("columns_at", {"disks": 65}, FORMULA, 1.5),
    ("columns_at", {"disks": 1_000}, FORMULA, 1.5),
]


def run(_):
    comparisons("10^6 random numbers, with the time to build any tables")
    for member, puzzle, rival, least in ROWS:
        rounds = [python(MEASURE, member, puzzle) for _ in range(3)]
        ratio = statistics.median(ours / theirs for ours, theirs in rounds)
        ours, theirs = (figure(statistics.median(rates)) for rates in zip(*rounds, strict=True))
        name = f"`{member}`, " + ", ".join(f"{key} {value}" for key, value in puzzle.items())
        row(name, ours, rival, theirs, f"{ratio:.3g}x", value=ratio, target=f"≥ {least}x")
