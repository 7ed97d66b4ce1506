"""Models of Marlin 2 and Klipper."""

import re

from tests.support.firmware import HOME, ZERO, Firmware, plus


class Marlin(Firmware):
    """`M211` is that command's answer: Marlin's versions word it differently, and may lack it."""

    M211 = "echo:Soft endstops: ON  Min:  X{:.2f} Y{:.2f} Z{:.2f}   Max:  X{:.2f} Y{:.2f} Z{:.2f}"
    STOPPED = "Printer stopped due to errors. Fix the error and use M999 to restart."
    NAME = "FIRMWARE_NAME:Marlin 2.0.9 PROTOCOL_VERSION:1.0"
    no_motion_before_homing = False
    homes_z_first = True  # if its switch is at the top; or else it lifts to G28's R

    def __init__(self, machine, size=(300, 300, 250), z_switch="max", **options):
        self.size, self.z_switch = size, z_switch
        self.switches = f"x_min: open\ny_min: open\nz_{z_switch}: open"
        super().__init__(machine, **options)

    def boot(self):
        super().boot()
        self.is_listening, self.stopped, self.homed = True, False, set()
        self.motors_stay_on = False
        self.frames = dict.fromkeys(self.frames, ZERO)  # nobody has sent M500
        self.say("start\nMarlin 2.0.9\necho: Free Memory: 2500  PlannerBufferBytes: 1232")

    def kill(self):
        self.is_listening, self.queue = False, []
        self.say("Error:Printer halted. kill() called!")

    def limited(self, target):
        axes = zip("XYZ", target, self.size, strict=True)
        return tuple(min(max(at, 0), most) if axis in self.homed else at for axis, at, most in axes)

    def obey(self, line):
        code = line.split()[0]
        if code == "G1" and self.stopped:
            self.say(self.STOPPED)
        elif code == "G1" and self.no_motion_before_homing and not self.homed:
            self.say("echo:Home XYZ First")
        elif code == "G28":  # even when it is stopped
            self._home(line[3:])
        elif line == "M84 S0":
            self.motors_stay_on = True
        elif code == "M119":
            self.say(f"Reporting endstop status\n{self.switches}")
        elif code == "M400":
            self.say("echo:busy: processing")
            self.run_on()
        elif code == "M410":
            self.queue = []
        elif code == "M114":
            x, y, z = plus(self.planned, self.offset, -1)
            self.say(f"X:{x:.2f} Y:{y:.2f} Z:{z:.2f} E:0.00 Count X:0 Y:0 Z:0")
        elif code == "M115":
            self.say(self.NAME)
        elif code == "M211" and self.M211:
            self.say(
                self.M211.format(*plus(ZERO, self.offset, -1), *plus(self.size, self.offset, -1))
            )
        elif code != "G53" and not self.obey_gcode(line):
            self.say(f'echo:Unknown command: "{line}"')
        return "ok"

    def _home(self, words):
        self.run_on()
        axes = re.findall("[XYZ]", words) or "XYZ"
        if "Z" in axes and self.z_switch == "max" and self.homes_z_first:
            self._go_to_switch("Z", HOME[2])
        if self.homes_z_first and (lift := re.search(r"R(\S+)", words)):
            self.queue.append((*self.believed[:2], max(self.believed[2], float(lift[1]))))
            self.run_on()
        for axis in sorted(set(axes) - {"Z"}):
            self._go_to_switch(axis, 0)
        if "Z" in axes and self.z_switch == "min":
            if self.machine.at[:2] != (0, 0):
                self.machine.accidents.append(f"homed Z downwards at {self.machine.at}")
            self._go_to_switch("Z", 0)
        elif "Z" in axes:
            self._go_to_switch("Z", HOME[2])
        self.g92, self.homed = ZERO, self.homed | set(axes)

    def _go_to_switch(self, axis, at):
        self.machine.go(**{axis: at})
        self.believed = tuple((dict(zip("XYZ", self.believed, strict=True)) | {axis: at}).values())


class Klipper(Marlin):
    M211 = None
    homes_z_first = False
    needs_homing = True  # false for `kinematics: none`

    def boot(self):
        super().boot()
        self.output, self.switches = "", "stepper_x:open stepper_y:open stepper_z:open"
        self.is_shut_down, self.motors_stay_on = False, True

    def emergency_stop(self):
        """What it has planned is still reported, though the machine never gets there."""
        self.believed, self.queue, self.is_shut_down = self.planned, [], True
        self.say("// Klipper state: Shutdown\nok")  # the `ok` is for the M400 that was waiting
        return True

    def obey(self, line):
        if line == "M115":
            return "ok FIRMWARE_NAME:Klipper FIRMWARE_VERSION:v0.13.0"
        if line == "GET_POSITION":
            x, y, z = self.offset
            self.say(f"// gcode base: X:{x:.6f} Y:{y:.6f} Z:{z:.6f} E:0.000000")
            self.say("// gcode homing: X:0.000000 Y:0.000000 Z:0.000000")
        elif line.startswith("M84"):  # whatever its words
            self.motors_stay_on = False
        elif self.is_shut_down and line != "M114":
            self.say("// Printer is shutdown\n!! Shutdown due to webhooks request")
        elif line.startswith("SET_KINEMATIC_POSITION"):
            self.homed = set("XYZ")
        elif self.needs_homing and line.startswith("G1 ") and not self.homed:
            self.say("!! Must home axis first: 0.000 0.000 120.000 [0.000]")
        elif line == "M410":
            self.say('// Unknown command:"M410"')
        else:
            return super().obey(line)
        return "ok"
