"""Write a range of moves as Parquet parts, on Dask.

    pip install 'dask[distributed]' pyarrow
    python examples/cluster.py moves/ --disks 64 --first 9223372036854775808 --count 100000000

It starts local processes, unless --scheduler gives an address such as tcp://host:8786. Workers
elsewhere need the same hanoi-stream and pyarrow, and must see the folder under the same path.
A part gets its name only when it is whole, so after a failure, run the same command again.

No Parquet integer holds a number from 2^64 on. A range that goes so far has an `offset` column
in place of `number`: add the `first` that is in _range.json.
"""

import argparse
import json
import os
import sys
import uuid
from pathlib import Path

import pyarrow
import pyarrow.parquet
from distributed import Client

from hanoi_core import Block, HanoiError, Solution, solve


def write_part(solution: Solution, first: int, last: int, origin: int, path: Path) -> None:
    """Holds one block at a time. The moves are counted from `origin`."""
    counter = "offset" if origin else "number"
    types = {counter: "uint64", "disk": "uint16", "source": "uint8", "target": "uint8"}
    schema = pyarrow.schema(types)
    # A name of its own, since a worker that was given up for lost may still be writing.
    partial = path.with_name(f".{path.stem}.{uuid.uuid4().hex}.partial")
    with partial.open("wb") as file:
        with pyarrow.parquet.ParquetWriter(
            file,
            schema,
            compression="zstd",
            use_dictionary=["disk", "source", "target"],
            column_encoding={counter: "DELTA_BINARY_PACKED"},
        ) as writer:
            for block in solution.blocks(first, last, with_disks=True):
                columns = Block(block.first - origin, block.packed, block.disks).columns()
                writer.write(pyarrow.table(list(columns.values()), schema=schema))
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def claim(folder: Path, job: dict[str, object]) -> None:
    """Parts of two different jobs must never share a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / "_range.json"
    if not record.exists():
        record.write_text(json.dumps(job))
    elif record.read_text() != json.dumps(job):
        sys.exit(f"{folder} holds the parts of another job: {record.read_text()}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--disks", type=int, default=24)
    parser.add_argument("--pegs", type=int, default=3)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--count", type=int, help="by default, all the rest")
    parser.add_argument("--parts", type=int, default=16)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    options = parser.parse_args()

    folder, first = options.folder.resolve(), options.first
    try:
        solution = solve(options.disks, pegs=options.pegs)
        last = solution.total_moves
        if options.count is not None:
            last = min(last, first + options.count - 1)
        shards = solution.shards(options.parts, first, last)
    except HanoiError as error:
        parser.error(str(error))
    if last - first >= 2**63:
        parser.error("no disk holds so many moves: give a --count")
    puzzle = {"disks": options.disks, "pegs": options.pegs}
    claim(folder, {**puzzle, "first": str(first), "last": str(last), "parts": options.parts})

    origin = first if last >= 2**64 else 0
    parts = {folder / f"part-{index:07}.parquet": ends for index, ends in enumerate(shards, 1)}
    missing = {path: ends for path, ends in parts.items() if not path.exists()}
    local = {} if options.scheduler else {"dashboard_address": None}
    with Client(options.scheduler, **local) as client:
        client.gather(
            [
                client.submit(write_part, solution, *ends, origin, path, pure=False)
                for path, ends in missing.items()
            ]
        )
    for abandoned in folder.glob(".part-*.partial"):
        abandoned.unlink(missing_ok=True)
    print(f"Wrote {len(missing)} of the {len(parts)} parts in {folder}")


if __name__ == "__main__":
    main()
