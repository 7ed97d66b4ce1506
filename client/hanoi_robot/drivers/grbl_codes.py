"""What Grbl's and grblHAL's codes mean, and what to do about each."""

import re

_FIX_COMMAND = "correct the rig's homing and gripper commands"
_CHECK_SWITCH = "check the homing switches, their wiring and"
_MEANINGS = {
    "error:1": f"a word has no letter: {_FIX_COMMAND}",
    "error:2": f"a number is missing or malformed: {_FIX_COMMAND}",
    "error:3": f"there is no such $ command: {_FIX_COMMAND}",
    "error:4": f"a value may not be negative: {_FIX_COMMAND}",
    "error:5": (
        "homing is switched off, as it is from the factory. With homing switches, set $22=1; "
        "without them, put `grbl_homing = []` in the rig and start from the machine's origin"
    ),
    "error:7": "its settings could not be read, and are now the defaults: check them with $$",
    "error:8": "it is not idle: let the machine finish, or stop it",
    "error:9": "it is locked by an alarm or a jog: begin the rig's serial.grbl_homing with $H",
    "error:11": f"the line is too long: {_FIX_COMMAND}",
    "error:13": "the safety door is open: close it",
    "error:15": "the target is beyond the machine's travel: check the rig and the work zero",
    "error:20": f"this build lacks that command: {_FIX_COMMAND}",
    "error:22": "no feed rate has been set: add an F word to the rig's command",
    "error:45": "a limit switch is pressed: move the machine off it",
    "error:46": "it must be homed first: begin the rig's serial.grbl_homing with $H",
    "error:50": "the emergency stop is pressed: release it when that is safe",
    "error:79": "a critical alarm stands",
    "alarm:1": "a limit switch was hit, so the position is lost: move the machine off it",
    "alarm:2": "the target is beyond the soft limits: check the rig, the work zero and $130-$132",
    "alarm:3": "it was reset in motion, so the position is lost: it must be homed",
    "alarm:4": f"the probe was already triggered: check it, and {_FIX_COMMAND}",
    "alarm:5": f"the probe touched nothing: check it, and {_FIX_COMMAND}",
    "alarm:6": "it was reset while homing: it must be homed again",
    "alarm:7": "the safety door opened while homing: close it",
    "alarm:8": f"homing could not pull off its switch: {_CHECK_SWITCH} $27",
    "alarm:9": f"homing found no switch: {_CHECK_SWITCH} $130-$132",
    "alarm:10": "an emergency stop (grblHAL), or a second motor missed its homing switch (Grbl)",
    "alarm:11": "it must be homed first: begin the rig's serial.grbl_homing with $H",
    "alarm:12": "a limit switch is pressed: move the machine off it",
    "alarm:14": "it must be homed first (FluidNC), or its spindle is not at speed (grblHAL)",
    "alarm:17": "a motor's driver reports a fault: check it",
}
_BAD_GCODE = range(21, 39)


def meaning(line: str) -> str | None:
    """Of a line such as `error:5` or `ALARM:1`."""
    code = re.fullmatch(r"(error|alarm):([0-9]{1,3})", line.lower())
    if not code:
        return None
    if code[0] in _MEANINGS:
        return _MEANINGS[code[0]]
    if code[1] == "error" and int(code[2]) in _BAD_GCODE:
        return f"that is not valid G-code: {_FIX_COMMAND}"
    return f"look the code up in your firmware's list of {code[1]}s"
