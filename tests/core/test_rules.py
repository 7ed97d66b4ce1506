"""Cyclic, adjacent and every other three-peg rule, against breadth-first search."""

import pickle
import random
import zlib
from itertools import combinations, permutations

import pytest

from hanoi_core import InvalidInputError, solve, verify
from hanoi_core.puzzle import rules_for
from tests.support.oracles import (
    ADJACENT,
    CYCLIC,
    all_boards,
    board,
    distances,
    legal_moves,
    play,
    random_board,
    recursive,
    restricted,
    triples,
    unpack,
)

SETS = [moves for size in range(1, 7) for moves in combinations(permutations((1, 2, 3), 2), size)]
RULES = [moves for moves in SETS if all(len(distances(one, moves)) == 3 for one in all_boards(1))]


def text(allowed):
    return ",".join(chr(64 + source) + chr(64 + target) for source, target in allowed)


def check_route(allowed, start, goal):
    solution = solve(sum(map(len, start)), start=start, goal=goal, rules=text(allowed))
    assert solution.total_moves == distances(start, allowed)[goal]
    stacks = start
    for move in solution:
        assert move[2:] in allowed
        stacks = play(stacks, move[1:])
    assert stacks == goal
    return solution


def test_eighteen_rules_are_taken_and_the_rest_strand_a_peg():
    assert len(RULES) == 18
    for allowed in set(SETS) - set(RULES):
        with pytest.raises(InvalidInputError, match="strand a peg"):
            solve(3, rules=text(allowed))


@pytest.mark.slow
@pytest.mark.parametrize("allowed", RULES, ids=text)
def test_every_pair_of_boards_up_to_three_disks(allowed):
    for disks in range(4):
        for start in all_boards(disks):
            for goal in all_boards(disks):
                check_route(allowed, start, goal)


@pytest.mark.parametrize("allowed", RULES, ids=text)
def test_every_member_on_larger_boards(allowed):
    rng = random.Random(text(allowed))
    for disks in (4, 5, 6):
        start, goal, other = (random_board(disks, rng) for _ in range(3))
        solution, stacks, seen = check_route(allowed, start, goal), start, {start: 0}
        for move in solution:
            seen[stacks := play(stacks, move[1:])] = move.number
            assert (solution.move(move.number), solution.position(move.number).stacks) == (
                move,
                stacks,
            )
        for probe in (other, *rng.choices(list(seen), k=3)):
            assert solution.locate(probe) == seen.get(probe)
        assert solution.moves_to_goal(other) == distances(other, allowed)[goal]


@pytest.mark.parametrize("allowed", RULES, ids=text)
@pytest.mark.slow
def test_any_stretch_of_a_thousand_disks_is_legal_and_shortest(allowed):
    rng = random.Random(text(allowed))
    ends = {"start": random_board(1000, rng), "goal": random_board(1000, rng)}
    solution = solve(1000, rules=text(allowed), **ends)
    first = rng.randrange(solution.total_moves - 10**6)
    stacks = solution.position(first - 1).stacks
    for move in solution.moves(first, first + 300):
        assert move[2:] in allowed
        stacks = play(stacks, move[1:])
    assert solution.moves_to_goal(stacks) == solution.total_moves - move.number
    *_, block = solution.blocks(first, first + 3 * 2**18, with_disks=True)  # past several seams
    assert unpack([block]) == [solution.move(first + 3 * 2**18)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "allowed", "disks"), [("cyclic", CYCLIC, 13), ("adjacent", ADJACENT, 12)]
)
def test_long_towers_match_the_recursive_solver(name, allowed, disks):
    assert triples(solve(disks, rules=name)) == list(restricted(allowed, disks))


def test_published_counts():
    def counts(rules, target):
        return [solve(n, rules=rules, target=target).total_moves for n in range(1, 6)]

    assert counts("cyclic", 2) == [1, 5, 15, 43, 119]  # OEIS A005665
    assert counts("cyclic", 3) == [2, 7, 21, 59, 163]  # OEIS A005666
    assert solve(1000, rules="adjacent").total_moves == 3**1000 - 1
    assert solve(1000, rules="adjacent", target=2).total_moves == (3**1000 - 1) // 2
    visited = [solve(3, rules="adjacent").position(k).stacks for k in range(27)]
    assert sorted(visited) == sorted(all_boards(3))


def test_the_moves_never_change():
    crc = 0
    for allowed in RULES:
        rng = random.Random(1)
        for disks in [2] * 40 + [3] * 40 + [4] * 40 + [8] * 5:
            ends = {"start": random_board(disks, rng), "goal": random_board(disks, rng)}
            for block in solve(disks, rules=text(allowed), **ends).blocks():
                crc = zlib.crc32(block.packed, crc)
    assert crc == 2306102398


def test_spellings():
    everything = solve(5, rules="ab,ac,ba,bc,ca,cb")
    assert (everything, everything.rules) == (solve(5), "classic")
    assert triples(everything) == list(recursive(5))
    assert solve(3, rules=" CA, bc AB,AB").rules == solve(3, rules="Cyclic").rules == "cyclic"
    for allowed in RULES:
        solution = solve(3, rules=text(allowed))
        assert solve(3, rules=solution.rules) == pickle.loads(pickle.dumps(solution)) == solution
    assert solve(3, rules="cyclic") != solve(3, rules="adjacent") != solve(3)


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        *(
            ({"rules": rules}, "classic, cyclic, adjacent")
            for rules in ("round", "", None, "AB," * 99)
        ),
        ({"rules": "AB,BC,CD"}, "CD in the rules"),
        ({"rules": "AB,BC,CA,AA"}, "AA in the rules"),
        ({"rules": "AB,BA"}, "from A to C"),
        ({"rules": "cyclic", "pegs": 4, "disks": 13}, "Disk 13 has to move"),
        ({"rules": "AB,AC,BA,BC,CA,CB", "pegs": 4}, "from A to D"),
        ({"rules": "adjacent", "disks": 1001}, "1,000 disks, not 1,001"),
    ],
)
def test_refusals(puzzle, words):
    with pytest.raises(InvalidInputError, match=words):
        solve(**{"disks": 3, **puzzle})


def test_verify_refuses_a_move_that_the_rules_do_not_allow():
    verdict = verify(solve(2, rules="cyclic"), [(1, 2), (1, 3)])
    assert (verdict.illegal.number, verdict.illegal.reason) == (2, "not allowed")
    assert verdict.moves_to_goal == distances(board([2, 1]), CYCLIC)[board([3, 3])]


@pytest.mark.parametrize("allowed", RULES, ids=text)
def test_verify_takes_any_shortest_route_and_sees_the_first_wasted_move(allowed):
    rng = random.Random(text(allowed))
    for _ in range(25):
        start, goal = random_board(3, rng), random_board(3, rng)
        left = {stacks: distances(stacks, allowed)[goal] for stacks in all_boards(3)}
        stacks, moves, first_wasted = start, [], None
        while stacks != goal:
            options = list(legal_moves(stacks, allowed))
            closer = [move for move in options if left[play(stacks, move)] < left[stacks]]
            moves.append(rng.choice(closer if rng.random() < 0.95 else options))
            if moves[-1] not in closer:
                first_wasted = first_wasted or len(moves)
            stacks = play(stacks, moves[-1])
        verdict = verify(solve(3, start=start, goal=goal, rules=text(allowed)), moves)
        assert (verdict.solved, verdict.first_wasted) == (True, first_wasted)
        assert verdict.optimal == (first_wasted is None)


def test_the_pegs_are_checked_wherever_rules_are_read():
    with pytest.raises(InvalidInputError, match="3 to 15"):
        rules_for(16, "cyclic")
