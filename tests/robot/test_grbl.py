"""Each case is judged by where the model's machine ends up."""

from contextlib import suppress
from dataclasses import replace

import pytest

from hanoi_core import InvalidInputError
from hanoi_robot import HaltError
from hanoi_robot.journal import open_journal
from hanoi_robot.progress import HaltCode
from tests.support.firmware import HOME, plus
from tests.support.grbl import Grbl

both = pytest.mark.parametrize("hal", [False, True], ids=["Grbl", "grblHAL"])


@both
@pytest.mark.parametrize("resets", [False, True], ids=["native USB", "reset on opening"])
@pytest.mark.parametrize("settings", [{}, {"10": "0"}, {"13": "1"}], ids=str)
def test_the_homing_lock_is_no_alarm_and_any_report_is_read(gantry, hal, resets, settings):
    grbl = gantry.fit(Grbl, hal=hal, resets_on_open=resets, settings=settings)
    grbl.frames["G54"] = (-10, 20, -30)
    gantry.rig(positions="[[70, 80], [180, 80], [290, 80]]", base=30)
    gantry.run(count=3)
    gantry.finish()
    assert "\x18" not in grbl.received


def test_an_open_door_empties_the_queue(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("G1 X280", lambda: grbl.on("G4", grbl.open_door))
    assert "its queue is empty" in gantry.halt()
    stopped_at = gantry.machine.at
    grbl.cycle_start()
    assert gantry.machine.at == stopped_at == (60, 100, 126)


def test_a_queue_that_cannot_be_emptied_is_admitted(gantry):
    grbl = gantry.fit(Grbl)

    def open_door_and_go_deaf():
        grbl.open_door()
        grbl.act_at_once = lambda character: True

    grbl.on("G1 X280", lambda: grbl.on("G4", open_door_and_go_deaf))
    message = gantry.halt()
    assert "could not be stopped" in message
    assert "is empty" not in message
    assert grbl.queue


def test_a_machine_in_motion_is_braked_before_the_reset(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("G1 X60", lambda: grbl.on("G4", lambda: True))  # its `ok` never comes
    assert "silence" in gantry.halt()
    assert (grbl.state, grbl.queue, gantry.machine.at) == ("Idle", [], (0, 0, 126))
    gantry.finish(observe=True)


def test_a_motion_that_has_yet_to_begin_is_not_taken_for_an_empty_queue(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("G1 X60", lambda: grbl.say("error:1"))
    assert "stopped and reset" in gantry.halt()
    assert grbl.queue == []


def test_an_idle_machine_keeps_hold_of_its_disk(gantry):
    grbl = gantry.fit(Grbl)
    gantry.rig(grip='["M8", "M280 P0"]')
    assert "lacks that command" in gantry.halt()
    assert (gantry.machine.held, grbl.state) == ((1, 1), "Idle")


def test_homing_that_never_ends_is_aborted(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("$H", lambda: setattr(grbl, "state", "Home"))
    assert "stopped and reset" in gantry.halt()
    assert grbl.state != "Home"


@pytest.mark.parametrize(
    ("settings", "seconds", "arrives"),
    [
        ({"130": "400.000", "131": "200.000", "132": "150.000"}, 74, True),  # measured on Grbl
        ({"130": "2500.000", "25": "200.000"}, 750, True),
        ({"24": "1.000", "27": "5.000", "25": "9000.000"}, 600, True),
        ({"24": "0", "25": "fast"}, 74, True),
        ({"24": "500.000", "25": "9000.000"}, 20, False),
    ],
)
def test_homing_has_as_long_as_its_settings_need(gantry, settings, seconds, arrives):
    grbl = gantry.fit(Grbl, settings=settings)

    def find_the_switches():
        grbl.state = "Alarm"
        grbl.work()

    grbl.on("$H", lambda: setattr(grbl, "state", "Home"))
    grbl.on("$H", lambda: grbl.after(seconds, find_the_switches))
    if arrives:
        gantry.finish()
    else:
        assert "silence" in gantry.halt()


FLUIDNC = "Grbl 3.9 [FluidNC v3.9.9 (wifi) '$' for help]"


@pytest.mark.parametrize("when", ["before", "after", "late"])
def test_fluidncs_alarm_14_is_the_homing_lock(gantry, when):
    grbl, alarm = gantry.fit(Grbl), "[MSG:INFO: ALARM: Unhomed]\r\nALARM:14"
    greetings = {"before": f"{alarm}\r\n{FLUIDNC}", "after": f"{FLUIDNC}\r\n{alarm}"}
    grbl.open = lambda: grbl.say(greetings.get(when, FLUIDNC))
    if when == "late":
        grbl.on("$$", lambda: grbl.say(alarm))
    gantry.run(count=1)
    grbl.state = "Alarm"
    gantry.finish()


@pytest.mark.parametrize(("banner", "alarm"), [("GrblHAL 1.1f", "ALARM:14"), (FLUIDNC, "ALARM:11")])
def test_the_other_firmwares_lock_is_a_fault(gantry, banner, alarm):
    grbl = gantry.fit(Grbl)
    grbl.output, grbl.open = "", lambda: grbl.say(f"{banner}\r\n{alarm}")
    assert alarm in gantry.halt()
    assert grbl.received == []


def test_alarm_14_is_a_fault_once_the_run_has_begun(gantry):
    grbl = gantry.fit(Grbl)
    grbl.on("M8", lambda: grbl.say("ALARM:14"))
    assert "ALARM:14" in gantry.halt()


def with_soft_limits(gantry, travel, downwards, zero_at_switches, hal):
    """The switches are at the lowest X and Y, or at the highest; and at the top."""
    settings = {"20": "1", "21": "1", "23": "3" if downwards else "0", "27": "2.000"}
    settings |= {f"13{axis}": f"{length:.3f}" for axis, length in enumerate(travel)}
    grbl = gantry.fit(Grbl, settings=settings, hal=hal)
    upwards = [downwards and zero_at_switches] * 2 + [False]
    grbl.soft_limits = [
        (0, length - 2 * hal) if up else (2 * hal - length, 0)
        for length, up in zip(travel, upwards, strict=True)
    ]
    pull_off = 0 if zero_at_switches else 2
    ends = [low + pull_off if downwards else -pull_off for low, _ in grbl.soft_limits[:2]]
    grbl.home = (*ends, -pull_off)
    return grbl


@both
@pytest.mark.parametrize("zero_at_switches", [False, True])
@pytest.mark.parametrize("downwards", [False, True])
@pytest.mark.parametrize(
    ("axis", "shift"), [(0, -61), (0, -59), (0, 19), (0, 21), (1, 101), (2, -7), (2, -5), (2, 25)]
)
def test_soft_limits_refuse_exactly_the_rigs_that_would_trip_them(
    gantry, hal, zero_at_switches, downwards, axis, shift
):
    grbl = with_soft_limits(gantry, (300, 200, 150), downwards, zero_at_switches, hal)
    corner = [low for low, _ in grbl.soft_limits]
    grbl.frames["G54"] = zero = plus(corner, [shift * (i == axis) for i in range(3)])
    extremes = [plus(zero, point) for point in ((60, 100, 6), (280, 100, 126))]
    low, high = grbl.soft_limits[axis]
    if all(low <= point[axis] <= high for point in extremes):
        gantry.run(count=1)
    else:
        with pytest.raises(InvalidInputError, match=f"soft limits: {'XYZ'[axis]} runs from"):
            gantry.run()
        assert not any(line.startswith(("G1", "M8")) for line in grbl.received)
    assert not grbl.locked


def test_soft_limits_that_are_off_limit_nothing(gantry):
    gantry.fit(Grbl, settings={"20": "0", "130": "10.000"})
    gantry.finish()


@pytest.mark.parametrize("state", ["Hold:0", "Door:1", "Jog", "Check", "Sleep", "Alarm:2"])
def test_any_other_state_at_start_up_is_left_alone(gantry, state):
    grbl = gantry.fit(Grbl)
    grbl.state, gantry.machine.held = state, (9, 1)
    assert state in gantry.halt()
    assert (grbl.received, grbl.state, gantry.machine.held) == (["?"], state, (9, 1))


def test_an_operator_may_pause_with_a_hold(gantry):
    grbl = gantry.fit(Grbl)
    act, asked = grbl.act_at_once, []

    def held_for_three_reports(character):
        if character == "?" and gantry.machine.held and len(asked) < 4:
            asked.append(character)
            act("!") if len(asked) < 4 else grbl.cycle_start()
        return act(character)

    grbl.act_at_once = held_for_three_reports
    gantry.finish()
    assert len(asked) == 4


@both
@pytest.mark.parametrize("was_reset", [False, True])
def test_a_hard_limit_between_runs_halts_until_observed(gantry, hal, was_reset):
    grbl = gantry.fit(Grbl, hal=hal)
    gantry.run(count=2)
    grbl.hit_limit()
    if was_reset:
        grbl.reset()
    for _ in range(2):
        gantry.halt()
        assert gantry.was_only_asked
    gantry.finish(observe=True)


@both
def test_an_observation_resets_no_alarm_that_nobody_was_told_of(gantry, hal):
    grbl = gantry.fit(Grbl, hal=hal)
    grbl.hit_limit()
    gantry.halt(observed="3,2,1//")
    assert (grbl.locked, gantry.machine.at) == (True, (0, 0, 0))
    gantry.finish(observe=True)


@pytest.mark.parametrize("code", HaltCode)
def test_the_code_of_a_halt_decides_on_a_reset_and_its_words_do_not(gantry, code):
    grbl = gantry.fit(Grbl)
    grbl.hit_limit()
    gantry.halt()
    words = "carrying on with --observed resets Grbl and homes it" * (code != "alarm")
    with open_journal(gantry.journal, None) as journal:
        journal.save(replace(journal.progress, halt=words, halt_code=code))
    with suppress(HaltError):
        gantry.run(observed=gantry.machine.stacks)
    assert grbl.locked == (code != "alarm")


@both
def test_a_hard_limit_in_mid_move_is_left_standing(gantry, hal):
    grbl = gantry.fit(Grbl, hal=hal)
    grbl.on("G1 X60", grbl.hit_limit, nth=2)
    assert "limit switch" in gantry.halt()
    assert grbl.locked
    gantry.finish(observe=True)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [("g92", (5, 0, 0), "G92.1"), ("frame", "G55", 'frame = "G55"'), ("tool", 3, "G49")],
)
def test_a_zero_that_a_reset_would_lose_is_refused(gantry, name, value, words):
    grbl = gantry.fit(Grbl, homing=False)
    gantry.rig(grbl_homing="[]")
    setattr(grbl, name, value)
    with pytest.raises(InvalidInputError, match=words):
        gantry.run()
    assert gantry.was_only_asked
    assert (getattr(grbl, name), gantry.status.state) == (value, "ready")


@pytest.mark.parametrize(
    ("rig", "options", "g92"),
    [
        ({"frame": '"G55"'}, {}, 0),
        ({"grbl_homing": '["$H", "G55"]'}, {}, 0),
        ({}, {"settings": {"N0": "G55"}}, 0),
        ({"grbl_homing": '["$H", "G92 X-40"]'}, {}, 0),
        ({}, {"hal": True}, 40),
    ],
    ids=["the rig's frame", "G55 in homing", "a start-up line", "G92 in homing", "grblHAL's G92"],
)
def test_a_zero_that_lasts_is_kept_through_a_halt(gantry, rig, options, g92):
    grbl = gantry.fit(Grbl, **options)
    grbl.frames["G55"], grbl.g92 = (40, 0, 0), (g92, 0, 0)
    gantry.rig(positions="[[20, 100], [130, 100], [240, 100]]", **rig)
    gantry.run(count=1)
    grbl.on("G1 X20", grbl.open_door)
    assert "reset" in gantry.halt()
    grbl.cycle_start()
    gantry.finish(observe=True)


@pytest.mark.parametrize("settings", [{}, {"10": "0"}], ids=["MPos", "WPos"])
def test_a_zero_that_shifts_in_mid_run_halts(gantry, settings):
    grbl = gantry.fit(Grbl, settings=settings)
    grbl.on("G1 X60", lambda: grbl.obey("G92 X9"))
    assert "work zero has changed" in gantry.halt()
    assert gantry.machine.at[2] == 126


def test_homing_on_factory_settings_says_what_to_do(gantry):
    gantry.fit(Grbl, homing=False)
    assert "'error:5' after '$H'; homing is switched off" in (message := gantry.halt())
    assert "$22=1" in message
    assert gantry.machine.at == (0, 0, 0)


def test_a_locked_machine_and_no_homing(gantry):
    gantry.fit(Grbl)
    gantry.rig(grbl_homing="[]")
    assert "$X" in gantry.halt()
    assert gantry.machine.at != HOME
