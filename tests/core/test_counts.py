"""`counts`, against counting the moves one by one, and against known totals."""

import random
from collections import Counter

import pytest

from hanoi_core import InvalidInputError, OutOfRangeError, solve
from hanoi_core.internal import counts_of, estimated_entries
from tests.core.test_arrays import PUZZLES
from tests.core.test_rules import RULES, text
from tests.support.oracles import frame_stewart, random_board, recursive, triples


def by_disk(counts):
    totals = Counter()
    for (disk, _, _), times in counts.items():
        totals[disk] += times
    return totals


def check(solution, first, last, moves):
    counts = solution.counts(first, last)
    assert list(counts.items()) == sorted(Counter(moves).items())


def test_every_range_of_small_solutions():
    for solution, moves in [
        (solve(0), []),
        (solve(3, source=2, target=2), []),
        (solve(5), list(recursive(5))),
        (solve(8, pegs=4), list(frame_stewart(8, 1, 4, [2, 3]))),
    ]:
        for first in range(1, len(moves) + 2):
            for last in range(first - 1, len(moves) + 1):
                check(solution, first, last, moves[first - 1 : last])


@pytest.mark.parametrize("allowed", RULES, ids=text)
def test_any_boards_under_any_rules(allowed):
    rng = random.Random(3)
    for disks in [1, 2, 3, 4, 5, 6, 7] * 3:
        ends = {"start": random_board(disks, rng), "goal": random_board(disks, rng)}
        solution = solve(disks, rules=text(allowed), **ends)
        moves = triples(solution)
        check(solution, 1, None, moves)
        before, last = sorted(rng.choices(range(len(moves) + 1), k=2))
        check(solution, before + 1, last, moves[before:last])


@pytest.mark.parametrize("name", PUZZLES)
def test_ranges_anywhere_in_large_solutions(name):
    solution, rng = PUZZLES[name](), random.Random(5)
    total = solution.total_moves
    for first in (1, total // 2 + 1, max(1, total - 900), rng.randint(1, total)):
        last = min(total, first + rng.randint(0, 5_000))
        check(solution, first, last, triples(solution.moves(first, last)))


@pytest.mark.parametrize("name", PUZZLES)
def test_long_ranges_add_up_and_lead_to_the_right_board(name):
    solution = PUZZLES[name]()
    middle = solution.total_moves * 5 // 7
    early, late = solution.counts(1, middle), solution.counts(middle + 1)
    assert sum(early.values()) == middle
    assert Counter(early) + Counter(late) == solution.counts()
    # Each disk has arrived on a peg as often as it has left it, but for where it began and is now.
    arrivals = Counter(enumerate(solution.start.placement, 1))
    for (disk, source, target), times in early.items():
        arrivals[disk, source] -= times
        arrivals[disk, target] += times
    assert +arrivals == Counter(enumerate(solution.position(middle).placement, 1))


@pytest.mark.parametrize("disks", [1, 64, 10_000])
def test_each_disk_moves_twice_as_often_as_the_next(disks):
    assert by_disk(solve(disks).counts()) == {d: 2 ** (disks - d) for d in range(1, disks + 1)}


def test_under_adjacent_rules_each_disk_moves_three_times_as_often():
    totals = by_disk(solve(1_000, rules="adjacent").counts())
    assert totals == {d: 2 * 3 ** (1_000 - d) for d in range(1, 1_001)}


@pytest.mark.parametrize(("first", "last"), [(0, 3), (1, 8), (9, None), (5, 3), (1.0, 3), (1, "2")])
def test_a_bad_range_gets_the_error_that_moves_gives(first, last):
    with pytest.raises((InvalidInputError, OutOfRangeError)) as expected:
        solve(3).moves(first, last)
    with pytest.raises(expected.type) as raised:
        solve(3).counts(first, last)
    assert str(raised.value) == str(expected.value)


@pytest.mark.parametrize("solution", [solve(64), solve(64, pegs=5), solve(64, rules="cyclic")])
def test_a_count_can_be_stopped_as_it_goes(solution):
    checks = iter(range(10))
    with pytest.raises(StopIteration):
        counts_of(solution, 1, solution.total_moves, lambda: next(checks))


@pytest.mark.parametrize("name", PUZZLES)
def test_the_size_of_an_answer_is_known_beforehand(name):
    solution = PUZZLES[name]()
    total = solution.total_moves
    for first, last in [(1, total), (total // 2 + 1, min(total, total // 2 + 1_000))]:
        expected = estimated_entries(solution.puzzle.rules, solution.disks, last - first + 1)
        assert len(solution.counts(first, last)) <= expected
