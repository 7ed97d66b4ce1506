"""`best_moves` for whole arrays, against breadth-first search and against single boards."""

import pickle
import random
from itertools import product

import numpy as np
import pytest

from hanoi_core import InvalidInputError, Position, solve
from tests.core.test_rules import RULES, text
from tests.support.oracles import board, distances


def as_rows(columns):
    return list(zip(*(column.tolist() for column in columns.values()), strict=True))


def one_board(rules, placement, goal):
    solution = solve(len(goal), rules=rules, start=board(placement), goal=board(goal))
    return (solution.total_moves, *solution.move(1)[1:]) if placement != goal else (0, 0, 0, 0)


@pytest.mark.parametrize("allowed", RULES, ids=text)
def test_every_pair_of_small_boards_with_every_tie(allowed):
    pairs = list(product(product((1, 2, 3), repeat=3), repeat=2))
    boards, goals = zip(*pairs, strict=True)
    found = as_rows(solve(3, rules=text(allowed)).best_moves(boards, goals))
    assert [row[0] for row in found] == [distances(board(b), allowed)[board(g)] for b, g in pairs]
    assert found == [one_board(text(allowed), *pair) for pair in pairs]


@pytest.mark.parametrize(
    "rules", ["classic", "cyclic", "adjacent", "AB,BC,CA,AC", "AB,AC,BA,BC,CA"]
)
@pytest.mark.parametrize("disks", [1, 9, 40, 41, 44, 45, 53, 64, 65, 73])
def test_distances_are_exact_on_both_sides_of_64_bits(rules, disks):
    rng = random.Random(disks)
    boards = [[peg] * disks for peg in (1, 2, 3)]
    boards += [rng.choices((1, 2, 3), k=disks) for _ in range(64)]
    for goal in ([3] * disks, boards[-1]):
        columns = solve(disks, rules=rules, goal=board(goal)).best_moves(boards)
        expected = [one_board(rules, placement, goal) for placement in boards]
        assert as_rows(columns) == expected
        assert columns["moves_to_goal"].dtype == (np.uint64 if max(expected)[0] < 2**64 else object)


@pytest.mark.parametrize(("pegs", "rules"), [(3, "classic"), (3, "cyclic"), (4, "classic")])
@pytest.mark.parametrize("with_goals", [False, True])
def test_every_chunk_gets_its_own_rows_and_goals(pegs, rules, with_goals):
    solution, rng = solve(5, pegs=pegs, rules=rules), np.random.default_rng(1)
    boards, goals = rng.integers(1, pegs + 1, (2, 71, 5))
    repeats = 2**15 // 71 + 1  # The last chunk is then a single row, or a few.
    few = [boards, goals][: 1 + with_goals]
    many = [np.tile(rows, (repeats, 1))[: 2**15 + 1] for rows in few]
    expected = as_rows(solution.best_moves(*few)) * repeats
    assert as_rows(solution.best_moves(*many)) == expected[: 2**15 + 1]


def test_a_late_chunk_may_be_the_first_to_outgrow_64_bits():
    solution = solve(45, rules="adjacent")
    boards = np.full((2**14 + 1, 45), 3)
    boards[0, 0], boards[-1] = 2, 1
    distance = solution.best_moves(boards)["moves_to_goal"].tolist()
    assert distance == [1] + [0] * (2**14 - 1) + [3**45 - 1]


def test_the_error_names_the_board_that_is_past_the_limit():
    solution = solve(20, pegs=4)
    near = [2] + [4] * 19
    on_the_way = solution.position(5).placement
    far = [1, 2, 3, 4] * 5
    with pytest.raises(InvalidInputError, match=r"^row 3 \(placements\[2\]\): .*Disk 19") as raised:
        solution.best_moves([near, on_the_way, far, far])
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
    found = as_rows(solution.best_moves([near, on_the_way, solution.goal.placement]))
    best = solution.best_move(Position.from_placement(on_the_way, 4))
    assert found == [(1, 1, 2, 4), (solution.total_moves - 5, *best[1:]), (0, 0, 0, 0)]


@pytest.mark.parametrize(
    "wrong", [[1, 4, 1], [1, 1], [1, 1.0, 1], [1, True, 1], [1, 256, 1], "111"]
)
def test_a_wrong_row_is_named_however_late_it_comes(wrong):
    with pytest.raises(InvalidInputError, match=r"^row 5001 \(placements\[5000\]\)"):
        solve(3).best_moves(iter([[1, 2, 3]] * 5_000 + [wrong]))


@pytest.mark.parametrize("disks", [255, 256, 700])
def test_hundreds_of_classic_disks(disks):
    rng = random.Random(disks)
    boards = [rng.choices((1, 2, 3), k=disks) for _ in range(20)]
    goals = [rng.choices((1, 2, 3), k=disks) for _ in range(20)]
    boards += [[1] * disks, [3] * (disks - 1) + [1], goals[0], [2, *goals[0][1:]]]
    goals += [[3] * disks, [3] * (disks - 1) + [2], goals[0], goals[0]]
    solution = solve(disks)
    expected = [one_board("classic", *pair) for pair in zip(boards, goals, strict=True)]
    assert as_rows(solution.best_moves(boards, goals)) == expected
    expected = [one_board("classic", placement, [3] * disks) for placement in boards]
    assert as_rows(solution.best_moves(boards)) == expected
