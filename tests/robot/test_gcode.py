import re
import subprocess

import pytest

from hanoi_core import solve
from tests.support.machine import Machine
from tests.support.oracles import recursive
from tests.support.processes import RIG, hanoi, tool


def interpret(program, folder):
    (folder / "program.ngc").write_text(program)
    (folder / "tools").touch()
    command = [tool("rs274"), "-t", "tools", "-g", "program.ngc"]
    # It keeps a file in the home folder.
    return subprocess.run(command, cwd=folder, env={"HOME": folder}, capture_output=True, text=True)


def test_linuxcnc_accepts_the_program_and_makes_the_right_moves(tmp_path):
    program = hanoi(
        "robot", "gcode", 8, "--dialect", "linuxcnc", "--rig", RIG, "--first", 100
    ).stdout
    done, machine = interpret(program, tmp_path), Machine(solve(8).position(99).stacks)
    assert done.returncode == 0, done.stderr
    for call, arguments in re.findall(r"(\w+)\((.*)\)", done.stdout):
        if call in ("STRAIGHT_FEED", "STRAIGHT_TRAVERSE"):
            machine.go(**dict(zip("XYZ", map(float, arguments.split(",")), strict=False)))
        elif call in ("FLOOD_ON", "FLOOD_OFF"):
            machine.grip() if call == "FLOOD_ON" else machine.release()
    assert (machine.moves, machine.accidents) == (list(recursive(8))[99:], [])
    assert "CANON_EXACT_PATH" in done.stdout
    assert interpret(program.replace("G94", "M400"), tmp_path).returncode == 1


@pytest.mark.parametrize(("dialect", "dwell"), [("grbl", "G4 P0.300"), ("marlin", "G4 P300")])
def test_firmware_dialects(dialect, dwell):
    program = hanoi("robot", "gcode", 3, "--dialect", dialect, "--rig", RIG).stdout
    machine = Machine(solve(3).start.stacks)
    for line in program.splitlines():
        machine.obey(line)
    assert (machine.moves, machine.accidents) == (list(recursive(3)), [])
    assert f"M8\n{dwell}\n" in program
    assert ("M400" in program) == (dialect == "marlin")
    assert not re.search(r"[!?~\r]|^N", program, re.MULTILINE)


def test_tiny_coordinates_keep_fixed_decimals(rig_file):
    rig = rig_file(positions="[[0.00001, 0], [110, 0], [220, 0]]")
    assert "G1 X0.000 Y0.000" in hanoi("robot", "gcode", 1, "--dialect=grbl", "--rig", rig).stdout


def test_a_tower_that_does_not_fit_writes_nothing():
    done = hanoi("robot", "gcode", 9, "--dialect", "grbl", "--rig", RIG)
    assert (done.returncode, done.stdout) == (2, "")


def test_each_disk_has_its_own_grip(rig_file):
    rig = rig_file(diameters="[30, 40]", grip='[["M280 P0 S70"], ["M17", "M280 P0 S62"]]')
    program = hanoi("robot", "gcode", 2, "--dialect=marlin", "--rig", rig).stdout
    assert re.findall("M17|S[0-9]+", program) == ["S70", "M17", "S62", "S70"]


@pytest.mark.parametrize(("dialect", "lines"), [("grbl", "G94\nG55"), ("marlin", "G53\nG55")])
def test_the_frame_comes_before_any_motion(rig_file, dialect, lines):
    rig = rig_file(frame='"g55"')
    program = hanoi("robot", "gcode", 1, "--dialect", dialect, "--rig", rig).stdout
    assert program.split("G1 ")[0].endswith(f"{lines}\n")
