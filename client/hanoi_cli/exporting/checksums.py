"""The CRC-32 of each part, kept as an SFV file: a line for each part, with its name and sum.

A line that a crash has lost or torn does no harm. Its part is then made again.
"""

import re
import zlib
from pathlib import Path

from hanoi_support.durable import drafting

CHECKSUMS = "_checksums.sfv"

# The checksum of each part, by its name.
Checksums = dict[str, int]

_LINE = re.compile(r"^(\S+) ([0-9A-F]{8})$", re.MULTILINE)
_READ_BYTES = 1 << 18  # This much stays in the processor's cache.


def checksum_of(path: Path) -> int:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while data := file.read(_READ_BYTES):
            checksum = zlib.crc32(data, checksum)
    return checksum


def read_checksums(folder: Path) -> Checksums:
    """Returns the recorded checksums. If a part has several, its last one counts."""
    path = folder / CHECKSUMS
    text = path.read_text("latin-1") if path.exists() else ""
    return {name: int(digits, 16) for name, digits in _LINE.findall(text)}


def add_checksum(folder: Path, name: str, checksum: int) -> None:
    with (folder / CHECKSUMS).open("a") as file:
        file.write(_line(name, checksum))


def write_checksums(folder: Path, checksums: Checksums) -> None:
    with drafting(folder / CHECKSUMS, force=True, hidden=True) as draft:
        draft.write_text("".join(_line(name, checksums[name]) for name in sorted(checksums)))


def _line(name: str, checksum: int) -> str:
    return f"{name} {checksum:08X}\n"
