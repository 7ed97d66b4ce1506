"""The journal remembers the work zero, and only `--accept-zero` changes it."""

import pytest

from hanoi_core import InvalidInputError
from hanoi_robot.progress import HaltCode
from tests.support.grbl import Grbl
from tests.support.marlin import Klipper, Marlin

both = pytest.mark.parametrize("kind", [Grbl, Marlin, Klipper])
SHIFTED_PEGS = "[[20, 100], [130, 100], [240, 100]]"  # from a zero at X40


def halts_again_and_again(gantry, **options):
    """Observing the board changes nothing. Gives the message."""
    message = gantry.halt(**options)
    for _ in range(2):
        assert gantry.halt(observed=gantry.machine.stacks, **options) == message
        assert not gantry.firmware.motions
        assert not {"M8", "M9"} & set(gantry.firmware.received)
    assert gantry.status.progress.halt_code is HaltCode.ZERO
    assert "!" not in gantry.firmware.received  # In a hold, Grbl would not take the remedy.
    return message


@both
@pytest.mark.parametrize("homes", [True, False])
@pytest.mark.parametrize("axis", range(3))
def test_a_shift_between_runs_halts_until_it_is_undone(gantry, kind, homes, axis):
    firmware = gantry.fit(kind)
    if not homes:
        firmware.state, firmware.needs_homing = "Idle", False
        gantry.rig(grbl_homing="[]", marlin_homing="[]")
    gantry.run(count=1)
    firmware.frames["G54"] = tuple(10 * (i == axis) for i in range(3))
    message = halts_again_and_again(gantry)
    assert "was X0.00 Y0.00 Z0.00, and had become" in message
    assert f"{'XYZ'[axis]}10.00" in message
    firmware.frames["G54"] = (0, 0, 0)
    gantry.finish(observe=True)


@both
def test_a_new_zero_is_accepted_only_by_its_value_and_then_remembered(gantry, kind):
    firmware = gantry.fit(kind)
    gantry.run(count=1)
    firmware.frames["G54"] = (40, 0, 0)
    gantry.rig(positions=SHIFTED_PEGS)
    gantry.halt(observed=gantry.machine.stacks)  # that accepts the new rig, but not the new zero
    assert "had become X40.00" in halts_again_and_again(gantry, accept_zero=(4, 0, 0))
    gantry.halt(accept_zero=(40, 0, 0))  # it says nothing of the board
    gantry.run(count=1, accept_zero=(40, 0, 0), observed=gantry.machine.stacks)
    gantry.run(count=1)
    firmware.frames["G54"] = (0, 0, 0)
    assert "was X40.00" in gantry.halt(accept_zero=(40, 0, 0))
    assert gantry.machine.accidents == []


@both
def test_small_shifts_do_not_add_up(gantry, kind):
    firmware = gantry.fit(kind)
    for x in (0, 0.2):
        firmware.frames["G54"] = (x, 0, 0)
        gantry.run(count=1)
    firmware.frames["G54"] = (0.4, 0, 0)
    assert "was X0.00" in gantry.halt()


def test_a_shift_in_mid_run_outlasts_its_halt(gantry):
    grbl = gantry.fit(Grbl, hal=True)
    grbl.on("G1 X60", lambda: grbl.obey("G92 X-10"))
    assert "from X0.00 Y0.00 Z0.00 to X10.00" in gantry.halt()
    assert "had become X10.00" in gantry.halt(observed=gantry.machine.stacks)


def test_a_restart_that_loses_marlins_unsaved_zero_halts(gantry):
    marlin = gantry.fit(Marlin)
    marlin.frames["G55"] = (40, 0, 0)
    gantry.rig(positions=SHIFTED_PEGS, frame='"G55"')
    gantry.run(count=1)
    marlin.boot()
    assert "M500" in halts_again_and_again(gantry)
    marlin.frames["G55"] = (40, 0, 0)
    gantry.finish(observe=True)


@pytest.mark.parametrize("remedy", ["put back", "accept"])
def test_a_zero_that_homing_cleared_is_not_forgotten(gantry, remedy):
    gantry.fit(Marlin).g92 = (40, 0, 0)
    assert "was X40.00 Y0.00 Z0.00, and had become X0.00" in halts_again_and_again(gantry)
    if remedy == "put back":
        gantry.rig(positions=SHIFTED_PEGS, marlin_homing='["G28", "G92 X-40"]')
    gantry.finish(observe=True, accept_zero=(0, 0, 0) if remedy == "accept" else None)


def test_the_zero_is_in_the_journal_before_homing_can_clear_it(gantry):
    marlin, kept = gantry.fit(Marlin), []
    marlin.g92 = (40, 0, 0)
    marlin.on("G28", lambda: kept.append(gantry.status.progress.zero))
    gantry.halt()
    assert kept == [(40, 0, 0)]


def test_a_new_run_that_was_refused_may_be_given_another_zero(gantry):
    marlin = gantry.fit(Marlin)
    marlin.frames["G54"] = (40, 0, 0)
    with pytest.raises(InvalidInputError, match="peg C"):
        gantry.run()
    marlin.frames["G54"] = (0, 0, 0)
    gantry.finish()


def test_with_no_homing_accepting_a_zero_does_not_hide_a_restart(gantry):
    grbl = gantry.fit(Grbl, homing=False)
    gantry.rig(grbl_homing="[]")
    gantry.run(count=1)
    grbl.boot()
    grbl.frames["G54"] = zero = (-280, -100, -126)
    assert "had become" in gantry.halt()
    assert "restarted" in gantry.halt(observed=gantry.machine.stacks, accept_zero=zero)
    gantry.finish(observe=True)


@pytest.mark.parametrize("hal", [False, True])
def test_the_zero_includes_the_tool_offset(gantry, hal):
    grbl = gantry.fit(Grbl, hal=hal, settings={"N1": "G43.1 Z5"})
    grbl.tool, grbl.frames["G54"] = 5, (0, 0, -5)
    gantry.run(count=1)
    grbl.tool = 8
    assert "was X0.00 Y0.00 Z0.00, and had become X0.00 Y0.00 Z3.00" in halts_again_and_again(
        gantry
    )
    grbl.tool = 5
    gantry.finish(observe=True)


def test_a_zero_outlasts_a_run_in_which_the_firmware_reports_none(gantry):
    marlin = gantry.fit(Marlin)
    gantry.run(count=1)
    marlin.M211 = None
    gantry.rig(marlin_homing="[]")
    gantry.run(count=1)
    marlin.M211, marlin.frames["G54"] = Marlin.M211, (10, 0, 0)
    assert "was X0.00 Y0.00 Z0.00, and had become X10.00" in gantry.halt()


@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize(
    "homing", [["G28"], ["G28", "G1 X5 Y5 Z130"], ["G28 Z", "G1 Z130", "G28 X Y"]], ids=str
)
def test_without_m211_the_position_after_homing_shows_the_zero(gantry, homing, axis):
    marlin = gantry.fit(Marlin)
    marlin.M211 = None
    gantry.rig(marlin_homing=homing)
    gantry.run(count=1)
    marlin.frames["G54"] = tuple(10 * (i == axis) for i in range(3))
    assert "the work zero was" in gantry.halt()
    marlin.frames["G54"] = (0, 0, 0)
    gantry.finish(observe=True)
