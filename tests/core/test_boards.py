"""Boards in Python: the single forms against a plain search, and the arrays against those."""

import pickle
import random
import runpy
from dataclasses import asdict
from itertools import permutations

import numpy as np
import pytest

from hanoi_core import InvalidInputError, OutOfRangeError, Position, solve, verify
from tests.support.oracles import (
    CYCLIC,
    all_boards,
    board,
    distances,
    legal_moves,
    play,
    random_board,
)
from tests.support.processes import ROOT


def table(columns):
    assert list(columns) == ["moves_to_goal", "disk", "source", "target"]
    return list(zip(*(column.tolist() for column in columns.values()), strict=True))


def first_of(start, goal, rules="classic"):
    rest = solve(len(start), start=board(start), goal=board(goal), rules=rules)
    return (rest.total_moves, *rest.move(1)[1:]) if rest.total_moves else (0, 0, 0, 0)


def test_a_placement_and_its_position():
    position = Position.from_placement(np.array([1, 1, 3]))
    assert (str(position), position.placement) == ("2,1//3", (1, 1, 3))
    assert asdict(position) == {"stacks": ((2, 1), (), (3,))}
    assert pickle.loads(pickle.dumps(position)).placement == (1, 1, 3)
    for stacks in [*all_boards(0), *all_boards(3, 4)]:
        assert Position.from_placement(Position(stacks).placement, len(stacks)) == Position(stacks)


@pytest.mark.parametrize("placement", [[1, 4], [0], [1.0], [True], "11", 3, {1}, [1] * 10_001])
def test_what_is_no_placement(placement):
    with pytest.raises(InvalidInputError):
        Position.from_placement(placement)


@pytest.mark.parametrize(
    "start",
    [
        *("[3, 2] [1] []", "[[3,2],[1],[]]", "A=[3, 2] B=[1] C=[]"),
        *({"C": [], "A": [3, 2], "b": [1]}, {1: [3, 2], 2: [1], 3: []}, {0: [3, 2], 1: [1], 2: []}),
    ],
)
def test_a_board_as_the_command_line_reads_it(start):
    assert solve(3, start=start) == solve(3, start="3,2/1/")


def test_a_dict_names_every_peg():
    with pytest.raises(InvalidInputError, match="each peg once"):
        Position({"A": [2, 1], "C": [], "D": []})


@pytest.mark.parametrize(("rules", "allowed"), [("classic", None), ("cyclic", CYCLIC)])
def test_every_move_from_every_board(rules, allowed):
    for stacks in all_boards(3):
        solution, legal = solve(3, start=stacks, rules=rules), list(legal_moves(stacks, allowed))
        assert solution.legal_moves(stacks) == [move[1:] for move in legal]
        for move in legal:
            after = solution.after_move(stacks, *move[1:])
            assert (after.stacks, board(after.placement)) == (play(stacks, move),) * 2
        for hop in {(a, b) for a in range(-1, 5) for b in range(5)} - {one[1:] for one in legal}:
            illegal = verify(solution, [hop]).illegal
            with pytest.raises(InvalidInputError) as caught:
                solution.after_move(stacks, *hop)
            assert f"({illegal.reason}): {illegal.detail}" in str(caught.value)


@pytest.mark.parametrize(("rules", "disks"), [*(("classic", n) for n in range(5)), ("cyclic", 2)])
def test_every_pair_of_boards(rules, disks):
    boards = [Position(stacks) for stacks in all_boards(disks)]
    rows, expected = [one.placement for one in boards], []
    for goal in boards:
        solution = solve(disks, goal=goal, rules=rules)
        best = [first_of(row, goal.placement, rules) for row in rows]
        assert table(solution.best_moves(rows)) == best
        for position, (distance, *move) in zip(boards, best, strict=True):
            assert solution.best_move(position) == ((1, *move) if distance else None)
            allowed = CYCLIC if rules == "cyclic" else None
            assert distance == distances(position.stacks, allowed)[goal.stacks]
        expected += best
    goals = [row for row in rows for _ in rows]
    assert table(solve(disks, rules=rules).best_moves(rows * len(rows), goals)) == expected


@pytest.mark.parametrize("disks", [7, 8, 9, 20, 33, 63, 64, 65, 70])
def test_best_moves_of_large_boards(disks):
    rng = np.random.default_rng(disks)
    rows, goals = rng.integers(1, 4, (2, 300, disks))
    for index in range(100):  # towers under the largest disk, where the longer way passes 2^64
        rows[index, :-1], goals[index, :-1] = rng.integers(1, 4, 2)
        goals[-index, index % disks :] = rows[-index, index % disks :]
    solution, pairs = solve(disks), (rows.tolist(), goals.tolist())
    assert table(solution.best_moves(rows, goals)) == list(map(first_of, *pairs))
    assert table(solution.best_moves(np.asfortranarray(rows))) == [
        first_of(row, [3] * disks) for row in pairs[0]
    ]
    assert solution.best_moves(rows)["moves_to_goal"].dtype == (np.uint64 if disks < 65 else object)


@pytest.mark.parametrize("disks", [0, 1, 2, 5, 8, 9, 20, 63, 64, 65])
@pytest.mark.parametrize("rules", ["classic", "adjacent"])
def test_placements_at(disks, rules):
    rng = random.Random(disks)
    ends = [{"source": 2, "target": 1}, {}, {"source": 1, "target": 1}]
    ends += [{end: random_board(disks, rng) for end in ("start", "goal")} for _ in range(6)]
    for solution in (solve(disks, rules=rules, **one) for one in ends):
        total = solution.total_moves
        numbers = [0, total, *(rng.randint(0, total) >> rng.randint(0, disks) for _ in range(40))]
        numbers += [total - k for k in numbers]
        rows = solution.placements_at(numbers)
        assert (rows.dtype, rows.shape) == (np.uint8, (len(numbers), disks))
        assert list(map(tuple, rows)) == [solution.position(k).placement for k in numbers]
        assert solution.placements_at([]).shape == (0, disks)


@pytest.mark.parametrize("puzzle", [{"disks": 17}, {"disks": 9, "pegs": 4, "rules": "cyclic"}])
def test_arrays_longer_than_a_chunk(puzzle):
    solution = solve(**puzzle)
    after = np.arange(70_000) % solution.total_moves
    found, moves = (
        solution.best_moves(solution.placements_at(after)),
        solution.columns_at(after + 1),
    )
    assert (found.pop("moves_to_goal") == solution.total_moves - after).all()
    assert all((found[name] == moves[name]).all() for name in found)


@pytest.mark.parametrize("pegs", [3, 4])
@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([[1, 1], [1, 5], [0, 1]], r"row 2 \(.*\[1\]\): peg 5"),
        (np.array([[1, 1], [1, 1], [257, 1]]), "row 3 .* peg 257"),
        (np.array([[1, 1], [0, 1]]), "row 2 .* peg 0"),
        ([[1, 1], [1, 2.0]], "row 2 .* not 2.0"),
        ([[1, 1], [1, True]], "row 2 .* not True"),
        ([[1, 1], [1, 2**70]], "row 2 .* does not exist"),
        (np.ones((2, 2)), "row 1 .* whole number"),
        ([[1, 1], [1]], "row 2 .* 1 disk,"),
        (np.ones((4, 3), int), "row 1 .* 3 disks"),
        (np.ones((1, 2, 2), int), "row 1 "),
        ([1, 1], "row 1 .* a placement is"),
        (np.ma.masked_equal([[1, 1], [2, 1]], 2), "row 2 .* missing"),
        (5, "a row for each board"),
    ],
)
def test_the_first_wrong_row_is_named(rows, words, pegs):
    with pytest.raises(InvalidInputError, match=words):
        solve(2, pegs=pegs).best_moves(rows)
    with pytest.raises(InvalidInputError, match=words):
        solve(2, pegs=pegs).best_moves([[1, 1]], rows)


@pytest.mark.parametrize("pegs", [3, 4])
def test_rows_that_do_not_match_and_no_rows(pegs):
    solution = solve(2, pegs=pegs)
    assert table(solution.best_moves([])) == table(solution.best_moves([], [])) == []
    with pytest.raises(InvalidInputError, match="a row for each"):
        solution.best_moves([[1, 1]] * 2, [[2, 2]])
    with pytest.raises(OutOfRangeError, match="position 4 "):
        solution.placements_at([0, 4, 5])


def test_shards():
    assert solve(3).shards(3) == [(1, 2), (3, 4), (5, 7)]
    assert solve(3).shards(3, 4, 5) == [(4, 3), (4, 4), (5, 5)]
    assert solve(64).shards(2) == [(1, 2**63 - 1), (2**63, 2**64 - 1)]
    for count in (0, 2.0, 2**64):
        with pytest.raises(InvalidInputError, match="shards"):
            solve(3).shards(count)


@pytest.mark.parametrize("pegs", [3, 4])
def test_the_example_environment(pegs):
    checker = pytest.importorskip("gymnasium.utils.env_checker", reason="run .ci/tools")
    environment = runpy.run_path(ROOT / "examples/environment.py")["Hanoi"](4, pegs)
    checker.check_env(environment, skip_render_check=True)
    left, rng = distances(board([pegs] * 4, pegs)), random.Random(1)
    pairs = list(permutations(range(1, pegs + 1), 2))
    observation, info = environment.reset(seed=1)
    for _ in range(300):
        before, action = board(observation, pegs), rng.randrange(len(pairs))
        legal = [move[1:] for move in legal_moves(before)]
        assert info["action_mask"].tolist() == [pair in legal for pair in pairs]
        observation, reward, is_over, _, info = environment.step(action)
        after = board(observation, pegs)
        assert reward == (left[before] - left[after] if pairs[action] in legal else -1)
        assert is_over == (left[after] == 0)
