"""Reading a rig from TOML. Every length must be given, since a default could crash a machine."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from hanoi_core import InvalidInputError
from hanoi_core.support.words import brief
from hanoi_robot.rig import Rig
from hanoi_robot.rig_keys import READERS, read_key

BUILT_IN_RIG = Path(__file__).with_name("rig.toml")
_VERSION = 1
_LONGEST_FILE = 1_000_000
_OPTIONAL = {"motion.frame", "limits.x", "limits.y", "limits.z", "serial.marlin_homing"}
_ONLY_WITH_PEGS = ("pegs.height", "pegs.diameter", "disks.hole")
_MILLIMETRES_IN = {"mm": 1.0, "in": 25.4}
_TOO_SMALL = 20  # millimetres: no real board is both this low and this narrow
# tomllib's memory grows with the square of the parts in a dotted key, so refuse a long one.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){12}""")


def load_rig(path: str | os.PathLike[str]) -> Rig:
    """The rig in a TOML file, converted to millimetres. `hanoi robot rig` prints one to edit."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(_LONGEST_FILE + 1)
        return _parse(text)
    except OSError as error:
        raise InvalidInputError(f"cannot read the rig {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InvalidInputError(f"the rig {path} is not UTF-8 text: save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = str(error)
        if line := re.search(r"at line ([0-9]+)", cause):  # quoted, it shows an invisible character
            cause += ": " + brief(text.split("\n")[int(line[1]) - 1], 100)
        raise InvalidInputError(f"the rig {path} is not valid TOML: {cause}") from None
    except ValueError as error:
        raise InvalidInputError(f"the rig {path}: {error}") from None


def _parse(text: str) -> Rig:
    if len(text) > _LONGEST_FILE:
        raise ValueError(f"it is longer than the limit of {_LONGEST_FILE:,} characters")
    if long_key := _LONG_KEY.search(text):
        line = text.count("\n", 0, long_key.start()) + 1
        raise ValueError(f"line {line} has a key with too many dots: no key has more than one")
    found = _dotted(tomllib.loads(text))
    if "version" not in found:
        raise ValueError(f"version is missing: begin the file with `version = {_VERSION}`")
    if (version := found.pop("version")) != _VERSION:
        hint = ", with no quotes round the number" * isinstance(version, str)
        raise ValueError(
            f"version is {brief(version)}; this program reads only `version = {_VERSION}`{hint}"
        )
    units = found.pop("units", None)
    if units not in (None, *_MILLIMETRES_IN):
        raise ValueError(f'units must be "mm" or "in", not {brief(units)}')
    _check_keys(found)
    values = {}
    for key in filter(found.__contains__, READERS):
        try:
            values[key.replace(".", "_")] = read_key(key, found, _MILLIMETRES_IN[units or "mm"])
        except ValueError as error:
            raise ValueError(f"{key} {error}") from None
    rig = Rig(**values)
    _check_sizes(rig)
    if not units and max(rig.height, rig.disks_diameters[-1]) < _TOO_SMALL:
        raise ValueError(
            f"a board that is {rig.height:g} high, with disks up to {rig.disks_diameters[-1]:g} "
            'wide, is too small to be in millimetres: put `units = "in"` or `units = "mm"` at the '
            "top of the file"
        )
    return rig


def _check_keys(found: dict[str, Any]) -> None:
    for key in found:
        if key.endswith(".units"):
            raise ValueError("units must stand at the top of the file, above the first [table]")
        if key not in READERS:
            raise ValueError(f"{brief(key)} is an unknown key; `hanoi robot rig` shows them all")
    for key in READERS:
        if key in found or key in _OPTIONAL:
            continue
        if key not in _ONLY_WITH_PEGS:
            raise ValueError(f"{key} is missing; `hanoi robot rig` shows every key")
        if found.keys() & _ONLY_WITH_PEGS:
            raise ValueError(
                f"{key} is missing; for blocks with no pegs, leave out all of "
                f"{', '.join(_ONLY_WITH_PEGS)}"
            )


def _dotted(document: dict[str, Any]) -> dict[str, Any]:
    found = {}
    for name, table in document.items():
        if isinstance(table, dict) and table:
            found.update({f"{name}.{key}": value for key, value in table.items()})
        elif not any(key.startswith(f"{name}.") for key in READERS):
            found[name] = table
    return found


def _check_sizes(rig: Rig) -> None:
    if not rig.has_pegs:
        if list(rig.disks_diameters) != sorted(rig.disks_diameters):
            raise ValueError("disks.diameters must rise or stay equal from disk 1, the smallest")
        return
    if list(rig.disks_diameters) != sorted(set(rig.disks_diameters)):
        raise ValueError("disks.diameters must rise from disk 1, the smallest")
    if not rig.pegs_diameter < rig.disks_hole < rig.disks_diameters[0]:
        raise ValueError(
            f"disks.hole ({rig.disks_hole:g} mm) must be wider than pegs.diameter "
            f"({rig.pegs_diameter:g} mm) and narrower than disk 1 ({rig.disks_diameters[0]:g} mm)"
        )
