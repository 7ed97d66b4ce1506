"""Reading a rig from TOML. The file must give every length: a default could crash a machine."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from hanoi_core import InvalidInputError
from hanoi_robot.rig import Rig
from hanoi_robot.rig_keys import readers
from hanoi_support.words import brief

SomeRig = TypeVar("SomeRig", bound=Rig)

BUILT_IN_RIG = Path(__file__).with_name("rig.toml")
_LONGEST_FILE = 1_000_000
_OPTIONAL = {"motion.frame", "limits.x", "limits.y", "limits.z", "serial.marlin_homing"}
_ONLY_WITH_PEGS = ("pegs.height", "pegs.diameter", "disks.hole")
_MILLIMETRES_IN = {"mm": 1.0, "in": 25.4}
_TOO_SMALL = 20  # millimetres: no real board is both this low and this narrow
# tomllib's memory grows with the square of the parts in a dotted key, so refuse a long one.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){12}""")


def load_rig(path: str | os.PathLike[str]) -> Rig:
    """The rig in a TOML file, converted to millimetres. `hanoi robot rig` prints one to edit."""
    return read_rig(path, Rig)


def read_rig(path: str | os.PathLike[str], kind: type[SomeRig]) -> SomeRig:
    """Reads a rig for the driver that takes this `kind`."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(_LONGEST_FILE + 1)
        return _parse(text, kind)
    except OSError as error:
        raise InvalidInputError(f"cannot read the rig {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InvalidInputError(f"the rig {path} is not UTF-8 text: save it as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        cause = str(error)
        if line := re.search(r"at line ([0-9]+)", cause):  # quoting shows invisible characters
            cause += ": " + brief(text.split("\n")[int(line[1]) - 1], 100)
        raise InvalidInputError(f"the rig {path} is not valid TOML: {cause}") from None
    except ValueError as error:
        raise InvalidInputError(f"the rig {path}: {error}") from None


def _parse(text: str, kind: type[SomeRig]) -> SomeRig:
    found = _dotted_keys(text)
    if (version := found.pop("version", None)) != 1:
        given = "missing" if version is None else brief(version)
        raise ValueError(f"version is {given}: begin the file with `version = 1`, with no quotes")
    if (units := found.pop("units", None)) not in (None, *_MILLIMETRES_IN):
        raise ValueError(f'units must be "mm" or "in", not {brief(units)}')
    known = readers(found, _MILLIMETRES_IN[units or "mm"])
    for key in found:
        if key.endswith(".units"):
            raise ValueError("units must stand at the top of the file, above the first [table]")
        if key not in known:
            raise ValueError(f"{brief(key)} is an unknown key; `hanoi robot rig` shows them all")
    values = {}
    for key, read in known.items():
        if key in found:
            try:
                values[key.replace(".", "_")] = read(found[key])
            except ValueError as error:
                raise ValueError(f"{key} {error}") from None
        elif key not in (*_OPTIONAL, *_ONLY_WITH_PEGS):
            raise ValueError(f"{key} is missing; `hanoi robot rig` shows every key")
        elif key in _ONLY_WITH_PEGS and found.keys() & _ONLY_WITH_PEGS:
            keys = ", ".join(_ONLY_WITH_PEGS)
            raise ValueError(f"{key} is missing; for blocks with no pegs, leave out all of {keys}")
    _check_sizes(rig := kind(**values), has_units=units is not None)
    return rig


def _dotted_keys(text: str) -> dict[str, Any]:
    """The file's values, under names such as "pegs.height"."""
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


def _check_sizes(rig: Rig, has_units: bool) -> None:
    diameters = list(rig.disks_diameters)
    if diameters != sorted(set(diameters) if rig.has_pegs else diameters):
        rule = "rise" if rig.has_pegs else "rise or stay equal"
        raise ValueError(f"disks.diameters must {rule} from disk 1, the smallest")
    if rig.has_pegs and not rig.pegs_diameter < rig.disks_hole < diameters[0]:
        raise ValueError(
            f"disks.hole ({rig.disks_hole:g} mm) must be wider than pegs.diameter "
            f"({rig.pegs_diameter:g} mm) and narrower than disk 1 ({diameters[0]:g} mm)"
        )
    if not has_units and max(rig.height, diameters[-1]) < _TOO_SMALL:
        raise ValueError(
            f"a board that is {rig.height:g} high, with disks up to {diameters[-1]:g} wide, is too "
            'small to be in millimetres: put `units = "in"` or `units = "mm"` at the top'
        )
