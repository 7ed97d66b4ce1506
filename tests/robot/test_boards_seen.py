"""Boards that a robot reports: the halt that keeps one, and the new plan in place of a halt."""

import pickle
from functools import reduce
from random import Random

import pytest

from hanoi_core import InvalidInputError, Position, solve
from hanoi_robot import Driver, HaltError, run
from hanoi_robot.status import read_status
from tests.support.oracles import CYCLIC, distances, play
from tests.support.processes import hanoi, hanoi_json

GOAL = ((), (), (3, 2, 1))


class Camera(Driver):
    """It keeps the true board. `upsets` gives the board that each of some moves ends in."""

    def __init__(self, solution, upsets):
        self.stacks, self._upsets, self.moves = solution.start.stacks, upsets, 0

    def carry_out(self, step):
        assert step.pick_level == len(self.stacks[step.source - 1])
        assert step.place_level == len(self.stacks[step.target - 1]) + 1
        self.moves += 1
        self.stacks = self._upsets.get(self.moves) or play(self.stacks, step[1:4])
        return Position(self.stacks)


@pytest.mark.parametrize(("pegs", "rules"), [(3, "classic"), (3, "cyclic"), (4, "classic")])
@pytest.mark.parametrize("seed", range(10))
def test_a_new_plan_is_the_shortest_way_on(tmp_path, pegs, rules, seed):
    solution, journal = solve(4, pegs=pegs, rules=rules), tmp_path / "run.db"
    board = Position.from_placement(Random(seed).choices(range(1, pegs + 1), k=4), pegs).stacks
    camera, reports = Camera(solution, {3: board}), []
    run(solution, camera, journal=journal, replans=1, on_progress=lambda *now: reports.append(now))
    assert camera.stacks == solution.goal.stacks
    assert (
        camera.moves == 3 + distances(board, CYCLIC if rules == "cyclic" else None)[camera.stacks]
    )
    assert (read_status(journal).state, reports[-1][0]) == ("finished", reports[-1][1])


@pytest.mark.parametrize("replans", [0, 2])
def test_one_board_too_many_halts_and_is_kept(tmp_path, replans):
    solution, journal = solve(3), tmp_path / "run.db"
    camera = Camera(solution, dict.fromkeys(range(1, replans + 2), solution.start.stacks))
    with pytest.raises(HaltError, match="not as planned") as caught:
        run(solution, camera, journal=journal, **({"replans": replans} if replans else {}))
    assert camera.moves == read_status(journal).progress.plan == replans + 1
    for halt in (pickle.loads(pickle.dumps(caught.value)), read_status(journal).halt):
        assert halt.observed == solution.start
    with pytest.raises(HaltError):  # only an observation clears a halt
        run(solution, camera, journal=journal, replans=9)
    run(solution, camera, journal=journal, observed=caught.value.observed)
    assert (camera.stacks, read_status(journal).progress.seen) == (GOAL, None)


def test_count_limits_the_moves_of_all_plans_together():
    camera = Camera(solve(3), {2: ((2,), (3,), (1,))})
    run(solve(3), camera, journal=None, replans=5, count=4)
    assert camera.moves == 4


def test_a_board_that_was_observed_before_can_be_reported_again(tmp_path):
    board, journal = ((2,), (3,), (1,)), tmp_path / "run.db"
    camera = Camera(solve(3), {3: board})
    camera.stacks = board
    with pytest.raises(HaltError):
        run(solve(3), camera, journal=journal, observed=board)
    run(solve(3), camera, journal=journal, observed=board)
    assert camera.stacks == GOAL


def test_a_new_plan_does_not_make_a_stale_observation_fresh(tmp_path):
    camera, journal = Camera(solve(3), {1: ((2,), (3,), (1,))}), tmp_path / "run.db"
    run(solve(3), camera, journal=journal, observed="3,2,1//", replans=1, count=1)
    with pytest.raises(InvalidInputError, match="stale"):
        run(solve(3), camera, journal=journal, observed="3,2,1//")


def test_a_simulated_board_says_nothing_of_a_real_one(tmp_path):
    class Simulated(Camera):
        _is_simulated = True

    journal, upsets = tmp_path / "run.db", {1: ((2,), (3,), (1,))}
    run(solve(3), Simulated(solve(3), upsets), journal=journal, replans=1, count=1)
    with pytest.raises(InvalidInputError, match="simulated"):
        run(solve(3), Camera(solve(3), {}), journal=journal)


def test_a_board_with_no_plan_halts_whatever_replans_says():
    scattered = Position.from_placement([1, 2, 3, 4] * 3 + [1], 4)
    for solution, board, words in [
        (solve(13, pegs=4), scattered.stacks, "put the disks back"),
        (solve(3), ((2,), (), (1,)), "holds 2 disks"),
    ]:
        with pytest.raises(HaltError, match=words):
            run(solution, Camera(solution, {1: board}), journal=None, replans=1)


@pytest.mark.parametrize("replans", [-1, 1.5, None])
def test_replans_is_a_count(replans):
    with pytest.raises(InvalidInputError, match="replans"):
        run(solve(3), Camera(solve(3), {}), journal=None, replans=replans)


@pytest.mark.parametrize(
    ("seen", "offered"),
    [("2/3/1", ["2/3/1", "3,2//1", "3/2/1"]), ("3,2//1", ["3,2//1", "3/2/1"])],
)
@pytest.mark.slow
def test_the_halt_offers_the_reported_board_first(bench, seen, offered):
    for halted in (bench.run(script=f"before 2 done 2 {seen}"), bench.run()):
        commands = [line for line in halted.stderr.splitlines() if "--observed" in line]
        assert [command.split()[-1] for command in commands] == offered
    assert Position(bench.status["observed"]) == Position(seen)
    assert bench.run("--observed", seen).returncode == 0
    assert bench.status["observed"] is None


@pytest.mark.slow
def test_the_simulator_tries_again_and_then_halts(tmp_path, rig_file):
    flags = ("--journal", tmp_path / "run.db")
    done = hanoi(
        "robot", "run", 3, "--sim", "--rig", rig_file(grip_force=0.3), "--replans=2", *flags
    )
    assert (done.returncode, done.stderr.count("Planning again")) == (4, 2)
    assert hanoi_json("robot", "status", *flags)["observed"] == [[3, 2], [], [1]]


@pytest.mark.slow
def test_a_program_is_told_the_boards_of_the_new_plan(bench):
    board = ((2,), (3,), (1,))
    done = bench.run("--replans", 1, script="before 1 done 1 2/3/1")
    assert (done.returncode, "Planning again" in done.stderr) == (0, True)
    assert Position(bench.steps[0]["position"]).stacks == board
    assert reduce(play, bench.moves, board) == GOAL
