"""Whatever a release stored still opens. The release named by each folder wrote its files."""

import json
import shutil
from functools import reduce
from pathlib import Path

import pytest

from tests.support.bench import START
from tests.support.grbl import Grbl
from tests.support.oracles import CYCLIC, distances, play, recursive
from tests.support.processes import hanoi, hanoi_json

RELEASED = Path(__file__).with_name("released")


def each(pattern):
    paths = sorted(RELEASED.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.name}")


@each("*.db")
@pytest.mark.slow
def test_a_journal_says_the_same_and_finishes_in_the_fewest_moves(path, bench):
    shutil.copy(path, bench.journal)
    then, now = json.loads(path.with_name("status.json").read_text())[path.name], bench.status
    if path.stem == "killed":  # its halt is not stored, so the words are today's
        del then["halt"]
    assert then.items() <= now.items()

    bench.command.remove("3")  # the puzzle is the journal's
    board, goal = (tuple(map(tuple, then[key])) for key in ("position", "goal"))
    flags = []
    if then["state"] == "halted" or path.stem in ("simulated", "rigged"):
        assert bench.run().returncode == (4 if then["state"] == "halted" else 2)
        flags = ["--observed", json.dumps(board)]
    assert (bench.moves, bench.journal.read_bytes()) == ([], path.read_bytes())

    assert bench.run(*flags).returncode == 0
    assert reduce(play, bench.moves, board) == goal
    assert len(bench.moves) == distances(board, CYCLIC if "rules" in then else None)[goal]
    assert int.from_bytes(bench.journal.read_bytes()[60:64]) == 5
    made = hanoi_json("robot", "status", "--journal", bench.journal)["moves_made"]
    assert int(made) == int(then["moves_made"]) + len(bench.moves)


def after_move_1(gantry, path, **options):
    shutil.copy(path, gantry.journal)
    gantry.machine.stacks, gantry.machine.moves = (
        list(map(list, play(START, (1, 1, 3)))),
        [(1, 1, 3)],
    )
    return gantry.fit(Grbl, **options)


@each("alarm.db")
def test_after_an_alarm_the_runner_resets_grbl_as_the_halt_said(path, gantry):
    after_move_1(gantry, path, resets_on_open=False).hit_limit()
    gantry.finish(observe=True)


@each("origin.db")
def test_after_a_lost_origin_the_operator_is_believed_as_the_halt_said(path, gantry):
    gantry.rig(grbl_homing="[]")
    after_move_1(gantry, path, homing=False, resets_on_open=True)
    gantry.finish(observe=True)


@each("zero.db")
def test_the_work_zero_is_remembered_and_the_one_that_the_halt_gave_is_accepted(path, gantry):
    after_move_1(gantry, path).frames["G54"] = (10, 0, 0)
    assert "the work zero was X0.00" in gantry.halt(observed=gantry.machine.stacks)
    gantry.rig(positions="[[50, 100], [160, 100], [270, 100]]")
    gantry.finish(observe=True, accept_zero=(10, 0, 0))


@each("rigged.db")
@pytest.mark.slow
def test_a_journal_carries_on_with_the_rig_that_it_remembers(path, bench):
    shutil.copy(path, bench.journal)
    assert bench.run("--rig", path.with_name("rig.toml")).returncode == 0
    assert bench.moves == list(recursive(3))[2:]


@each("*.nc")
def test_a_rig_gives_the_same_gcode(path):
    done = hanoi("robot", "gcode", 2, "--dialect", path.stem, "--rig", path.with_name("rig.toml"))
    assert (done.returncode, done.stdout) == (0, path.read_text())
