"""Reads what Grbl says of its state, its outputs and its offsets. It does no I/O."""

import re
from typing import NamedTuple

from hanoi_robot.driver import DriverError
from hanoi_robot.drivers.points import ORIGIN, find_point
from hanoi_robot.rig import Commands, Point
from hanoi_support.words import brief

_SPINDLE_WORDS = "345"  # M3 and M4 switch the spindle on, and M5 switches it off.
_COOLANT_WORDS = "789"


class Report(NamedTuple):
    """An answer to `?`, such as <Hold:0|MPos:6.700,0.000,0.000|Pn:H>. An empty one is silence."""

    text: str = ""
    state: str = ""
    pins: str = ""  # Each letter is an input that is on: H is the hold button, and D the door.

    @property
    def is_held(self) -> bool:
        """Tells whether a hold or the door has brought the machine to rest."""
        return self.state in ("Hold:0", "Door:0", "Door:1")

    @property
    def is_pause(self) -> bool:
        """Tells whether the operator wants the machine to wait."""
        is_button_down = "H" in self.pins and self.state in ("Idle", "Run")
        return self.state.startswith("Hold") or is_button_down

    @property
    def is_alarm(self) -> bool:
        return self.state.startswith("Alarm")

    @property
    def shows_door(self) -> bool:
        """Tells whether the door has been opened. With grblHAL's $61=1, only the pin shows it."""
        return self.state.startswith("Door") or "D" in self.pins


def parse_report(line: str) -> Report:
    """Returns an empty report if the line is none."""
    state = re.fullmatch(r"<([A-Za-z]+(?::[0-9]+)?)[|,].*>", line)
    if not state:
        return Report()
    pins = re.search(r"\|Pn:(\w*)", line)
    return Report(line, state[1], pins[1] if pins else "")


def _m_words(commands: Commands, digits: str) -> list[str]:
    found = re.findall(rf"M0?([{digits}])(?![0-9.])", " ".join(commands).upper())
    return [f"M{digit}" for digit in found]


def uses_spindle(commands: Commands) -> bool:
    return bool(_m_words(commands, _SPINDLE_WORDS))


def missing_output(commands: Commands, modes: str) -> str | None:
    """Returns the commands' last spindle or coolant word, if `modes`, from `$G`, lacks it."""
    for digits in (_SPINDLE_WORDS, _COOLANT_WORDS):
        sent = _m_words(commands, digits)
        if sent and not re.search(rf"\b{sent[-1]}\b", modes):
            return sent[-1]
    return None


def read_offsets(modes: str, parameters: str, unit: float) -> dict[str, Point]:
    """Returns the three offsets that add up to the work zero, from the answers to `$G` and `$#`.

    They are named as Grbl names them: the work frame (such as G54), then G92, then TLO.
    """
    found = re.search(r"\bG5[4-9](?:\.[1-3])?\b", modes)
    if not found:
        raise DriverError(f"Grbl's answer to $G names no work frame: {brief(modes, 200)}")
    frame = found[0]
    # grblHAL gives the tool's offset for every axis, and Grbl for Z alone.
    text = re.sub(r"TLO:([^,\]]*\])", r"TLO:0.0,0.0,\1", parameters)
    stored = find_point(f"{frame}:", text, unit)
    g92 = find_point("G92:", text, unit)
    if not stored or not g92:
        raise DriverError(f"Grbl's answer to $# lacks {frame} or G92: {brief(text, 200)}")
    return {frame: stored, "G92": g92, "TLO": find_point("TLO:", text, unit) or ORIGIN}
