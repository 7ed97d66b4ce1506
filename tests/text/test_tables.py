"""`to_arrow` and the formats arrow and parquet, as other people's readers see them."""

import subprocess
import sys

import pytest

from hanoi_client import Client
from hanoi_core import OutOfRangeError, solve
from hanoi_text import format_moves
from hanoi_text.moves_file import MovesFile
from tests.support.oracles import recursive
from tests.support.processes import hanoi

pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")

TABLES = ["arrow", "parquet"]
# A puzzle, a first move and a count.
RANGES = {
    "several batches": ({"disks": 64}, 2**63 - 9, 70_000),
    "up to 2^64 - 1": ({"disks": 65}, 2**64 - 50, 50),
    "up to 2^64": ({"disks": 65}, 2**64 - 50, 51),
    "text from before 2^64": ({"disks": 65}, 2**64 - 40_000, 41_000),
    "one more digit": ({"disks": 80}, 10**20 - 600, 1300),
    "zeros within": ({"disks": 80}, 7 * 10**21 + 5, 100),
    "disk 10,000": ({"disks": 10_000}, 2**9999 - 200, 500),
    "15 pegs": ({"disks": 10_000, "pegs": 15}, 70_000, 3000),
    "cyclic": ({"disks": 64, "rules": "cyclic"}, 2**63, 1000),
    "any board": ({"disks": 4, "start": "4,1/3/2", "goal": "/4,2/3,1"}, 2, 5),
    "empty": ({"disks": 3}, 8, 0),
    "no disks": ({"disks": 0}, 1, 0),
}


def read(data, name):
    if name == "arrow":
        return pa.ipc.open_stream(data).read_all()
    return parquet.ParquetFile(pa.BufferReader(data)).read()


def rows(table):
    return list(zip(*table.to_pydict().values(), strict=True))


def test_a_table_is_the_recursive_solution():
    assert [row[1:] for row in rows(solve(9).to_arrow().read_all())] == list(recursive(9))


@pytest.mark.parametrize("levels", [False, True])
@pytest.mark.parametrize("case", RANGES)
def test_every_table_has_the_steps_and_the_types(case, levels):
    puzzle, first, count = RANGES[case]
    solution, last = solve(**puzzle), first + count - 1
    spell, number = (int, "uint64") if last < 2**64 else (str, "string")
    types = {"number": number, "disk": "uint16", "source": "uint8", "target": "uint8"}
    types |= {"pick_level": "uint16", "place_level": "uint16"} if levels else {}
    table = solution.to_arrow(first, last, levels=levels).read_all()
    assert table.schema == pa.schema([pa.field(*column, False) for column in types.items()])
    assert rows(table) == [(spell(s[0]), *s[1 : len(types)]) for s in solution.steps(first, last)]
    for name in TABLES:
        listing = format_moves(solution, first, last, format=name, levels=levels)
        data = b"".join(listing)
        assert read(data, name) == table
        assert listing.next_move == last + 1
        assert listing.least_bytes <= len(data)


def test_to_arrow_is_lazy_and_small_but_checks_at_the_call():
    batch = next(iter(solve(10_000).to_arrow()))
    assert batch["number"][:2].to_pylist() == ["1", "2"]
    assert next(iter(solve(10_000).to_arrow(2**9999))).nbytes < 1 << 20
    with pytest.raises(OutOfRangeError):
        solve(3).to_arrow(last=8)


@pytest.mark.parametrize("name", TABLES)
def test_the_bytes_depend_on_neither_the_source_nor_the_chunks(server, name):
    ends, options = (2**63 - 77, 2**63 + 1_100_000), {"format": name, "levels": True}
    whole = b"".join(format_moves(solve(64), *ends, **options))
    chunks = list(format_moves(solve(64), *ends, **options, chunk_bytes=1000))
    assert b"".join(chunks) == whole
    assert max(map(len, chunks)) == 1000
    with Client(server.address) as client:
        assert b"".join(format_moves(client.solve(64), *ends, **options)) == whole
        assert client.solve(64).to_arrow(*ends, levels=True).read_all() == read(whole, name)
    file = MovesFile(solve(64), *ends, name, levels=True)
    assert max(file.sizes()) == len(whole)
    for begin in (0, 5, len(whole) - 900):
        assert b"".join(data for data, _ in file.read(begin, begin + 899)) == whole[begin:][:900]


@pytest.mark.parametrize("middle", [2**63, 2**64])
@pytest.mark.slow
def test_data_frames_are_exact_with_their_default_settings(tmp_path, middle):
    duckdb, pandas, polars = map(pytest.importorskip, ("duckdb", "pandas", "polars"))
    file, stream = tmp_path / "m.parquet", tmp_path / "m.arrows"
    for path in (file, stream):
        hanoi("moves", 65, "--first", middle - 5, "--count", 11, "-o", path)

    def reader():
        return solve(65).to_arrow(middle - 5, middle + 5)

    for column in [
        [row[0] for row in duckdb.sql(f"FROM '{file}'").fetchall()],
        [row[0] for row in duckdb.from_arrow(reader()).fetchall()],
        polars.read_parquet(file)["number"].to_list(),
        polars.read_ipc_stream(stream)["number"].to_list(),
        polars.DataFrame(reader())["number"].to_list(),
        pandas.read_parquet(file)["number"].tolist(),
        reader().read_pandas()["number"].tolist(),
    ]:
        assert list(map(str, column)) == [str(middle + offset) for offset in range(-5, 6)]


@pytest.mark.parametrize("name", TABLES)
def test_look_ups_and_shards_are_tables_too(name):
    def table(*arguments):
        return read(hanoi(*arguments, "--format", name, text=False).stdout, name)

    assert rows(table("move", 65, "2^64", 1)) == [(str(2**64), 65, 1, 3), ("1", 1, 1, 3)]
    shard = table("moves", 65, "--first", "2^64-5", "--count", 6, "--shard", "1/2")
    assert shard["number"].to_pylist() == [str(2**64 - n) for n in (5, 4, 3)]


def test_without_pyarrow_the_error_says_how_to_get_it(tmp_path):
    def without_pyarrow(program, *arguments):
        command = [sys.executable, "-c", f"import sys; sys.modules['pyarrow'] = None; {program}"]
        return subprocess.run([*command, *arguments], capture_output=True, text=True, cwd=tmp_path)

    for command in ("moves 3 -o m.parquet", "move 3 1 --format arrow", "export 3 folder"):
        done = without_pyarrow("from hanoi_cli.main import main; main()", *command.split())
        assert (done.returncode, done.stdout) == (2, "")
        assert "needs the extra `arrow`: run " in done.stderr
    assert not list(tmp_path.iterdir())
    assert "`arrow`" in without_pyarrow("import hanoi_core; hanoi_core.solve(3).to_arrow()").stderr
    listed = without_pyarrow("from hanoi_text.formats import *; print(*available_formats())")
    assert listed.stdout == "text csv jsonl pairs packed\n"
