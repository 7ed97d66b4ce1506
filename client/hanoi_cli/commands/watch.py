import shutil
import sys
import time
from dataclasses import dataclass

import click

from hanoi_cli.options import RATE
from hanoi_cli.reporting import wants_colour
from hanoi_cli.solving import Solving
from hanoi_cli.terminal import full_screen, paint, read_keys
from hanoi_core import InvalidInputError, Solution
from hanoi_core.internal import describe_move, disk_of
from hanoi_support.words import grouped
from hanoi_text.drawing import binary, draw
from hanoi_text.quantities import duration

_FRAME_SECONDS = 1 / 30
_KEYS = "space pause   left/right step   +/- speed   q quit"
_CAPTION_ROWS = 6


@dataclass
class _Player:
    """Keeps the place in the range. The board on show is the one `after` that many moves."""

    first: int
    last: int
    after: int
    rate: float
    paused: bool = False
    owed: float = 0.0  # This part of the next move has had its time already.

    def advance(self, seconds: float) -> None:
        if not self.paused:
            moves, self.owed = divmod(self.owed + seconds * self.rate, 1)
            self.after = min(self.last, self.after + int(moves))

    def press(self, key: str) -> None:
        if key in (" ", "p"):
            self.paused = not self.paused
        elif key in ("left", "right"):
            wanted = self.after + (1 if key == "right" else -1)
            self.after = max(self.first - 1, min(self.last, wanted))
            self.paused = True
        elif key in ("+", "=", "up"):
            self.rate = min(self.rate * 2, 1e30)
        elif key in ("-", "down"):
            self.rate = max(self.rate / 2, 1e-9)


@click.command(cls=Solving, ranged=True, short_help="Animate a range of moves.")
@click.option("--rate", type=RATE, default=2.0, help="The speed at first.  [default: 2]")
def watch(solution: Solution, first: int, last: int, rate: float) -> None:
    """Example: hanoi watch 64 --first 2^63

    Animate a range of moves. Space pauses, the left and right arrows step, + and - change
    the speed, and q quits.
    """
    if not sys.stdout.isatty():
        raise InvalidInputError("watch needs a terminal; `hanoi moves --rate` suits a pipe")
    player = _Player(first, last, after=first - 1, rate=rate)
    with full_screen():
        _play(solution, player)
    click.echo(_frame(solution, player))


def _play(solution: Solution, player: _Player) -> None:
    shown = None
    then = time.monotonic()
    while player.paused or player.after < player.last:
        state = player.after, player.rate, player.paused, shutil.get_terminal_size()
        if state != shown:
            paint(f"{_frame(solution, player)}\n{_KEYS}")
            shown = state
        for key in read_keys(_FRAME_SECONDS):
            if key in ("q", "Q"):
                return
            player.press(key)
        now = time.monotonic()
        player.advance(now - then)
        then = now


def _frame(solution: Solution, player: _Player) -> str:
    columns, rows = shutil.get_terminal_size()
    after = player.after
    digits = max(1, solution.total_moves.bit_length())
    bits, _ = binary(after, digits, disk_of(after), spaced=True)
    pace = f"{player.rate:,.6g} a second, {duration(player.last - after, player.rate)} left"
    if player.paused:
        pace += " (paused)"
    board = draw(solution.position(after), wants_colour(), min(columns, 80), rows - _CAPTION_ROWS)
    return "\n".join([_title(solution, after), bits, pace, "", board])


def _title(solution: Solution, after: int) -> str:
    if not after:
        return "the start"
    move = solution.move(after)
    return f"move {grouped(after)}: {describe_move(move.disk, move.source, move.target)}"
