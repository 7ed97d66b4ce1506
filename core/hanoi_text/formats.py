"""The table of formats."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from hanoi_text.encoders import Encoder, Lines, Packed, Pairs, Request
from hanoi_text.tables import ArrowStream, Parquet


class Format(NamedTuple):
    media_type: str
    ending: str
    encoder: Callable[[Request], Encoder]
    # A table needs pyarrow, whose version its bytes depend on. Only writing it tells its size.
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

# The commands, the HTTP routes and the page all take their formats from here.
FORMATS = {
    "text": Format("text/plain", ".txt", _TEXT),
    "csv": Format("text/csv", ".csv", _CSV),
    "jsonl": Format("application/x-ndjson", ".jsonl", _JSONL),
    "pairs": Format("text/plain", ".txt", Pairs),
    "packed": Format("application/octet-stream", ".bin", Packed),
    "arrow": Format("application/vnd.apache.arrow.stream", ".arrows", ArrowStream, is_table=True),
    "parquet": Format("application/vnd.apache.parquet", ".parquet", Parquet, is_table=True),
}


def available_formats() -> dict[str, Format]:
    """The formats that this installation can write."""
    return {name: f for name, f in FORMATS.items() if not f.is_table or find_spec("pyarrow")}
