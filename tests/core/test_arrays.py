"""Whole arrays of moves and boards, against the single forms and against plain replay."""

import random

import numpy as np
import pytest

from hanoi_core import solve
from hanoi_core.solvers import stages
from hanoi_support.caches import KIB, Cache
from hanoi_text import format_moves
from tests.support.oracles import ADJACENT, CYCLIC, board, distances, random_board, triples

MANY = 2_500  # enough to be worth the tables


def between_boards(disks, rules):
    rng = random.Random(disks)
    return solve(disks, rules=rules, start=random_board(disks, rng), goal=random_board(disks, rng))


PUZZLES = {
    "1 cyclic": lambda: solve(1, rules="cyclic", target=2),
    "40 cyclic": lambda: solve(40, rules="cyclic"),
    "40 adjacent": lambda: solve(40, rules="adjacent", source=3),
    "100 other": lambda: solve(100, rules="CB,BA,AC,AB", source=2),
    "30 cyclic boards": lambda: between_boards(30, "cyclic"),
    "90 adjacent boards": lambda: between_boards(90, "adjacent"),
    "200 on 4": lambda: solve(200, pegs=4, source=3, target=1),
    "3000 on 4": lambda: solve(3_000, pegs=4),
    "rest on 4": lambda: solve(90, pegs=4, start=solve(90, pegs=4).position(9_999)),
    "1000 on 5": lambda: solve(1_000, pegs=5),
    "400 on 15": lambda: solve(400, pegs=15, source=7, target=2),
    "65": lambda: solve(65),
    "1000": lambda: solve(1_000, source=2),
    "64 boards": lambda: between_boards(64, "classic"),
    "300 boards": lambda: between_boards(300, "classic"),
    "searched": lambda: solve(6, pegs=4, rules="cyclic"),
}


@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("bits", [10, 64, 2_000])
def test_arrays_agree_with_single_look_ups(name, bits):
    solution, rng = PUZZLES[name](), random.Random(bits)
    top = min(solution.total_moves, 2**bits - 1)
    edges = [base**n + d for base in (2, 3) for n in range(0, 200, 5) for d in (-1, 0, 1)]
    checked = [top, *(k for k in edges if 1 <= k <= top), *(rng.randint(1, top) for _ in range(60))]
    numbers = checked + [1] * MANY
    columns, rows = solution.columns_at(numbers), solution.placements_at([*numbers, 0])
    moves = list(zip(*(column.tolist() for column in columns.values()), strict=True))
    assert moves[: len(checked) + 1] == [solution.move(k) for k in [*checked, 1]]
    assert solution.moves_at(numbers) == moves
    assert columns["number"].dtype == (np.uint64 if top < 2**64 else object)
    for after, row in [*zip(checked, rows, strict=False), (0, rows[-1])]:
        assert tuple(row.tolist()) == solution.position(after).placement


@pytest.mark.parametrize(
    ("disks", "pegs", "rules", "allowed"),
    [(8, 3, "adjacent", ADJACENT), (8, 3, "cyclic", CYCLIC), (6, 4, "classic", None)],
)
def test_arrays_agree_with_a_plain_search(disks, pegs, rules, allowed):
    solution = solve(disks, pegs=pegs, rules=rules)
    every = np.arange(max(MANY, solution.total_moves)) % solution.total_moves + 1
    columns, reached = solution.columns_at(every), distances(solution.start.stacks, allowed)
    before, after = solution.placements_at(every - 1), solution.placements_at(every)
    assert [reached[board(row.tolist(), pegs)] for row in after] == every.tolist()
    moved = np.arange(len(every)), columns["disk"] - 1
    assert ((before != after).sum(axis=1) == 1).all()
    assert (before[moved] == columns["source"]).all()
    assert (after[moved] == columns["target"]).all()


def test_only_many_numbers_build_tables_and_none_outgrows_its_cache(monkeypatch):
    monkeypatch.setattr(stages, "_stages", cache := Cache(512 * KIB))
    solution = solve(200, pegs=4)
    solution.columns_at([5]), solution.move(5), next(solution.moves(5))
    assert cache.held_bytes == 0
    rows = solution.placements_at(range(1, MANY))
    assert cache.held_bytes < 2 * KIB  # it has noted only that the boards would not fit
    assert tuple(rows[-1]) == solution.position(MANY - 1).placement
    solution.columns_at(range(1, MANY))
    assert cache.held_bytes > 50 * KIB


def test_one_puzzle_never_gets_the_tables_of_another():
    numbers = range(1, MANY)
    for options in ({"rules": "cyclic"}, {"rules": "AC,CB,BA"}, {"pegs": 4}, {"pegs": 5}):
        for target in (2, 3):
            solution = solve(99, target=target, **options)
            moves = list(solution.moves(1, MANY - 1))
            assert solution.columns_at(numbers)["target"].tolist() == [m.target for m in moves]


def test_the_rest_of_a_solution_never_gets_the_tables_of_the_whole():
    whole, numbers = solve(90, pegs=4), range(1, MANY)
    for made in (0, 1, 5_000):
        rest = solve(90, pegs=4, start=whole.position(made))
        moves = triples(whole.moves(made + 1, made + MANY - 1))
        assert triples(rest.moves_at(numbers)) == moves
        assert tuple(rest.placements_at(numbers)[-1]) == whole.position(made + MANY - 1).placement


def test_longer_numbers_never_get_the_tables_of_shorter_ones():
    solution = solve(150, rules="cyclic")
    for bits in (60, 64, 65, 127, 128, 200):
        numbers = range(2**bits - MANY, 2**bits)
        assert solution.moves_at(numbers) == list(solution.moves(numbers[0], numbers[-1]))


@pytest.mark.parametrize("name", PUZZLES)
def test_every_chunk_of_a_long_array_is_right(name):
    solution = PUZZLES[name]()
    some = random.Random(1).choices(range(1, min(solution.total_moves, 2**62) + 1), k=101)
    numbers = np.array(some * 700, np.uint64)
    moves = [solution.move(k) for k in some]
    for field, column in solution.columns_at(numbers).items():
        assert column.tolist() == [getattr(move, field) for move in moves] * 700
    if solution.disks <= 300:
        boards = np.array([solution.position(k).placement for k in some], np.uint8)
        assert (solution.placements_at(numbers) == np.tile(boards, (700, 1))).all()


@pytest.mark.parametrize("name", PUZZLES)
def test_long_runs_of_levels_agree_with_stacks(name, monkeypatch):
    solution = PUZZLES[name]()
    first = min(solution.total_moves // 3 + 1, 10**9)
    last = min(solution.total_moves, first + 25_000)
    stacks = [list(stack) for stack in solution.position(first - 1).stacks]
    expected = []
    for number, disk, source, target in solution.moves(first, last):
        stacks[target - 1].append(stacks[source - 1].pop())
        levels = len(stacks[source - 1]) + 1, len(stacks[target - 1])
        expected.append((number, disk, source, target, *levels))
    assert list(solution.steps(first, last)) == expected
    lines = [b"%d,%d,%d,%d,%d,%d" % step for step in expected]
    for with_numpy in (False, True):
        monkeypatch.setattr("hanoi_text.encoders._is_worth_numpy", lambda _, way=with_numpy: way)
        text = b"".join(format_moves(solution, first, last, format="csv", levels=True))
        assert text.split()[1:] == lines


@pytest.mark.parametrize("end", ["start", "goal"])
def test_puzzles_that_differ_in_one_board_have_their_own_tables(end):
    rng = random.Random(end)
    ends = {"start": random_board(30, rng), "goal": random_board(30, rng)}
    for _ in range(3):
        solution = solve(30, rules="cyclic", **ends | {end: random_board(30, rng)})
        last = solution.total_moves
        for numbers in (range(1, MANY), range(last - MANY, last + 1)):
            assert solution.moves_at(numbers) == list(solution.moves(numbers[0], numbers[-1]))
