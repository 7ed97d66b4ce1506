"""Checks a part in a folder of version 1, which has no checksums.

Its tables may come from another pyarrow, so their bytes need not be the ones that we would write.
"""

import os
from dataclasses import replace
from pathlib import Path

from hanoi_cli.resuming import holds
from hanoi_text.moves_file import Listing, MovesFile


def looks_whole(path: Path, file: MovesFile) -> bool:
    """Returns whether a part begins and ends with the moves of `file`."""
    if file.form.is_table:
        return _table_looks_whole(path, file)
    # Moves with no numbers repeat, so their ends prove nothing. But they are quick to make.
    if not file.encoder().numbered or file.last < file.first:
        return holds(path, file)
    head = b"".join(Listing(replace(file, last=file.first)))
    *_, tail = Listing(replace(file, first=file.last))
    if path.stat().st_size < max(file.least_bytes(), len(tail)):
        return False
    with path.open("rb") as saved:
        found_head = saved.read(len(head))
        saved.seek(-len(tail), os.SEEK_END)
        return found_head == head and saved.read() == tail


def _table_looks_whole(path: Path, file: MovesFile) -> bool:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        with pa.memory_map(os.fsencode(path)) as source:
            if file.form.has_index:  # Of the formats in version 1, only Parquet has one.
                parquet = ParquetFile(source)
                rows = parquet.metadata.num_rows
                start = next(parquet.iter_batches(batch_size=1), None)
            else:
                start = pa.ipc.open_stream(source).read_all()
                rows = len(start)
            if rows != file.last - file.first + 1:
                return False
            return not start or str(start["number"][0].as_py()) == str(file.first)
    except (pa.ArrowException, OSError, KeyError):
        return False
