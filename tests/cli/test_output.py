"""Where `hanoi moves` writes, and how it stops."""

import fcntl
import os
import re
import select
import signal
import subprocess

import pytest

from hanoi_cli.resuming import partial_for, resumed
from hanoi_core import InvalidInputError, solve
from hanoi_text.moves_file import Listing, MovesFile
from tests.support.processes import HANOI, RIG, hanoi, wait_until
from tests.support.terminal import Terminal

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}


def resume_point(stderr):
    return int(re.search(rb"--first (\d+)", stderr)[1])


@pytest.mark.parametrize("command", ["moves 64", f"robot gcode 8 --dialect grbl --rig {RIG}"])
def test_a_closed_pipe_ends_quietly(command):
    with subprocess.Popen([HANOI, *command.split()], **PIPES) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("remote", [False, True])
@pytest.mark.slow
def test_ctrl_c_names_the_exact_move_that_resumes(server, remote):
    flags = ["--server", server.address] if remote else []
    with subprocess.Popen([HANOI, "moves", "64", "--format", "pairs", *flags], **PIPES) as process:
        begun = process.stdout.read(10)
        process.send_signal(signal.SIGINT)
        rest, stderr = process.communicate(timeout=30)
    assert process.returncode == 130
    assert len(begun + rest) == 4 * (resume_point(stderr) - 1)


def test_ctrl_c_does_not_wait_for_a_reader_that_has_stopped():
    with subprocess.Popen([HANOI, "moves", "64"], **PIPES) as process:
        process.stdout.read(10)
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130


def test_a_finished_file_is_alone_and_whole(tmp_path):
    assert hanoi("moves", 5, "-o", tmp_path / "all").returncode == 0
    assert [path.read_text() for path in tmp_path.iterdir()] == [hanoi("moves", 5).stdout]


@pytest.mark.parametrize("is_begun_again", [False, True])
def test_a_partial_file_that_is_deleted_meanwhile_gives_no_file(tmp_path, is_begun_again):
    path = tmp_path / "moves.csv"
    file = MovesFile(solve(3), 1, 7, "csv")
    partial = partial_for(path, file)

    def write():
        with resumed(path, file, Listing(file), force=False) as descriptor:
            os.write(descriptor, b"".join(Listing(file)))
            partial.unlink()
            if is_begun_again:
                partial.write_text("number,")

    with pytest.raises(InvalidInputError, match="deleted or moved"):
        write()
    assert list(tmp_path.iterdir()) == ([partial] if is_begun_again else [])


def test_files_that_cannot_be_written(tmp_path):
    for disks, path, words in [
        (64, tmp_path / "huge", "does not fit"),
        (10_000, tmp_path / "huge", "does not fit"),
        (3, tmp_path / "absent/file", "No such file"),
        (3, "/dev/full", "No space"),
    ]:
        done = hanoi("moves", disks, "-o", path)
        assert done.returncode == 2
        assert words in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["text", "csv", "jsonl", "pairs", "packed"])
def test_the_size_estimate(name):
    output = hanoi("moves", 9, "--first", 7, "--format", name).stdout
    moves = output.removeprefix("number,disk,source,target\n")
    assert MovesFile(solve(9), 7, 511, name).least_bytes() == len(moves)


@pytest.mark.parametrize("name", ["packed", "arrow", "feather", "parquet"])
def test_binary_formats_are_not_written_to_a_terminal(name):
    for command in (("moves", 3), ("move", 3, 1)):
        with Terminal(*command, "--format", name) as terminal:
            assert terminal.finish() == 2


@pytest.mark.slow
def test_the_progress_bar_shows_only_when_the_data_goes_elsewhere():
    with Terminal("moves", 10_000, "--rate", 100, stdout=subprocess.DEVNULL) as terminal:
        terminal.expect("years left")
    with Terminal("moves", 7, "--rate", 100) as terminal:
        assert terminal.finish() == 0
        assert "\x1b" not in terminal.output


def shell(script, folder):
    command = ["bash", "-c", script.replace("hanoi", HANOI)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize(
    "output",
    [
        *("/dev/fd/3 3>>log", "/proc/self/fd/3 3>>log", "/dev/stderr 2>>log", "link >>log"),
        *("/dev/../dev/stdout >>log", "/proc/$$/fd/4; true"),
    ],
)
def test_a_file_that_is_open_already_is_added_to(tmp_path, output):
    (tmp_path / "link").symlink_to("/dev/stdout")
    shell(f"echo KEEP > log; exec 4>>log; hanoi moves 2 --format pairs -o {output}", tmp_path)
    assert (tmp_path / "log").read_text() == "KEEP\n1 2\n1 3\n2 3\n"


@pytest.mark.parametrize("output", ["log 3<>log", "log 3>>log", "log >>log", "link 3<>log"])
def test_a_file_that_is_not_named_as_a_descriptor_is_protected_though_open(tmp_path, output):
    (tmp_path / "link").symlink_to("log")
    done = shell(f"echo KEEP > log; hanoi moves 2 -o {output}", tmp_path)
    assert (done.returncode, (tmp_path / "log").read_text()) == (2, "KEEP\n")
    assert "--force" in done.stderr


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("moves 2 -o new/", "can only be a folder"),
        ("moves 2 -o new/.", "can only be a folder"),
        ("robot run 2 --exec false --journal new/", "can only be a folder"),
        ("moves 2 -o loop", "symbolic links"),
        ("export 2 loop", "symbolic links"),
        ("export 2 loop/new", "symbolic links"),
    ],
)
def test_a_name_that_leads_nowhere_is_refused_before_anything_is_written(tmp_path, command, words):
    (tmp_path / "loop").symlink_to("loop")
    done = shell(f"hanoi {command}", tmp_path)
    assert done.returncode == 2
    assert words in done.stderr
    assert [(path.name, path.is_symlink()) for path in tmp_path.iterdir()] == [("loop", True)]


@pytest.mark.parametrize(
    ("script", "code", "words"),
    [
        ("hanoi move 3 99 2>/dev/full", 2, ""),
        ("hanoi move 3 --wrong 2>/dev/full", 2, ""),
        ("hanoi move 3 99 2>&-", 2, ""),
        ("hanoi --help >/dev/full", 2, "No space"),
        ("hanoi verify 2 - <&-", 2, "closed"),
        ("hanoi play 2 <&-", 2, "closed"),
        ("hanoi moves 2 >&-", 2, "closed"),
        ("hanoi position 2 1 >&-", 2, "closed"),
        ("hanoi moves 2 -o /dev/fd/9", 2, "cannot write"),
        ("hanoi moves 2 -o list <&- >&- 2>&- && hanoi verify 2 list <&-", 0, ""),
    ],
)
@pytest.mark.slow
def test_standard_streams_that_are_closed_or_full(tmp_path, script, code, words):
    done = shell(script, tmp_path)
    assert done.returncode == code
    assert words in done.stderr


@pytest.mark.parametrize("command", ["moves 14", f"robot gcode 8 --dialect grbl --rig {RIG}"])
def test_a_non_blocking_stdout_waits_for_its_reader(command):
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 4096)
    with subprocess.Popen([HANOI, *command.split()], stdout=writing) as process:
        wait_until(lambda: not select.select([], [writing], [], 0)[1])
        os.close(writing)
        with open(reading) as pipe:
            assert pipe.read() == hanoi(*command.split()).stdout
    assert process.returncode == 0


def test_a_non_blocking_stdin_is_read_to_its_end():
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with subprocess.Popen([HANOI, "verify", "2", "-"], stdin=reading, **PIPES) as process:
        os.write(writing, b"1 2\n")
        wait_until(lambda: not select.select([reading], [], [], 0)[0])
        os.write(writing, b"1 3\n2 3\n")
        os.close(writing)
    os.close(reading)
    assert process.returncode == 0
