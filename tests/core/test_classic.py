import hashlib
import pickle
from itertools import islice, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanoi_core import InvalidInputError, Move, OutOfRangeError, Position, Solution, solve
from tests.support.oracles import all_boards, descend, play, recursive, triples, unpack


@pytest.mark.parametrize(("source", "target"), list(permutations((1, 2, 3), 2)))
@pytest.mark.parametrize("disks", range(13))
@pytest.mark.slow
def test_every_move_matches_the_recursive_solver(disks, source, target):
    solution = solve(disks, source=source, target=target)
    expected = [(k, *move) for k, move in enumerate(recursive(disks, source, target), 1)]
    assert solution.total_moves == len(expected)
    assert list(solution) == expected
    assert unpack(solution.blocks(with_disks=True)) == expected
    stacks = solution.start.stacks
    for step, (k, disk, here, there) in zip(solution.steps(), expected, strict=True):
        assert solution.move(k) == (k, disk, here, there)
        assert step == (k, disk, here, there, len(stacks[here - 1]), len(stacks[there - 1]) + 1)
        stacks = play(stacks, (disk, here, there))
        assert solution.position(k).stacks == stacks
        assert solution.locate(stacks) == k
    assert stacks == solution.goal.stacks


def test_every_range_of_five_disks():
    solution = solve(5)
    steps = list(solution.steps())
    for first in range(1, 33):
        for last in range(first - 1, 32):
            assert list(solution.steps(first, last)) == steps[first - 1 : last]


@given(st.sampled_from([19, 63, 64, 65, 10_000]), st.data())
@pytest.mark.slow
def test_ranges_across_seams(disks, data):
    solution = solve(disks)
    seam = data.draw(st.integers(1, 2**disks - 1))
    zeros = data.draw(st.integers(0, seam.bit_length() - 1))
    seam = seam >> zeros << zeros
    first = max(1, seam - data.draw(st.integers(0, 3)))
    last = min(solution.total_moves, seam + data.draw(st.integers(0, 3)))
    moves = list(solution.moves(first, last))
    assert triples(moves) == [descend(disks, k) for k in range(first, last + 1)]
    assert list(islice(solution.moves(first), len(moves))) == moves
    before, after = solution.position(seam - 1), solution.position(seam)
    assert play(before.stacks, descend(disks, seam)) == after.stacks
    assert solution.locate(after) == seam


@pytest.mark.slow
def test_long_blocks_match_the_recursive_solver():
    blocks = list(solve(20).blocks(7, with_disks=True))
    assert [move[1:] for move in unpack(blocks)] == list(recursive(20))[6:]
    assert [block.first for block in blocks] == [7 + i * 2**18 for i in range(4)]
    plain = list(solve(20).blocks(7))
    assert [(b.packed, b.disks) for b in plain] == [(b.packed, None) for b in blocks]


def test_known_answers():
    packed = next(solve(4).blocks()).packed
    assert packed.hex(" ") == "12 13 23 12 31 32 12 13 23 21 31 23 12 13 23"
    assert [solve(n).move(1).target for n in range(1, 5)] == [3, 2, 3, 2]
    assert solve(32).total_moves == 4294967295
    assert solve(64).move(2**53 + 1).disk == 1
    assert solve(64).move(2**63) == Move(2**63, 64, 1, 3)
    assert solve(64).move(2**64 - 1) == Move(2**64 - 1, 1, 2, 3)
    with pytest.raises(OutOfRangeError, match="36 disks take 68719476735 moves"):
        solve(36).move(23478162346434234)


def test_oeis():
    # First terms from the On-Line Encyclopedia of Integer Sequences, which counts pegs from 0.
    solution = solve(64)
    moves = list(solution.moves(1, 24))
    assert "".join(str(m.disk) for m in moves) == "121312141213121512131214"  # A001511
    assert "".join(str(m.source - 1) for m in moves) == "001022001121001022021122"  # A060571
    assert "".join(str(m.target - 1) for m in moves) == "122101122002122101102001"  # A060572
    boards = [
        sum(peg * 10 ** (d - 1) for peg, stack in enumerate(position.stacks) for d in stack)
        for position in map(solution.position, range(12))
    ]
    assert boards == [0, 1, 21, 22, 122, 120, 110, 111, 2111, 2112, 2102, 2100]  # A055662


def test_boards_off_the_solution_are_not_located():
    solution = solve(5)
    located = [k for k in map(solution.locate, all_boards(5)) if k is not None]
    assert sorted(located) == list(range(32))


def test_default_pegs():
    assert solve(1, source=3).move(1) == (1, 1, 3, 1)
    assert solve(1, source=2).move(1) == (1, 1, 2, 3)
    assert solve(1, pegs=5).move(1) == (1, 1, 1, 5)
    assert solve(1, pegs=5, source=5).move(1) == (1, 1, 5, 1)


@pytest.mark.parametrize("pegs", [3, 5])
def test_a_tower_that_is_home_takes_no_moves(pegs):
    solution = solve(3, pegs=pegs, source=2, target=2)
    assert (solution.total_moves, list(solution), list(solution.blocks())) == (0, [], [])
    assert solution.locate(solution.position(0)) == 0
    assert solution.locate(solve(3, pegs=pegs).position(1)) is None


@pytest.mark.parametrize("method", ["moves", "steps", "blocks"])
def test_bad_ranges_raise_at_the_call(method):
    read = getattr(solve(4), method)
    assert list(read(16)) == list(read(5, 4)) == list(read(1, 0)) == []
    for arguments in [(0,), (17,), (1, 16), (1, -1), (10**5000,)]:
        with pytest.raises(OutOfRangeError):
            read(*arguments)
    for arguments in [(5, 3), (1.0,), (1, "3"), (True,)]:
        with pytest.raises(InvalidInputError):
            read(*arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"disks": 2**31}, "0 to 10,000, not 2147483648"),
        ({"disks": -1}, "not -1"),
        ({"disks": 10**9999}, "bits"),
        ({"disks": 3.0}, "whole number"),
        ({"disks": 3, "pegs": 16}, "3 to 15"),
        ({"disks": 3, "source": 4}, r"peg 4 \(D\) does not exist"),
        ({"disks": 3, "target": 0}, "peg 0 does not exist"),
        ({"disks": 1, "source": 1, "start": [[1], [], []]}, "not both"),
        ({"disks": 2, "goal": [[1], [], []]}, "disk 2 is missing"),
        ({"disks": 1, "start": [[1], [], [], []]}, "has 4 pegs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_puzzles(arguments, message):
    with pytest.raises(InvalidInputError, match=message):
        solve(**arguments)


@pytest.mark.parametrize(
    ("stacks", "message"),
    [
        ([[1, 2, 3], [], []], "top to bottom"),
        ([[3, 1, 2], [], []], "disk 2 lies on the smaller disk 1"),
        ([[3, 1], [], []], "disk 2 is missing"),
        ([[2, 1], [1], []], "disk 1 is doubled"),
        ([[1.9], [], []], "whole number"),
        ([[0], [], []], "1 to 10,000"),
        ([[1], []], "3 to 15 stacks"),
        ([1, 2, 3], "one stack a peg"),
        ("CCA", "the peg of each disk"),
        ([range(10**12, 0, -1), [], []], "at most 10,000"),
    ],
)
def test_bad_positions(stacks, message):
    with pytest.raises(InvalidInputError, match=message):
        Position(stacks)


def test_values_are_immutable_hashable_and_picklable():
    solution = solve(4)
    assert isinstance(solution, Solution)
    values = [solution, solution.move(1), next(solution.steps()), next(solution.blocks())]
    for value in [*values, solution.position(3)]:
        copy = pickle.loads(pickle.dumps(value))
        assert (copy, hash(copy)) == (value, hash(value))
    with pytest.raises(AttributeError):
        solution.start.stacks = ()
    with pytest.raises(TypeError):
        len(solution)


def test_the_moves_never_change():
    packed = b"".join(block.packed for block in solve(64).blocks(2**63 - 10**6, 2**63 + 10**6))
    assert hashlib.sha256(packed).hexdigest()[:16] == "55e72b06ac2d5d57"
