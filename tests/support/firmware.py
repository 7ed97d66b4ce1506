"""What the models of Grbl, Marlin and Klipper share: a queue, work offsets and a machine to move.

Their words and ways are those of host builds of Grbl 1.1h, grblHAL, Marlin 2.0.9 and Klipper.
Motion is queued, and reaches the machine only when it is waited for or `run_on` lets time pass.
"""

import re

ZERO = (0.0, 0.0, 0.0)
HOME = (0.0, 0.0, 150.0)  # where the switches are


def plus(one, other, sign=1):
    return tuple(a + sign * b for a, b in zip(one, other, strict=True))


class Firmware:
    """`believed` is the position in the firmware's own coordinates, and `machine.at` the truth."""

    def __init__(self, machine, resets_on_open=False):
        self.machine, self.resets_on_open = machine, resets_on_open
        self.received, self.output, self.plugged_in = [], "", True
        self.frames = {f"G{number}": ZERO for number in range(54, 60)}
        self._events, self._timers, self.queue = [], [], []
        self.boot()

    def boot(self):
        """Wherever the machine stands becomes the origin."""
        self.believed = ZERO
        self.reset()

    def reset(self):
        self.queue, self.lines, self._partial = [], [], ""
        self.frame, self.g92, self.is_relative, self.coolant = "G54", ZERO, False, "M9"
        self.machine.release()

    def on(self, start, event, nth=1):
        """`event()` happens as the `nth` line with this start arrives. True swallows the line.

        A `?` counts as a line.
        """
        self._events.append([start, nth, event])

    def during(self, start, event):
        """`event()` happens while the runner waits for the motion with this start."""
        self.on(start, lambda: self.on(("?", "M400"), event))

    @property
    def motions(self):
        return [line for line in self.received if re.match("G1 [XYZ]", line)]

    def after(self, seconds, event):
        """`event()` happens once the runner has waited that long."""
        self._timers.append([seconds, event])

    def pass_time(self, seconds):
        for timer in list(self._timers):
            timer[0] -= seconds
            if timer[0] <= 0:
                self._timers.remove(timer)
                timer[1]()

    def open(self):
        self.output = ""  # opening a port throws away what was waiting
        if self.resets_on_open:
            self.boot()

    def say(self, text):
        self.output += f"{text}\r\n"

    def feed(self, text):
        for character in text:
            if character == "?":
                self._fire(character)
            if self.act_at_once(character):
                self.received.append(character)
            elif character != "\n":
                self._partial += character
            else:
                line, self._partial = self._partial, ""
                self._take(line)
            self.work()

    def _take(self, line):
        assert not set(line) & set("\r;"), line
        assert not self.lines or line in ("M410", "M400", "M115"), "two lines at a time"
        self.received.append(line)
        if not self._fire(line):
            self.lines.append(line)

    def _fire(self, line):
        swallowed = False
        for event in list(self._events):
            if line.startswith(event[0]) and line != "M84 S0":  # which is no M8
                event[1] -= 1
                swallowed |= event[1] == 0 and event[2]() is True
        return swallowed

    def act_at_once(self, character):
        return False

    def work(self):
        while self.lines and self.is_listening:
            self.say(self.obey(self.lines.pop(0)))

    def run_on(self):
        while self.queue:
            target = self.queue.pop(0)
            truly = plus(self.machine.at, plus(target, self.believed, -1))
            self.machine.go(**dict(zip("XYZ", truly, strict=True)))
            self.believed = target

    @property
    def offset(self):
        return plus(self.frames[self.frame], self.g92)

    @property
    def planned(self):
        return self.queue[-1] if self.queue else self.believed

    def _named(self, line):
        """The work position that the line's words name."""
        words = dict(re.findall(r" ([XYZ])(\S+)", line))
        here = plus(self.planned, self.offset, -1)
        if self.is_relative and line.startswith("G1"):
            return plus(here, [float(words.get(axis, 0)) for axis in "XYZ"])
        return tuple(float(words.get(axis, at)) for axis, at in zip("XYZ", here, strict=True))

    def obey_gcode(self, line):
        """What both know. False for any other command."""
        code = line.split()[0]
        if code == "G1":
            if (target := self.limited(plus(self._named(line), self.offset))) != self.planned:
                self.queue.append(target)
        elif code == "G4":
            self.run_on()
        elif code == "G92":
            self.g92 = plus(plus(self.planned, self.frames[self.frame], -1), self._named(line), -1)
        elif code in self.frames:
            self.frame = code
        elif code in ("M8", "M9"):
            self.machine.obey(code)
            self.coolant = code
        elif code in ("G90", "G91"):
            self.is_relative = code == "G91"
        else:
            return code == "G21"
        return True

    def limited(self, target):
        return target
