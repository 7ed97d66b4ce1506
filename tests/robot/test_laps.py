"""There and back, again and again, in one journal."""

import json
import math
import signal
from functools import reduce
from random import Random

import pytest

from hanoi_core import InvalidInputError, Position, solve
from hanoi_robot import Driver, HaltError, run
from hanoi_robot.status import read_status
from tests.support.bench import START, laps_of
from tests.support.grbl import Grbl
from tests.support.oracles import CYCLIC, distances, play
from tests.support.processes import HANOI, hanoi

GOAL = ((), (), (3, 2, 1))


class Arm(Driver):
    """It keeps the true board, and calls `then` once each move has been made."""

    def __init__(self, stacks=START, then=lambda arm: None):
        self.stacks, self.then = stacks, then
        self.moves, self.starts = [], 0

    def start(self, position):
        assert position.stacks == self.stacks
        self.starts += 1

    def carry_out(self, step):
        assert step.pick_level == len(self.stacks[step.source - 1])
        self.stacks = play(self.stacks, step[1:4])
        self.moves.append(step[1:4])
        return self.then(self)


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "run.db"


@pytest.mark.parametrize(
    ("pegs", "rules"), [(3, "classic"), (3, "cyclic"), (4, "classic"), (4, "cyclic")]
)
@pytest.mark.parametrize("seed", range(3))
def test_each_lap_is_the_shortest_way(journal, pegs, rules, seed):
    random = Random(seed)
    start, goal = (
        Position.from_placement(random.choices(range(1, pegs + 1), k=4), pegs).stacks
        for _ in range(2)
    )
    ring = tuple((peg, peg % pegs + 1) for peg in range(1, pegs + 1))
    allowed = ring if rules == "cyclic" else None
    there, back = distances(start, allowed)[goal], distances(goal, allowed)[start]
    arm = Arm(start)
    run(solve(4, pegs=pegs, rules=rules, start=start, goal=goal), arm, journal=journal, laps=3)
    assert (len(arm.moves), arm.stacks, arm.starts) == (there + back + there, goal, 1)
    assert reduce(play, arm.moves[: there + back], start) == start
    assert not allowed or {move[1:] for move in arm.moves} <= set(allowed)


def test_the_number_counts_the_journals_laps(journal):
    arm = Arm()
    for laps, made in [(1, 1), (1, 1), (3, 3), (3, 3), (2, 3), (4, 4)]:
        run(solve(3), arm, journal=journal, laps=laps)
        assert (arm.moves, read_status(journal).state) == (laps_of(3, made), "finished")
    assert arm.starts == 3


def test_a_run_for_ever_can_be_called_finished_between_laps(journal):
    run(solve(3), Arm(), journal=journal, laps=math.inf, count=14)
    run(solve(3), Arm(), journal=journal, laps=2)
    assert read_status(journal).state == "finished"


@pytest.mark.parametrize("count", [1, 3, 7, 10])
def test_count_runs_across_laps(journal, count):
    arm = Arm()
    for made in range(count, 21, count):
        run(solve(3), arm, journal=journal, laps=3, count=count)
        assert (len(arm.moves), read_status(journal).state) == (made, "ready")
    run(solve(3), arm, journal=journal, laps=3, count=count)
    assert (arm.moves, read_status(journal).state) == (laps_of(3, 3), "finished")


def test_progress_is_of_the_present_lap():
    reports = []
    run(
        solve(2),
        Arm(((2, 1), (), ())),
        journal=None,
        laps=2,
        on_progress=lambda *now: reports.append(now),
    )
    assert reports == [(0, 3), (1, 3), (2, 3), (3, 3), (1, 3), (2, 3), (3, 3)]


@pytest.mark.parametrize("made", [6, 7, 8, 14])
def test_ctrl_c_ends_a_run_for_ever_cleanly(journal, made):
    def interrupt(arm):
        if len(arm.moves) == made:
            signal.raise_signal(signal.SIGINT)

    arm = Arm(then=interrupt)
    with pytest.raises(KeyboardInterrupt):
        run(solve(3), arm, journal=journal, laps=math.inf)
    assert (len(arm.moves), read_status(journal).state) == (made, "ready")
    run(solve(3), arm, journal=journal, laps=3)
    assert arm.moves == laps_of(3, 3)


@pytest.mark.parametrize("made", [7, 8, 14, 15, 21])
@pytest.mark.parametrize("is_undone", [False, True])
def test_a_halt_beside_the_end_of_a_lap(journal, made, is_undone):
    def fail(arm):
        if len(arm.moves) == made:
            raise OSError("no power")

    arm = Arm(then=fail)
    with pytest.raises(HaltError) as caught:
        run(solve(3), arm, journal=journal, laps=3)
    lap, before = divmod(made - 1, 7)
    where = f" of lap {lap + 1}" if lap else ""
    assert f"in move {before + 1}{where} (" in str(caught.value)
    assert caught.value.after.stacks == arm.stacks
    if is_undone:
        arm.moves.pop()
        arm.stacks = caught.value.before.stacks
    arm.then = lambda arm: None
    run(solve(3), arm, journal=journal, laps=3, observed=arm.stacks)
    assert (arm.moves, read_status(journal).progress.moves_made) == (laps_of(3, 3), 21)


def test_a_halt_between_laps_is_before_the_next(journal):
    run(solve(3), Arm(), journal=journal)
    with pytest.raises(HaltError, match="before move 1 of lap 2") as caught:
        run(solve(3), Arm(START), journal=journal, laps=2)  # It objects to the board.
    assert caught.value.before.stacks == GOAL


@pytest.mark.parametrize("how", ["observed", "start", "carry_out"])
@pytest.mark.parametrize("made", [7, 9])
def test_a_board_disturbed_on_the_way_back_leads_to_the_start(journal, how, made):
    board = ((2,), (3,), (1,))
    run(solve(3), Arm(), journal=journal, laps=2, count=made)
    arm = Arm(board)
    arm.start = lambda position: Position(board) if how == "start" else None
    if how == "carry_out":

        def miss(step):
            del arm.carry_out
            return Position(board)

        arm.carry_out = miss
    observed = board if how == "observed" else None
    run(solve(3), arm, journal=journal, laps=3, replans=1, observed=observed)
    back = distances(board)[START]
    assert (reduce(play, arm.moves[:back], board), arm.moves[back:]) == (START, laps_of(3, 1))
    assert read_status(journal).progress.plan == 1


def test_a_way_back_that_cannot_be_solved_is_refused_before_anything_moves(journal):
    solution = solve(13, pegs=4, start=solve(13, pegs=4).position(9))
    arm = Arm(solution.start.stacks)
    with pytest.raises(InvalidInputError, match="the way back cannot be solved"):
        run(solution, arm, journal=journal, laps=2)
    assert (arm.starts, journal.exists()) == (0, False)
    run(solution, arm, journal=journal, count=1)


@pytest.mark.parametrize("solution", [solve(0), solve(3, source=2, target=2)])
def test_a_puzzle_with_no_moves_does_not_spin(journal, solution):
    arm = Arm()
    run(solution, arm, journal=journal, laps=math.inf)
    assert (arm.starts, read_status(journal).state) == (0, "finished")


@pytest.mark.parametrize("laps", [0, -1, 1.5, None, "forever", math.nan, -math.inf])
def test_laps_is_a_count_from_1(laps):
    with pytest.raises(InvalidInputError, match="laps"):
        run(solve(3), Arm(), journal=None, laps=laps)


def test_the_journal_holds_any_number_of_laps(journal):
    run(solve(3, rules="cyclic"), Arm(), journal=journal, laps=10**400, count=22)
    progress = read_status(journal).progress
    assert (progress.laps, progress.lap) == (10**400, 2)
    assert progress.solve_plan().total_moves == distances(GOAL, CYCLIC)[START]


def test_a_machine_is_told_its_last_move_between_laps(journal):
    """A machine that cannot home checks by this that it still stands where it was left."""
    handovers = []
    arm = Arm()
    run(solve(3), arm, journal=journal)
    arm._take_over = handovers.append
    run(solve(3), arm, journal=journal, laps=2)
    assert [handover.last_move for handover in handovers] == [(7, 1, 1, 3)]


@pytest.mark.slow
def test_a_program_is_told_the_lap_through_a_server_and_a_crash(bench, server):
    flags = ("--laps", 3, "--server", server.address)
    assert "Stopped: 7 of 7 moves done in lap 1." in bench.run(*flags, "--count", 7).stderr
    assert bench.run(*flags, script="after 1 kill").returncode == -signal.SIGKILL
    status = bench.status
    assert (status["state"], status["lap"], status["goal"]) == ("halted", "2", [[3, 2, 1], [], []])
    done = bench.run(*flags, "--observed", bench.board)
    assert (done.stderr, bench.moves) == ("Finished: 7 of 7 moves done in lap 3.\n", laps_of(3, 3))
    told = [(step["lap"], step["total_moves"]) for step in bench.steps]
    assert told == [(lap, "7") for lap in "123" for _ in range(7)]


@pytest.mark.slow
def test_too_few_laps_move_nothing_and_say_so(bench):
    bench.run("--laps", "forever", "--count", 9)
    before = bench.journal.read_bytes()
    done = bench.run()
    assert (done.returncode, len(bench.moves), bench.journal.read_bytes()) == (0, 9, before)
    assert done.stderr.startswith("Stopped: 2 of 7 moves done in lap 2. Nothing moved")


@pytest.mark.slow
def test_a_watcher_stays_between_laps(listening, bench):
    bench.run("--laps", 2, "--count", 7)
    watcher = listening.spawn(
        HANOI, "robot", "status", "--journal", bench.journal, "--watch", "--json"
    )
    assert json.loads(watcher.stdout.readline())["state"] == "ready"
    bench.run("--laps", 2)
    last = json.loads(watcher.communicate(timeout=30)[0].splitlines()[-1])
    assert (last["state"], last["lap"], last["moves_made"]) == ("finished", "2", "14")


@pytest.mark.slow
def test_a_finished_run_is_running_again_while_it_waits_for_more_laps(listening, bench):
    bench.run()
    listening.start("--laps", 2)
    assert listening.status["state"] == "running"


def test_a_gantry_homes_once_for_all_laps(gantry):
    grbl = gantry.fit(Grbl)
    gantry.run(laps=3)
    assert (gantry.machine.moves, gantry.machine.accidents) == (laps_of(3, 3), [])
    assert grbl.received.count("$H") == 1


@pytest.mark.slow
def test_the_simulator_goes_there_and_back():
    done = hanoi("robot", "run", 2, "--sim", "--laps", 2)
    assert (done.returncode, done.stderr) == (0, "Finished: 3 of 3 moves done in lap 2.\n")
