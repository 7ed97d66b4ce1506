"""What each key of a rig may hold.

A reader checks a key's value, and converts it. The key's name is put in front of any ValueError
that the reader raises, as in "pegs.height must be a number".
"""

import re
from collections.abc import Callable
from typing import Any

from hanoi_support.words import brief

Reader = Callable[[Any], Any]

MILLIMETRES_IN = {"mm": 1.0, "m": 1000.0, "in": 25.4}
ASK_FOR_UNITS = 'put `units = "m"`, `units = "in"` or `units = "mm"` at the top'

# Grbl acts on ! ? ~ wherever they stand, and Marlin sends no `ok` for a line that is a comment.
_COMMAND = re.compile(r"(?!.*[!?~;()%])[$A-Za-z][ -~]{0,69}")


def _number(lowest: float, highest: float) -> Reader:
    def read(value: Any) -> float:
        if type(value) not in (int, float) or not lowest <= value <= highest:
            raise ValueError(f"must be a number from {lowest:,} to {highest:,}, not {brief(value)}")
        return float(value)

    return read


def _millimetres(lowest: float, highest: float, units: str | None) -> Reader:
    """Reads a length or a feed in the file's units. Its limits are in millimetres."""

    def read(value: Any) -> float:
        rule = f"must be a number from {lowest:,} to {highest:,} mm, not {brief(value)}"
        # A huge integer is refused here, since it would overflow a float.
        if type(value) not in (int, float) or abs(value) > highest:
            raise ValueError(rule)
        # Rounding makes 0.3 in the very same number as 7.62 mm.
        millimetres = round(float(value) * MILLIMETRES_IN[units or "mm"], 9)
        if lowest <= millimetres <= highest:
            return millimetres
        if units:
            raise ValueError(f"{rule} {units}")
        if value > 0:
            raise ValueError(f"{rule}: {ASK_FOR_UNITS}")
        raise ValueError(rule)

    return read


def _baud(value: Any) -> int:
    return int(_number(50, 10_000_000)(value))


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
    """Reads one value for every entry of the key `other`, or a list with a value for each.

    A list is taken as the second form if it holds something of `entry_type`.
    """

    def read(value: Any) -> tuple[Any, ...]:
        count = len(found[other])
        entries = value if isinstance(value, list) else []
        if not any(isinstance(entry, entry_type) for entry in entries):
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
    name = value.strip().upper() if isinstance(value, str) else ""
    if not re.fullmatch("G5[4-9]", name):
        raise ValueError(f'must be one of "G54" to "G59", not {brief(value)}')
    return name


def readers(found: dict[str, Any], units: str | None) -> dict[str, Reader]:
    """Returns the reader of each key, for a file with the keys `found`.

    Call them in order, because a reader may count the entries of an earlier key.
    """
    coordinate = _millimetres(-100_000, 100_000, units)
    length = _millimetres(0.01, 100_000, units)
    feed = _millimetres(1, 1_000_000, units)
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
        "serial.baud": _baud,
        "serial.grbl_homing": _list(_command, 0),
        "serial.marlin_homing": _list(_command, 0),
        "simulator.grip_force": _number(0.01, 100),
        "simulator.density": _number(1, 25_000),
    }
