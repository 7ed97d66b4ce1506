"""Users' own solutions, and boards as strings."""

import pickle
from collections import Counter
from itertools import accumulate
from types import SimpleNamespace

import numpy as np
import pytest

from hanoi_core import InvalidInputError, Position, Solution, solve, verify
from hanoi_robot import Driver, run
from hanoi_text import format_moves, verify_text
from tests.support.oracles import ADJACENT, all_boards, board, play, recursive, restricted, triples


class Logged(Solution):
    """A user's own solution, which takes its moves from another."""

    def __init__(self, inner):
        super().__init__(inner.puzzle)
        self.inner = inner

    total_moves = property(lambda self: self.inner.total_moves)

    def move(self, number):
        return self.inner.move(number)

    def position(self, after):
        return self.inner.position(after)

    def locate(self, position):
        return self.inner.locate(position)

    def blocks(self, first=1, last=None, with_disks=False):
        return self.inner.blocks(first, last, with_disks)


def test_a_subclass_works_wherever_a_solution_does():
    own, made, arm = Logged(solve(3)), [], type("Arm", (Driver,), {})()
    assert verify(own, recursive(3)).optimal
    assert verify_text(own, b"".join(format_moves(own, levels=True)).decode()).optimal
    arm.carry_out = lambda step: made.append(step[1:4])
    run(own, arm, journal=None)
    assert made == list(recursive(3))
    assert own.columns_at([4, 1])["disk"].tolist() == [3, 1]
    assert own.best_move("3/2,1/") == (1, 3, 1, 3)
    assert own.placements_at([4]).tolist() == [[2, 2, 3]]


class Detour(Solution):
    """A user's own solution of the classic puzzle, which visits every board on its way."""

    def __init__(self, disks):
        super().__init__(solve(disks).puzzle)
        self.inner = solve(disks, rules="adjacent")

    total_moves = Logged.total_moves
    move, position, locate, blocks = Logged.move, Logged.position, Logged.locate, Logged.blocks


def test_every_default_member_is_built_on_the_subclass_s_own():
    own, moves = Detour(8), list(restricted(ADJACENT, 8))
    numbers = range(1, len(moves) + 1)  # There are enough for any path that only arrays take.
    assert triples(own.moves_at(numbers)) == triples(own) == triples(own.steps()) == moves
    assert np.array(own)[:, 1:].tolist() == list(map(list, moves))
    columns = own.columns_at(numbers)
    assert list(zip(columns["disk"], columns["source"], columns["target"], strict=True)) == moves
    boards = [board(row.tolist()) for row in own.placements_at([0, *numbers])]
    assert boards == list(accumulate(moves, play, initial=own.start.stacks))
    assert own.counts(2, 100) == Counter(moves[1:100])
    assert own.shards(1) == [(1, len(moves))]


def test_a_longer_solution_is_not_taken_for_the_shortest():
    own = Detour(3)
    verdict = verify(own, own)
    assert (verdict.solved, verdict.optimal, verdict.first_wasted) == (True, False, 1)
    assert verify(own, recursive(3)).optimal
    assert not own.proven_shortest
    assert Logged(solve(3)).proven_shortest


def test_the_rules_of_a_wrapped_solution_are_never_guessed():
    cyclic = solve(2, rules="cyclic")
    assert verify(Logged(cyclic), [(1, 3)]).illegal.reason == "not allowed"
    members = ("total_moves", "start", "goal", "move", "position", "moves", "steps", "blocks")
    look_alike = SimpleNamespace(**{name: getattr(cyclic, name) for name in members})
    for use in (
        lambda: verify(look_alike, [(1, 3)]),
        lambda: verify_text(look_alike, "A->C"),
        lambda: format_moves(look_alike),
        lambda: run(look_alike, type("Arm", (Driver,), {})(), journal=None),
    ):
        with pytest.raises(InvalidInputError, match="derive your class from Solution"):
            use()


def test_disks_and_pegs():
    solution = solve(7, pegs=5)
    assert (solution.disks, solution.pegs) == (7, 5)
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_a_position_reads_its_own_string():
    for stacks in [*all_boards(0), *all_boards(3), *all_boards(2, pegs=15)]:
        assert Position(str(Position(stacks))).stacks == stacks
    solution = solve(3, start="3//2,1", goal="2,1//3")
    assert (
        solution.total_moves == solution.moves_to_goal("3//2,1") == solution.locate("2,1//3") == 5
    )


@pytest.mark.parametrize(
    "text", ["", "321", "3,x//", "1.0//", "\u0661//", "/" * 15, "1," * 10**6], ids=len
)
def test_a_string_that_is_no_position(text):
    with pytest.raises(InvalidInputError):
        Position(text)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("4,3,2,1", "only one stack.*'4,3,2,1//'"),
        ("1 2 3", "only one stack.*'3,2,1//'"),
        ("AABC", "the peg of each disk"),
        ("1,1,3", "the peg of each disk"),
        ("hello", "is not a board"),
        ("far peg", "is not a board"),
    ],
)
def test_advice_fits_what_was_typed(text, advice):
    with pytest.raises(InvalidInputError, match=advice):
        Position(text)
