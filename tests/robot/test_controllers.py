"""What `--exec` controllers are told, and what they may answer."""

import os
import shlex
import signal
import sys
from itertools import accumulate

import pytest

from hanoi_robot.drivers.child import Child
from hanoi_robot.journal import is_in_use
from tests.support.bench import START
from tests.support.oracles import play, recursive
from tests.support.processes import ROOT, hanoi, wait_until


def test_each_line_has_the_board_before_its_move(bench):
    bench.run("--count", 3)
    bench.run()
    boards = list(accumulate(recursive(3), play, initial=START))[:-1]
    assert [tuple(map(tuple, step["position"])) for step in bench.steps] == boards


def test_poses_and_sizes_come_with_a_rig(bench, rig_file):
    bench.run("--count", 2, "--rig", rig_file())
    assert [(step["diameter"], step["thickness"]) for step in bench.steps] == [(34, 12), (42, 12)]
    assert [tuple(pose.values()) for pose in bench.steps[0]["poses"]] == [
        ("approach", 60, 100, 126, False),
        ("descend", 60, 100, 30, False),
        ("grip", 60, 100, 30, True),
        ("lift", 60, 100, 126, True),
        ("travel", 280, 100, 126, True),
        ("descend", 280, 100, 6, True),
        ("release", 280, 100, 6, False),
        ("retreat", 280, 100, 126, False),
    ]


@pytest.mark.parametrize("board", ["3/2/1", "[[3], [2], [1]]", "(3) (2) (1)"])
def test_the_planned_board_in_any_form_goes_on(bench, board):
    assert bench.run(script=f"after 2 done 2 {board}").returncode == 0


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ("3,2//1", "'3,2//1', which is not as planned"),
        ("3//1", "disk 2 is missing"),
        ("2//1", "holds 2 disks"),
        ("3//1,2", "no legal board"),
        ("ok \x1b[2J", r"'ok \x1b[2J', which is no legal board"),
    ],
)
@pytest.mark.slow
def test_any_other_board_halts(bench, board, words):
    halted = bench.run(script=f"after 2 done 2 {board}")
    assert (halted.returncode, len(bench.moves), bench.status["in_flight"]) == (4, 2, "2")
    assert words in halted.stderr


@pytest.mark.slow
def test_the_largest_board_goes_both_ways(tmp_path):
    camera = """
import json, sys
for step in map(json.loads, sys.stdin):
    stacks = step["position"]
    stacks[step["target"] - 1].append(stacks[step["source"] - 1].pop())
    print("done", step["number"], stacks, flush=True)
"""
    flags = ("--journal", tmp_path / "run.db", "--exec", shlex.join([sys.executable, "-c", camera]))
    assert hanoi("robot", "run", 10_000, "--count", 2, *flags).returncode == 0


@pytest.mark.slow
def test_no_second_controller_starts_while_the_first_outlives_its_runner(bench):
    with bench.pause_in_move(2, action="outlive") as runner:
        assert runner.wait(30) == -signal.SIGKILL
        refused = bench.run("--observed", bench.board)
        assert (refused.returncode, len(bench.moves)) == (2, 1)
        assert "outlived its runner" in refused.stderr
        bench.go_on()
        wait_until(lambda: not is_in_use(bench.journal))
    assert bench.run("--observed", bench.board).returncode == 0
    assert bench.moves == list(recursive(3))


@pytest.mark.parametrize("busy", [False, True], ids=["the end of input", "SIGTERM"])
@pytest.mark.slow
def test_the_example_stops_its_machine_however_the_run_ends(tmp_path, busy):
    example = (ROOT / "examples/controller.py").read_text()
    hooks = f"""
import pathlib, time
def carry_out(step): time.sleep({60 * busy})
def stop(): pathlib.Path("stopped").touch()
"""
    (tmp_path / "controller.py").write_text(example.replace("\nsignal.", f"{hooks}signal.", 1))
    flags = (
        "--exec",
        shlex.join([sys.executable, "controller.py"]),
        "--timeout",
        2 if busy else 60,
    )
    assert hanoi("robot", "run", 1, "--journal=j", *flags, cwd=tmp_path).returncode == 4 * busy
    assert (tmp_path / "stopped").exists()


def test_a_group_of_zombies_has_ended_on_macos_too(monkeypatch):
    def killpg(group, number):
        raise PermissionError

    child = Child(["cat"], lock=None)
    monkeypatch.setattr(os, "killpg", killpg)
    child.end(at_once=True)
    assert child._process.returncode == 0
