"""What each key of a rig may hold. A reader's ValueError ends a sentence about its key."""

import re
from collections.abc import Callable
from typing import Any

from hanoi_core.support.words import brief

Reader = Callable[[Any], Any]

# Grbl acts on ! ? ~ wherever they stand, and Marlin sends no `ok` for a line that is a comment.
_COMMAND = re.compile(r"(?!.*[!?~;()%])[$A-Za-z][ -~]{0,69}")


def _number(lowest: float, highest: float = 100_000) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        if type(value) not in (int, float) or not lowest <= value <= highest:
            raise ValueError(f"must be a number from {lowest:,} to {highest:,}, not {brief(value)}")
        return float(value)

    return read


def _list(read_entry: Reader, fewest: int) -> Callable[[Any], tuple[Any, ...]]:
    def read(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list) or len(value) < fewest:
            raise ValueError(f"must be a list in [ ] of {fewest} or more, not {brief(value)}")
        return tuple(map(read_entry, value))

    return read


def _pair(value: Any, form: str) -> tuple[float, ...]:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError(f"must give {form}, not {brief(value)}")
    return tuple(map(_coordinate, value))


def _span(value: Any) -> tuple[float, float]:
    low, high = _pair(value, "[lowest, highest]")
    if low > high:
        raise ValueError(f"must give the lowest first: [{high:g}, {low:g}]")
    return low, high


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


_coordinate, _length, _commands = _number(-100_000), _number(0.01), _list(_command, 1)
READERS: dict[str, Reader] = {
    "pegs.positions": _list(lambda value: _pair(value, "each peg as [x, y]"), 3),
    "pegs.base": _coordinate,
    "pegs.height": _length,
    "pegs.diameter": _length,
    "disks.thickness": _length,
    "disks.hole": _length,
    "disks.diameters": _list(_length, 1),
    "motion.clearance": _length,
    "motion.travel_feed": _number(1),
    "motion.vertical_feed": _number(1),
    "motion.frame": _frame,
    "limits.x": _span,
    "limits.y": _span,
    "limits.z": _span,
    "gripper.grip": _commands,
    "gripper.release": _commands,
    "gripper.dwell": _number(0, 60),
    "serial.baud": lambda value: int(_number(50, 10_000_000)(value)),
    "serial.grbl_homing": _list(_command, 0),
    "serial.marlin_homing": _list(_command, 0),
    "simulator.grip_force": _number(0.01, 100),
    "simulator.density": _number(1, 25_000),
}


def read_key(key: str, found: dict[str, Any], millimetres_in_unit: float) -> Any:
    """`found` has the file's keys. Read them in the order of READERS: some rely on earlier ones."""
    read, value = READERS[key], found[key]
    if key == "pegs.base":
        value = _for_each(found, "pegs.positions", read, value, listed=isinstance(value, list))
    elif key == "gripper.grip":
        listed = isinstance(value, list) and any(isinstance(entry, list) for entry in value)
        value = _for_each(found, "disks.diameters", read, value, listed)
    else:
        value = read(value)
    is_length = key.startswith(("pegs.", "disks.", "motion.", "limits.")) and key != "motion.frame"
    return _scaled(value, millimetres_in_unit) if is_length else value


def _scaled(value: Any, factor: float) -> Any:
    if isinstance(value, tuple):
        return tuple(_scaled(entry, factor) for entry in value)
    return round(value * factor, 9)  # so that 0.3 in is the very same number as 7.62 mm


def _for_each(
    found: dict[str, Any], other: str, read: Reader, value: Any, listed: bool
) -> tuple[Any, ...]:
    """A value for each entry of the key `other`, from a list of them or from one for all."""
    count = len(found[other])
    if not listed:
        return (read(value),) * count
    if len(value) != count:
        raise ValueError(f"must list as many entries as {other}, {count}, not {len(value)}")
    return tuple(map(read, value))
