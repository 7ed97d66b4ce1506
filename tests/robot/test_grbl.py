"""Each case is judged by where the model's machine ends up."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import cycle

import pytest

from hanoi_core import InvalidInputError
from hanoi_robot import HaltError
from hanoi_robot.drivers.grbl_reports import missing_output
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


@pytest.mark.parametrize(
    ("settings", "seconds", "arrives"),
    [
        ({"130": "400.000", "131": "200.000", "132": "150.000"}, 74, True),  # measured on Grbl
        ({"130": "2500.000", "25": "200.000"}, 750, True),
        ({"24": "1.000", "27": "5.000", "25": "9000.000"}, 600, True),
        ({"24": "500.000", "25": "6000.000", "110": "500.000", "130": "300.000"}, 36, True),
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


def with_travel(gantry, travel, downwards, zero_at_switches, hal, soft_limits):
    """The switches are at the lowest X and Y, or at the highest; and at the top."""
    settings = {"20": soft_limits, "21": "1", "23": "3" if downwards else "0", "27": "2.000"}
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
@pytest.mark.parametrize("soft_limits", "01")
@pytest.mark.parametrize(
    ("axis", "shift"), [(0, -61), (0, -59), (0, 19), (0, 21), (1, 101), (2, -7), (2, -5), (2, 25)]
)
def test_exactly_the_rigs_beyond_the_travel_are_refused(
    gantry, hal, zero_at_switches, downwards, soft_limits, axis, shift
):
    grbl = with_travel(gantry, (300, 200, 150), downwards, zero_at_switches, hal, soft_limits)
    corner = [low for low, _ in grbl.soft_limits]
    grbl.frames["G54"] = zero = plus(corner, [shift * (i == axis) for i in range(3)])
    extremes = [plus(zero, point) for point in ((60, 100, 6), (280, 100, 126))]
    low, high = grbl.soft_limits[axis]
    if all(low <= point[axis] <= high for point in extremes):
        gantry.run(count=1)
    else:
        with pytest.raises(InvalidInputError, match=f"travel: {'XYZ'[axis]} runs from"):
            gantry.run()
        assert grbl.motions == []
    assert not grbl.locked


FACTORY = {"20": "0", "23": "0", "27": "1.000", "130": "300", "131": "200", "132": "150"}


def test_a_machine_with_no_work_zero_is_told_how_to_get_one(gantry):
    grbl = gantry.fit(Grbl, settings=FACTORY)
    grbl.home = (-1, -1, -1)
    with pytest.raises(InvalidInputError, match=r"X runs from -300 to 0 mm.*G10 L20 P0 X0 Y0 Z0"):
        gantry.run()
    assert (grbl.motions, gantry.status.state) == ([], "ready")
    grbl.frames["G54"], grbl.home = (-299, -199, -151), (-299, -199, -1)
    grbl.settings |= {"23": "3", "132": "160"}
    gantry.finish()


@pytest.mark.parametrize("homing", ["[]", '["$HZ"]'])
def test_an_axis_that_was_not_homed_has_no_known_travel(gantry, homing):
    grbl = gantry.fit(Grbl, settings=FACTORY | {"130": "10"})
    grbl.state = "Idle"
    grbl.on("$HZ", lambda: grbl.say("ok") or True)
    grbl.believed, grbl.frames["G54"] = (0, 0, -150), (0, 0, -150)
    gantry.rig(grbl_homing=homing)
    gantry.finish()


@pytest.mark.parametrize(("length", "fits"), [("300", True), ("270", False)])
def test_fluidncs_switches_may_have_any_coordinate(gantry, length, fits):
    grbl = gantry.fit(Grbl, settings={"23": "3", "130": length, "131": "200", "132": "150"})
    del grbl.settings["1"]
    grbl.home, grbl.frames["G54"] = (-150, -100, 150), (-150, -100, 0)
    with nullcontext() if fits else pytest.raises(InvalidInputError, match="0 to 270 mm"):
        gantry.finish()


@pytest.mark.parametrize(
    ("name", "value", "remedy"),
    [("1", "25", "255"), ("1", "0", "255"), ("23", "7", "3"), ("44", "3", "4"), ("44", "7", "4")],
)
def test_an_unsafe_setting_is_refused_until_it_is_changed(gantry, name, value, remedy):
    grbl = gantry.fit(Grbl, settings={name: value})
    with pytest.raises(InvalidInputError, match=rf"set \${name}={remedy}$"):
        gantry.run()
    assert (gantry.was_only_asked, gantry.status.state) == (True, "ready")
    grbl.settings[name] = remedy
    gantry.finish()


@pytest.mark.parametrize("homing", [["$HX", "$HY", "$HZ"], ["$hy", "$H"]], ids=str)
def test_homing_that_goes_sideways_first_is_refused(gantry, homing):
    gantry.fit(Grbl, hal=True)
    gantry.rig(grbl_homing=homing)
    with pytest.raises(InvalidInputError, match="sideways before it has gone up"):
        gantry.run()
    assert gantry.was_only_asked


@pytest.mark.parametrize(
    ("settings", "motion", "seconds", "arrives"),
    [
        ({"110": "500.000"}, "G1 X280", 26.4, True),
        ({"110": "100.000"}, "G1 X60", 36, True),
        ({"112": "500.000"}, "G1 Z30", 11.5, True),
        ({"120": "10.000"}, "G1 X280", 9.4, True),
        ({"110": "9000.000"}, "G1 X280", 2.2, True),
        ({"110": "9000.000", "112": "500.000"}, "G1 X280", 9, False),
    ],
)
def test_a_motion_has_as_long_as_the_settings_need(gantry, settings, motion, seconds, arrives):
    grbl = gantry.fit(Grbl, settings=settings)

    def crawl():
        grbl.motion_reports = 10**9
        grbl.on("?", lambda: setattr(grbl, "motion_reports", 2))
        grbl.after(seconds, grbl.run_on)

    grbl.on(motion, crawl)
    with nullcontext() if arrives else pytest.raises(HaltError, match="silence"):
        gantry.run(count=1)


@pytest.mark.parametrize(("ignored", "nth"), [("M8", 1), ("M9", 2)])
def test_a_gripper_command_that_did_nothing_is_not_done(gantry, ignored, nth):
    grbl = gantry.fit(Grbl)
    grbl.on(ignored, lambda: grbl.say("ok") or True, nth)
    assert f"was sent {ignored}, but" in gantry.halt()
    assert (gantry.status.progress.done, gantry.machine.at[2] < 126) == (0, True)


def test_a_gripper_that_was_switched_off_on_the_way_halts(gantry):
    grbl = gantry.fit(Grbl)
    grbl.during("G1 X280", lambda: grbl.obey_gcode("M9") and None)
    assert "was sent M8, but" in gantry.halt()


@pytest.mark.parametrize(
    ("commands", "shown", "missing"),
    [
        (["m08"], "M5 M9", "M8"),
        (["M7", "M8"], "M5 M7 M8", None),
        (["M8", "G4 P0.1", "M9"], "M5 M9", None),
        (["M3S900"], "M5 M9", "M3"),
        (["M5"], "M3 M9 M56", "M5"),
        (["M62 P1", "M280 P0", "M30", "M80"], "M5 M9", None),
    ],
)
def test_which_outputs_are_checked(commands, shown, missing):
    assert missing_output(commands, f"[GC:G0 G54 {shown} T0]") == missing


@pytest.mark.parametrize(
    ("laser", "grip", "is_refused"),
    [("1", "M3 S900", True), ("0", "M3", False), ("1", "M8", False)],
)
def test_laser_mode_is_refused_if_a_hold_would_open_the_gripper(gantry, laser, grip, is_refused):
    gantry.fit(Grbl, settings={"32": laser})
    gantry.rig(grip=[grip])
    with pytest.raises(InvalidInputError, match=r"\$32=0") if is_refused else suppress(HaltError):
        gantry.run(count=1)
    assert gantry.was_only_asked == is_refused


@pytest.mark.parametrize("state", ["Hold:0", "Door:0", "Jog", "Check", "Sleep", "Alarm:2"])
def test_any_other_state_at_start_up_is_left_alone(gantry, state):
    grbl = gantry.fit(Grbl)
    grbl.state, gantry.machine.held = state, (9, 1)
    assert state in gantry.halt()
    assert (grbl.received, grbl.state, gantry.machine.held) == (["?"], state, (9, 1))


def test_a_question_that_goes_unheard_is_asked_again(gantry):
    grbl = gantry.fit(Grbl, hal=True)
    report, hears = grbl._report, cycle([True, False])
    grbl._report = lambda: next(hears) and report()
    gantry.finish()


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
    grbl.on("G1 X20", grbl.hit_limit)
    assert "resets" in gantry.halt()
    gantry.finish(observe=True)


@pytest.mark.parametrize("settings", [{}, {"10": "0"}], ids=["MPos", "WPos"])
def test_a_zero_that_shifts_in_mid_run_halts(gantry, settings):
    grbl = gantry.fit(Grbl, settings=settings)
    grbl.on("G1 X60", lambda: grbl.obey("G92 X9"))
    assert "work zero changed" in gantry.halt()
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
