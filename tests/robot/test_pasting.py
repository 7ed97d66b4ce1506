"""The commands that a halt offers for a changed work zero, pasted as they are."""

import shlex

import pytest
from click.testing import CliRunner

from hanoi_cli.commands.robot import robot
from tests.support.grbl import Grbl
from tests.support.oracles import recursive


@pytest.fixture
def paste(monkeypatch):
    """Runs a command in this process, where the model of the firmware is."""

    def run(command):
        words = shlex.split(command)
        monkeypatch.setattr("sys.argv", words)
        return CliRunner().invoke(robot, words[2:], catch_exceptions=False)

    return run


@pytest.mark.parametrize("is_right", [True, False])
def test_each_offered_command_works(gantry, paste, is_right):
    grbl = gantry.fit(Grbl)
    files = shlex.join(["--journal", str(gantry.journal), "--rig", str(gantry.rig_path)])
    command = f"hanoi robot run 3 {files} --serial model --dialect grbl"
    assert paste(f"{command} --count 1").exit_code == 0
    grbl.frames["G54"] = (40, 0, 0)
    if is_right:
        gantry.rig(positions="[[20, 100], [130, 100], [240, 100]]")
    halted = paste(f"{command} --observed 3,2//1")
    # The flag alone says nothing of the board, so the stored halt comes again.
    again = paste(f"{command} --accept-zero=40,0,0")
    assert (halted.exit_code, again.exit_code, again.stderr) == (4, 4, halted.stderr)
    assert "is now" not in halted.stderr
    lines = halted.stderr.splitlines()
    put_back, accept = (line for line in lines if line.startswith("  hanoi"))
    assert [line for line in lines if "--accept-zero" in line] == [accept]
    if not is_right:
        grbl.frames["G54"] = (0, 0, 0)
    assert paste(accept if is_right else put_back).exit_code == 0
    assert gantry.machine.moves == list(recursive(3))
