import random

import numpy as np
import pytest

from hanoi_core import InvalidInputError, solve, verify
from tests.support.oracles import distances, legal_moves, play, random_board, recursive


def test_every_spelling_of_a_move():
    solution = solve(4)
    pairs = [move[1:] for move in recursive(4)]
    for moves in (solution, solution.steps(), recursive(4), pairs, map(list, pairs)):
        verdict = verify(solution, moves)
        assert (verdict.solved, verdict.optimal, verdict.legal_moves) == (True, True, 15)
        assert (verdict.illegal, verdict.first_wasted, verdict.moves_to_goal) == (None, None, 0)


@pytest.mark.parametrize(
    ("moves", "number", "reason"),
    [
        ([(1, 2), (1, 2)], 2, "larger on smaller"),
        ([(1, 1)], 1, "same peg"),
        ([(2, 3)], 1, "empty peg"),
        ([(2, 1, 3)], 1, "not the top disk"),
        ([(1, 4)], 1, "no such peg"),
        ([(0, 1)], 1, "no such peg"),
        ([(1, -1)], 1, "no such peg"),
        ([*recursive(3), (1, 2)], 8, "empty peg"),
    ],
)
def test_illegal_moves(moves, number, reason):
    verdict = verify(solve(3), moves)
    assert (verdict.illegal.number, verdict.illegal.reason) == (number, reason)
    assert (verdict.solved, verdict.legal_moves) == (False, number - 1)


def test_random_walks_against_breadth_first_search():
    rng = random.Random(7)
    for _ in range(400):
        start, goal = random_board(3, rng), random_board(3, rng)
        to_goal, stacks, moves, first_wasted = distances(goal), start, [], None
        for number in range(1, rng.randint(1, 10)):
            options = list(legal_moves(stacks))
            closer = [move for move in options if to_goal[play(stacks, move)] < to_goal[stacks]]
            moves.append(rng.choice(closer if closer and rng.random() < 0.9 else options))
            if moves[-1] not in closer:
                first_wasted = first_wasted or number
            stacks = play(stacks, moves[-1])
        verdict = verify(solve(3, start=start, goal=goal), moves)
        assert (verdict.first_wasted, verdict.moves_to_goal) == (first_wasted, to_goal[stacks])
        assert (verdict.solved, verdict.position.stacks) == (stacks == goal, stacks)
        assert verdict.optimal == (stacks == goal and first_wasted is None)


def test_a_shortest_solution_other_than_ours_is_shortest():
    tie = solve(2, start=[[2], [], [1]], goal=[[1], [], [2]])
    verdict = verify(tie, [(1, 2), (3, 1), (2, 3)])
    assert (verdict.optimal, verdict.first_wasted) == (True, None)
    verdict = verify(solve(2, pegs=4), [(1, 3), (1, 4), (3, 4)])
    assert (verdict.optimal, verdict.first_wasted, verdict.moves_to_goal) == (True, None, 0)
    assert not verify(solve(1, pegs=4), [(1, 2), (2, 4)]).optimal


@pytest.mark.parametrize("moves", [[(1.9, 1, 3)], ["AC"], [5], [(1,)], None])
def test_what_is_not_a_move_is_an_error(moves):
    with pytest.raises(InvalidInputError):
        verify(solve(3), moves)


@pytest.mark.parametrize("made", [2**16 - 1, 2**16, 70_001])
def test_a_wasted_move_far_into_a_list(made):
    solution = solve(17)
    _, _, source, target = solution.move(made)
    moves = [*solution.moves(1, made), (target, source), *solution.moves(made)]
    verdict = verify(solution, moves)
    assert (verdict.solved, verdict.optimal, verdict.first_wasted) == (True, False, made + 1)


def test_a_verdict_is_true_only_if_the_list_solves_the_puzzle():
    right = list(recursive(3))
    assert verify(solve(3), right)
    assert verify(solve(1), [(1, 2), (2, 3)])
    for moves in ([], right[:-1], [(2, 3)], [*right, (1, 2)]):
        assert not verify(solve(3), moves)


def test_no_move_is_read_after_an_illegal_one():
    moves = iter([(1, 2), (1, 2), "not read", "nor this"])
    assert verify(solve(3), moves).illegal.number == 2
    assert next(moves) == "not read"


@pytest.mark.parametrize(
    "move", [(1.0, 3), (1, 3.0), (True, 3), (1, 1, 3.0), (1.0, 1, 3), (None, 1, 3)]
)
def test_a_value_that_only_equals_a_peg_is_refused(move):
    with pytest.raises(InvalidInputError, match="whole number"):
        verify(solve(1), [move])


def test_the_rows_of_an_array_are_moves():
    assert verify(solve(3), np.array(list(recursive(3)), np.uint8)).optimal
    assert verify(solve(3), np.array(list(recursive(3)))[:, 1:]).optimal
