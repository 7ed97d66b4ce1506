"""Export folders and a partial file, as release 0.4.0 stored them. Never regenerate them."""

import shutil
from pathlib import Path

import pytest

from hanoi_cli.exporting.folder import ExportFolder
from hanoi_cli.exporting.job import job_for
from hanoi_core import solve
from hanoi_text.moves_file import MovesFile
from tests.support.oracles import recursive
from tests.support.processes import hanoi

RELEASED = Path(__file__).with_name("released") / "0.4.0"
MOVES = [(number, *move) for number, move in enumerate(recursive(6), 1)][1:]
FINISHED = ["finished-csv", "finished-packed", "finished-arrow", "finished-parquet"]


def copy_of(sample, tmp_path):
    if sample.endswith(("arrow", "parquet")):
        pytest.importorskip("pyarrow")
    return shutil.copytree(RELEASED / sample, tmp_path / sample)


def export(folder):
    state, name = folder.name.split("-")
    part_moves = 24 if state == "finished" else 8
    return hanoi("export", 6, folder, "--first", 2, "--part-moves", part_moves, "--format", name)


def stamps(folder, pattern="*"):
    return {path.name: path.stat().st_ctime_ns for path in folder.glob(pattern)}


def rows_of(part):
    if part.suffix == ".csv":
        return [tuple(map(int, line.split(","))) for line in part.read_text().splitlines()[1:]]
    if part.suffix == ".bin":
        return [divmod(byte, 16) for byte in part.read_bytes()]
    from pyarrow import ipc, parquet

    is_stream = part.suffix == ".arrows"
    table = ipc.open_stream(part).read_all() if is_stream else parquet.read_table(part)
    return [tuple(row.values()) for row in table.to_pylist()]


def assert_whole(folder):
    rows = [row for part in sorted(folder.glob("part-*")) for row in rows_of(part)]
    assert rows == [move[-len(rows[0]) :] for move in MOVES]
    assert (folder / "_SUCCESS").exists()
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize("sample", FINISHED)
def test_a_finished_folder_is_accepted_as_it_is(tmp_path, sample):
    folder = copy_of(sample, tmp_path)
    before = stamps(folder)
    assert export(folder).stderr == f"Wrote 0 of 3 parts in {folder}\n"
    assert stamps(folder) == before


@pytest.mark.parametrize("sample", ["unfinished-csv", "unfinished-parquet"])
def test_an_unfinished_folder_resumes(tmp_path, sample):
    folder = copy_of(sample, tmp_path)
    saved = stamps(folder, "part-*")
    assert "Wrote 6 of 8 parts" in export(folder).stderr
    assert stamps(folder).items() > saved.items()
    assert_whole(folder)
    assert "Wrote 0 of 8 parts" in export(folder).stderr


def test_a_migration_that_is_interrupted_loses_no_part(tmp_path):
    path = copy_of("unfinished-csv", tmp_path)
    folder = ExportFolder(path, job_for(MovesFile(solve(6), 2, 63, "csv"), 8), solve(6))
    with folder.claimed():
        folder.begin()
    assert not path.exists()
    assert "Wrote 6 of 8 parts" in export(path).stderr
    assert_whole(path)


@pytest.mark.parametrize("sample", FINISHED)
@pytest.mark.parametrize("kept", [0, -10], ids=["emptied", "cut"])
def test_damage_is_found_without_checksums(tmp_path, sample, kept):
    folder = copy_of(sample, tmp_path)
    first, second, third = sorted(folder.glob("part-*"))
    shutil.copy(first, second)
    third.write_bytes(third.read_bytes()[:kept])
    assert "Wrote 2 of 3 parts" in export(folder).stderr
    assert_whole(folder)


@pytest.mark.parametrize("sample", ["finished-arrow", "finished-parquet"])
@pytest.mark.parametrize("other", ["--target B", "--levels"])
def test_another_jobs_part_with_the_same_numbers_is_found(tmp_path, sample, other):
    folder = copy_of(sample, tmp_path)
    second = sorted(folder.glob("part-*"))[1]
    hanoi("moves", 6, "--first", 26, "--count", 24, *other.split(), "-o", second, "--force")
    assert "Wrote 1 of 3 parts" in export(folder).stderr
    assert_whole(folder)


def test_a_partial_file_resumes(tmp_path):
    partial = Path(shutil.copy(RELEASED / "moves.csv.9488ba61.partial", tmp_path))
    saved = partial.read_text()
    job = ["moves", 9, "--first", 2, "--levels"]
    assert hanoi(*job, "-o", tmp_path / "moves.csv").stderr == ""
    assert not partial.exists()
    whole = (tmp_path / "moves.csv").read_text()
    assert whole.startswith(saved)
    assert whole == hanoi(*job, "--format", "csv").stdout
