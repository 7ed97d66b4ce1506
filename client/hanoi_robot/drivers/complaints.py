"""How to recognise a complaint from Grbl, Marlin or Klipper, and what to do about each."""

import re

# Marlin and Klipper follow most of their complaints with `ok`, so `ok` alone proves nothing.
COMPLAINT = re.compile(
    r"^(error|alarm|resend|rs |!!)|unknown command|printer (halted|stopped)|reset to continue"
    r"|endstops hit|check (door|limits)|busy: paused|home \w+ first|klipper state: (?!ready)",
    re.IGNORECASE,
)
DOOR_ADVICE = "the safety door was opened: shut it"
_FIX_COMMAND = "correct the rig's homing and gripper commands"
_ADVICE = {  # The first pattern that matches is used.
    "printer stopped": "fix its error, and send it M999",
    "printer halted": "fix its error, and restart the board",
    "shutdown": "fix its error, and send it FIRMWARE_RESTART",
    "must home axis": (
        "Klipper is not homed, or has switched its motors off. To lift before homing, begin "
        "marlin_homing with SET_KINEMATIC_POSITION Z=0, which needs enable_force_move"
    ),
    "unknown command|error:(3|20)$": "this build lacks that command: correct it in the rig",
    "error:([124]|11|2[1-9]|3[0-8])$": f"that is not valid G-code: {_FIX_COMMAND}",
    "error:5$": (
        "homing is switched off, as it is from the factory. With homing switches, set $22=1; "
        "without them, put `grbl_homing = []` in the rig and start from the machine's origin"
    ),
    "error:7$": "its settings could not be read, and are now the defaults: check them with $$",
    "error:8$": "it is not idle: let the machine finish, or stop it",
    "(error:(9|46)|alarm:11)$": "it must be homed first: begin the rig's grbl_homing with $H",
    "check door|(error:13|alarm:7)$": DOOR_ADVICE,
    "(error:15|alarm:2)$": "the target is beyond the soft limits: check the rig and the work zero",
    "(error:45|alarm:12?)$": "a limit switch was hit: move the machine off it",
    "error:50$": "the emergency stop is pressed: release it when that is safe",
    "error:79$": "it is locked by a critical alarm",
    "alarm:[36]$": "it was reset in motion, so the position is lost: it must be homed",
    "alarm:[45]$": f"probing failed: check the probe, and {_FIX_COMMAND}",
    "alarm:8$": "homing could not pull off a switch: check the switches, their wiring and $27",
    "alarm:9$": "homing found no switch: check the switches, their wiring and $130 to $132",
    "alarm:10$": "an emergency stop (grblHAL), or a second motor missed its homing switch (Grbl)",
    "alarm:14$": "it must be homed first (FluidNC), or its spindle is not at speed (grblHAL)",
    "alarm:17$": "a motor's driver reports a fault: check it",
    "(error|alarm):[0-9]+$": "look the code up in your firmware's manual",
}


def advice(line: str) -> str | None:
    """Says what a line such as `error:5` or `ALARM:1` means, and what to do about it."""
    for pattern, words in _ADVICE.items():
        if re.search(pattern, line, re.IGNORECASE):
            return words
    return None
