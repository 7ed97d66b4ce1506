"""What Python's and NumPy's users do without thinking is exact, or is refused at once."""

import itertools
import subprocess
import sys

import numpy as np
import pandas
import pytest

from hanoi_core import InvalidInputError, Move, OutOfRangeError, solve


@pytest.mark.parametrize("numbers", [[2**63 + 1, 5], [2**64 + 1, 2**63 + 1, 5], [2**63 - 1, 5]])
def test_an_array_of_moves_is_exact(numbers):
    solution = solve(70)
    for moves in (solution.moves_at(numbers), [next(solution.steps(k)) for k in numbers]):
        for array in (np.array(moves), np.asarray(tuple(moves)), np.vstack(moves)):
            assert array.dtype.kind in "iO"
            assert array.tolist() == [list(move) for move in moves]


def test_arrays_of_small_moves_are_what_they_would_be_for_tuples():
    moves = list(solve(3))
    assert np.array(moves).dtype == np.int64
    assert np.array(solve(3)).tolist() == [list(move) for move in moves]
    assert np.array(moves, np.uint8).dtype == np.uint8
    assert np.array(moves, [(name, "u8") for name in Move._fields])["disk"].tolist()[3] == 3
    assert np.array(solve(0)).shape == (0, 4)


def test_a_data_frame_of_moves_is_exact():
    frame = pandas.DataFrame(solve(64).moves_at([2**63 + 1, 5]))
    assert frame["number"].tolist() == [2**63 + 1, 5]
    assert pandas.DataFrame(solve(3))["disk"].tolist() == [1, 2, 1, 3, 1, 2, 1]


def test_in_answers_at_once():
    solution = solve(64)
    move = solution.move(2**63)
    assert move in solution
    assert tuple(move) in solution
    for other in (move._replace(disk=1), move._replace(number=0), move._replace(number=2**64)):
        assert other not in solution
    for board in (solution.goal, str(solution.goal), solve(3, pegs=4).goal.stacks, 5, None):
        with pytest.raises(TypeError, match="locate"):
            board in solution  # noqa: B015


@pytest.mark.parametrize("gather", [list, sorted, np.array, pandas.DataFrame, lambda s: [*s]])
def test_no_list_of_too_many_moves(gather):
    with pytest.raises(InvalidInputError, match=r"the limit is 16,777,216.*moves\(first, last\)"):
        gather(solve(64))
    assert len(gather(solve(12))) == 4095


@pytest.mark.parametrize("member", ["moves_at", "columns_at", "placements_at"])
def test_endless_numbers_are_refused_at_the_first_that_is_wrong(member):
    for numbers in (range(1, 2**28), range(1, 2**70), itertools.count(1)):
        with pytest.raises(OutOfRangeError, match=" 8 does not exist"):
            getattr(solve(3), member)(numbers)
    with pytest.raises(InvalidInputError, match="at most"):
        getattr(solve(64), member)(range(1, 2**64))


@pytest.mark.parametrize("member", ["moves_at", "columns_at", "placements_at"])
def test_an_iterator_of_numbers_has_a_limit_too(member, monkeypatch):
    monkeypatch.setattr("hanoi_core.rows.MAX_ITERATED_VALUES", 100_000)
    ask = getattr(solve(64), member)
    with pytest.raises(InvalidInputError, match="at most 100,000 rows from an iterator"):
        ask(itertools.count(1))
    ask(iter(range(1, 100_001)))
    ask(list(range(1, 100_002)))


@pytest.mark.parametrize(
    "call",
    [
        "solve(64).placements_at(range(10**8))",
        "solve(64).placements_at(range(10**8, 0, -1))",
        "solve(10_000).placements_at([5] * 200_000)",
        "solve(10_000).placements_at(itertools.repeat(5))",
        "solve(10_000).columns_at(range(2**9999, 2**9999 + 10**7))",
        "solve(10_000).moves_at(range(2**9999, 2**9999 + 10**7))",
        "solve(64).moves_at(range(1, 2**24 + 2))",
        "solve(64).best_moves(itertools.repeat([1] * 64))",
        "solve(0).best_moves(itertools.repeat([]))",
        "solve(64).best_moves([[1] * 64], goals=itertools.repeat([1] * 64))",
        "solve(10_000).best_moves([[1] * 10_000] * 200_000)",
    ],
)
@pytest.mark.slow
def test_an_answer_that_would_not_fit_is_refused_before_it_fills_the_memory(call):
    program = f"""
import itertools, resource
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
from hanoi_core import InvalidInputError, solve
try:
    {call}
except InvalidInputError as error:
    print(error)
"""
    assert "ask in parts" in subprocess.check_output([sys.executable, "-c", program], text=True)


@pytest.mark.parametrize(
    ("habit", "member"),
    [
        (lambda s: s[0], r"move\(number\)"),
        (lambda s: s[:3], r"moves\(first, last\)"),
        (reversed, r"move\(number\)"),
        (len, "total_moves"),
    ],
)
def test_a_habit_from_lists_names_the_member_to_use(habit, member):
    with pytest.raises(TypeError, match=member):
        habit(solve(3))


def test_a_solution_is_true_and_never_changes():
    assert solve(0)
    with pytest.raises(AttributeError):
        solve(3).puzzle = solve(4).puzzle
    assert len({solve(3), solve(3, target=3), solve(3, target=2)}) == 2


def test_short_look_ups_and_listings_do_not_load_numpy():
    program = """
import sys
from hanoi_core import solve
from hanoi_text import format_moves
for s in solve(64), solve(40, rules="cyclic"), solve(200, pegs=4):
    s.moves_at(range(1, 1_000)), s.counts(), s.locate(s.position(5)), next(s.steps())
    list(format_moves(s, 1, 10_000, format="csv", levels=True))
print("numpy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_shards_of_long_numbers_have_a_lower_limit():
    with pytest.raises(InvalidInputError, match="shards must be 1 to 66,423"):
        solve(10_000).shards(10**7)
    assert len(solve(10_000).shards(100_000, last=10**6)) == 100_000


@pytest.mark.parametrize("count", [1, 3_000])
def test_the_quick_ways_check_each_number(count):
    solution = solve(12)
    for wrong in (0, -1, 4_096, 2**64, 3.0, True, "3", None):
        error = OutOfRangeError if type(wrong) is int else InvalidInputError
        with pytest.raises(error):
            solution.move(wrong)
        with pytest.raises(error):
            solution.moves_at([5] * count + [wrong])
    moves = [solution.move(np.uint8(3)), *solution.moves_at(np.full(count, 3))]
    assert {type(value) for move in moves for value in move} == {int}
