"""Each case is judged by where the model's machine ends up."""

import pytest

from hanoi_core import InvalidInputError
from tests.support.marlin import Marlin

NEWER_M211 = "  M211 S1 ; ON\n  Min:  X{:.2f} Y{:.2f} Z{:.2f}   Max:  X{:.2f} Y{:.2f} Z{:.2f}"


@pytest.mark.parametrize("resets", [False, True], ids=["native USB", "reset on opening"])
def test_a_run_in_two_parts(gantry, resets):
    gantry.fit(Marlin, resets_on_open=resets)
    gantry.run(count=3)
    gantry.finish()


def test_a_stopped_marlin_is_not_even_homed(gantry):
    gantry.fit(Marlin).stopped = True
    assert "M999" in gantry.halt()
    assert (gantry.machine.at, gantry.status.progress.done) == ((0, 0, 0), 0)


@pytest.mark.parametrize("says", [Marlin.STOPPED, ""], ids=["aloud", "in silence"])
def test_a_marlin_that_stops_in_mid_move_halts(gantry, says):
    marlin = gantry.fit(Marlin)
    marlin.STOPPED = says
    marlin.on("M8", lambda: setattr(marlin, "stopped", True), nth=2)
    gantry.halt()
    assert (gantry.machine.held, gantry.status.progress.done) == ((2, 1), 1)


@pytest.mark.parametrize("report", [Marlin.M211, NEWER_M211])
def test_a_peg_beyond_the_bed_is_refused(gantry, report):
    gantry.fit(Marlin, size=(230, 230, 250)).M211 = report
    with pytest.raises(InvalidInputError, match="X runs from 0 to 230 mm, but peg C needs X280"):
        gantry.run()
    assert (gantry.machine.stacks[0], gantry.status.state) == ([3, 2, 1], "ready")


@pytest.mark.parametrize(
    ("size", "ends_at", "held"),
    [((230, 230, 250), (230, 100, 126), (1, 1)), ((300, 300, 100), (0, 0, 100), None)],
)
def test_a_move_that_is_cut_short_halts_before_it_does_harm(gantry, size, ends_at, held):
    gantry.fit(Marlin, size=size).M211 = None
    assert "travel limits" in gantry.halt()
    assert (gantry.machine.at, gantry.machine.held, gantry.machine.accidents) == (ends_at, held, [])


def test_soft_endstops_that_are_off_limit_nothing(gantry):
    gantry.fit(Marlin).M211 = "echo:Soft endstops: OFF  Min: X0.0 Y0.0 Z0.0  Max: X9.0 Y9.0 Z9.0"
    gantry.finish()


def test_a_halt_empties_the_queue(gantry):
    marlin = gantry.fit(Marlin)
    marlin.on("G1 X280", lambda: marlin.say("echo:endstops hit:  Z:0.00"))
    assert "its queue is empty" in gantry.halt()
    marlin.run_on()
    assert gantry.machine.at == (60, 100, 126)


def test_a_marlin_that_was_killed_is_sent_nothing_more(gantry):
    marlin = gantry.fit(Marlin)
    marlin.on("M8", marlin.kill)
    assert "shut itself down" in gantry.halt()
    assert marlin.received[-1] == "M8"


def test_a_marlin_that_goes_silent_is_not_said_to_have_stopped(gantry):
    marlin = gantry.fit(Marlin)
    marlin.on("G1 X280", lambda: setattr(marlin, "is_listening", False))
    assert "could not be stopped" in gantry.halt()


@pytest.mark.parametrize("homing", ["[]", '["G28", "G92 X-40"]'])
def test_a_zero_set_with_g92_is_kept(gantry, homing):
    gantry.fit(Marlin).g92 = (40, 0, 0)
    gantry.rig(positions="[[20, 100], [130, 100], [240, 100]]", marlin_homing=homing)
    gantry.run(count=1)
    gantry.finish()


def test_a_marlin_that_will_not_move_before_homing_is_homed(gantry):
    gantry.fit(Marlin).no_motion_before_homing = True
    gantry.finish()


def test_a_marlin_that_is_left_unhomed_and_will_not_move_halts(gantry):
    gantry.fit(Marlin).no_motion_before_homing = True
    gantry.rig(marlin_homing="[]")
    assert "Home XYZ First" in gantry.halt()


def test_the_built_in_rig_does_not_guess_how_to_home(gantry, rig_file):
    marlin = gantry.fit(Marlin)
    rig_file()
    with pytest.raises(InvalidInputError, match=r"give yours as serial\.marlin_homing"):
        gantry.run()
    assert marlin.received == []
