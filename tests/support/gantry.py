"""The real runner and serial driver, in this process, before a model of firmware."""

from contextlib import closing

import pytest

from hanoi_core import solve
from hanoi_robot import HaltError, run
from hanoi_robot.drivers.firmware import FirmwareDriver
from hanoi_robot.rig import GcodeRig
from hanoi_robot.rig_file import read_rig
from hanoi_robot.status import read_status
from tests.support.grbl import Grbl
from tests.support.machine import Machine
from tests.support.oracles import recursive

START = ((3, 2, 1), (), ())


class Gantry:
    def __init__(self, journal, rig_file):
        self.journal, self._rig_file = journal, rig_file
        self.machine = Machine(START)
        self.rig()

    def rig(self, **changes):
        self.rig_path = self._rig_file(**{"marlin_homing": ["G28 Z", "G28 X Y"], **changes})

    def fit(self, kind, **options):
        self.firmware = kind(self.machine, **options)
        self.dialect = "grbl" if isinstance(self.firmware, Grbl) else "marlin"
        return self.firmware

    def driver(self, accept_zero=None):
        self.firmware.received.clear()
        rig = read_rig(self.rig_path, GcodeRig)
        return closing(FirmwareDriver("model", self.dialect, rig, 2, accept_zero))

    def run(self, accept_zero=None, **options):
        with self.driver(accept_zero) as driver:
            run(solve(3), driver, journal=self.journal, **options)

    def halt(self, **options):
        """Runs into a halt, and gives its message."""
        with pytest.raises(HaltError) as caught:
            self.run(**options)
        assert self.status.state == "halted"
        return str(caught.value)

    def finish(self, observe=False, **options):
        """Runs to the end, which the machine must reach by the right moves and with no accident."""
        self.run(observed=self.machine.stacks if observe else None, **options)
        assert (self.machine.moves, self.machine.accidents) == (list(recursive(3)), [])
        assert (self.status.state, self.firmware.queue) == ("finished", [])

    @property
    def status(self):
        return read_status(self.journal)

    @property
    def was_only_asked(self):
        questions = "? $$ $N $G $# M400 G1 M211 M115 M119 GET_POSITION"
        return set(self.firmware.received) <= set(questions.split())
