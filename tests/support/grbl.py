"""A model of Grbl 1.1 and grblHAL."""

from tests.support.firmware import HOME, ZERO, Firmware, plus

WAITS_FOR_MOTION = ("G4", "M8", "M9")


class Grbl(Firmware):
    """`locked` is a critical alarm, in which Grbl is silent and grblHAL refuses.

    Time passes with the reports: a motion lasts for some, and so does braking. A motion that is
    held has not moved the machine at all.
    """

    home = HOME  # Grbl believes that its switches are here.
    soft_limits = None  # Each axis has a lowest value and a highest.
    motion_reports = 2
    braking_reports = 3
    _reports_left = 0  # The present motion, or braking, lasts for so many more.

    def __init__(self, machine, homing=True, hal=False, settings=None, **options):
        self.hal, self.g92 = hal, ZERO
        self.pins = ""  # Each letter is a switch or a button that is pressed.
        self.settings = {"1": "255", "10": "1", "13": "0", "22": str(int(homing))}
        self.settings |= settings or {}
        self.settings |= {"384": "0"} if hal else {}
        super().__init__(machine, **options)

    def boot(self):
        self.state = "Alarm" if self.settings["22"] == "1" else "Idle"
        super().boot()
        if self.hal and self.state == "Alarm":
            self.say("ALARM:11")

    def reset(self):
        kept = self.g92 if self.hal else ZERO
        if self.state in ("Run", "Hold:1", "Home"):
            self.say("ALARM:6" if self.state == "Home" else "ALARM:3")
            self.state = "Alarm"
        if not self.hal and self._is_cutting_a_wait_short:
            self.say("ok")
        super().reset()
        self.g92, self.tool, self.locked, self._reports = kept, 0.0, False, 0
        self.frame = self.settings.get("N0") or "G54"
        self.say(f"\r\nGrbl{'HAL' * self.hal} 1.1h ['$' for help]")
        if self.state.startswith("Alarm"):
            self.say("[MSG:'$H'|'$X' to unlock]")
        else:
            self.state = "Idle"
            self._heed_door()

    @property
    def _is_cutting_a_wait_short(self):
        return bool(self.queue and self.lines and self.lines[0].startswith(WAITS_FOR_MOTION))

    def hit_limit(self, code=1):
        self.state, self.locked, self.queue, self.lines = "Alarm", True, [], []
        self.say(f"ALARM:{code}\r\n[MSG:Reset to continue]")

    def limited(self, target):
        for at, (low, high) in zip(target, self.soft_limits or [], strict=False):
            if not low <= at <= high:
                self.hit_limit(2)
                self.machine.release()
                return self.planned
        return target

    def run_on(self):
        if self.state == "Run":
            super().run_on()
            self.state = "Idle"
            self.work()

    def hold(self):
        """A tap of the button does the same as `!`. Homing and alarms ignore both."""
        if self.state == "Run":
            self.state, self._reports_left = "Hold:1", self.braking_reports
        elif self.state == "Idle":
            self.state = "Hold:0"

    def open_door(self):
        self.pins += "D"
        self._heed_door()

    def _heed_door(self):
        is_ignored = self.state == "Idle" and self.settings.get("61") == "1"
        if "D" in self.pins and not is_ignored and self.state != "Alarm":
            self.machine.release()
            self.state = "Door:1"
            self.say("[MSG:Check Door]")

    def shut_door(self):
        self.pins = self.pins.replace("D", "")
        if self.state == "Door:1":
            self.state = "Door:0"

    def cycle_start(self):
        if self.state in ("Hold:0", "Door:0"):
            self.state = "Idle"
            self._start_motion()
            self.work()

    def _start_motion(self):
        if self.state == "Idle" and self.queue:
            self.state, self._reports_left = "Run", self.motion_reports

    @property
    def is_listening(self):
        if self.state == "Run":
            return not self.lines[0].startswith(WAITS_FOR_MOTION)
        return self.state.startswith(("Idle", "Alarm", "Check")) and (self.hal or not self.locked)

    @property
    def offset(self):
        return plus(super().offset, (0, 0, self.tool))

    def act_at_once(self, character):
        if character == "\x18":
            self.reset()
        elif character == "!":
            self.hold()
        elif character == "~":
            self.cycle_start()
        elif character == "?" and (self.hal or not self.locked) and self.state != "Home":
            self._report()
        return character in "\x18!?~"

    def _report(self):
        place = f"MPos:{self._spelt(self.believed)}"
        if self.settings["10"] == "0":
            place = f"WPos:{self._spelt(plus(self.believed, self.offset, -1))}"
        pins = f"|Pn:{self.pins}" if self.pins else ""
        offset = "" if self._reports % 10 else f"|WCO:{self._spelt(self.offset)}"
        homed = "|H:1" if self.hal else ""
        self.say(f"<{self.state}|{place}|FS:0,0{pins}{offset}{homed}>")
        self._reports += 1
        self._reports_left -= 1
        if self.state == "Hold:1" and not self._reports_left:
            self.state = "Hold:0"
        elif self.state == "Run" and not self._reports_left:
            self.run_on()

    def _spelt(self, values):
        in_inches = self.settings["13"] == "1"
        return ",".join(f"{value / 25.4:.4f}" if in_inches else f"{value:.3f}" for value in values)

    def obey(self, line):
        if line.startswith("$"):
            return self._obey_system(line)
        if self.state.startswith("Alarm"):
            return "error:9"
        offset = self.offset
        known = line == "G94" or self.state == "Check" or self.obey_gcode(line)
        if self.offset != offset:
            self._reports = 0  # The next report gives the new offset.
        self._start_motion()
        return "ok" if known else "error:20"

    def _obey_system(self, line):
        if line in ("$$", "$N"):
            wanted = (name for name in self.settings if name.isdigit() == (line == "$$"))
            return "".join(f"${name}={self.settings[name]}\r\n" for name in wanted) + "ok"
        if line == "$G":
            return f"[GC:G0 {self.frame} G17 G21 G90 G94 M5 {self.coolant} T0 F0 S0]\r\nok"
        if line == "$#":
            tool = (0, 0, self.tool) if self.hal else (self.tool,)
            points = self.frames | {"G92": self.g92, "TLO": tool}
            return "".join(f"[{name}:{self._spelt(at)}]\r\n" for name, at in points.items()) + "ok"
        if line != "$H":
            return "error:3"
        if self.settings["22"] == "0" or self.locked:
            return "error:79" if self.locked else "error:5"
        if self.state == "Run":
            return "error:8"
        if self.hal:
            self.say(f"<Home|MPos:{self._spelt(self.believed)}|FS:0,0>")
        self.state, self.believed, self.machine.at = "Idle", self.home, HOME
        return "ok"
