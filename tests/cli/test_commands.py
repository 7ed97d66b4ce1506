import csv
import json
import os
import subprocess
import sys

import pytest

from hanoi_core import solve
from tests.support.oracles import recursive
from tests.support.processes import RIG, hanoi, hanoi_json

COMMANDS = [
    *(
        "",
        "info",
        "move",
        "count",
        "moves",
        "position",
        "locate",
        "verify",
        "explain",
        "watch",
        "play",
    ),
    *("demo", "robot", "robot rig", "robot gcode", "robot run", "robot status"),
]


@pytest.mark.slow
def test_info():
    text = hanoi("info", 64).stdout
    assert "18,446,744,073,709,551,615 moves" in text
    assert "585 billion years" in text
    assert "585 years" in hanoi("info", 64, "--rate", "1e9").stdout
    assert hanoi_json("info", 20)["total_moves"] == "1048575"
    assert hanoi_json("info", 10_000)["total_moves"] == str(2**10_000 - 1)
    assert hanoi_json("info", 0)["first_move"] is None
    assert "presumed" in hanoi("info", 11, "--pegs", 5).stdout


def test_move():
    assert hanoi("move", 64, "2^63", "last").stdout.splitlines() == [
        "9223372036854775808: disk 64 from A to C",
        "18446744073709551615: disk 1 from B to C",
    ]
    assert hanoi("move", 1, 1, "--source", "b", "--target", 1, "--format=pairs").stdout == "2 1\n"


def test_every_format_against_the_recursive_solver():
    rows = [(k, *move) for k, move in enumerate(recursive(11), 1)]

    def output(name):
        return hanoi("moves", 11, "--format", name, text=False).stdout

    assert output("csv") == b"number,disk,source,target\n" + b"".join(
        b"%d,%d,%d,%d\n" % r for r in rows
    )
    assert output("pairs") == b"".join(b"%d %d\n" % row[2:] for row in rows)
    assert output("packed") == bytes(source * 16 + target for _, _, source, target in rows)
    assert list(map(json.loads, output("jsonl").splitlines())) == [
        {"number": str(k), "disk": d, "source": s, "target": t} for k, d, s, t in rows
    ]
    assert output("text").decode().splitlines() == [
        f"{k}: disk {d} from {' ABC'[s]} to {' ABC'[t]}" for k, d, s, t in rows
    ]


@pytest.mark.parametrize(
    ("disks", "pegs", "first"),
    [(70, 3, 10**20 - 1500), (10_000, 3, 2**9999 - 1500), (900, 15, 5)],
    ids=["a new digit", "a wide disk", "wide pegs"],
)
@pytest.mark.slow
def test_wide_fields(disks, pegs, first):
    steps = list(solve(disks, pegs=pegs).steps(first, first + 2999))
    command = ("moves", disks, "--pegs", pegs, "--first", first, "--count", 3000, "--format")

    def rows(*flags):
        lines = hanoi(*command, "csv", *flags).stdout.splitlines()
        return [tuple(map(int, row)) for row in csv.reader(lines[1:])]

    assert rows() == [step[:4] for step in steps]
    assert rows("--levels") == steps
    assert hanoi(*command, "pairs").stdout.splitlines() == [f"{s.source} {s.target}" for s in steps]


@pytest.mark.parametrize("name", ["packed", "pairs", "jsonl"])
@pytest.mark.slow
def test_shards_join_to_the_whole(name):
    command = ("moves", 64, "--first", "2^63-5", "--count", 11, "--format", name)
    parts = [hanoi(*command, "--shard", f"{i}/3", text=False).stdout for i in (1, 2, 3)]
    assert b"".join(parts) == hanoi(*command, text=False).stdout
    assert all(parts)


def test_empty_ranges_and_long_counts():
    for flags in (("--first", "last+1"), ("--count", 0), ("--shard", "1/100")):
        done = hanoi("moves", 3, *flags)
        assert (done.returncode, done.stdout) == (0, "")
    assert hanoi("moves", 3, "--count", "1e99").stdout == hanoi("moves", 3, "--rate", 500).stdout


def test_position_and_locate():
    assert hanoi_json("position", 3, 3)["position"] == [[3], [2, 1], []]
    assert hanoi_json("locate", 3, "3/2,1/") == {
        "after": "3",
        "moves_to_goal": "4",
        "best_move": {"number": "1", "disk": 3, "source": 1, "target": 3},
    }
    done = hanoi("locate", 3, "/3,2,1/", "--json")
    located = json.loads(done.stdout)
    assert (done.returncode, located["after"], located["moves_to_goal"]) == (1, None, "7")


@pytest.mark.parametrize(
    "command",
    [
        "info 64",
        "move 64 1 2^63 last --format jsonl",
        "moves 64 --first 2^63-400000 --count 800000 --format csv",
        "moves 40 --pegs 4 --levels",
        "moves 3 --start 3//2,1 --goal 2,1//3 --format packed",
        "position 64 2^63",
        "locate 3 /3,2,1/",
        "explain 4 12",
        f"robot gcode 3 --dialect grbl --rig {RIG}",
        "move 4 20",
    ],
)
@pytest.mark.slow
def test_output_is_the_same_from_a_server(server, command):
    local = hanoi(*command.split(), text=False)
    remote = hanoi(*command.split(), text=False, env={**os.environ, "HANOI_SERVER": server.address})
    assert local.stdout or local.stderr
    assert (remote.returncode, remote.stdout, remote.stderr) == (
        *(local.returncode, local.stdout, local.stderr),
    )


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("move 4 20", "move 20 does not exist: 4 disks take 15 moves"),
        ("move 4 -12", "'-12' is negative"),
        ("move 64 9^9^9", "9^9^9"),
        ("move 64 " + "9" * 100_000, "4,000 digits"),
        ("move 3 1 --format " + "x" * 100_000, "packed"),
        ("info 2^31", "0 to 10,000, not 2147483648"),
        ("info 3 --source D", "A to C"),
        ("info 3 --start 2,1//", "disk 3 is missing"),
        ("info 3 --tls", "--server"),
        ("info 3 --server 50051", "HOST:PORT"),
        ("moves 3 --last 2 --count 2", "not both"),
        ("moves 3 --shard 0/2", "I from 1"),
        ("moves 3 --levels --format pairs", "levels need"),
        ("position 65 0 --format svg", "64 disks"),
        ("explain 3 1 --pegs 4", "classic"),
        ("explain 3 last-99 --pegs 4 --rules cyclic", "classic"),  # before any search for `last`
        ("watch 3", "terminal"),
        ("verify 3 /no/such/file", "No such file"),
    ],
    ids=lambda text: text[:30],
)
@pytest.mark.slow
def test_bad_input(command, words):
    done = hanoi(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert len(done.stderr) < 500


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.slow
def test_help_opens_with_an_example(command):
    assert hanoi(*command.split(), "--help").stdout.splitlines()[2].startswith("  Example: hanoi ")


def test_version_and_completion():
    assert hanoi("--version").stdout.startswith("hanoi, version ")
    asking = {"_HANOI_COMPLETE": "bash_complete", "COMP_WORDS": "hanoi mov", "COMP_CWORD": "1"}
    assert hanoi(env={**os.environ, **asking}).stdout.split() == ["plain,move", "plain,moves"]


@pytest.mark.parametrize("typed", ["moves 3", "move 64 1"])
def test_a_command_imports_only_what_it_uses(typed):
    command = [sys.executable, "-X", "importtime", "-m", "hanoi_cli", *typed.split()]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "click" in imported
    assert not imported & {
        "grpc",
        "rich",
        "numpy",
        "pyarrow",
        "sqlite3",
        "hanoi_robot",
        "hanoi_text.lists",
    }


@pytest.mark.slow
def test_demo():
    done = hanoi("demo")
    assert done.returncode == 0
    assert "9223372036854775808: disk 64 from A to C" in done.stdout
    assert "10,000,000,000 moves" in done.stdout
    assert " MB crossed the wire" in done.stdout


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("position 3 1 --json --format svg", "not both"),
        ("info 3 --source first", "not a peg"),
        ("info 3 --server 127.0.0.1:0 --tls-cert me.pem", "go together"),
        ("robot run 3 --exec true", "--journal is required"),
        ("robot run 3 --journal j --serial port", "go together"),
        ("robot run 3 --journal j --exec true --video v.gif", "needs --sim"),
        ("robot run 3 --journal j --exec '", "cannot split"),
        ("unknown", "No such command"),
    ],
)
def test_options_that_do_not_go_together(tmp_path, command, words):
    done = hanoi(*command.split(), cwd=tmp_path)
    assert (done.returncode, words in done.stderr) == (2, True)
    assert not list(tmp_path.iterdir())
