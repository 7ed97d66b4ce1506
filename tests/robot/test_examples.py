"""The controllers that dial in. The arm's moves are checked against PyBullet's physics."""

import json
import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from itertools import accumulate
from random import Random

import pytest
from PIL import Image

from tests.support.bench import START, laps_of
from tests.support.oracles import play
from tests.support.processes import ROOT, tool

pytestmark = pytest.mark.slow


@pytest.fixture
def node(listening):
    if not (ROOT / "examples/node/node_modules").exists():
        pytest.skip("the Node example is not installed: run .ci/tools")
    program = tool("node"), ROOT / "examples/node/controller.js"
    return lambda *more: listening.spawn(*program, listening.address, *more)


@pytest.fixture
def panda(listening, tmp_path):
    """Its `hanoi_api` is protoc's output and nothing else."""
    if not find_spec("pybullet"):
        pytest.skip("PyBullet is missing: pip install pybullet")
    outputs = [f"--{kind}_out={tmp_path}" for kind in ("python", "grpc_python")]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I", ROOT / "proto", *outputs]
    subprocess.run([*protoc, *ROOT.glob("proto/hanoi_api/v1/*.proto")], check=True)
    (tmp_path / "hanoi_api/__init__.py").touch()
    program, env = (sys.executable, ROOT / "examples/panda.py"), {"PYTHONPATH": str(tmp_path)}
    return lambda *flags: listening.spawn(*program, listening.address, *flags, env=os.environ | env)


@pytest.fixture(params=["node", "panda"])
def example(request):
    return request.getfixturevalue(request.param)


def moves_begun(controller):
    return (int(line.split()[1][:-1]) for line in controller.stdout if line.startswith("move "))


def test_a_kill_in_mid_move_and_recovery(listening, example):
    listening.start()
    controller = example()
    assert 3 in moves_begun(controller)
    controller.kill()
    assert "connection was lost" in listening.end(4)
    status = listening.status
    listening.start("--observed", status["position"])
    controller = example()
    assert list(moves_begun(controller)) == list(range(int(status["in_flight"]), 8))
    assert controller.wait(30) == 0
    assert "Finished: 7 of 7" in listening.end(0)


def test_it_answers_stop_in_mid_move(listening, example):
    listening.start()
    controller = example()
    assert 1 in moves_begun(controller)
    listening.runner.send_signal(signal.SIGINT)
    listening.runner.send_signal(signal.SIGTERM)
    assert "it is at rest" in listening.end(130)
    assert (controller.wait(30), "ABORTED" in controller.stderr.read()) == (1, True)


def test_it_ends_when_the_runner_is_killed(listening, example):
    listening.start()
    controller = example()
    assert 1 in moves_begun(controller)
    listening.runner.kill()
    assert (controller.wait(30), "UNAVAILABLE" in controller.stderr.read()) == (1, True)


def test_it_notices_a_frozen_runner(listening, example):
    listening.start()
    controller = example()
    assert 1 in moves_begun(controller)
    listening.runner.send_signal(signal.SIGSTOP)
    assert (controller.wait(40), "UNAVAILABLE" in controller.stderr.read()) == (1, True)


def test_it_tells_a_pause_from_the_end(listening, example):
    for state in ("ready", "finished"):
        listening.start("--laps", 2, "--count", 1, disks=1)
        assert example().communicate(timeout=100)[0].endswith(f"The run is {state}.\n")
        listening.end(0)


def test_an_exhibit_outlives_kills_of_its_controller_and_its_runner(listening, node, tmp_path):
    """The file holds every board that the physical disks have shown."""
    table, random = tmp_path / "boards.jsonl", Random(5)
    table.write_text(json.dumps(START))
    flags = ("--laps", 4, "--reconnects", "forever")
    victims = ["controller", "runner"] * 5
    random.shuffle(victims)
    listening.start(*flags)
    for victim in victims:
        controller = node(table)
        next(moves_begun(controller))
        time.sleep(random.uniform(0, 0.6))  # A move takes 0.3 s, and its disk lands half-way.
        if victim == "controller":
            controller.kill()
        else:
            listening.runner.kill()
            listening.runner.wait()
            listening.start(*flags)
        assert controller.wait(30) != 0
    assert node(table).wait(60) == 0
    assert "Finished: 7 of 7 moves done in lap 4" in listening.end(0)
    shown = [tuple(map(tuple, json.loads(line))) for line in table.read_text().splitlines()]
    assert shown == list(accumulate(laps_of(3, 4), play, initial=START))
    assert listening.status["moves_made"] == "28"


def test_a_whole_run_of_the_arm_with_a_picture(listening, panda, tmp_path):
    listening.start(disks=2)
    assert panda("--picture", tmp_path / "arm.png").wait(100) == 0
    assert "Finished: 3 of 3" in listening.end(0)
    with Image.open(tmp_path / "arm.png") as picture:
        assert picture.getcolors(1000) is None


def test_the_arm_reports_a_missed_grip(listening, panda):
    listening.start()
    panda("--grip-force", 0.01)
    assert "in move 1 (disk 1 from A to C): the board shows '3,2,1//'" in listening.end(4)
