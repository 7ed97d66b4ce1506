"""Users' own solutions, and boards as strings."""

import pickle
from dataclasses import dataclass

import pytest

from hanoi_core import InvalidInputError, Position, Solution, solve, verify
from hanoi_robot import Driver, run
from hanoi_text import format_moves, verify_text
from tests.support.oracles import all_boards, recursive

RELEASED = [
    *("total_moves", "start", "goal", "proven_shortest", "move", "moves_at", "position"),
    *("locate", "moves_to_goal", "moves", "steps", "blocks", "__iter__"),
]


class Own:
    def __init__(self, members=RELEASED):
        solution = solve(3)
        vars(self).update({name: getattr(solution, name) for name in members})


class Derived(Solution):
    total_moves, start, goal, moves_at = 7, solve(3).start, solve(3).goal, solve(3).moves_at
    position = solve(3).position

    def __init__(self):
        self.pegs = "its own"


def test_an_object_with_only_the_released_members_is_a_solution():
    own, made, arm = Own(), [], type("Arm", (Driver,), {})()
    assert isinstance(own, Solution)
    assert not isinstance(Own(RELEASED[1:]), Solution)
    assert not isinstance(own, type(solve(3)))
    assert verify(own, recursive(3)).optimal
    assert verify_text(own, b"".join(format_moves(own, levels=True)).decode()).optimal
    arm.carry_out = lambda step: made.append(step[1:4])
    run(own, arm, journal=None)
    assert made == list(recursive(3))


def test_a_subclass_gains_the_new_members_and_may_keep_its_own():
    assert (Derived().disks, Derived().pegs) == (3, "its own")
    assert Derived().columns_at([4, 1])["disk"].tolist() == [3, 1]
    assert Derived().best_move("3/2,1/") == (1, 3, 1, 3)
    assert Derived().placements_at([4]).tolist() == [[2, 2, 3]]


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


def test_a_users_own_fields_may_have_the_names_of_new_members():
    @dataclass
    class Labelled(Solution):
        disks: int
        label: str

    own = Own()
    own.rules = "house rules"
    assert Labelled(3, "mine").disks == 3
    assert verify(own, recursive(3)).optimal
