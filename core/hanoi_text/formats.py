"""The table of formats. Other code asks a format's row what it needs to know, never its name."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from hanoi_text.encoders import Encoder, Lines, Packed, Pairs, Request
from hanoi_text.tables import ArrowStream, Feather, Parquet


class Format(NamedTuple):
    """How one format is written, and what is true of its files."""

    media_type: str
    # The ending of the files that we name. For `-o`, a dot and the format's name also choose it.
    ending: str
    encoder: Callable[[Request], Encoder]
    # A listing from move 1 begins with this text, by which it is recognised.
    beginning: str = ""
    has_header: bool = False
    has_levels: bool = True
    # The file ends with an index, which its writer holds in memory. No start of it is readable.
    has_index: bool = False
    is_binary: bool = False
    # Each move is one byte, so the size is known, and a read can begin at any byte.
    is_one_byte_a_move: bool = False
    # A sample says nothing of the file's size, and the bytes are few but slow to make.
    is_compressed: bool = False
    # Every release writes the same bytes.
    is_fixed: bool = True
    # The format has typed columns, and needs pyarrow.
    is_table: bool = False


_TEXT = partial(
    Lines,
    "{number}: disk {disk} from {source_name} to {target_name}\n",
    "{number}: disk {disk} from {source_name} (level {pick_level}) "
    "to {target_name} (level {place_level})\n",
)
_CSV = partial(
    Lines,
    "{number},{disk},{source},{target}\n",
    "{number},{disk},{source},{target},{pick_level},{place_level}\n",
    titled=True,
)
_JSONL = partial(
    Lines,
    '{{"number": "{number}", "disk": {disk}, "source": {source}, "target": {target}}}\n',
    '{{"number": "{number}", "disk": {disk}, "source": {source}, "target": {target}, '
    '"pick_level": {pick_level}, "place_level": {place_level}}}\n',
)
# A table's bytes depend on the version of pyarrow.
_table = partial(Format, is_table=True, is_binary=True, is_fixed=False)

# The commands, the HTTP routes and the page all take their formats from here.
FORMATS = {
    "text": Format("text/plain", ".txt", _TEXT, beginning="1: disk ", is_fixed=False),
    "csv": Format("text/csv", ".csv", _CSV, beginning="number,", has_header=True),
    "jsonl": Format("application/x-ndjson", ".jsonl", _JSONL, beginning='{"number"'),
    "pairs": Format("text/plain", ".txt", Pairs, has_levels=False),
    "packed": Format(
        "application/octet-stream",
        ".bin",
        Packed,
        has_levels=False,
        is_binary=True,
        is_one_byte_a_move=True,
    ),
    "arrow": _table("application/vnd.apache.arrow.stream", ".arrows", ArrowStream),
    "feather": _table("application/vnd.apache.arrow.file", ".arrow", Feather, has_index=True),
    "parquet": _table(
        "application/vnd.apache.parquet", ".parquet", Parquet, has_index=True, is_compressed=True
    ),
}


def available_formats() -> dict[str, Format]:
    """Returns the formats that this installation can write."""
    has_pyarrow = find_spec("pyarrow") is not None
    return {name: form for name, form in FORMATS.items() if has_pyarrow or not form.is_table}


def format_for_ending(ending: str) -> str | None:
    """Returns the name of the format that a file's ending stands for, if there is one.

    >>> [format_for_ending(ending) for ending in (".CSV", ".arrow", ".feather", ".gz")]
    ['csv', 'feather', 'feather', None]
    """
    ending = ending.lower()
    for name, form in FORMATS.items():
        if ending == form.ending:
            return name
    name = ending.removeprefix(".")
    return name if name in FORMATS else None
