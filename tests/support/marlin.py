"""A model of Marlin 2."""

from tests.support.firmware import HOME, ZERO, Firmware, plus


class Marlin(Firmware):
    """`M211` is that command's answer: Marlin's versions word it differently, and may lack it."""

    M211 = "echo:Soft endstops: ON  Min:  X{:.2f} Y{:.2f} Z{:.2f}   Max:  X{:.2f} Y{:.2f} Z{:.2f}"
    STOPPED = "Printer stopped due to errors. Fix the error and use M999 to restart."
    no_motion_before_homing = False

    def __init__(self, machine, size=(300, 300, 250), **options):
        self.size = size
        super().__init__(machine, **options)

    def boot(self):
        super().boot()
        self.is_listening, self.stopped, self.homed = True, False, False
        self.frames = dict.fromkeys(self.frames, ZERO)  # nobody has sent M500
        self.say("start\nMarlin 2.0.9\necho: Free Memory: 2500  PlannerBufferBytes: 1232")

    def kill(self):
        self.is_listening, self.queue = False, []
        self.say("Error:Printer halted. kill() called!")

    def limited(self, target):
        return tuple(min(max(at, 0), most) for at, most in zip(target, self.size, strict=True))

    def obey(self, line):
        code = line.split()[0]
        if code == "G1" and self.stopped:
            self.say(self.STOPPED)
        elif code == "G1" and self.no_motion_before_homing and not self.homed:
            self.say("echo:Home XYZ First")
        elif code == "G28":  # even when it is stopped
            self.believed, self.machine.at, self.g92, self.homed = HOME, HOME, ZERO, True
        elif code == "M400":
            self.say("echo:busy: processing")
            self.run_on()
        elif code == "M410":
            self.queue = []
        elif code == "M114":
            x, y, z = plus(self.planned, self.offset, -1)
            self.say(f"X:{x:.2f} Y:{y:.2f} Z:{z:.2f} E:0.00 Count X:0 Y:0 Z:0")
        elif code == "M115":
            self.say("FIRMWARE_NAME:Marlin 2.0.9 PROTOCOL_VERSION:1.0")
        elif code == "M211" and self.M211:
            self.say(
                self.M211.format(*plus(ZERO, self.offset, -1), *plus(self.size, self.offset, -1))
            )
        elif code != "G53" and not self.obey_gcode(line):
            self.say(f'echo:Unknown command: "{line}"')
        return "ok"
