"""`hanoi export` on a real Dask cluster on loopback, read back by DuckDB."""

import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.support.processes import HANOI, free_port, hanoi, wait_until

pytest.importorskip("distributed")
duckdb = pytest.importorskip("duckdb")
pytestmark = pytest.mark.slow
DASK = [sys.executable, "-m", "dask"]
TALKING = {"stderr": subprocess.PIPE, "text": True}
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def start():
    """Starts a process, which is killed after the test."""
    with ExitStack() as stack:

        def started(*command, **options):
            process = stack.enter_context(subprocess.Popen(list(map(str, command)), **options))
            stack.callback(process.kill)
            return process

        yield started


class Cluster:
    def __init__(self, start):
        self._start, port = start, free_port()
        self.address = f"tcp://127.0.0.1:{port}"
        self.scheduler = start(*DASK, "scheduler", "--port", port, *ON_LOOPBACK)

    def worker(self):
        flags = ["--no-nanny", "--nthreads", 1, *ON_LOOPBACK]
        return self._start(*DASK, "worker", self.address, *flags)


def test_a_killed_worker_and_a_killed_command_cost_no_row(tmp_path, start, server):
    cluster, count = Cluster(start), 60_000_000
    first, last = 2**63 - count // 2, 2**63 + count // 2 - 1
    folder = tmp_path / "moves"
    job = ["export", 64, folder, "--first", first, "--last", last, "--part-moves", "2e6"]
    job += ["--scheduler", cluster.address]

    def parts():
        return {part.name: part.stat().st_mtime_ns for part in tmp_path.glob("*/*.parquet")}

    victim, command = cluster.worker(), start(HANOI, *job)
    wait_until(lambda: parts() and any(tmp_path.glob("*/.*.partial")), seconds=90)
    victim.kill()
    victim.wait()
    by_victim, second = len(parts()), cluster.worker()
    wait_until(lambda: len(parts()) > by_victim, seconds=90)
    command.kill()
    saved = parts()
    assert len(saved) < 30
    assert not folder.exists()

    assert hanoi(*job, "--server", server.address, timeout=120).returncode == 0
    assert second.poll() is None
    assert parts().items() > saved.items()
    others = {path.name for path in folder.iterdir() if path.suffix != ".parquet"}
    assert (len(parts()), others) == (30, {"_export.json", "_checksums.sfv", "_SUCCESS"})

    # Each row is the move that its place in the folder demands, by the textbook formula. That
    # formula's pegs 0, 1 and 2 are our 1, 3 and 2 for an even number of disks.
    right = f"""number = {first}::UBIGINT + file_index * 2000000 + file_row_number::UBIGINT
        AND disk = bit_count(xor(number, number - 1))
        AND source = [1, 3, 2][((number & (number - 1)) % 3)::INT + 1]
        AND target = [1, 3, 2][(((number | (number - 1)) % 3 + 1) % 3)::INT + 1]"""
    facts = duckdb.sql(f"SELECT count_if({right}), count(*) FROM '{folder}/*.parquet'")
    assert facts.fetchall() == [(count, count)]


@pytest.mark.parametrize("moment", ["while it waits", "while parts finish"])
def test_a_lost_scheduler_is_exit_3(tmp_path, start, moment):
    cluster = Cluster(start)
    job = ["export", 64, tmp_path / "moves", "--count", "1.2e8", "--part-moves", "1e5"]
    command = start(HANOI, *job, "--scheduler", cluster.address, **TALKING)
    assert "no workers" in command.stderr.readline()
    if moment == "while parts finish":
        cluster.worker()
        wait_until(lambda: any(tmp_path.glob("*/part-*")), seconds=90)
    cluster.scheduler.kill()
    stderr = command.communicate(timeout=100)[1]
    assert command.returncode == 3
    assert "Traceback" not in stderr, stderr
    assert "same command" in stderr
    assert not (tmp_path / "moves").exists()


def test_a_lost_workers_finished_parts_are_not_made_again(tmp_path, start):
    def stamps():
        return {part.name: part.stat().st_mtime_ns for part in tmp_path.glob("*/part-*")}

    cluster = Cluster(start)
    job = ["export", 64, tmp_path / "moves", "--count", "8e7", "--part-moves", "2e6"]
    command = start(HANOI, *job, "--scheduler", cluster.address, **TALKING)
    assert "with 40 parts left" in command.stderr.readline()
    victim = cluster.worker()
    wait_until(lambda: len(list(tmp_path.glob("*/part-*"))) >= 20, seconds=90)
    victim.kill()
    assert "no workers" in command.stderr.readline()
    saved = stamps()
    cluster.worker()
    assert command.wait(timeout=90) == 0
    # The few parts of which the command had not yet heard may be made again.
    assert len(saved.items() - stamps().items()) <= 5


def test_a_job_never_writes_into_the_folder_of_another(tmp_path, start):
    cluster, folder = Cluster(start), tmp_path / "moves"
    job = ["export", 5, folder, "--format", "csv", "--scheduler", cluster.address]
    first = start(HANOI, *job, "--first", 9, **TALKING)
    assert "no workers" in first.stderr.readline()
    [partial] = tmp_path.iterdir()
    shutil.rmtree(partial)
    second = start(HANOI, *job, **TALKING)
    assert "no workers" in second.stderr.readline()
    cluster.worker()
    assert "a worker cannot see" in first.communicate(timeout=60)[1]
    assert (first.returncode, second.wait(timeout=60)) == (2, 0)
    assert (folder / "part-000001.csv").read_text() == hanoi("moves", 5, "--format", "csv").stdout


def test_a_scheduler_that_is_not_there_leaves_no_folder(tmp_path):
    with socket.socket() as nobody:
        nobody.bind(("127.0.0.1", 0))
        absent = f"tcp://127.0.0.1:{nobody.getsockname()[1]}"
        for address, code in ((absent, 3), ("nonsense://127.0.0.1:x", 2)):
            assert hanoi("export", 3, tmp_path / "moves", "--scheduler", address).returncode == code
    assert not list(tmp_path.iterdir())
