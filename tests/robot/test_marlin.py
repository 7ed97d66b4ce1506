"""Each case is judged by where the model's machine ends up."""

import re
from contextlib import nullcontext
from itertools import product

import pytest

from hanoi_core import InvalidInputError
from hanoi_robot.drivers.marlin_homing import homing_hazard
from hanoi_robot.rig_file import BUILT_IN_RIG, load_rig
from tests.support.gantry import START
from tests.support.machine import Machine
from tests.support.marlin import Klipper, Marlin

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


@pytest.mark.parametrize("homes", [False, True])
def test_with_soft_endstops_off_only_a_homed_machine_has_a_known_travel(gantry, homes):
    gantry.fit(Marlin).M211 = "echo:Soft endstops: OFF  Min: X0.0 Y0.0 Z0.0  Max: X9.0 Y9.0 Z9.0"
    gantry.rig(marlin_homing='["G28"]' if homes else "[]")
    with pytest.raises(InvalidInputError, match="0 to 9 mm") if homes else nullcontext():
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


@pytest.mark.parametrize("kind", [Marlin, Klipper])
def test_the_motors_stay_on(gantry, kind):
    firmware = gantry.fit(kind)
    gantry.finish()
    assert firmware.motors_stay_on


@pytest.mark.parametrize("complaint", ["Error:volume.init failed", "Error:EEPROM CRC mismatch"])
@pytest.mark.parametrize("late", [False, True])
def test_a_complaint_as_it_starts_is_no_fault_but_the_same_later_is(gantry, complaint, late):
    marlin = gantry.fit(Marlin)
    if late:
        marlin.on("M400", lambda: marlin.say(complaint))
    else:
        marlin.open = lambda: marlin.say(complaint)
    gantry.run(count=1)
    marlin.on("M8", lambda: marlin.say(complaint))
    assert complaint in gantry.halt()


@pytest.mark.parametrize("nth", range(1, 7))
def test_an_emergency_stop_on_klipper_in_any_motion_halts(gantry, nth):
    klipper = gantry.fit(Klipper)
    klipper.on("G1 ", lambda: klipper.on("M400", klipper.emergency_stop), nth=1 + nth)
    assert "FIRMWARE_RESTART" in gantry.halt(count=1)
    assert gantry.status.progress.done == 0


LIFT = ["G91", "G1 Z120", "G90"]


@pytest.mark.parametrize(
    ("z_switch", "homing", "hazard"),
    [
        ("min", ["G28"], "G28 would go sideways"),
        ("min", ["G28 Z", "G28 X Y"], "G28 Z would go down"),
        ("min", ["g28z0", "G28 X", "G28 Y"], "g28z0 would go down"),
        ("min", ["G91", "G0 Z10", "G90", "G28"], "G28 would go sideways"),
        ("min", [*LIFT, "G28 X Z"], "G28 X Z would go down"),
        ("min", [*LIFT, "G28", "G1 X9"], "G1 X9 would go sideways"),
        ("min", [*LIFT, "G1 Z50", "G28"], "G1 Z50 could go down"),
        ("max", ["G28 X Y", "G28 Z"], "G28 X Y would go sideways"),
        ("max", ["G1 Z126", "G28"], "G1 Z126 could go down"),
    ],
)
def test_unsafe_homing_is_refused_with_a_sequence_that_works(gantry, z_switch, homing, hazard):
    gantry.machine.at = (170, 100, 6)
    gantry.fit(Marlin, z_switch=z_switch)
    gantry.rig(marlin_homing=homing)
    with pytest.raises(InvalidInputError, match=hazard) as refusal:
        gantry.run()
    assert (gantry.was_only_asked, gantry.status.state) == (True, "ready")
    [remedy] = re.findall(r"\[.*?\]", str(refusal.value))
    gantry.rig(marlin_homing=remedy)
    gantry.finish()


@pytest.mark.parametrize("switches", ["", "z_min: open\nz_max: open", "x:open y:open z:open"])
def test_where_m119_does_not_tell_only_what_suits_no_machine_is_refused(gantry, switches):
    gantry.fit(Marlin).switches = switches
    gantry.rig(marlin_homing='["G28 X Y", "G28 Z"]')
    with pytest.raises(InvalidInputError, match=r"at the top, use.*at the bottom, use"):
        gantry.run()
    gantry.rig(marlin_homing='["G28 Z", "G28 X Y"]')
    gantry.finish()


@pytest.mark.parametrize("z_switch", ["min", "max"])
@pytest.mark.parametrize("homing", [["G28"], ["G28 Z X Y"], ["G28 R130"]], ids=str)
def test_klipper_homes_x_and_y_first_wherever_its_z_switch_is(gantry, z_switch, homing):
    gantry.machine.at = (170, 100, 6)
    gantry.fit(Klipper, z_switch=z_switch)
    gantry.rig(marlin_homing=homing)
    with pytest.raises(InvalidInputError, match="would go sideways") as refusal:
        gantry.run()
    assert gantry.was_only_asked
    at_top, at_bottom = re.findall(r"\[.*?\]", str(refusal.value))
    gantry.rig(marlin_homing=at_top if z_switch == "max" else at_bottom)
    gantry.finish()


def test_a_z_that_turns_out_to_home_downwards_goes_no_further(gantry):
    gantry.machine.at = (100, 50, 126)
    gantry.fit(Klipper, z_switch="min")
    message = gantry.halt()
    assert "G28 Z moved the gripper down" in message
    assert "would" not in message
    assert gantry.machine.at == (100, 50, 0)
    [remedy] = re.findall(r"\[.*?\]", message)
    gantry.rig(marlin_homing=remedy)
    gantry.machine.accidents.clear()
    gantry.finish(observe=True)


def test_a_z_that_went_down_safely_is_refused_only_what_would_follow(gantry):
    gantry.fit(Klipper, z_switch="min")
    gantry.rig(marlin_homing=["SET_KINEMATIC_POSITION Z=0", *LIFT, "G28 X Y", "G28 Z", "G1 X9"])
    with pytest.raises(InvalidInputError, match="G1 X9 would go sideways"):
        gantry.run()
    assert (gantry.machine.at, gantry.machine.accidents) == ((0, 0, 0), [])


def test_a_z_switch_at_the_top_may_read_low_until_the_rig_sets_its_zero(gantry):
    gantry.fit(Klipper).frames["G54"] = (0, 0, 150)
    gantry.rig(marlin_homing=["G28 Z", "G28 X Y", "G92 Z150"])
    gantry.finish()


def test_a_klipper_that_will_not_lift_before_homing_is_told_how_to(gantry):
    gantry.fit(Klipper, z_switch="min")
    gantry.rig(marlin_homing=[*LIFT, "G28"])
    assert "begin marlin_homing with SET_KINEMATIC_POSITION" in gantry.halt()


def test_a_klipper_that_is_shut_down_is_told_how_to_restart(gantry):
    gantry.fit(Klipper).is_shut_down = True
    assert "FIRMWARE_RESTART" in gantry.halt()


def test_homing_starts_in_absolute_mode_whatever_was_left_on(gantry):
    gantry.fit(Marlin).is_relative = True
    gantry.rig(marlin_homing=["G28 Z", "G1 Z130", "G28 X Y"])
    heights = []
    gantry.firmware.on("G28 X", lambda: heights.append(gantry.machine.at[2]))
    gantry.finish()
    assert heights == [130]


@pytest.mark.parametrize("kind", [Marlin, Klipper])
@pytest.mark.parametrize("z_switch", ["min", "max"])
def test_no_sequence_that_is_accepted_has_an_accident(kind, z_switch):
    commands = ["G28", "G28 X", "G28 Y", "G28 Z", "G28 R130 X Y", "G28 R20", "G91", "G90"]
    commands += ["G1 Z130", "G1 Z20", "G1 Z-30", "G1 X9"]
    rig, accepted = load_rig(BUILT_IN_RIG), 0
    for homing in product(commands, repeat=4):
        if not homing_hazard(rig, homing, z_switch == "max", is_klipper=kind is Klipper):
            accepted += 1
            marlin = kind(Machine(START, at=(170, 100, 7)), z_switch=z_switch)
            marlin.believed = (0, 0, 150 if z_switch == "max" else 0)  # as after a restart
            marlin.needs_homing = False
            marlin.feed("".join(f"{command}\nM400\n" for command in homing))
            assert marlin.machine.accidents == [], homing
    assert accepted > 500
