"""The real runner, with a controller that keeps the physical truth in a file."""

import json
import shlex
import subprocess
import sys
from functools import reduce

from hanoi_core import Position
from tests.support.oracles import play, recursive
from tests.support.processes import HANOI, ROOT, hanoi, hanoi_json, wait_until

START = ((3, 2, 1), (), ())


def laps_of(disks, laps):
    """Returns the moves of so many classic laps. The way back is the way there, undone."""
    there = list(recursive(disks))
    back = [(disk, target, source) for disk, source, target in reversed(there)]
    return [move for lap in range(laps) for move in (back if lap % 2 else there)]


class Bench:
    def __init__(self, folder):
        self.folder, self.journal = folder, folder / "run.db"
        controller = shlex.join(
            [sys.executable, str(ROOT / "tests/support/controller.py"), str(folder)]
        )
        self.command = ["robot", "run", "3", "--journal", str(self.journal), "--exec", controller]
        (folder / "moves").touch()

    def run(self, *flags, script=None):
        if script:
            (self.folder / "script").write_text(script)
        return hanoi(*self.command, *flags)

    def pause_in_move(self, number, *flags, action="wait"):
        (self.folder / "script").write_text(f"before {number} {action}")
        command = [HANOI, *self.command, *flags]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0)
        wait_until((self.folder / "waiting").exists)
        return process

    def go_on(self):
        (self.folder / "waiting").unlink()

    @property
    def steps(self):
        return list(map(json.loads, (self.folder / "moves").read_text().splitlines()))

    @property
    def moves(self):
        return [(step["disk"], step["source"], step["target"]) for step in self.steps]

    @property
    def board(self):
        return str(Position(reduce(play, self.moves, START)))

    @property
    def status(self):
        return hanoi_json("robot", "status", "--journal", self.journal)
