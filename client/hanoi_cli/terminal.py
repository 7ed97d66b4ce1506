"""The whole terminal, borrowed for an animation and then put back as it was."""

import os
import re
import select
import signal
import sys
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_TAKE = "\x1b[?1049h\x1b[?25l\x1b[?7l"  # the other screen; no cursor; no wrapping
_RETURN = "\x1b[?7h\x1b[?25h\x1b[?1049l"
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}


@contextmanager
def full_screen() -> Iterator[None]:
    with ExitStack() as undo:
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        undo.callback(signal.signal, signal.SIGTERM, previous)
        if sys.stdin.isatty():
            undo.callback(termios.tcsetattr, 0, termios.TCSAFLUSH, termios.tcgetattr(0))
            _pass_keys_at_once()
        undo.callback(_write, _RETURN)
        _write(_TAKE)
        yield


def _pass_keys_at_once() -> None:
    tty.setcbreak(0, termios.TCSANOW)
    *modes, keys = termios.tcgetattr(0)
    # Ctrl-Z and Ctrl-\ would hand the shell a terminal that had not been put back.
    keys[termios.VSUSP] = keys[termios.VQUIT] = os.fpathconf(0, "PC_VDISABLE")
    termios.tcsetattr(0, termios.TCSANOW, [*modes, keys])


def paint(frame: str) -> None:
    _write("\x1b[H" + frame.replace("\n", "\x1b[K\n") + "\x1b[J")


def read_keys(seconds: float) -> list[str]:
    """The keys pressed within that time: characters, or "up", "down", "left" and "right"."""
    if not sys.stdin.isatty():
        time.sleep(seconds)
    elif select.select([0], [], [], seconds)[0]:
        typed = os.read(0, 1024).decode(errors="replace") or "q"
        keys = re.findall(r"\x1b[\[O][0-9;]*([A-Z~])|(.)", typed, re.DOTALL)
        return [_ARROWS.get(arrow, character) for arrow, character in keys]
    return []


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()
