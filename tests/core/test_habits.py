"""What Python's and NumPy's users do without thinking is exact, or is refused at once."""

import itertools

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


def test_a_generator_has_a_limit_too(monkeypatch):
    monkeypatch.setattr("hanoi_core.arrays.checks.MAX_ARRAY_ROWS", 100_000)
    with pytest.raises(InvalidInputError, match="at most 100,000"):
        solve(64).columns_at(itertools.count(1))


def test_shards_of_long_numbers_have_a_lower_limit():
    with pytest.raises(InvalidInputError, match="shards must be 1 to 66,423"):
        solve(10_000).shards(10**7)
    assert len(solve(10_000).shards(100_000, last=10**6)) == 100_000
