"""`--rules`, in each command."""

import pytest

from tests.support.machine import Machine
from tests.support.oracles import ADJACENT, CYCLIC, restricted
from tests.support.processes import RIG, hanoi, hanoi_json
from tests.support.terminal import Terminal


@pytest.mark.parametrize("remote", [False, True])
@pytest.mark.slow
def test_moves_and_look_ups(server, remote):
    flags = ("--rules", "adjacent", *("--server", server.address) * remote)
    lines = hanoi("moves", 6, "--format", "pairs", *flags).stdout.splitlines()
    assert lines == [f"{source} {target}" for _, source, target in restricted(ADJACENT, 6)]
    assert (
        hanoi_json("info", 3, *flags).items() >= {"rules": "adjacent", "total_moves": "26"}.items()
    )
    located = hanoi_json("locate", 3, "/3,2,1/", *flags)
    assert (located["after"], located["moves_to_goal"]) == ("13", "13")


def test_verify_play_and_explain():
    verdict = hanoi_json("verify", 2, "-", "--rules", "cyclic", stdin="A->B, A->C")
    assert (verdict["illegal"]["number"], verdict["illegal"]["reason"]) == ("2", "not allowed")
    game = hanoi("play", 1, "--rules", "cyclic", stdin="a c\na b\nundo\nhint\na b\nb c\n").stdout
    assert "from A to C" in game.split("illegal")[1].splitlines()[0]
    assert "Hint: move disk 1 from A to B" in game
    assert "Solved in 2 moves; the minimum is 2" in game
    refused = hanoi("explain", 3, 1, "--rules", "cyclic")
    assert (refused.returncode, "classic" in refused.stderr) == (2, True)


def test_watch():
    with Terminal("watch", 2, "--rules", "adjacent", "--rate", 50) as terminal:
        assert terminal.finish() == 0
        assert "move 8: disk 1 from B to C" in terminal.output


def test_gcode():
    machine = Machine([[3, 2, 1], [], []])
    for line in hanoi(
        "robot", "gcode", 3, "--dialect", "grbl", "--rig", RIG, "--rules", "cyclic"
    ).stdout.splitlines():
        machine.obey(line)
    assert machine.moves == list(restricted(CYCLIC, 3))
