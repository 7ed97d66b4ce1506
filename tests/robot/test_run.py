"""Stopping, crashing and carrying on, through the real command."""

import os
import shlex
import signal
import subprocess
import sys
from functools import reduce

import pytest

from tests.support.oracles import distances, play, recursive
from tests.support.processes import hanoi

GOAL = ((), (), (3, 2, 1))


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("number", range(1, 8))
@pytest.mark.slow
def test_killed_at_every_point(bench, number, moment):
    assert bench.run(script=f"{moment} {number} kill").returncode == -signal.SIGKILL
    made = bench.moves
    assert len(made) == number - (moment == "before")
    in_doubt = bench.run()
    assert (in_doubt.returncode, bench.moves) == (4, made)
    [offered] = [line for line in in_doubt.stderr.splitlines() if line.endswith(f" {bench.board}")]
    assert subprocess.run(offered, shell=True, timeout=60).returncode == 0
    assert bench.moves == list(recursive(3))


@pytest.mark.slow
def test_count_resume_and_finish(bench):
    assert bench.run("--count", 3).returncode == 0
    assert (bench.status["state"], bench.status["done"]) == ("ready", "3")
    assert bench.run().returncode == bench.run().returncode == 0
    assert (bench.moves, bench.status["state"]) == (list(recursive(3)), "finished")
    first = {"number": "1", "disk": 1, "source": 1, "target": 3, "pick_level": 3, "place_level": 1}
    assert bench.steps[0] == {
        **first,
        "lap": "1",
        "total_moves": "7",
        "position": [[3, 2, 1], [], []],
    }


@pytest.mark.parametrize(
    ("action", "words"),
    [
        ("fault 2 slipped \x1b[2J", r"fault: 'slipped \x1b[2J'"),
        ("done 3", "said 'done 3'"),
        ("done 2\nfault 2 emergency stop", "emergency stop"),
        ("exit", "exited"),
        ("wait", "no answer"),
    ],
)
@pytest.mark.slow
def test_a_halt_is_latched(bench, action, words):
    halted = bench.run("--timeout", 2, "--count", 2, script=f"before 2 {action}")
    assert halted.returncode == bench.run().returncode == 4
    assert words in halted.stderr
    assert (len(bench.moves), bench.status["state"], bench.status["in_flight"]) == (
        1,
        "halted",
        "2",
    )


@pytest.mark.slow
def test_a_disturbed_board_is_finished_in_the_fewest_moves(bench):
    bench.run("--count", 2)
    disturbed = ((2,), (3,), (1,))
    assert bench.run("--observed", "2/3/1", "--count", 1).returncode == 0
    stale = bench.run("--observed", "2/3/1")
    assert (stale.returncode, len(bench.moves)) == (2, 3)
    assert "stale" in stale.stderr
    assert bench.run().returncode == 0
    assert reduce(play, bench.moves[2:], disturbed) == GOAL
    assert len(bench.moves[2:]) == distances(disturbed)[GOAL]
    assert bench.status["plan"] == 2


def test_refusals_move_nothing(bench):
    bench.run(script="before 1 exit")
    before = bench.journal.read_bytes()
    for flags in (("--target", "B"), ("--observed", "2,1//"), ("--observed", "1,2,3//")):
        assert bench.run(*flags).returncode == 2
    assert (bench.moves, bench.journal.read_bytes()) == ([], before)


@pytest.mark.slow
def test_a_halt_ends_a_stubborn_controller_behind_a_wrapper(bench):
    stubborn = shlex.join(["sh", "-c", "(trap '' TERM; sleep 100) & wait"])
    # A survivor would hold our stderr open, and the call would time out.
    assert bench.run("--exec", stubborn, "--timeout", 1).returncode == 4


@pytest.mark.slow
def test_simulated_moves_do_not_count_on_a_real_board(bench):
    assert hanoi(*bench.command[:5], "--sim", "--count", 1).returncode == 0
    assert (bench.run().returncode, bench.moves) == (2, [])
    assert bench.run("--observed", "3,2,1//").returncode == 0
    assert bench.moves == list(recursive(3))


def test_a_controller_that_cannot_start_leaves_no_doubt(bench):
    assert bench.run("--exec", "/no/such/controller").returncode == 2
    assert bench.run().returncode == 0


@pytest.mark.slow
def test_the_first_ctrl_c_finishes_the_move_and_a_second_runner_is_refused(bench):
    with bench.pause_in_move(2) as runner:
        second = bench.run()
        assert (second.returncode, bench.status["state"]) == (2, "running")
        assert "another runner" in second.stderr
        os.killpg(runner.pid, signal.SIGINT)  # as a terminal does
        bench.go_on()
        assert runner.wait(30) == 130
    assert (len(bench.moves), bench.status["state"]) == (2, "ready")


def test_a_second_ctrl_c_stops_at_once_and_in_doubt(bench):
    with bench.pause_in_move(2) as runner:
        runner.send_signal(signal.SIGINT)
        runner.send_signal(signal.SIGTERM)
        assert runner.wait(30) == 130
        assert "--observed" in runner.stderr.read()
    assert (len(bench.moves), bench.run().returncode) == (1, 4)


@pytest.mark.slow
def test_losing_the_server_is_no_doubt_about_the_board(bench, start_server):
    server = start_server()
    assert bench.run("--server", server.address, "--count", 2).returncode == 0
    server.kill()
    assert bench.run("--server", server.address).returncode == 3
    server.start()
    with bench.pause_in_move(4, "--server", server.address) as runner:
        server.kill()
        bench.go_on()
        assert runner.wait(30) == 0
    assert bench.moves == list(recursive(3))


@pytest.mark.parametrize(
    ("module", "flags"), [("mujoco", "--sim"), ("serial", "--serial=x --dialect=plain")]
)
def test_a_missing_extra_is_one_line(tmp_path, module, flags):
    program = f"import sys; sys.modules[{module!r}] = None; from hanoi_cli.main import main; main()"
    command = [sys.executable, "-c", program, "robot", "run", "3", "--journal=j", *flags.split()]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "pip install" in done.stderr


@pytest.mark.slow
def test_with_no_disks_the_puzzle_is_the_journals(bench, server):
    puzzle = ["--pegs", "4", "--rules", "cyclic", "--source", "B", "--goal", "3/2/1/"]
    assert bench.run(*puzzle, "--count", 1).returncode == 0
    bench.command.remove("3")
    for other in (("--target", "A"), ("--rules", "classic"), ("--pegs", 3)):
        assert bench.run(*other).returncode == 2
    assert bench.run(*puzzle, "--count", 1).returncode == 0
    assert bench.run("--server", server.address, "--count", 1).returncode == 0
    assert (bench.run().returncode, bench.status["plan"]) == (0, 1)
    assert reduce(play, bench.moves, ((), (3, 2, 1), (), ())) == ((3,), (2,), (1,), ())


@pytest.mark.parametrize("flags", ["--sim", "--journal=absent --exec=true"])
def test_with_no_journal_to_read_disks_are_needed(tmp_path, flags):
    done = hanoi("robot", "run", *flags.split(), cwd=tmp_path)
    assert (done.returncode, "give DISKS" in done.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_another_geometry_is_refused_until_the_board_is_observed(bench, rig_file):
    def run(*flags, **changes):
        return bench.run("--count", 1, "--rig", rig_file(**changes), *flags)

    assert run().returncode == run(travel_feed=100, dwell=1).returncode == 0
    before = bench.journal.read_bytes()
    changed, left_off = run(thickness=11), bench.run()
    assert (changed.returncode, left_off.returncode, len(bench.moves)) == (2, 2, 2)
    assert "disks.thickness was 12.0, and is now 11.0" in changed.stderr
    assert ("positions" in changed.stderr, "--rig is now left off" in left_off.stderr) == (
        False,
        True,
    )
    assert bench.journal.read_bytes() == before
    assert run("--observed", bench.board, "--count", 0, thickness=11).returncode == 0
    assert (run().returncode, run(thickness=11).returncode) == (2, 0)


def test_a_rig_may_change_until_it_has_been_used(bench, rig_file):
    assert bench.run("--rig", rig_file(), "--exec", "/no/such/controller").returncode == 2
    assert bench.run("--rig", rig_file(thickness=11)).returncode == 0


def test_gcode_needs_a_rig_in_mid_run_too_even_with_an_observation(bench, rig_file):
    bench.run("--rig", rig_file(), "--count", 1)
    port = ("--serial", bench.folder / "absent", "--dialect", "grbl")
    done = hanoi(*bench.command[:5], *port, "--observed", bench.board)
    assert (done.returncode, "needs --rig" in done.stderr) == (2, True)
