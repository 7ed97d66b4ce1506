"""Checks a part in a folder of version 1, which has no checksums.

Its tables may come from another pyarrow, so their bytes need not be the ones that we would write.
"""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from hanoi_cli.resuming import holds
from hanoi_text.moves_file import Listing, MovesFile

_Row = dict[str, object]


def looks_whole(path: Path, file: MovesFile) -> bool:
    """Returns whether a part begins and ends with the moves of `file`."""
    if file.form.is_table:
        return _table_looks_whole(path, file)
    # Moves with no numbers repeat, so their ends prove nothing. But they are quick to make.
    if not file.encoder().numbered or not file.moves:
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

    try:
        with pa.memory_map(os.fsencode(path)) as source:
            rows, ends = _rows_and_ends(source, file)
    except (pa.ArrowException, OSError):
        return False
    if rows != file.moves:
        return False
    return not rows or ends == [_row(file, file.first), _row(file, file.last)]


def _row(file: MovesFile, number: int) -> _Row:
    """Returns the row that the file should have for a move."""
    import pyarrow as pa

    one_move = replace(file, first=number, last=number, format="arrow")
    table = pa.ipc.open_stream(b"".join(Listing(one_move))).read_all()
    return dict(table.to_pylist()[0])


def _rows_and_ends(source: Any, file: MovesFile) -> tuple[int, list[_Row]]:
    """Returns how many rows a table has, and its first and last row."""
    from pyarrow.ipc import open_stream
    from pyarrow.parquet import ParquetFile

    if file.form.has_index:  # Of the formats in version 1, only Parquet has one.
        parquet = ParquetFile(source)
        rows = parquet.metadata.num_rows
        if not rows:
            return 0, []
        start = next(parquet.iter_batches(batch_size=1))
        end = parquet.read_row_group(parquet.num_row_groups - 1)
    else:
        start = end = open_stream(source).read_all()
        rows = len(start)
    return rows, start[:1].to_pylist() + end[-1:].to_pylist()
