"""Arrow, Parquet and `hanoi export`, at 64 disks from move 2^63."""

import shutil

import duckdb

from hanoi_core import solve
from hanoi_text import format_moves
from tests.benchmarks.measuring import (
    MIDDLE,
    amount,
    amounts,
    compare,
    comparisons,
    python,
    quietly,
    rate,
)
from tests.support.processes import HANOI, hanoi

RANGE = ["--first", MIDDLE, "--count"]
# The textbook formula, whose pegs 0, 1 and 2 are our 1, 3 and 2 for an even number of disks.
FORMULA = """COPY (
    SELECT number, bit_count(xor(number, number - 1))::USMALLINT AS disk,
        [1, 3, 2][((number & (number - 1)) % 3)::INT + 1]::UTINYINT AS source,
        [1, 3, 2][(((number | (number - 1)) % 3 + 1) % 3)::INT + 1]::UTINYINT AS target
    FROM (SELECT {first}::UBIGINT + range::UBIGINT AS number FROM range({count}))
) TO '{path}' (COMPRESSION zstd, PARQUET_VERSION v2)"""
PEAK = """
import sys
from hanoi_cli.main import main
from tests.benchmarks.measuring import mib
main(sys.argv[1:], standalone_mode=False)
print(mib(field="VmHWM"))
"""


def run(folder):
    ours, theirs = folder / "ours.parquet", folder / "theirs.parquet"
    database = duckdb.connect(config={"threads": 1})
    database.sql("SET enable_progress_bar = false")

    def write(count):
        with ours.open("wb") as file:
            file.writelines(format_moves(solve(64), MIDDLE, MIDDLE + count - 1, format="parquet"))

    def copy(count):
        database.sql(FORMULA.format(first=MIDDLE, count=count, path=theirs))

    def stream(name):
        return lambda count: quietly(HANOI, "moves", 64, *RANGE, count, "--format", name)

    def export(workers):
        def work(count):
            hanoi(
                "export", 64, folder / "parts", *RANGE, count, "--workers", workers
            ).check_returncode()
            shutil.rmtree(folder / "parts")

        return rate(2**29, work)

    comparisons("Tables")
    rival = "DuckDB writing the formula's rows, one thread each"
    compare("Parquet, in process", rate(2**24, write), rival, rate(2**24, copy), "≥ 1.5x", rounds=3)
    assert not database.sql(f"FROM '{ours}' EXCEPT FROM '{theirs}' LIMIT 1").fetchall()
    arrow, csv = rate(10**9, stream("arrow")), rate(2 * 10**8, stream("csv"))
    compare("`--format arrow`", arrow, "`--format csv`", csv, "≥ 2x", rounds=3)
    compare("`export`, two workers", export(2), "one worker", export(1), "≥ 1.6x", rounds=1)

    amounts("Tables: size and memory")
    share = 100 * ours.stat().st_size / theirs.stat().st_size
    amount("our Parquet file, beside DuckDB's", share, "%", "< 100")
    amount("Parquet, for a million moves", ours.stat().st_size / 2**24 * 1000, "kB")
    for name in ("parquet", "arrow"):
        command = ["moves", 64, "--format", name, "-o", "/dev/null", *RANGE]
        [small], [large] = (python(PEAK, *command, count) for count in (10**8, 10**9))
        amount(f"growth from 10^8 to 10^9 moves, `{name}`", large - small, "MiB", "< 16")
