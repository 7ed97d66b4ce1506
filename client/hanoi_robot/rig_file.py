"""Reading a rig from TOML. No length has a default, which could crash a machine."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any

from hanoi_core import InvalidInputError
from hanoi_core.support.words import brief
from hanoi_robot.rig import Rig
from hanoi_robot.rig_keys import READERS, read_key

_VERSION = 1
_LONGEST_FILE = 1_000_000
_OPTIONAL = {"motion.frame", "limits.x", "limits.y", "limits.z", "serial.marlin_homing"}
_ONLY_WITH_PEGS = ("pegs.height", "pegs.diameter", "disks.hole")


def built_in_text() -> str:
    return files("hanoi_robot").joinpath("rig.toml").read_text(encoding="utf-8")


def load_rig(path: Path | None) -> Rig:
    """The rig in `path`, or the built-in one."""
    if path is None:
        return _parse(built_in_text())
    try:
        with path.open(encoding="utf-8-sig") as file:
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
    found = _dotted(tomllib.loads(text))
    if "version" not in found:
        raise ValueError(f"version is missing: begin the file with `version = {_VERSION}`")
    if (version := found.pop("version")) != _VERSION:
        hint = ", with no quotes round the number" * isinstance(version, str)
        raise ValueError(
            f"version is {brief(version)}; this program reads only `version = {_VERSION}`{hint}"
        )
    _check_keys(found)
    values = {}
    for key in filter(found.__contains__, READERS):
        try:
            values[key.replace(".", "_")] = read_key(key, found)
        except ValueError as error:
            raise ValueError(f"{key} {error}") from None
    rig = Rig(**values)
    _check_sizes(rig)
    return rig


def _check_keys(found: dict[str, Any]) -> None:
    for key in found:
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
            f"disks.hole ({rig.disks_hole:g}) must be wider than pegs.diameter "
            f"({rig.pegs_diameter:g}) and narrower than disk 1 ({rig.disks_diameters[0]:g})"
        )
