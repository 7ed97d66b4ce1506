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

# This goes to the other screen, hides the cursor and stops lines from wrapping.
_TAKE = "\x1b[?1049h\x1b[?25l\x1b[?7l"
_RETURN = "\x1b[?7h\x1b[?25h\x1b[?1049l"
_HOME = "\x1b[H"
_CLEAR_REST_OF_LINE = "\x1b[K"
_CLEAR_REST_OF_SCREEN = "\x1b[J"
# A key is an escape sequence, of which the last character is kept, or else one character.
_KEY = re.compile(r"\x1b[\[O][0-9;]*([A-Z~])|(.)", re.DOTALL)
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}


@contextmanager
def full_screen() -> Iterator[None]:
    """Takes the terminal, and puts it back however the block ends, even by SIGTERM."""
    with ExitStack() as undo:
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        undo.callback(signal.signal, signal.SIGTERM, previous)
        if sys.stdin.isatty():
            settings = termios.tcgetattr(0)
            undo.callback(termios.tcsetattr, 0, termios.TCSAFLUSH, settings)
            _pass_keys_at_once()
        undo.callback(_write, _RETURN)
        _write(_TAKE)
        yield


def _pass_keys_at_once() -> None:
    tty.setcbreak(0, termios.TCSANOW)
    *modes, keys = termios.tcgetattr(0)
    # Ctrl-Z and Ctrl-\ would hand the shell a terminal that had not been put back.
    disabled = os.fpathconf(0, "PC_VDISABLE")
    keys[termios.VSUSP] = disabled
    keys[termios.VQUIT] = disabled
    termios.tcsetattr(0, termios.TCSANOW, [*modes, keys])


def paint(frame: str) -> None:
    """Draws a frame over the last one. Clearing the screen first would flicker."""
    lines = frame.replace("\n", f"{_CLEAR_REST_OF_LINE}\n")
    _write(_HOME + lines + _CLEAR_REST_OF_SCREEN)


def read_keys(seconds: float) -> list[str]:
    """Returns the keys pressed within that time: characters, "up", "down", "left" or "right"."""
    if not sys.stdin.isatty():
        time.sleep(seconds)
        return []
    readable, _, _ = select.select([0], [], [], seconds)
    if not readable:
        return []
    typed = os.read(0, 1024).decode(errors="replace")
    if not typed:  # The terminal has gone.
        return ["q"]
    return [_ARROWS.get(arrow, character) for arrow, character in _KEY.findall(typed)]


def _write(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()
