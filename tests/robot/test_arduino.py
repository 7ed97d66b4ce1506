"""The example sketch, compiled for an Uno and run on simavr, with its step pulses counted."""

import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.oracles import recursive
from tests.support.processes import ROOT, hanoi, tool

pytestmark = pytest.mark.slow
ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")  # Debian's arduino-core-avr
ACROSS, DOWN = (100, 400, 700), (400, 340, 280, 220)  # each peg and each level, in steps


@pytest.fixture(scope="module")
def uno(tmp_path_factory):
    """The command that runs the sketch."""
    tool("simavr")
    folder, core = tmp_path_factory.mktemp("uno"), ARDUINO / "cores/arduino"
    sketch = folder / "sketch.cpp"
    sketch.write_text(f'#include <Arduino.h>\n#include "{ROOT}/examples/arduino/hanoi/hanoi.ino"\n')
    for_uno = [
        *(tool("avr-gcc"), "-mmcu=atmega328p", "-DF_CPU=16000000L", "-std=gnu++11", "-Os", "-w"),
        *("-DDECIMAL_DIG=__DECIMAL_DIG__", "-ffunction-sections", "-Wl,--gc-sections"),
        *(f"-I{core}", f"-I{ARDUINO}/variants/standard", "-o", folder / "sketch.elf", sketch),
        *(core / f"{name}.c" for name in ("hooks", "wiring", "wiring_digital")),
        *(core / f"{name}.cpp" for name in ("main", "abi", "Print", "Stream", "WString")),
        *core.glob("HardwareSerial*.cpp"),
    ]
    subprocess.run(for_uno, check=True)
    board = [tool("cc"), "-O2", "-I/usr/include/simavr", Path(__file__).with_name("uno.c")]
    subprocess.run([*board, "-lsimavr", "-o", folder / "uno"], check=True)
    return [folder / "uno", folder / "sketch.elf"]


@pytest.fixture
def run(uno, tmp_path):
    """Runs the real command before a board that starts as the port opens. Gives what both did."""

    def run(disks, *flags, reset_after=-1, jam=0):
        def serve():
            with listener.accept()[0] as port:
                command = [*uno, str(reset_after), str(jam)]
                return subprocess.check_output(command, stdin=port, text=True, timeout=100)

        with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor(1) as pool:
            listener.settimeout(30)
            board = pool.submit(serve)
            port = ("--serial", f"socket://127.0.0.1:{listener.getsockname()[1]}")
            flags = ("--dialect", "plain", "--journal", tmp_path / "run.db", *port, *flags)
            done = hanoi("robot", "run", disks, *flags, timeout=100)
        lines = board.result().splitlines()
        return done, [line for line in lines if line.startswith(("grip", "release", "crash"))]

    return run


def gripper_events(disks):
    heights = [disks, 0, 0]
    for _, source, target in recursive(disks):
        heights[source - 1] -= 1
        yield f"grip {ACROSS[source - 1]} {DOWN[heights[source - 1]]}"
        yield f"release {ACROSS[target - 1]} {DOWN[heights[target - 1]]}"
        heights[target - 1] += 1


def test_a_whole_run(run):
    done, events = run(3)
    assert (done.returncode, events) == (0, list(gripper_events(3)))


def test_a_reset_in_mid_move_halts_and_the_run_recovers(run):
    planned = list(gripper_events(2))
    # Move 1 carries its disk for 1,040 steps, so this is while move 2 is lifting its own.
    halted, events = run(2, reset_after=1_100)
    assert (halted.returncode, events) == (4, [*planned[:3], "release 100 340"])
    assert "in move 2 (disk 2 from A to C): the controller has reset" in halted.stderr
    assert "at rest" in halted.stderr
    done, events = run(2, "--observed", "2/1/")  # the disk has dropped back onto its peg
    assert (done.returncode, events) == (0, planned[2:])


@pytest.mark.parametrize(
    ("jam", "events_made"), [(-40, 1), (40, 2)], ids=["going up", "going down"]
)
def test_lost_steps_are_a_fault(run, jam, events_made):
    halted, events = run(1, jam=jam)
    assert (halted.returncode, len(events)) == (4, events_made)
    assert "the Z switch shows that steps were lost" in halted.stderr


def test_a_level_that_the_table_lacks_is_a_fault(run):
    halted, events = run(5)
    assert (halted.returncode, events) == (4, [])
    assert "not in PLACES" in halted.stderr


def test_stop_ends_a_motion(uno):
    ours, theirs = socket.socketpair()
    ours.settimeout(60)
    with theirs, subprocess.Popen(uno, stdin=theirs, stdout=subprocess.PIPE, text=True) as board:
        with ours, ours.makefile() as answers:
            assert [next(answers).strip() for _ in range(2)] == ["", "boot"]
            ours.sendall(b"hello\r\n")
            assert next(answers) == "ready\n"
            ours.sendall(b"move 18446744073709551615 1 1 3 1 1\nstop\n")
            assert next(answers) == "fault 18446744073709551615 interrupted\n"
            assert next(answers) == "stopped\n"
        assert "grip" not in board.stdout.read()
