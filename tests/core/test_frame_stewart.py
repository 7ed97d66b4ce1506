import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hanoi_core import solve
from tests.support.oracles import all_boards, best_split, distances, frame_stewart, play, triples

# From the On-Line Encyclopedia of Integer Sequences, for 1 to 20 disks.
OEIS = {
    4: "1 3 5 9 13 17 25 33 41 49 65 81 97 113 129 161 193 225 257 289",  # A007664
    5: "1 3 5 7 11 15 19 23 27 31 39 47 55 63 71 79 87 95 103 111",  # A007665
    6: "1 3 5 7 9 13 17 21 25 29 33 37 41 45 49 57 65 73 81 89",  # A182058
}


@pytest.mark.parametrize("pegs", OEIS)
def test_published_totals(pegs):
    assert " ".join(str(solve(n, pegs=pegs).total_moves) for n in range(1, 21)) == OEIS[pegs]
    assert solve(200, pegs=pegs).proven_shortest == (pegs == 4)


def test_totals_against_trying_every_split():
    assert solve(64, pegs=4).total_moves == 18433
    for pegs in range(4, 16):
        for disks in range(1, 130):
            assert solve(disks, pegs=pegs).total_moves == best_split(disks, pegs)[0]


@pytest.mark.parametrize(
    ("disks", "pegs"),
    [*((n, p) for p in (4, 5, 8, 15) for n in (1, 2, 3, 7, 22)), (70, 4), (280, 6)],
)
def test_moves_match_the_recursive_solver(disks, pegs):
    solution = solve(disks, pegs=pegs, source=3, target=2)
    moves = list(solution)
    assert triples(moves) == list(frame_stewart(disks, 3, 2, [1, *range(4, pegs + 1)]))
    stacks = solution.start.stacks
    for move in moves:
        stacks = play(stacks, move[1:])
        if len(moves) < 1000 or move.number % 97 == 0:
            assert solution.move(move.number) == move
            assert solution.position(move.number).stacks == stacks
            assert solution.locate(stacks) == move.number
    assert stacks == solution.goal.stacks


@pytest.mark.parametrize(("disks", "pegs"), [(5, 4), (4, 5)])
def test_against_breadth_first_search(disks, pegs):
    solution = solve(disks, pegs=pegs)
    assert solution.total_moves == distances(solution.start.stacks)[solution.goal.stacks]
    located = [k for k in map(solution.locate, all_boards(disks, pegs)) if k is not None]
    assert sorted(located) == list(range(solution.total_moves + 1))
    assert solution.moves_to_goal(solution.start) == solution.total_moves


@given(st.sampled_from([200, 10_000]), st.integers(4, 15), st.data())
def test_any_stretch_of_a_long_solution_is_legal(disks, pegs, data):
    solution = solve(disks, pegs=pegs)
    after = data.draw(st.integers(0, solution.total_moves))
    last = min(solution.total_moves, after + 60)
    stacks = solution.position(after).stacks
    for move in solution.moves(after + 1, last):
        assert solution.move(move.number) == move
        stacks = play(stacks, move[1:])
    assert solution.locate(stacks) == last


def test_the_moves_never_change():
    digest = hashlib.sha256()
    for pegs in range(4, 16):
        for disks in (*range(40), 200):
            for block in solve(disks, pegs=pegs, source=2).blocks():
                digest.update(block.packed)
    assert digest.hexdigest()[:16] == "dab1ff79013d99fd"
