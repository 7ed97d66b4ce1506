"""Boards, one at a time and by the million, and the search."""

import random
import runpy
from collections import deque
from itertools import count, permutations

import numpy as np

from hanoi_core import Position, solve
from tests.benchmarks.measuring import amount, amounts, compare, comparisons, python, rate
from tests.support.processes import ROOT

DISKS, ROWS = 20, 10**6
PEG_PAIRS = list(permutations((1, 2, 3), 2))
SEARCH = """
import sys, time
from hanoi_core import Position, solve
from tests.benchmarks.measuring import mib
disks, pegs = map(int, sys.argv[1:3])
began = time.perf_counter()
goal = Position.from_placement([1] * (disks - 1) + [2], pegs)
solve(disks, pegs=pegs, goal=goal, rules=sys.argv[3]).move(1)
print(time.perf_counter() - began, mib(field="VmHWM"))
"""


def numpy_placements(numbers):
    source, target, spare = (np.full(len(numbers), peg, np.uint8) for peg in (1, 3, 2))
    placements = np.empty((len(numbers), DISKS), np.uint8)
    for disk in reversed(range(DISKS)):
        moved = (numbers >> np.uint64(disk) & np.uint64(1)).astype(bool)
        placements[:, disk] = np.where(moved, target, source)
        source, target, spare = (
            np.where(moved, spare, source),
            np.where(moved, target, spare),
            np.where(moved, source, target),
        )
    return placements


def numpy_best_moves(placements):
    wanted, distance = np.full(len(placements), 3, np.uint8), np.zeros(len(placements), np.uint64)
    disks, sources, targets = np.zeros((3, len(placements)), np.uint8)
    for disk in reversed(range(DISKS)):
        peg = placements[:, disk]
        away = peg != wanted
        distance |= away.astype(np.uint64) << np.uint64(disk)
        disks = np.where(away, np.uint8(disk + 1), disks)
        sources, targets = np.where(away, peg, sources), np.where(away, wanted, targets)
        wanted = np.where(away, 6 - peg - wanted, wanted)
    return distance, disks, sources, targets


def walk(placement, wanted=3):
    move = None
    for disk in range(len(placement), 0, -1):
        if (peg := placement[disk - 1]) != wanted:
            move, wanted = (disk, peg, wanted), 6 - peg - wanted
    return move


class HandWritten:
    """The example's observation, mask and reward, with nothing of ours."""

    def __init__(self, placement):
        self.placement, self.distance = list(placement), 0
        self._look()

    def _look(self):
        tops, wanted, self.distance = [99] * 4, 3, 0
        for disk in reversed(range(len(self.placement))):
            tops[peg := self.placement[disk]] = disk
            if peg != wanted:
                self.distance, wanted = self.distance + (1 << disk), 6 - peg - wanted
        self.tops, self.mask = tops, [tops[source] < tops[target] for source, target in PEG_PAIRS]

    def step(self, action):
        before, reward = self.distance, -1
        if self.mask[action]:
            source, target = PEG_PAIRS[action]
            self.placement[self.tops[source]] = target
            self._look()
            reward = before - self.distance
        info = {"action_mask": np.array(self.mask, np.int8)}
        return np.array(self.placement, np.uint8), reward, self.distance == 0, False, info


def dict_search(disks, pegs):
    goal = (pegs,) * disks
    distances, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        tops = {peg: disk for disk, peg in reversed(list(enumerate(board)))}
        for disk in tops.values():
            for target in range(1, pegs + 1):
                if tops.get(target, disks) > disk:
                    after = (*board[:disk], target, *board[disk + 1 :])
                    if after not in distances:
                        distances[after] = distances[board] + 1
                        queue.append(after)


def arrays():
    solution, rng = solve(DISKS), np.random.default_rng(1)
    numbers = rng.integers(0, 2**DISKS, ROWS, np.uint64)
    boards = rng.integers(1, 4, (ROWS, DISKS), np.uint8)
    assert (solution.placements_at(numbers) == numpy_placements(numbers)).all()
    assert np.array_equal(list(solution.best_moves(boards).values()), numpy_best_moves(boards))
    for name, ours, rival, given, target in (
        ("`placements_at`, 10^6 numbers", solution.placements_at, numpy_placements, numbers, 5),
        ("`best_moves`, 10^6 random boards", solution.best_moves, numpy_best_moves, boards, 3),
    ):
        mine, theirs = (rate(ROWS, lambda _, f=f, given=given: f(given)) for f in (ours, rival))
        compare(name, mine, "plain NumPy, a disk at a time", theirs, f"≥ {target}x", rounds=3)


def single_boards():
    solution, rng = solve(DISKS), random.Random(1)
    placements = [rng.choices((1, 2, 3), k=DISKS) for _ in range(20_000)]
    positions = list(map(Position.from_placement, placements))
    ours = rate(len(positions), lambda _: list(map(solution.best_move, positions)))
    rival = rate(len(positions), lambda _: list(map(walk, placements)))
    compare("`best_move`, one board", ours, "the walk in plain Python", rival, "≥ 0.4x")


def environment():
    example = runpy.run_path(ROOT / "examples/environment.py")["Hanoi"](8)
    start, info = example.reset(seed=1)
    rng, actions = random.Random(1), []
    for _ in range(10_000):
        actions.append(rng.choice(np.flatnonzero(info["action_mask"]).tolist()))
        info = example.step(actions[-1])[-1]

    def ours(_):
        example.reset(seed=1)
        return [example.step(action)[1] for action in actions]

    def rival(_):
        plain = HandWritten(start.tolist())
        return [plain.step(action)[1] for action in actions]

    assert ours(0) == rival(0)
    mine, theirs = rate(len(actions), ours), rate(len(actions), rival)
    compare("a step of the example, 8 disks", mine, "a hand-written step", theirs, "≥ 0.2x")


def search():
    targets = count(2)  # a new goal each time, so that no table is kept

    def ours(_):
        solve(9, pegs=4, target=next(targets)).moves_to_goal("9,5,1/8,4/7,3/6,2")

    mine, theirs = rate(4**9, ours), rate(4**9, lambda _: dict_search(9, 4))
    compare("search, 9 disks on 4 pegs: boards", mine, "with a dict", theirs, "≥ 10x", rounds=3)


def run(_):
    comparisons("Boards")
    arrays()
    single_boards()
    environment()
    search()
    amounts("The largest searches, each in a new process")
    time, size = python(SEARCH, 12, 4, "classic")
    amount("12 disks on 4 pegs", time, "s", "< 8")
    amount("the process's memory for that", size, "MiB", "< 200")
    for disks, pegs, rules in ((12, 4, "cyclic"), (10, 5, "classic"), (5, 15, "classic")):
        amount(f"{disks} disks on {pegs} pegs, {rules}", python(SEARCH, disks, pegs, rules)[0], "s")
