"""Arrow, Parquet and `hanoi export`, at 64 disks from move 2^63."""

import shutil
import socket
import time
from contextlib import ExitStack

import duckdb

from hanoi_api.transport.address import parse_address
from hanoi_core import solve
from hanoi_text import format_moves
from tests.benchmarks.measuring import (
    MIDDLE,
    amount,
    amounts,
    compare,
    comparisons,
    cpu_seconds,
    mib,
    python,
    quietly,
    rate,
    seconds,
)
from tests.support.processes import HANOI, Server, hanoi, wait_until
from tests.support.web import WITH_HTTP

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
    compare("`export`, two workers", export(2), "one worker", export(1), "≥ 1.6x", rounds=3)

    amounts("Tables: size, memory and checks")
    share = 100 * ours.stat().st_size / theirs.stat().st_size
    amount("our Parquet file, beside DuckDB's", share, "%", "< 100")
    amount("Parquet, for a million moves", ours.stat().st_size / 2**24 * 1000, "kB")
    for name in ("parquet", "arrow"):
        command = ["moves", 64, "--format", name, "-o", "/dev/null", *RANGE]
        [small], [large] = (python(PEAK, *command, count) for count in (10**8, 10**9))
        amount(f"growth from 10^8 to 10^9 moves, `{name}`", large - small, "MiB", "< 16")

    for name in ("parquet", "csv"):
        check_again(folder / "parts", name)
    stalled("500 disks on 4 pegs", "disks=500&pegs=4")
    stalled("10,000 disks on 6 pegs, with levels", "disks=10000&pegs=6&levels")


def check_again(folder, name):
    def export():
        hanoi("export", 64, folder, *RANGE, count, "--format", name).check_returncode()

    count = 2**29 if name == "parquet" else 2**26
    written, checked = seconds(export), seconds(export)
    shutil.rmtree(folder)
    share = 100 * checked / written
    amount(f"checking a finished `{name}` export, beside writing it", share, "%", "< 50")


def stalled(name, puzzle, readers=255):
    """The target is the sizing rule's, for a server with HTTP."""
    with Server(*WITH_HTTP) as server, ExitStack() as stack:

        def is_idle():
            before = cpu_seconds(server.process.pid)
            time.sleep(1)
            return cpu_seconds(server.process.pid) - before < 0.05

        for first in range(1, readers + 1):  # Equal downloads would all come from the cache.
            path = f"/v1/moves?{puzzle}&first={first}&count=1e9&format=parquet"
            reader = stack.enter_context(socket.socket())
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)  # It stalls sooner.
            reader.connect(parse_address(server.http_address))
            reader.sendall(f"GET {path} HTTP/1.1\r\nHost: test\r\n\r\n".encode())
        wait_until(is_idle, seconds=500)
        # A download that had ended, or had fitted into the sockets' buffers, would prove nothing.
        assert server.metric("hanoi_open_streams") == readers
        peak = mib(server.process.pid, "VmHWM")
    amount(f"a server with {readers} stalled Parquet downloads: {name}", peak, "MiB", "< 900")
