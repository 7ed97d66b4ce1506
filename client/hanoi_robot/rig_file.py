"""Reading a rig from TOML. Every key is required: a default for a length could crash a machine."""

import re
import tomllib
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

from hanoi_core import InvalidInputError
from hanoi_core.words import brief
from hanoi_robot.rig import Rig

_VERSION = 1
_LONGEST_FILE = 1_000_000
# Grbl acts on ! ? ~ wherever they stand, and Marlin sends no `ok` for a line that is a comment.
_COMMAND = re.compile(r"(?!.*[!?~;()%])[$A-Za-z][ -~]{0,69}")


def _number(lowest: float, highest: float = 100_000) -> Callable[[Any], float]:
    def read(value: Any) -> float:
        if type(value) not in (int, float) or not lowest <= value <= highest:
            raise ValueError(f"must be a number from {lowest:,} to {highest:,}, not {brief(value)}")
        return float(value)

    return read


def _list(read_entry: Callable[[Any], Any], fewest: int) -> Callable[[Any], tuple[Any, ...]]:
    def read(value: Any) -> tuple[Any, ...]:
        if not isinstance(value, list) or len(value) < fewest:
            raise ValueError(f"must be a list in [ ] of {fewest} or more, not {brief(value)}")
        return tuple(map(read_entry, value))

    return read


def _point(value: Any) -> tuple[float, ...]:
    if not isinstance(value, list) or len(value) != 2:
        raise ValueError(f"must give each peg as [x, y], not {brief(value)}")
    return tuple(map(_coordinate, value))


def _command(value: Any) -> str:
    if not isinstance(value, str) or not _COMMAND.fullmatch(value.strip()):
        raise ValueError(
            "must hold one command an entry, of up to 70 ASCII characters, with no comment and "
            f"none of ! ? ~ %, not {brief(value)}"
        )
    return value.strip()


_coordinate, _length = _number(-100_000), _number(0.01)
_KEYS: dict[str, Callable[[Any], Any]] = {
    "pegs.positions": _list(_point, 3),
    "pegs.base": _coordinate,
    "pegs.height": _length,
    "pegs.diameter": _length,
    "disks.thickness": _length,
    "disks.hole": _length,
    "disks.diameters": _list(_length, 1),
    "motion.clearance": _length,
    "motion.travel_feed": _number(1),
    "motion.vertical_feed": _number(1),
    "gripper.grip": _list(_command, 1),
    "gripper.release": _list(_command, 1),
    "gripper.dwell": _number(0, 60),
    "serial.baud": lambda value: int(_number(50, 10_000_000)(value)),
    "serial.grbl_homing": _list(_command, 0),
    "serial.marlin_homing": _list(_command, 0),
    "simulator.grip_force": _number(0.01, 100),
    "simulator.density": _number(1, 25_000),
}


def built_in_text() -> str:
    return files("hanoi_robot").joinpath("rig.toml").read_text(encoding="utf-8")


def load_rig(path: Path | None) -> Rig:
    """The rig in `path`, or the built-in one."""
    if path is None:
        return _parse(built_in_text())
    try:
        with path.open(encoding="utf-8-sig") as file:
            return _parse(file.read(_LONGEST_FILE + 1))
    except OSError as error:
        raise InvalidInputError(f"cannot read the rig {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InvalidInputError(f"the rig {path} is not UTF-8 text: save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidInputError(f"the rig {path} is not valid TOML: {error}") from None
    except ValueError as error:
        raise InvalidInputError(f"the rig {path}: {error}") from None


def _parse(text: str) -> Rig:
    if len(text) > _LONGEST_FILE:
        raise ValueError(f"it is longer than the limit of {_LONGEST_FILE:,} characters")
    found = _dotted(tomllib.loads(text))
    if "version" not in found:
        raise ValueError(f"version is missing: begin the file with `version = {_VERSION}`")
    if (version := found.pop("version")) != _VERSION:
        raise ValueError(
            f"version is {brief(version)}; this program reads only `version = {_VERSION}`"
        )
    for key in found:
        if key not in _KEYS:
            raise ValueError(f"{brief(key)} is an unknown key; `hanoi robot rig` shows them all")
    values = {}
    for key, read in _KEYS.items():
        if key not in found:
            raise ValueError(f"{key} is missing; `hanoi robot rig` shows every key")
        try:
            values[key.replace(".", "_")] = read(found[key])
        except ValueError as error:
            raise ValueError(f"{key} {error}") from None
    rig = Rig(**values)
    _check_sizes(rig)
    return rig


def _dotted(document: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for name, table in document.items():
        if isinstance(table, dict) and table:
            found.update({f"{name}.{key}": value for key, value in table.items()})
        elif not any(key.startswith(f"{name}.") for key in _KEYS):
            found[name] = table
    return found


def _check_sizes(rig: Rig) -> None:
    if list(rig.disks_diameters) != sorted(set(rig.disks_diameters)):
        raise ValueError("disks.diameters must rise from disk 1, the smallest")
    if not rig.pegs_diameter < rig.disks_hole < rig.disks_diameters[0]:
        raise ValueError(
            f"disks.hole ({rig.disks_hole:g}) must be wider than pegs.diameter "
            f"({rig.pegs_diameter:g}) and narrower than disk 1 ({rig.disks_diameters[0]:g})"
        )
