"""Holds, doors and halts on Grbl. Each case is judged by where the model's machine ends up."""

import signal

import pytest

from hanoi_robot.progress import HaltCode
from tests.support.firmware import HOME
from tests.support.grbl import Grbl

RESET = "\x18"
LINES_IN_A_MOVE = 28
both = pytest.mark.parametrize("hal", [False, True], ids=["Grbl", "grblHAL"])
at_any_line = pytest.mark.parametrize("nth", range(1, LINES_IN_A_MOVE + 1))


def at_line_of_move_1(grbl, nth, event):
    """The count starts as the gripper's first release is confirmed."""
    grbl.on("M9", lambda: grbl.on("$G", lambda: grbl.on(("G", "M", "$"), event, nth)))


def truth(gantry):
    return gantry.machine.at, gantry.machine.held


def pause(gantry, seconds, seen):
    """Taps the hold button, and later cycle start. `seen` gets the machine's state at both."""

    def carry_on():
        seen.append(truth(gantry))
        gantry.firmware.cycle_start()

    gantry.firmware.hold()
    seen.append(truth(gantry))
    gantry.firmware.after(seconds, carry_on)


def press_ctrl_c_twice():
    signal.raise_signal(signal.SIGINT)
    signal.raise_signal(signal.SIGINT)


def test_the_lines_that_are_tried_cover_a_whole_move(gantry):
    grbl, counted = gantry.fit(Grbl), []
    at_line_of_move_1(grbl, LINES_IN_A_MOVE, lambda: counted.append(truth(gantry)))
    gantry.run(count=1)
    assert counted == [((280, 100, 126), None)]


@at_any_line
def test_a_hold_at_any_line_is_a_pause_that_outlasts_the_time_out(gantry, nth, caplog):
    grbl, seen = gantry.fit(Grbl), []
    at_line_of_move_1(grbl, nth, lambda: pause(gantry, 15, seen))
    gantry.finish()
    assert seen[0] == seen[1]
    assert [message.split()[0] for message in caplog.messages] == ["Paused", "The"]
    assert not {RESET, "!", "~"} & set(grbl.received)


@pytest.mark.parametrize("nth", range(1, 25))
def test_a_hold_at_any_report_is_a_pause(gantry, nth):
    grbl, seen = gantry.fit(Grbl), []
    grbl.on("G1 X60", lambda: grbl.on("?", lambda: pause(gantry, 15, seen), nth))
    gantry.finish()
    assert seen[0] == seen[1]


def test_a_pause_has_no_limit(gantry):
    grbl, seen = gantry.fit(Grbl), []
    grbl.during("G1 X280", lambda: pause(gantry, 900, seen))
    gantry.finish()
    assert seen == [((60, 100, 126), (1, 1))] * 2


def test_a_machine_that_falls_silent_in_a_pause_halts(gantry):
    grbl = gantry.fit(Grbl)
    grbl.during("G1 X280", grbl.hold)
    grbl.after(60, lambda: setattr(grbl, "act_at_once", lambda character: True))
    assert "silence" in gantry.halt()


def test_a_reset_in_a_pause_halts_with_nothing_left_to_run(gantry):
    grbl = gantry.fit(Grbl)
    grbl.during("G1 X280", grbl.hold)
    grbl.after(60, grbl.reset)
    message = gantry.halt()
    assert "has reset" in message
    assert "would end the hold, with no motion" in message


def test_a_button_that_went_down_in_homing_holds_the_machine_afterwards(gantry):
    grbl, seen = gantry.fit(Grbl), []

    def let_go():
        seen.append((grbl.state, gantry.machine.at))
        grbl.pins = ""
        grbl.cycle_start()

    grbl.on("$H", lambda: setattr(grbl, "pins", "H"))
    grbl.after(60, let_go)
    gantry.finish()
    assert seen == [("Hold:0", HOME)]


def test_other_pins_are_neither_a_hold_nor_a_door(gantry):
    gantry.fit(Grbl, hal=True).pins = "ZPS"
    gantry.finish()


@at_any_line
def test_a_halt_at_any_line_keeps_the_grip_and_foretells_cycle_start(gantry, nth):
    grbl = gantry.fit(Grbl)

    def hold_and_interrupt():
        grbl.hold()
        grbl.after(1, press_ctrl_c_twice)

    at_line_of_move_1(grbl, nth, hold_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        gantry.run()
    message = str(gantry.status.halt)
    assert (grbl.state, RESET in grbl.received) == ("Hold:0", False)
    assert "hold any disk that is in the gripper, and reset" in message

    at, held = truth(gantry)
    grbl.cycle_start()
    grbl.run_on()
    assert ("the motion" in message) == (gantry.machine.at != at)
    assert ("close the gripper" in message) == bool(gantry.machine.held and not held)
    assert ("open the gripper" in message) == bool(held and not gantry.machine.held)


@pytest.mark.parametrize("nth", range(1, 7))
@pytest.mark.parametrize("fault", ["complaint", "endless"])
def test_a_fault_in_any_motion_leaves_a_hold_that_only_an_observation_resets(gantry, fault, nth):
    grbl, stood = gantry.fit(Grbl), []

    def fail():
        stood.append(truth(gantry))
        grbl.motion_reports = 10**9
        if fault == "complaint":
            grbl.on("?", lambda: grbl.say("[MSG:Check Limits]"))

    grbl.on("G1 ", fail, nth=1 + nth)
    message = gantry.halt()
    assert f"Cycle start would finish the motion {grbl.motions[-1]!r}." in message
    assert "--observed resets and homes it" in message
    assert (grbl.state, [truth(gantry)], RESET in grbl.received) == ("Hold:0", stood, False)

    gantry.halt()
    assert grbl.received == []
    gantry.machine.put_back()
    grbl.motion_reports = 2
    gantry.finish(observe=True)
    assert grbl.received.index(RESET) < grbl.received.index("$H")


def test_a_command_that_was_refused_is_not_said_to_be_waiting(gantry):
    gantry.fit(Grbl)
    gantry.rig(grip='["M8", "M280 P0"]')
    assert "would end the hold, with no motion" in gantry.halt()
    assert gantry.machine.held == (1, 1)


def test_a_command_that_ran_as_the_halt_began_is_not_said_to_be_waiting(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("M8", lambda: grbl.say("[MSG:Check Limits]"))
    assert "would end the hold, with no motion" in gantry.halt()
    assert gantry.machine.held == (1, 1)


@pytest.mark.parametrize("failure", ["ignores the hold", "never stops", "falls silent"])
def test_a_machine_that_could_not_be_braked_is_never_reset(gantry, failure):
    grbl = gantry.fit(Grbl)
    obey = grbl.act_at_once
    ignored = {"ignores the hold": "!", "never stops": "", "falls silent": "!?"}[failure]

    def fail():
        grbl.motion_reports = grbl.braking_reports = 10**9
        grbl.act_at_once = lambda character: character in ignored or obey(character)

    grbl.on("G1 X280", fail)
    message = gantry.halt()
    assert "could not be stopped" in message
    assert "at rest" not in message
    assert (RESET in grbl.received, gantry.machine.held) == (False, (1, 1))
    gantry.halt(observed="3,2,1//")
    assert (RESET in grbl.received, gantry.machine.held) == (False, (1, 1))


def test_a_hold_is_sent_again_until_it_is_obeyed(gantry):
    grbl = gantry.fit(Grbl, hal=True)

    def carry_on_after_a_door():
        grbl.state = "Door:4"
        grbl.after(1, lambda: setattr(grbl, "state", "Run"))

    grbl.on("G1 X280", lambda: setattr(grbl, "motion_reports", 10**9))
    grbl.during("G1 X280", carry_on_after_a_door)
    assert "at rest in a hold" in gantry.halt()
    assert grbl.state == "Hold:0"


@pytest.mark.parametrize("state", ["Run", "Hold:1", "Door:2", "Door:3"])
def test_an_observation_resets_no_machine_that_has_left_its_hold(gantry, state):
    grbl = gantry.fit(Grbl)
    grbl.during("G1 X280", lambda: grbl.say("error:1"))
    gantry.halt()
    grbl.state = state
    gantry.halt(observed="3,2,1//")
    assert (gantry.was_only_asked, gantry.machine.held) == (True, (1, 1))


def test_an_observation_resets_no_hold_that_nobody_was_told_of(gantry):
    grbl = gantry.fit(Grbl)
    gantry.run(count=1)
    grbl.hold()
    assert "--observed resets" in gantry.halt(observed=gantry.machine.stacks)
    assert (gantry.was_only_asked, grbl.state) == (True, "Hold:0")
    gantry.finish(observe=True)


def test_an_observation_that_answers_a_hold_resets_no_later_alarm(gantry):
    grbl = gantry.fit(Grbl)
    grbl.during("G1 X60", lambda: grbl.say("error:1"))
    gantry.halt()
    grbl.hit_limit()
    gantry.halt(observed=gantry.machine.stacks)
    assert grbl.locked


@pytest.mark.parametrize("homing", [True, False])
@pytest.mark.parametrize("by_hand", [True, False])
def test_a_run_carries_on_whoever_emptied_the_queue(gantry, homing, by_hand):
    grbl = gantry.fit(Grbl, homing=homing)
    gantry.rig(grbl_homing=["$H"] if homing else [])
    grbl.during("G1 X280", lambda: grbl.say("error:1"))
    gantry.halt()
    gantry.machine.put_back()
    if by_hand:
        grbl.reset()
    gantry.finish(observe=True)
    assert (RESET in grbl.received) != by_hand


@both
def test_a_second_ctrl_c_in_homing_resets_before_anything_else(gantry, hal):
    grbl, sent_before = gantry.fit(Grbl, hal=hal), []

    def interrupt():
        sent_before.append(len(grbl.received))
        press_ctrl_c_twice()

    grbl.on("$H", lambda: setattr(grbl, "state", "Home"))
    grbl.on("$H", lambda: grbl.after(1, interrupt))
    with pytest.raises(KeyboardInterrupt):
        gantry.run()
    assert (grbl.received[sent_before[0]], grbl.state) == (RESET, "Alarm")
    assert "It was reset" in str(gantry.status.halt)
    if hal:
        grbl.state = "Alarm:6"  # It can be set to name its alarm, which a reset does not clear.
    gantry.finish(observe=True)


def test_homing_that_never_ends_is_reset(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("$H", lambda: setattr(grbl, "state", "Home"))
    assert "It was reset" in gantry.halt()
    assert grbl.state == "Alarm"


def test_homing_that_ignores_the_reset_is_not_said_to_have_stopped(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("$H", lambda: setattr(grbl, "state", "Home"))
    grbl.on("$H", lambda: setattr(grbl, "act_at_once", lambda character: True))
    assert "could not be stopped" in gantry.halt()


def test_an_alarm_in_homing_is_left_standing(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("$H", lambda: grbl.hit_limit() or True)
    assert "locked by an alarm" in gantry.halt()
    assert grbl.locked


@pytest.mark.parametrize("lost", ["$H", "G4"])
def test_the_rigs_own_motion_is_held_and_not_reset(gantry, lost):
    grbl = gantry.fit(Grbl)
    gantry.rig(grbl_homing=["$H", "G1 X9 F500", "$H" if lost == "$H" else "G4 P1"])
    grbl.motion_reports = 10**9
    grbl.on("G1 X9", lambda: grbl.on(lost, lambda: True))
    assert "would finish the motion 'G1 X9 F500'" in gantry.halt()
    assert (grbl.state, gantry.machine.at) == ("Hold:0", HOME)


@at_any_line
@pytest.mark.parametrize("ignores_when_idle", "01")
def test_an_open_door_at_any_line_halts_before_anything_moves(gantry, nth, ignores_when_idle):
    grbl, stood = gantry.fit(Grbl, hal=True, settings={"61": ignores_when_idle}), []

    def open_door():
        grbl.open_door()
        stood.append(gantry.machine.at)

    at_line_of_move_1(grbl, nth, open_door)
    message = gantry.halt()
    grbl.run_on()
    assert "the safety door was opened" in message
    assert ("may have dropped" in message) == (grbl.state == "Door:1")
    assert ([gantry.machine.at], gantry.status.progress.done) == (stood, 0)


@pytest.mark.parametrize("ignores_when_idle", "01")
def test_after_a_door_nothing_is_reset_until_it_is_shut(gantry, ignores_when_idle):
    grbl = gantry.fit(Grbl, hal=True, settings={"61": ignores_when_idle})
    grbl.on("G1 X60", grbl.open_door)
    gantry.halt()
    assert "door was opened" in gantry.halt(observed=gantry.machine.stacks)
    assert (gantry.was_only_asked, gantry.status.progress.halt_code) == (True, HaltCode.HOLD)
    grbl.shut_door()
    gantry.finish(observe=True)


@pytest.mark.parametrize(("pin", "words"), [("D", "door"), ("H", "hold button")])
@pytest.mark.parametrize("state", ["Idle", "Alarm"])
def test_a_machine_is_not_homed_while_a_pin_forbids_it(gantry, pin, words, state):
    grbl = gantry.fit(Grbl, hal=True)
    grbl.state, grbl.pins = state, pin
    assert words in gantry.halt()
    assert gantry.was_only_asked
    grbl.pins = ""
    gantry.finish(observe=True)


def test_a_pin_that_a_silent_alarm_hid_is_heeded_after_the_reset(gantry):
    grbl = gantry.fit(Grbl)
    grbl.hit_limit()
    gantry.halt()
    grbl.pins = "H"
    assert "hold button" in gantry.halt(observed=gantry.machine.stacks)
    assert "$H" not in grbl.received
