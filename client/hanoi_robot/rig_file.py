"""Reads a rig from TOML. The file must give every length: a default could crash a machine."""

import os
import re
import tomllib
from dataclasses import MISSING, fields
from pathlib import Path
from typing import Any, TypeVar

from hanoi_core import InvalidInputError
from hanoi_robot.rig import Rig
from hanoi_robot.rig_keys import ASK_FOR_UNITS, MILLIMETRES_IN, readers
from hanoi_support.words import brief

SomeRig = TypeVar("SomeRig", bound=Rig)

BUILT_IN_RIG = Path(__file__).with_name("rig.toml")
_LONGEST_FILE = 1_000_000
_ONLY_WITH_PEGS = ("pegs.height", "pegs.diameter", "disks.hole")
# A board's size is its height or its widest disk, in millimetres. Past these, the units are wrong.
_SMALLEST_BOARD = 20
_LARGEST_BOARD = 10_000
# tomllib's memory grows with the square of the parts in a dotted key, so refuse a long one.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){12}""")


def load_rig(path: str | os.PathLike[str]) -> Rig:
    """Returns the rig in a TOML file, in millimetres. `hanoi robot rig` prints one to edit."""
    return read_rig(path, Rig)


def read_rig(path: str | os.PathLike[str], kind: type[SomeRig]) -> SomeRig:
    """Returns a rig of the `kind` that a driver takes. The file needs only that kind's keys."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(_LONGEST_FILE + 1)
        return _parse(text, kind)
    except OSError as error:
        raise InvalidInputError(f"cannot read the rig {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InvalidInputError(f"the rig {path} is not UTF-8 text: save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = _with_its_line(str(error), text)
        raise InvalidInputError(f"the rig {path} is not valid TOML: {cause}") from None
    except ValueError as error:
        raise InvalidInputError(f"the rig {path}: {error}") from None


def _with_its_line(cause: str, text: str) -> str:
    """Quotes the line that tomllib names, because quoting shows invisible characters."""
    number = re.search(r"at line ([0-9]+)", cause)
    if not number:
        return cause
    line = text.split("\n")[int(number[1]) - 1]
    return f"{cause}: {brief(line, 100)}"


def _parse(text: str, kind: type[SomeRig]) -> SomeRig:
    found = _dotted_keys(text)
    version = found.pop("version", None)
    if version != 1:
        given = "missing" if version is None else brief(version)
        raise ValueError(f"version is {given}: begin the file with `version = 1`, with no quotes")
    units = found.pop("units", None)
    if units not in (None, *MILLIMETRES_IN):
        raise ValueError(f'units must be "mm", "m" or "in", not {brief(units)}')
    known = readers(found, units)
    for key in found:
        if key.endswith(".units"):
            raise ValueError("units must stand at the top of the file, above the first [table]")
        if key not in known:
            raise ValueError(f"{brief(key)} is an unknown key; `hanoi robot rig` shows them all")
    _check_complete(found, kind)

    wanted = {field.name for field in fields(kind)}
    values = {}
    for key, read in known.items():
        if key not in found:
            continue
        try:
            value = read(found[key])  # A key for another driver must be right too.
        except ValueError as error:
            raise ValueError(f"{key} {error}") from None
        name = key.replace(".", "_")
        if name in wanted:
            values[name] = value
    rig = kind(**values)
    _check_disks(rig)
    _check_units(rig, units)
    return rig


def _dotted_keys(text: str) -> dict[str, Any]:
    """Returns the file's values, under names such as "pegs.height"."""
    if len(text) > _LONGEST_FILE:
        raise ValueError(f"it is longer than the limit of {_LONGEST_FILE:,} characters")
    if long_key := _LONG_KEY.search(text):
        line = text.count("\n", 0, long_key.start()) + 1
        raise ValueError(f"line {line} has a key with too many dots: no key has more than one")
    found = {}
    for name, table in tomllib.loads(text).items():
        if isinstance(table, dict):
            found.update({f"{name}.{key}": value for key, value in table.items()})
        else:
            found[name] = table
    return found


def _check_complete(found: dict[str, Any], kind: type[Rig]) -> None:
    for field in fields(kind):
        key = field.name.replace("_", ".", 1)
        if key in found:
            continue
        if field.default is MISSING:
            raise ValueError(f"{key} is missing; `hanoi robot rig` shows every key")
        if key in _ONLY_WITH_PEGS and found.keys() & _ONLY_WITH_PEGS:
            keys = ", ".join(_ONLY_WITH_PEGS)
            raise ValueError(f"{key} is missing; for blocks with no pegs, leave out all of {keys}")


def _check_disks(rig: Rig) -> None:
    diameters = list(rig.disks_diameters)
    if not rig.has_pegs:
        if diameters != sorted(diameters):
            raise ValueError("disks.diameters must rise or stay equal from disk 1, the smallest")
        return
    if diameters != sorted(set(diameters)):
        raise ValueError("disks.diameters must rise from disk 1, the smallest")
    if not rig.pegs_diameter < rig.disks_hole < diameters[0]:
        raise ValueError(
            f"disks.hole ({rig.disks_hole:g} mm) must be wider than pegs.diameter "
            f"({rig.pegs_diameter:g} mm) and narrower than disk 1 ({diameters[0]:g} mm)"
        )


def _check_units(rig: Rig, units: str | None) -> None:
    widest = rig.disks_diameters[-1]
    if units is None and max(rig.height, widest) < _SMALLEST_BOARD:
        raise ValueError(
            f"a board that is {rig.height:g} high, with disks up to {widest:g} wide, is too "
            f"small to be in millimetres: {ASK_FOR_UNITS}"
        )
    if units == "m" and max(rig.height, widest) > _LARGEST_BOARD:
        raise ValueError(
            f"a board that is {rig.height / 1000:g} high, with disks up to {widest / 1000:g} wide, "
            "is too large to be in metres: correct `units`, or the lengths"
        )
