"""`hanoi robot trial`."""

import signal
import time

import click
import pytest

from hanoi_cli.commands.robot_rig import trial
from hanoi_core import InvalidInputError
from tests.support.gantry import START
from tests.support.grbl import Grbl
from tests.support.machine import Machine
from tests.support.marlin import Marlin
from tests.support.ports import on_loopback
from tests.support.processes import RIG, hanoi
from tests.support.terminal import Terminal

SHOW = "hanoi_cli.commands.robot_rig._show"
both = pytest.mark.parametrize("kind", [Grbl, Marlin])


def try_rig(gantry, *flags):
    """In this process, so that it reaches the model. Gives the exit code."""
    port = ("--serial", "model", "--dialect", gantry.dialect, "--rig", str(gantry.rig_path))
    try:
        trial.main(["3", *port, *flags], standalone_mode=False)
    except SystemExit as end:
        return end.code
    return 0


@both
def test_it_stops_over_every_peg_and_touches_nothing(gantry, kind, monkeypatch):
    firmware, stops = gantry.fit(kind), []
    monkeypatch.setattr(SHOW, lambda report: stops.append((gantry.machine.at, report)))
    gantry.rig(positions="[[60, 100], [170, 100], [280, 100], [170, 190], [9, 9]]")
    assert try_rig(gantry, "--pegs", "4") == 0
    places = [(60, 100, 126), (170, 100, 126), (280, 100, 126), (170, 190, 126)]
    assert [at for at, _ in stops] == places
    assert stops[3][1] == "Over peg D, the machine reports X170.00 Y190.00 Z126.00."
    assert [line for line in firmware.motions if " Z" in line] == ["G1 Z126.000 F4000.0"]
    assert not {"M8", "M9"} & set(firmware.received)


@both
def test_a_machine_that_was_jogged_down_meanwhile_does_not_go_sideways(gantry, kind, monkeypatch):
    firmware = gantry.fit(kind)
    monkeypatch.setattr(SHOW, lambda report: (firmware.obey("G1 Z50"), firmware.run_on()))
    assert try_rig(gantry) == 4
    assert (gantry.machine.at, gantry.machine.accidents) == ((60, 100, 50), [])


def test_a_peg_out_of_reach_is_found(gantry, capsys):
    marlin = gantry.fit(Marlin, size=(230, 230, 250))
    with pytest.raises(InvalidInputError, match="peg C needs X280"):
        try_rig(gantry)
    marlin.M211 = None
    assert try_rig(gantry) == 4
    assert "reported X230.00 Y100.00 Z126.00, not X280" in capsys.readouterr().err


@both
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_first_signal_stops_the_machine(gantry, kind, number, capsys):
    firmware = gantry.fit(kind)
    firmware.during("G1 X170", lambda: signal.raise_signal(number))
    with pytest.raises(click.Abort):
        try_rig(gantry)
    firmware.run_on()
    assert gantry.machine.at == (60, 100, 126)
    assert "is at rest" in capsys.readouterr().err


def test_a_machine_that_a_trial_left_in_a_hold_is_tried_again_after_a_reset(gantry, capsys):
    grbl = gantry.fit(Grbl)
    grbl.during("G1 X170", lambda: grbl.say("error:1"))
    assert try_rig(gantry) == 4
    assert (try_rig(gantry), grbl.state) == (4, "Hold:0")
    said = capsys.readouterr().err
    assert (said.count("reset Grbl"), "--observed" in said) == (2, False)
    grbl.reset()
    assert try_rig(gantry) == 0


def test_the_flag_that_it_gives_for_a_changed_zero_works(gantry, capsys):
    marlin = gantry.fit(Marlin)
    marlin.g92 = (40, 0, 0)
    assert try_rig(gantry) == 4
    marlin.g92 = (40, 0, 0)
    assert try_rig(gantry, capsys.readouterr().err.split()[-1]) == 0


@pytest.mark.slow
def test_it_waits_for_enter_only_at_a_terminal(tmp_path):
    grbl = Grbl(Machine(START), resets_on_open=True)
    with on_loopback(grbl) as url:
        command = ("robot", "trial", 3, "--serial", url, "--dialect", "grbl", "--rig", RIG)
        done = hanoi(*command, stdin="", cwd=tmp_path)
        assert (done.returncode, len(done.stdout.splitlines())) == (0, 3)
        assert list(tmp_path.iterdir()) == []
        with Terminal(*command) as terminal:
            for x in (60, 170, 280):
                terminal.expect("Press Enter")
                assert gantry_waits_at(grbl) == (x, 100, 126)
                terminal.type("\n")
            assert terminal.finish() == 0
        grbl.on("G1 X170", grbl.hit_limit)
        halted = hanoi(*command, stdin="")
    assert (halted.returncode, "--observed" in halted.stderr) == (4, False)
    assert "limit switch" in halted.stderr


def gantry_waits_at(firmware):
    time.sleep(0.2)  # long enough to have gone on, if it were not waiting
    return firmware.machine.at
