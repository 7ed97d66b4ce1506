"""The everyday calls, against the code that a user would write by hand, and `counts`."""

import random
import statistics

import numpy as np

from hanoi_core import solve, verify
from hanoi_text import format_moves
from tests.benchmarks.measuring import amount, amounts, compare, comparisons, drain, rate, seconds
from tests.support.oracles import random_board

DISKS = 64


def formula(k):
    return (k & -k).bit_length(), (k & (k - 1)) % 3, ((k | (k - 1)) + 1) % 3


def walk_to_stacks(k):
    stacks, source, target, spare = ([], [], []), 0, 2, 1
    for disk in range(DISKS, 0, -1):
        if k >> (disk - 1) & 1:
            stacks[target].append(disk)
            source, spare = spare, source
        else:
            stacks[source].append(disk)
            target, spare = spare, target
    return stacks


def walk_to_number(placement):
    k, source, target, spare = 0, 1, 3, 2
    for peg in reversed(placement):
        if peg == source:
            k, target, spare = 2 * k, spare, target
        elif peg == target:
            k, source, spare = 2 * k + 1, spare, source
        else:
            return None
    return k


def replay(disks, moves):
    stacks = [list(range(disks, 0, -1)), [], []]
    for source, target in moves:
        here, there = stacks[source - 1], stacks[target - 1]
        if not here or (there and there[-1] < here[-1]):
            return False
        there.append(here.pop())
    return len(stacks[2]) == disks


def each(function, values):
    return rate(len(values), lambda _: [function(value) for value in values])


def at_once(function, values):
    return rate(len(values), lambda _: function(values))


def random_numbers(solution, count):
    rng = random.Random(1)
    return [rng.randint(1, solution.total_moves) for _ in range(count)]


def classic():
    s = solve(DISKS)
    numbers = random_numbers(s, 10**5)
    by_hand = each(formula, numbers)
    compare("`move(k)`", each(s.move, numbers), "the formula as a function", by_hand, "≥ 0.5x")
    compare("`moves_at`", at_once(s.moves_at, numbers), "the formula in a loop", by_hand, "≥ 0.7x")

    numbers = numbers[:20_000]
    positions = list(map(s.position, numbers))
    placements = [position.placement for position in positions]
    assert all(list(map(list, s.position(k).stacks)) == list(walk_to_stacks(k)) for k in numbers)
    assert list(map(s.locate, positions)) == list(map(walk_to_number, placements)) == numbers
    ours = rate(len(numbers), lambda _: drain(s.position(k).stacks for k in numbers))
    by_hand = rate(len(numbers), lambda _: drain(walk_to_stacks(k) for k in numbers))
    compare("`position(k).stacks`", ours, "a walk down the disks", by_hand, "≥ 0.8x")
    by_hand = each(walk_to_number, placements)
    compare("`locate`", each(s.locate, positions), "a walk down the disks", by_hand, "≥ 0.7x")

    pairs = [move[2:] for move in solve(18)]
    assert verify(solve(18), pairs).optimal
    assert replay(18, pairs)
    ours = at_once(lambda moves: verify(solve(18), moves), pairs)
    by_hand = at_once(lambda moves: replay(18, moves), pairs)
    compare("`verify`, on pairs of pegs", ours, "a replay on three lists", by_hand, "≥ 0.25x")


def other_puzzles():
    for name, s in (
        ("40 cyclic disks", solve(40, rules="cyclic")),
        ("64 adjacent disks", solve(64, rules="adjacent")),
        ("200 disks on 4 pegs", solve(200, pegs=4)),
    ):
        numbers = random_numbers(s, 10**5)
        ours, loop = at_once(s.moves_at, numbers), each(s.move, numbers[:10_000])
        compare(f"`moves_at`, {name}", ours, "a loop over `move(k)`", loop, "≥ 10x")
    for rules in ("cyclic", "adjacent", "AB,AC,BA,BC,CA"):
        s = solve(30, rules=rules)
        boards = np.random.default_rng(1).integers(1, 4, (10**5, 30), np.uint8)
        positions = [s.start.from_placement(row) for row in boards[:500]]
        ours, loop = at_once(s.best_moves, boards), each(s.best_move, positions)
        compare(f"`best_moves`, 30 disks, {rules}", ours, "a loop over `best_move`", loop, "≥ 30x")


def csv(solution, levels):
    first = min(solution.total_moves // 3, 2**63)

    def write(count):
        drain(format_moves(solution, first, first + count - 1, format="csv", levels=levels))

    return rate(min(3 * 10**6, solution.total_moves - first), write)


def levels():
    for name, s in (
        ("classic", solve(DISKS)),
        ("cyclic", solve(40, rules="cyclic")),
        ("200 disks on 4 pegs", solve(200, pegs=4)),
        ("10,000 disks on 9 pegs", solve(10_000, pegs=9)),
    ):
        compare(f"CSV with levels, {name}", csv(s, True), "without", csv(s, False), "≥ 0.2x")
    # It is the slowest range known, and falls short of that target: most of its levels are padded.
    s = solve(33, rules="adjacent")
    compare("CSV with levels, 33 adjacent disks", csv(s, True), "without", csv(s, False))


def counts():
    rng = random.Random(1)

    def slowest(solution, ranges):
        times = []
        for _ in range(ranges):
            first, last = sorted(rng.randint(1, solution.total_moves) for _ in range(2))
            rounds = [seconds(lambda r=(first, last): solution.counts(*r)) for _ in range(3)]
            times.append(statistics.median(rounds))
        return max(times)

    scattered = solve(DISKS, start=random_board(DISKS, rng), goal=random_board(DISKS, rng))
    amount("64 disks", 1000 * slowest(solve(DISKS), 50), "ms", "< 5")
    amount("64 disks, any board to any board", 1000 * slowest(scattered, 50), "ms", "< 5")
    amount("1,000 disks on 4 pegs", slowest(solve(1_000, pegs=4), 5), "s", "< 0.2")
    for rules in ("cyclic", "adjacent", "AB,AC,BA,BC,CA"):
        amount(f"1,000 disks, {rules}", slowest(solve(1_000, rules=rules), 5), "s", "< 0.2")
    amount("10,000 disks", slowest(solve(10_000), 1), "s")


def run(_):
    comparisons("Everyday calls, on 64 disks unless a row says otherwise")
    classic()
    other_puzzles()
    levels()
    amounts("`counts`: the slowest of some random ranges")
    counts()
