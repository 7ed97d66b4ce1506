"""A model of Grbl 1.1 and grblHAL."""

from tests.support.firmware import HOME, ZERO, Firmware, as_gcode, plus


class Grbl(Firmware):
    """`locked` is a critical alarm, in which Grbl is silent and grblHAL refuses."""

    home = HOME  # what it believes of the switches
    pins = ""  # the report's field for the switches and buttons that are pressed
    soft_limits = None  # the lowest and the highest of each axis
    _braking = 0  # the reports that will still say Hold:1
    jog_reports = 2  # how many reports a jog lasts for
    _jogging = 0  # the reports that are left of the present one
    _starting = False  # it has queued a motion, and not yet left Idle

    def __init__(self, machine, homing=True, hal=False, settings=None, **options):
        self.hal, self.g92, self.door_is_open = hal, ZERO, False
        self.settings = {"1": "255", "10": "1", "13": "0", "22": str(int(homing))} | (
            settings or {}
        )
        self.settings |= {"384": "0"} if hal else {}
        super().__init__(machine, **options)

    def boot(self):
        self.state = "Alarm" if self.settings["22"] == "1" else "Idle"
        super().boot()
        if self.hal and self.state == "Alarm":
            self.say("ALARM:11")

    def reset(self):
        kept = self.g92 if self.hal else ZERO
        self._jogging = 0
        if self.state in ("Idle", "Hold:1") and getattr(self, "queue", None):
            self.say("ALARM:3")
            self.state = "Alarm"
        super().reset()
        self.g92, self.tool, self.locked, self._reports = kept, 0.0, False, 0
        self.frame = self.settings.get("N0") or "G54"
        self.say(f"\r\nGrbl{'HAL' * self.hal} 1.1h ['$' for help]")
        if self.state == "Alarm":
            self.say("[MSG:'$H'|'$X' to unlock]")
        else:
            self.state = "Door:1" if self.door_is_open else "Idle"

    def hit_limit(self, code=1):
        self.state, self.locked, self.queue, self._jogging = "Alarm", True, [], 0
        self.say(f"ALARM:{code}\r\n[MSG:Reset to continue]")

    def limited(self, target):
        for at, (low, high) in zip(target, self.soft_limits or [], strict=False):
            if not low <= at <= high:
                self.hit_limit(2)
                self.machine.release()
                return self.planned
        self._starting = not self.queue and target != self.planned
        return target

    def cancel_jog(self):
        if self._jogging:
            self.queue, self._jogging = [], 0

    def run_on(self):
        self._jogging = 0
        super().run_on()

    def open_door(self):
        self.cancel_jog()
        self.machine.release()
        self.state, self.door_is_open = "Door:1", True
        self.say("[MSG:Check Door]")

    def cycle_start(self):
        self.door_is_open = False
        if self.state.startswith(("Hold", "Door")):
            self.state = "Idle"
            self.run_on()
            self.work()

    @property
    def is_listening(self):
        return self.state in ("Idle", "Alarm", "Check") and (self.hal or not self.locked)

    @property
    def offset(self):
        return plus(super().offset, (0, 0, self.tool))

    def act_at_once(self, character):
        if character == "\x18":
            self.reset()
        elif character == "\x85" or (character == "!" and self._jogging):
            self.cancel_jog()
        elif character == "!" and self.state == "Idle":
            self.state, self._braking = "Hold:1" if self.queue else "Hold:0", 3
        elif character == "?" and (self.hal or not self.locked) and self.state != "Home":
            self._report()
        return character in "\x18\x85!?~"

    def _report(self):
        if self._jogging == 1:
            self.run_on()
        state = "Run" if self.state == "Idle" and self.queue and not self._starting else self.state
        if self._jogging:
            state, self._jogging = "Jog", self._jogging - 1
        place = f"MPos:{self._spelt(self.believed)}"
        if self.settings["10"] == "0":
            place = f"WPos:{self._spelt(plus(self.believed, self.offset, -1))}"
        offset = "" if self._reports % 10 else f"|WCO:{self._spelt(self.offset)}"
        self.say(f"<{state}|{place}|FS:0,0{self.pins}{offset}>")
        self._reports += 1
        self._starting, self._braking = False, self._braking - 1
        if self.state == "Hold:1" and not self._braking:
            self.state = "Hold:0"

    def _spelt(self, values):
        in_inches = self.settings["13"] == "1"
        return ",".join(f"{value / 25.4:.4f}" if in_inches else f"{value:.3f}" for value in values)

    def obey(self, line):
        if line.startswith("$J="):
            return self._jog(line)
        if line.startswith("$"):
            return self._obey_system(line)
        if self.state == "Alarm" or self._jogging:
            return "error:9"
        offset = self.offset
        known = line == "G94" or self.state == "Check" or self.obey_gcode(line)
        if self.offset != offset:
            self._reports = 0  # the next report gives the new offset
        return "ok" if known else "error:20"

    def _jog(self, line):
        if self.state != "Idle":
            return "error:8"
        self.obey_gcode(as_gcode(line))
        self._jogging = self.jog_reports if self.queue else 0
        return "ok"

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
        self.state, self.believed, self.machine.at = "Idle", self.home, HOME
        return "ok"
