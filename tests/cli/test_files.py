"""`hanoi moves -o FILE` loses nothing, and carries on after any interruption."""

import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from hanoi_cli.commands.moves import moves
from hanoi_core import solve
from hanoi_text import format_moves
from hanoi_text.formats import available_formats
from tests.support.processes import HANOI, hanoi, wait_until


def expected(disks, name="text", **options):
    return b"".join(format_moves(solve(disks), format=name, **options))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@contextmanager
def writing(path, *arguments):
    """A slow writer that has begun its partial file. It is killed afterwards."""
    command = [HANOI, "moves", *map(str, arguments), "--rate", "500", "-o", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: any(p.stat().st_size > 99 for p in path.parent.glob("*.partial")))
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("file", "flags", "name"),
    [
        *(("m.csv", "", "csv"), ("M.JSONL", "", "jsonl"), ("m.bin", "", "packed")),
        *(("m.parquet", "", "parquet"), ("m.arrows", "", "arrow"), ("m.txt", "", "text")),
        *(("m.arrow", "", "feather"), ("m.Feather", "", "feather"), ("m.pairs", "", "pairs")),
        *(("m", "", "text"), ("m.csv", "--format text", "text"), ("漢" * 80 + ".csv", "", "csv")),
    ],
    ids=lambda value: value[-9:],
)
def test_the_ending_chooses_the_format_unless_one_is_given(tmp_path, file, flags, name):
    if name not in available_formats():
        pytest.skip("pyarrow is missing")
    assert hanoi("moves", 5, "-o", tmp_path / file, *flags.split()).returncode == 0
    assert contents(tmp_path) == {file: expected(5, name)}


def test_an_ending_that_we_do_not_know_gets_a_note(tmp_path):
    assert "writes text" in hanoi("moves", 2, "-o", tmp_path / "m.csv.gz").stderr


@pytest.mark.parametrize(
    "before", [b"a journal", expected(3)[:-1], expected(3) + b"\n"], ids=["other", "less", "more"]
)
def test_other_contents_are_replaced_only_by_force(tmp_path, before):
    (path := tmp_path / "run.db").write_bytes(before)
    path.chmod(0o600)
    refused = hanoi("moves", 3, "-o", path)
    assert (refused.returncode, contents(tmp_path)) == (2, {"run.db": before})
    assert "--force" in refused.stderr
    assert hanoi("moves", 3, "-o", path, "--force").returncode == 0
    assert (contents(tmp_path), path.stat().st_mode & 0o777) == ({"run.db": expected(3)}, 0o600)


def test_a_refusal_comes_before_the_work(tmp_path):
    (path := tmp_path / "m").write_text("mine")
    assert "--force" in hanoi("moves", 20, "--rate", 1, "-o", path).stderr


def test_an_empty_file_is_filled_and_a_right_one_is_left_alone(tmp_path):
    (path := tmp_path / "m").touch()
    assert hanoi("moves", 4, "-o", path).returncode == 0
    filled = path.stat()
    assert hanoi("moves", 4, "-o", path).returncode == 0
    assert contents(tmp_path) == {"m": expected(4)}
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (filled.st_ino, filled.st_mtime_ns)


DAMAGE = {
    "none": lambda data: data,
    "cut short": lambda data: data[:-3],
    "zeros at the end": lambda data: data[:-9] + bytes(5000),
    "wrong in the middle": lambda data: data[:40] + b"?" + data[41:],
    "longer than the whole": lambda _: expected(13, "csv", levels=True) + b"1,1,1,3\n",
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_after_a_kill_the_same_command_carries_on(tmp_path, damage):
    with writing(path := tmp_path / "m.csv", 13, "--levels"):
        pass
    [partial] = tmp_path.iterdir()
    partial.write_bytes(DAMAGE[damage](partial.read_bytes()))
    inode = partial.stat().st_ino
    assert hanoi("moves", 13, "--levels", "-o", path).returncode == 0
    assert contents(tmp_path) == {"m.csv": expected(13, "csv", levels=True)}
    assert path.stat().st_ino == inode


@pytest.mark.parametrize("name", available_formats())
def test_what_is_saved_is_not_written_again_even_from_a_server(tmp_path, server, name):
    job = [17, "--format", name, "--server", server.address]
    with writing(path := tmp_path / "m", *job):
        pass
    [partial] = tmp_path.iterdir()
    partial.write_bytes(expected(17, name)[:-2])
    # From the start, this rate would take over four minutes.
    assert hanoi("moves", *job, "--rate", 500, "-o", path).returncode == 0
    assert contents(tmp_path) == {"m": expected(17, name)}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_after_ctrl_c_the_advice_is_the_same_command(tmp_path, number):
    (path := tmp_path / "m").write_text("earlier work")
    with writing(path, 15, "--force") as process:
        process.send_signal(number)
        advice = process.communicate(timeout=30)[1]
    assert (process.returncode, path.read_text()) == (130, "earlier work")
    assert "same command" in advice
    assert "--first" not in advice


def test_a_full_disk_leaves_a_file_to_carry_on_from(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    done = hanoi("moves", 15, "-o", tmp_path / "m", preexec_fn=limit)
    assert (done.returncode, [path.suffix for path in tmp_path.iterdir()]) == (2, [".partial"])
    assert hanoi("moves", 15, "-o", tmp_path / "m").returncode == 0
    assert contents(tmp_path) == {"m": expected(15)}


def test_two_writers_do_no_harm(tmp_path):
    with writing(path := tmp_path / "m", 9) as slow:
        slow.send_signal(signal.SIGSTOP)
        twin = hanoi("moves", 9, "-o", path)
        assert (twin.returncode, "another process" in twin.stderr) == (2, True)
        assert hanoi("moves", 4, "-o", path).returncode == 0
        slow.send_signal(signal.SIGCONT)
        assert "--force" in slow.communicate(timeout=30)[1]
    assert (slow.returncode, path.read_bytes()) == (2, expected(4))
    assert hanoi("moves", 9, "-o", path, "--force").returncode == 0
    assert contents(tmp_path) == {"m": expected(9)}


def test_another_jobs_partial_file_is_mentioned_and_left_alone(tmp_path):
    with writing(path := tmp_path / "m", 13):
        pass
    [partial] = tmp_path.iterdir()
    assert f"Note: {partial} is another job's" in hanoi("moves", 3, "-o", path).stderr
    assert partial.exists()
    assert hanoi("moves", 13, "-o", path, "--force").stderr == ""


def test_what_is_saved_counts_towards_the_space_that_is_needed(tmp_path, monkeypatch):
    def write_with(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
        return CliRunner().invoke(moves, ["13", "-o", str(path)])

    with writing(path := tmp_path / "m.bin", 13):
        pass
    [partial] = tmp_path.iterdir()
    partial.write_bytes(expected(13, "packed")[:-1000])
    assert "does not fit" in str(write_with(999).exception)
    assert write_with(1000).exit_code == 0
    assert contents(tmp_path) == {"m.bin": expected(13, "packed")}


def test_a_video_replaces_nothing_in_silence(tmp_path):
    pytest.importorskip("mujoco")
    (path := tmp_path / "run.gif").write_text("a holiday")
    done = hanoi("robot", "run", 1, "--sim", "--video", path)
    assert (done.returncode, path.read_bytes()) == (2, b"a holiday")
    assert "--force" in done.stderr
