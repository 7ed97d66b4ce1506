"""`to_arrow` and the formats of tables, as other people's readers see them."""

import json
import subprocess
import sys

import pytest

from hanoi_client import Client
from hanoi_core import OutOfRangeError, solve
from hanoi_text import format_moves
from hanoi_text.moves_file import MovesFile
from tests.support.oracles import recursive
from tests.support.processes import HANOI, ROOT, hanoi

pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")

TABLES = ["arrow", "feather", "parquet"]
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
    if name == "feather":
        return pa.ipc.open_file(data).read_all()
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
        assert MovesFile(solution, first, last, name, levels).least_bytes() <= len(data)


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
    feathers = [tmp_path / "m.arrow", tmp_path / "m.feather"]
    for path in (file, stream, *feathers):
        hanoi("moves", 65, "--first", middle - 5, "--count", 11, "-o", path)

    moves = solve(65).to_arrow(middle - 5, middle + 5)
    for column in [
        [row[0] for row in duckdb.sql(f"FROM '{file}'").fetchall()],
        [row[0] for row in duckdb.from_arrow(moves).fetchall()],
        polars.read_parquet(file)["number"].to_list(),
        polars.read_ipc_stream(stream)["number"].to_list(),
        polars.DataFrame(moves)["number"].to_list(),
        pandas.read_parquet(file)["number"].tolist(),
        *(pandas.read_feather(path)["number"].tolist() for path in feathers),
        *(polars.read_ipc(path)["number"].to_list() for path in feathers),
        pandas.DataFrame.from_arrow(moves)["number"].tolist(),
        pa.table(moves)["number"].to_pylist(),
        moves.read_pandas()["number"].tolist(),
    ]:
        assert list(map(str, column)) == [str(middle + offset) for offset in range(-5, 6)]


def test_data_frames_can_query_a_table_again_and_join_it_to_itself():
    duckdb = pytest.importorskip("duckdb")
    moves = solve(17).to_arrow(levels=True)
    next(iter(moves))
    for _ in range(2):
        assert duckdb.sql("SELECT count(*) FROM moves WHERE disk = 1").fetchall() == [(2**16,)]
    followers = """SELECT count(*) FROM moves a JOIN moves b ON b.number = a.number + 1
        WHERE a.disk = 2 AND b.disk = 1"""
    assert duckdb.sql(followers).fetchall() == [(2**15,)]
    assert pa.Table.from_batches(moves, moves.schema) == moves.read_all()


def test_data_frames_from_fastparquet_are_exact(tmp_path):
    python = ROOT / ".tools/readers/bin/python"
    if not python.exists():
        pytest.skip(".tools/readers is missing: run .ci/tools")
    cases = [
        (solve(64), 2**31 - 500, False),
        (solve(64), 2**63 - 500, True),
        (solve(64, rules="cyclic"), 2**64 - 1000, False),
        (solve(10_000, pegs=15), 70_000, True),
    ]
    expected = []
    for index, (solution, first, levels) in enumerate(cases):
        listing = format_moves(solution, first, first + 999, format="parquet", levels=levels)
        (tmp_path / str(index)).write_bytes(b"".join(listing))
        steps = solution.steps(first, first + 999)
        expected.append([list(step if levels else step[:4]) for step in steps])
    program = f"""import pandas
frames = [pandas.read_parquet(str(index), engine="fastparquet") for index in range({len(cases)})]
print([frame.astype(object).values.tolist() for frame in frames])"""
    printed = subprocess.check_output([python, "-c", program], cwd=tmp_path)
    assert json.loads(printed) == expected


def assert_refused(data, name):
    """Every reader of the format must raise."""
    polars = pytest.importorskip("polars")
    readers = {"arrow": "read_ipc_stream", "feather": "read_ipc", "parquet": "read_parquet"}
    with pytest.raises((pa.ArrowException, OSError)):
        read(data, name)
    with pytest.raises((polars.exceptions.PolarsError, OSError)):
        getattr(polars, readers[name])(data)


@pytest.mark.parametrize("name", TABLES)
def test_data_frames_refuse_a_table_that_stops_after_any_chunk(name):
    listing = format_moves(solve(64), 1, 70_000, format=name)
    chunks = list(listing)
    assert len(chunks) > 1
    for count in range(1, len(chunks)):
        assert_refused(b"".join(chunks[:count]), name)


@pytest.mark.parametrize("how", ["SIGTERM", "kill -9", "a lost server"])
def test_an_arrow_stream_that_is_stopped_is_refused(start_server, how):
    server = start_server() if how == "a lost server" else None
    flags = ["--server", server.address, "--give-up-after", "3"] if server else []
    command = [HANOI, "moves", "40", "--format", "arrow", *flags]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as process:
        batches = pa.ipc.open_stream(process.stdout)
        counted = [len(batches.read_next_batch())]
        stop = {"SIGTERM": process.terminate, "kill -9": process.kill}.get(how) or server.kill
        stop()
        with pytest.raises((pa.ArrowException, OSError)):
            counted.extend(map(len, batches))
        advice = process.stderr.read().decode()
    if how != "kill -9":
        assert f"--first {sum(counted) + 1} " in advice


@pytest.mark.parametrize("levels", [False, True])
@pytest.mark.parametrize("puzzle", [{"disks": 64}, {"disks": 500, "pegs": 4}])
def test_a_parquet_writer_keeps_no_whole_column_between_row_groups(puzzle, levels):
    before = pa.total_allocated_bytes()
    listing = format_moves(solve(**puzzle), 1, 10**7, format="parquet", levels=levels)
    next(listing)
    assert pa.total_allocated_bytes() - before < 1 << 20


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
