"""What holds for Grbl and Marlin alike, and the command on real ports."""

import shlex
import signal
import subprocess
from contextlib import nullcontext
from itertools import count

import pytest

from hanoi_core import InvalidInputError
from hanoi_robot import HaltError
from hanoi_robot.driver import Stopped
from hanoi_robot.drivers.firmware import FirmwareDriver
from tests.support.firmware import plus
from tests.support.gantry import START
from tests.support.grbl import Grbl
from tests.support.machine import Machine
from tests.support.marlin import Marlin
from tests.support.oracles import recursive
from tests.support.ports import on_loopback, on_terminal
from tests.support.processes import HANOI, RIG, hanoi

both = pytest.mark.parametrize("kind", [Grbl, Marlin])


def with_no_homing(gantry, kind, **options):
    gantry.rig(grbl_homing="[]", marlin_homing="[]")
    return gantry.fit(kind, **options, **({"homing": False} if kind is Grbl else {}))


@pytest.mark.parametrize(
    ("kind", "says", "words"),
    [
        (Grbl, "error:20", "error:20"),
        (Grbl, "error:33", "not valid G-code"),
        (Grbl, "error:77", "look the code up"),
        (Grbl, "Grbl 1.1h ['$' for help]", "reset"),
        (Grbl, "ok\r\nok", "no command asked for"),
        (Grbl, "", "silence"),
        (Grbl, None, "unplugged"),
        (Marlin, 'echo:Unknown command: "M8"\nok', "Unknown command"),
        (Marlin, "echo:endstops hit:  X:0.00\nok", "endstops hit"),
        (Marlin, "Resend: 1\nok", "Resend"),
        (Marlin, "echo:busy: processing", "silence"),
        (Marlin, "start", "reset"),
    ],
)
def test_a_fault_halts_and_nothing_more_moves(gantry, kind, says, words):
    firmware = gantry.fit(kind)

    def fault():
        firmware.plugged_in = says is not None
        firmware.say(says)
        return True

    firmware.on("M8", fault, nth=2)
    assert words in gantry.halt()
    firmware.run_on()
    assert (gantry.machine.at, gantry.status.progress.done) == ((60, 100, 18), 1)
    gantry.halt()
    assert firmware.received == []


@pytest.mark.parametrize(
    ("kind", "greeting"), [(Grbl, "ALARM:1"), (Marlin, "Error:Printer halted. kill() called!")]
)
def test_a_complaint_at_start_up_is_latched(gantry, kind, greeting):
    firmware = gantry.fit(kind)
    firmware.open = lambda: firmware.say(greeting)
    assert greeting in gantry.halt()
    assert firmware.received == []


@both
@pytest.mark.parametrize("nth", range(1, 7))
def test_a_motion_that_was_answered_but_not_made_is_never_done(gantry, kind, nth):
    firmware = gantry.fit(kind)
    firmware.on("G1 ", lambda: firmware.say("ok") or True, nth=1 + nth)
    gantry.halt()
    assert (gantry.status.progress.done, gantry.machine.accidents) == (0, [])


@both
@pytest.mark.parametrize("axis", range(3))
@pytest.mark.parametrize(("off_by", "halts"), [(0.2, False), (0.3, True), (-0.3, True)])
def test_a_position_may_be_a_quarter_of_a_millimetre_out(gantry, kind, axis, off_by, halts):
    def limited(target):
        """Only on the way down to the first disk."""
        return plus(target, [off_by * (i == axis and target[2] == 30) for i in range(3)])

    firmware = gantry.fit(kind)
    firmware.limited = limited
    with pytest.raises(HaltError, match="the machine reported") if halts else nullcontext():
        gantry.run(count=1)
    assert ("M8" in firmware.received) != halts


@both
def test_with_no_homing_a_run_carries_on_from_where_it_was_left(gantry, kind):
    with_no_homing(gantry, kind)
    gantry.run(count=2)
    gantry.finish()


@both
@pytest.mark.parametrize("banner", [False, True])
@pytest.mark.parametrize("observe", [False, True])
def test_with_no_homing_a_restart_halts(gantry, kind, banner, observe):
    firmware = with_no_homing(gantry, kind, resets_on_open=banner)
    gantry.run(count=2)
    left_at = gantry.machine.at
    firmware.boot()
    assert "origin" in gantry.halt(observed=gantry.machine.stacks if observe else None)
    assert gantry.machine.at == left_at
    gantry.machine.at = (0, 0, 0)  # as the message asks
    gantry.finish(observe=True)


@both
def test_a_second_ctrl_c_stops_the_machine(gantry, kind):
    firmware = gantry.fit(kind)

    def interrupt_twice():
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    firmware.during("G1 X280", interrupt_twice)
    with pytest.raises(KeyboardInterrupt):
        gantry.run()
    firmware.run_on()
    assert (gantry.machine.at, gantry.machine.held) == ((60, 100, 126), (1, 1))
    assert "is at rest" in str(gantry.status.halt)


class Killed(BaseException):
    pass


@both
@pytest.mark.parametrize("arrives", [False, True], ids=["before", "after"])
@pytest.mark.slow
def test_killed_at_every_line_of_a_move(gantry, kind, arrives, monkeypatch):
    """The journal is put back as it was at that line, and the driver gets no last word."""
    monkeypatch.setattr(FirmwareDriver, "stop", lambda self, reason: Stopped(""))
    for line in count(1):
        gantry.journal.unlink(missing_ok=True)
        gantry.machine = Machine(START)
        firmware = gantry.fit(kind)
        journal = kill_in_move_2(gantry, line, arrives)
        if journal is None:
            break
        gantry.journal.write_bytes(journal)
        firmware.run_on()
        assert "in move 2" in gantry.halt()
        assert firmware.received == []
        gantry.machine.put_back()
        gantry.finish(observe=True)
    assert line > 20


def kill_in_move_2(gantry, line, arrives):
    firmware, lines, snapshots = gantry.firmware, count(1), []

    def feed(text):
        dies = bool(moves_done) and next(lines) == line
        if arrives or not dies:
            type(firmware).feed(firmware, text)
        if dies:
            snapshots.append(gantry.journal.read_bytes())
            raise Killed

    def on_progress(done, total):
        nonlocal moves_done
        moves_done = done

    moves_done, firmware.feed = 0, feed
    try:
        gantry.run(count=2, on_progress=on_progress)
    except Killed:
        return snapshots[0]
    finally:
        del firmware.feed
    return None


def command(folder, port, dialect, rig):
    flags = ["--serial", port, "--dialect", dialect, "--rig", rig]
    return ["robot", "run", "3", "--journal", folder / "run.db", *flags]


@pytest.mark.slow
def test_a_saved_rig_runs_on_a_terminal(tmp_path):
    marlin = Marlin(Machine(START))
    with on_terminal(marlin) as port:
        done = hanoi(*command(tmp_path, port, "marlin", RIG))
    assert done.returncode == 0
    assert (marlin.machine.moves, marlin.machine.accidents) == (list(recursive(3)), [])


@pytest.mark.slow
def test_killed_and_resumed_over_a_socket(tmp_path, rig_file):
    grbl = Grbl(Machine(START))
    with on_loopback(grbl) as url:
        arguments = command(tmp_path, url, "grbl", rig_file())
        grbl.on("M9", lambda: runner.kill(), nth=3)  # as move 2 lets go
        with subprocess.Popen([HANOI, *arguments]) as runner:
            assert runner.wait(60) == -signal.SIGKILL
        grbl.received.clear()
        halted = hanoi(*arguments)
        assert (halted.returncode, grbl.received) == (4, [])
        assert "stopped in mid-move, and the machine was not" in halted.stderr
        assert hanoi(*arguments, "--observed", "3/2/1").returncode == 0
    assert (grbl.machine.moves, grbl.machine.accidents) == (list(recursive(3)), [])


def paste(halted, ending):
    """Runs the printed command that ends so."""
    [line] = [line for line in halted.stderr.splitlines() if line.endswith(ending)]
    return hanoi(*shlex.split(line)[1:])


@pytest.mark.slow
@pytest.mark.parametrize("remedy", ["accept", "put back"])
def test_each_command_that_a_changed_zero_prints_works(tmp_path, rig_file, remedy):
    grbl = Grbl(Machine(START), resets_on_open=True)
    with on_loopback(grbl) as url:
        arguments = [*command(tmp_path, url, "grbl", rig_file()), "--count", 1]
        assert hanoi(*arguments).returncode == 0
        grbl.frames["G54"] = (-10, 0, 0.5)
        assert hanoi(*arguments, "--accept-zero", "-9,0,0").returncode == 4
        halted = hanoi(*arguments)  # This halt comes from the journal.
        assert (halted.returncode, grbl.received.count("M8")) == (4, 1)
        assert "is now" not in halted.stderr
        if remedy == "accept":
            done = paste(halted, " --accept-zero=-10.00,0.00,0.50")
        else:
            grbl.frames["G54"] = (0, 0, 0)
            done = paste(halted, " 3,2//1")
        assert (done.returncode, grbl.received.count("M8")) == (0, 2)


@both
def test_a_machine_homes_once_for_all_its_laps(gantry, kind):
    firmware = gantry.fit(kind)
    gantry.run(laps=3)
    there, back = list(recursive(3)), list(recursive(3, 3, 1))
    assert (gantry.machine.moves, gantry.machine.accidents) == (there + back + there, [])
    assert sum(line in ("$H", "G28 Z") for line in firmware.received) == 1


@both
def test_with_no_homing_a_run_carries_on_between_two_laps(gantry, kind):
    with_no_homing(gantry, kind)
    gantry.run()
    gantry.run(laps=2)
    assert (gantry.machine.stacks, gantry.machine.accidents) == ([[3, 2, 1], [], []], [])


@pytest.mark.parametrize(("kind", "other"), [(Grbl, "marlin"), (Marlin, "grbl")])
def test_a_rig_needs_only_its_own_firmwares_homing(gantry, kind, other):
    firmware = gantry.fit(kind)
    gantry.rig(**{f"{gantry.dialect}_homing": None})
    with pytest.raises(InvalidInputError, match=f"serial.{gantry.dialect}_homing"):
        gantry.run()
    assert firmware.received == []
    gantry.rig(**{f"{other}_homing": None}, grip_force=None, density=None)
    gantry.finish()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--serial x --dialect grbl --accept-zero 1,2", "give X,Y,Z"),
        ("--serial x --dialect grbl --accept-zero 1,2,nan", "give X,Y,Z"),
        ("--serial x --dialect plain --accept-zero 0,0,0", "needs --dialect grbl or marlin"),
        ("--serial x --dialect plain --timeout 86401", "at most 86,400 s"),
    ],
)
def test_flags_that_are_refused(tmp_path, flags, words):
    done = hanoi("robot", "run", 3, "--journal", tmp_path / "run.db", *flags.split())
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert words in done.stderr


@pytest.mark.parametrize("port", ["/no/ttyUSB9", "sockets://127.0.0.1:1", "socket://127.0.0.1"])
def test_a_port_that_cannot_be_opened(tmp_path, rig_file, port):
    done = hanoi(*command(tmp_path, port, "grbl", rig_file()))
    assert done.returncode == 2
    assert port in done.stderr


@pytest.mark.parametrize("verb", ["run --journal run.db --serial x", "trial --serial x", "gcode"])
def test_gcode_is_never_made_for_the_built_in_rig(tmp_path, verb):
    done = hanoi("robot", *verb.split(), 3, "--dialect", "grbl", cwd=tmp_path)
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert "--rig" in done.stderr
