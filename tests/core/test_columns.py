import random

import numpy as np
import pytest

from hanoi_core import InvalidInputError, OutOfRangeError, solve
from tests.support.oracles import all_boards, descend, random_board, recursive

EDGES = [
    *(2**bits + offset for bits in (53, 63) for offset in (-1, 0, 1)),
    *(2**64 - 2**j for j in range(64)),
]
TYPES = {"number": np.uint64, "disk": np.uint16, "source": np.uint8, "target": np.uint8}


def rows(columns):
    return list(zip(*(column.tolist() for column in columns.values()), strict=True))


def types(columns):
    return {name: column.dtype for name, column in columns.items()}


@pytest.mark.parametrize("form", [list, iter, lambda numbers: np.array(numbers, np.uint64)])
def test_the_edges_of_floats_and_of_64_bits(form):
    columns = solve(64, source=2, target=1).columns_at(form(EDGES))
    assert rows(columns) == [(k, *descend(64, k, 2, 1)) for k in EDGES]
    assert types(columns) == TYPES


def test_every_move_in_more_than_one_chunk():
    numbers = np.arange(2**16 - 1, 0, -1, dtype=np.int32)
    assert rows(solve(16).columns_at(numbers))[::-1] == [
        (k, *move) for k, move in enumerate(recursive(16), 1)
    ]


def test_any_board_to_any_board():
    rng = random.Random(3)
    pairs = [(start, goal) for start in all_boards(3) for goal in all_boards(3)]
    pairs += [(random_board(64, rng), random_board(64, rng)) for _ in range(30)]
    for start, goal in pairs:
        solution = solve(sum(map(len, start)), start=start, goal=goal)
        total = solution.total_moves
        near_ends = [n for j in range(64) for n in (2**j, total + 1 - 2**j, rng.randint(0, 2**j))]
        numbers = [number for number in [*range(9), *near_ends] if 1 <= number <= total]
        assert rows(solution.columns_at(numbers)) == solution.moves_at(numbers)


@pytest.mark.parametrize("puzzle", [{"disks": 65}, {"disks": 300}, {"disks": 3000, "pegs": 4}])
def test_the_slow_road(puzzle):
    solution = solve(**puzzle)
    for numbers, kind in [([5, 2**64 - 1], np.uint64), ([5, 2**64], object), ([], np.uint64)]:
        columns = solution.columns_at(numbers)
        assert rows(columns) == solution.moves_at(numbers)
        assert types(columns) == TYPES | {"number": kind}


@pytest.mark.parametrize(
    ("numbers", "error", "words"),
    [
        (np.array([3.0, 4.0]), InvalidInputError, "not 3.0"),
        ([1, 2.5, 3.5], InvalidInputError, "not 2.5"),
        ([1, True], InvalidInputError, "True"),
        (np.array([True]), InvalidInputError, "True"),
        (np.ones((2, 2), int), InvalidInputError, "one dimension"),
        (5, InvalidInputError, "list"),
        (np.ma.masked_equal([1, 2, 3], 2), InvalidInputError, r"numbers\[1\].* missing"),
        (np.array([4, np.nan]), InvalidInputError, r"numbers\[1\].* missing"),
        (np.array([1], "datetime64[ns]"), InvalidInputError, "datetime64"),
        (np.array([1], "timedelta64[ns]"), InvalidInputError, "timedelta64"),
        (np.array([1, -2, -3]), OutOfRangeError, "move -2 "),
        ([2**63, -2], OutOfRangeError, "move -2 "),
        (np.array([1, 0], np.uint64), OutOfRangeError, "move 0 "),
        ([1, 2**64, 0], OutOfRangeError, f"move {2**64} "),
    ],
)
def test_the_first_wrong_number_is_named(numbers, error, words):
    with pytest.raises(error, match=words):
        solve(64).columns_at(numbers)


@pytest.mark.parametrize(
    ("last", "kind"), [(2**53 + 2, np.uint64), (2**64 - 1, np.uint64), (2**64, object)]
)
def test_a_block(last, kind):
    solution = solve(65)
    [block], [bare] = (solution.blocks(last - 3, last, with_disks) for with_disks in (True, False))
    assert rows(block.columns()) == [(k, *descend(65, k)) for k in range(last - 3, last + 1)]
    assert types(block.columns()) == TYPES | {"number": kind}
    assert list(bare.columns()) == ["number", "source", "target"]


def test_columns_of_pandas():
    pandas = pytest.importorskip("pandas")
    assert solve(3).columns_at(pandas.Series([4, 1], dtype="Int64"))["disk"].tolist() == [3, 1]
    for kind in (None, "Int64", "UInt64", object):
        with pytest.raises(InvalidInputError, match=r"\[1\].* missing|None|<NA>"):
            solve(3).columns_at(pandas.Series([4, None], dtype=kind))
    for zone in (None, "UTC"):
        with pytest.raises(InvalidInputError, match="whole number"):
            solve(64).columns_at(pandas.Series(pandas.to_datetime([1, 2])).dt.tz_localize(zone))
