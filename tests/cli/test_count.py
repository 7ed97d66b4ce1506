"""`hanoi count`."""

import re
from collections import Counter

import pytest

from hanoi_core import solve
from hanoi_text.count_tables import count_tables
from tests.support.oracles import recursive
from tests.support.processes import hanoi, hanoi_json


def test_json_and_text_agree_with_the_recursive_solver(server):
    moves = list(recursive(10))[99:799]
    expected = [
        {"disk": disk, "source": source, "target": target, "count": str(count)}
        for (disk, source, target), count in sorted(Counter(moves).items())
    ]
    command = ("count", 10, "--first", 100, "--count", 700)
    assert hanoi_json(*command) == {"counts": expected}
    assert hanoi_json(*command, "--server", server.address) == {"counts": expected}

    total, disks, pegs = hanoi(*command).stdout.split("\n\n")
    assert total == "The range has 700 moves."
    by_disk = Counter(str(disk) for disk, _, _ in moves)
    assert dict(re.findall(r"(\d+) +(\d+)", disks)) == {d: str(n) for d, n in by_disk.items()}
    by_pegs = Counter(f"{' ABC'[source]} to {' ABC'[target]}" for _, source, target in moves)
    assert dict(re.findall(r"(. to .) +(\d+)", pegs)) == {p: str(n) for p, n in by_pegs.items()}


def test_empty_and_bad_ranges():
    assert hanoi("count", 3, "--count", 0).stdout == "The range has no moves.\n"
    assert hanoi_json("count", 0) == {"counts": []}
    refused = hanoi("count", 3, "--last", 8)
    assert (refused.returncode, refused.stderr) == (2, hanoi("moves", 3, "--last", 8).stderr)


def test_at_64_disks_every_disk_is_shown_in_full():
    _, disks, _ = count_tables(solve(64).counts()).split("\n\n")
    shown = {int(d): int(n.replace(",", "")) for d, n in re.findall(r"(\d+) +([\d,]+)", disks)}
    assert shown == {disk: 2 ** (64 - disk) for disk in range(1, 65)}
    assert len(disks.splitlines()) <= 24


@pytest.mark.parametrize(
    "puzzle",
    [
        {"disks": 64},
        {"disks": 64, "rules": "adjacent"},
        {"disks": 10_000},
        {"disks": 500, "pegs": 15},
    ],
    ids=str,
)
def test_the_tables_fit_a_terminal(puzzle):
    text = count_tables(solve(**puzzle).counts())
    assert max(map(len, text.splitlines())) <= 80
    assert len(text.splitlines()) <= 80
    assert (f"{puzzle['disks'] - 16:,} more disks" in text) == (puzzle["disks"] > 64)
