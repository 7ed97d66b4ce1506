"""What the terminal and the operating system get from us."""

import subprocess
import sys

import pytest

from hanoi_core import InvalidInputError
from tests.support.processes import hanoi

NAME = "a\x1b]0;title\x07\x9b2J\r\u202e"


@pytest.mark.parametrize(
    "command",
    [
        ("verify", 3, NAME),
        ("moves", 3, "-o", f"{NAME}/moves.csv"),
        ("robot", "status", "--journal", NAME),
        ("robot", "gcode", 3, "--dialect", "grbl", "--rig", NAME),
        ("info", 3, "--server", "127.0.0.1:0", "--tls-ca", NAME),
        ("info", 3, NAME),
        ("info", 3, f"--{NAME}"),
    ],
    ids=lambda command: command[0],
)
def test_a_name_in_an_error_stays_text(command):
    done = hanoi(*command)
    assert done.returncode == 2
    assert r"\x1b]0;title" in done.stderr
    assert done.stderr.replace("\n", "").isprintable()


def test_so_it_does_in_python():
    assert (
        str(InvalidInputError(f"{NAME} 塔\nnext")) == r"a\x1b]0;title\x07\x9b2J\r\u202e 塔" "\nnext"
    )


@pytest.mark.parametrize(("program", "flags"), [("hanoi_cli", ["--help"]), ("hanoi_server", [])])
def test_on_windows_one_line_says_to_use_wsl(program, flags):
    without_posix = (
        "import runpy, sys, subprocess\n"
        "sys.modules.update(dict.fromkeys(['termios', 'fcntl', 'resource', 'tty', 'pty']))\n"
        f"runpy.run_module({program!r}, run_name='__main__')"
    )
    done = subprocess.run(
        [sys.executable, "-c", without_posix, *flags], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "use WSL" in done.stderr
