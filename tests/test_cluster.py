"""examples/cluster.py on a real Dask cluster on loopback, read back by DuckDB."""

import json
import os
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.oracles import recursive
from tests.support.processes import ROOT, free_port, wait_until

pytestmark = pytest.mark.slow
PYTHON = ROOT / ".tools/readers/bin/python"
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT / "core")}
QUERY = """import duckdb, json, sys
duckdb.sql("SET enable_progress_bar = false")  # it goes to stdout, once a query takes 2 s
print(json.dumps(duckdb.sql(sys.argv[1]).fetchall()))"""


@pytest.fixture(autouse=True)
def _dask():
    if not PYTHON.with_name("dask").exists():
        pytest.skip("Dask and DuckDB are missing: run .ci/tools")


@contextmanager
def running(*arguments):
    command = [PYTHON, *map(str, arguments)]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def example(*arguments):
    with running(ROOT / "examples/cluster.py", *arguments) as process:
        return process.communicate(timeout=120)[0]


def query(sql, folder):
    sql = sql.replace("FROM parts", f"FROM '{folder}/*.parquet'")
    return json.loads(subprocess.check_output([PYTHON, "-c", QUERY, sql]))


def test_a_killed_worker_and_a_lost_part_cost_no_row(tmp_path):
    folder, port, count = tmp_path / "moves", free_port(), 40_000_000
    first, address = 2**63 - count // 2, f"tcp://127.0.0.1:{port}"
    job = [folder, "--disks", 64, "--first", first, "--count", count, "--parts", 8]
    on_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def worker():
            flags = ["--no-nanny", "--nthreads", 1, *on_loopback]
            return stack.enter_context(running("-m", "dask", "worker", address, *flags))

        stack.enter_context(running("-m", "dask", "scheduler", "--port", port, *on_loopback))
        victim = worker()
        run = stack.enter_context(
            running(ROOT / "examples/cluster.py", *job, "--scheduler", address)
        )
        wait_until(lambda: any(folder.glob(".*.partial")), seconds=90)
        victim.kill()
        assert len(list(folder.glob("*.parquet"))) < 8
        worker()
        assert "Wrote 8 of the 8" in run.communicate(timeout=120)[0]

    lost, *others = sorted(folder.glob("*.parquet"))
    lost.unlink()
    before = [part.stat().st_mtime_ns for part in others]
    assert "Wrote 1 of the 8" in example(*job)
    assert [part.stat().st_mtime_ns for part in others] == before
    assert len(list(folder.iterdir())) == 8 + 1

    # The textbook formula, whose pegs 0, 1 and 2 are our 1, 3 and 2 for an even number of disks.
    right = """disk = bit_count(xor(number, number - 1))
        AND source = [1, 3, 2][((number & (number - 1)) % 3)::INT + 1]
        AND target = [1, 3, 2][(((number | (number - 1)) % 3 + 1) % 3)::INT + 1]"""
    facts = f"SELECT min(number), max(number), sum(number), count_if({right}), count(*) FROM parts"
    last = first + count - 1
    assert query(facts, folder) == [[first, last, (first + last) * count // 2, count, count]]
    assert sum(part.stat().st_size for part in folder.iterdir()) < count / 10


def test_past_2_to_the_64_it_writes_offsets_and_keeps_other_jobs_out(tmp_path):
    # After its largest disk has moved, a tower of 66 begins as one of 65 does, from peg 2.
    example(tmp_path, "--disks", 66, "--first", 2**65 + 1, "--count", 100, "--parts", 3)
    pegs = {1: 2, 2: 1, 3: 3}
    expected = [
        [offset, move[-3], pegs[move[-2]], pegs[move[-1]]]
        for offset, move in zip(range(100), recursive(65), strict=False)
    ]
    assert query("SELECT * FROM parts ORDER BY 1", tmp_path) == expected
    assert json.loads((tmp_path / "_range.json").read_text())["first"] == str(2**65 + 1)
    assert example(tmp_path, "--disks", 5) == ""
    assert len(list(tmp_path.iterdir())) == 3 + 1
