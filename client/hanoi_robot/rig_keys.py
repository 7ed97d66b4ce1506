"""What each key of a rig may hold.

A reader checks a key's value, and converts it. The key's name is put in front of any ValueError
that the reader raises, as in "pegs.height must be a number".
"""

import re
from collections.abc import Callable
from typing import Any

from hanoi_support.words import brief

Reader = Callable[[Any], Any]

# Grbl acts on ! ? ~ wherever they stand, and Marlin sends no `ok` for a line that is a comment.
_COMMAND = re.compile(r"(?!.*[!?~;()%])[$A-Za-z][ -~]{0,69}")


def _number(lowest: float, highest: float = 100_000, unit: float = 1.0) -> Reader:
    def read(value: Any) -> float:
        if type(value) not in (int, float) or not lowest <= value <= highest:
            raise ValueError(f"must be a number from {lowest:,} to {highest:,}, not {brief(value)}")
        return round(float(value) * unit, 9)  # so that 0.3 in is the very same number as 7.62 mm

    return read


def _list(read_entry: Reader, fewest: int) -> Reader:
    def read(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list) or len(value) < fewest:
            raise ValueError(f"must be a list in [ ] of {fewest} or more, not {brief(value)}")
        return tuple(map(read_entry, value))

    return read


def _pair(read_entry: Reader, form: str, rises: bool = False) -> Reader:
    def read(value: Any) -> tuple[float, float]:
        if not isinstance(value, list) or len(value) != 2:
            raise ValueError(f"must give {form}, not {brief(value)}")
        first, second = map(read_entry, value)
        if rises and first > second:
            raise ValueError(f"must give the lowest first: {value[::-1]}")
        return first, second

    return read


def _one_or_each(read_entry: Reader, entry_type: type, other: str, found: dict[str, Any]) -> Reader:
    """Reads one value for every entry of the key `other`, or a list with a value for each."""

    def read(value: Any) -> tuple[Any, ...]:
        count = len(found[other])
        if not (isinstance(value, list) and any(isinstance(entry, entry_type) for entry in value)):
            return (read_entry(value),) * count
        if len(value) != count:
            raise ValueError(f"must list as many entries as {other}, {count}, not {len(value)}")
        return tuple(map(read_entry, value))

    return read


def _command(value: Any) -> str:
    if not isinstance(value, str) or not _COMMAND.fullmatch(value.strip()):
        raise ValueError(
            "must hold one command an entry, of up to 70 ASCII characters, with no comment and "
            f"none of ! ? ~ %, not {brief(value)}"
        )
    return value.strip()


def _frame(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch("G5[4-9]", name := value.strip().upper()):
        raise ValueError(f'must be one of "G54" to "G59", not {brief(value)}')
    return name


def readers(found: dict[str, Any], unit: float) -> dict[str, Reader]:
    """For a file with the keys `found`, and lengths in units of `unit` mm. Call them in order."""
    coordinate, length, feed = (_number(lowest, unit=unit) for lowest in (-100_000, 0.01, 1))
    span = _pair(coordinate, "[lowest, highest]", rises=True)
    return {
        "pegs.positions": _list(_pair(coordinate, "each peg as [x, y]"), 3),
        "pegs.base": _one_or_each(coordinate, object, "pegs.positions", found),
        "pegs.height": length,
        "pegs.diameter": length,
        "disks.thickness": length,
        "disks.hole": length,
        "disks.diameters": _list(length, 1),
        "motion.clearance": length,
        "motion.travel_feed": feed,
        "motion.vertical_feed": feed,
        "motion.frame": _frame,
        "limits.x": span,
        "limits.y": span,
        "limits.z": span,
        "gripper.grip": _one_or_each(_list(_command, 1), list, "disks.diameters", found),
        "gripper.release": _list(_command, 1),
        "gripper.dwell": _number(0, 60),
        "serial.baud": lambda value: int(_number(50, 10_000_000)(value)),
        "serial.grbl_homing": _list(_command, 0),
        "serial.marlin_homing": _list(_command, 0),
        "simulator.grip_force": _number(0.01, 100),
        "simulator.density": _number(1, 25_000),
    }
