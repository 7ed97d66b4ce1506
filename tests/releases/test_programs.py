"""Whatever a release offered still works."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from hanoi_client import AsyncClient, Client, ServerError
from hanoi_core import HanoiError, solve
from tests.support.oracles import checksum
from tests.support.processes import hanoi
from tests.support.releases import RELEASES

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
FORMATS = ["csv", "jsonl", "pairs", "packed"]
COMMANDS = [
    *("info 64 --json", "info 0 --json", "info 30 --pegs 5 --target B --json"),
    *(f"move 64 1 2^53+1 last --format {name}" for name in FORMATS),
    *(f"moves 64 --first 2^63-1500 --count 3000 --format {name}" for name in FORMATS),
    *(f"moves 10000 --first 2^9999-3 --count 7 --levels --format {name}" for name in FORMATS[:2]),
    *(f"moves 40 --pegs 12 --format {name}" for name in FORMATS),
    "moves 11 --levels --format csv",
    "moves 30 --pegs 4 --shard 2/3 --levels --format jsonl",
    "moves 3 --start 3//2,1 --goal 2,1//3 --format csv",
    *("moves 3 --first last+1 --format csv", "moves 3 --first 9", "move 4 20", "info 3 --pegs 2"),
    *("position 64 2^62+5 --json", "position 20 77 --pegs 4 --json"),
    *("locate 3 3/2,1/ --json", "locate 3 /3,2,1/ --json"),
    # Too many disks for a search, so the distance is still unknown.
    "locate 13 13,12,11,10,9,8,7,6,5,4,3,1/2// --pegs 4 --json",
]
LISTS = ["1 2\n1 3\n2 3\n", "A->B, A->B", "1 3\n3 2\n1 3\n2 3\n", "[[2,1,2]]", "1 4", "what"]


def here(*arguments):
    return subprocess.check_output([sys.executable, "-I", *arguments], text=True, timeout=120)


def result(done):
    return done.returncode, done.stdout


def test_every_name_argument_and_flag_is_still_there(release):
    then, now = (json.loads(run(HERE / "interface.py")) for run in (release.python, here))
    assert {"hanoi_core.solve(pegs)", "hanoi robot run(--observed)"} <= then.keys()
    assert {name: now.get(name, "gone") for name in then} == then
    added = {name: now[name] for name in now.keys() - then.keys() if "(" in name}
    assert not [name for name in added if name.split("(")[0] in then and added[name]["required"]]


def test_each_client_works_with_the_other_server(release, released_server, server):
    theirs = release.python(HERE / "reader.py", server.address)
    assert len(theirs.split()) == 4
    assert here(HERE / "reader.py", released_server.address) == theirs


@pytest.mark.parametrize("command", COMMANDS)
def test_output_for_machines_is_the_same(release, command):
    then, now = (run(*command.split(), text=False) for run in (release.hanoi, hanoi))
    assert result(now) == result(then)


def test_a_distance_that_is_now_known_takes_the_place_of_null(release):
    command = ["locate", 2, "2/1//", "--pegs", 4, "--json"]
    then, now = (run(*command).stdout for run in (release.hanoi, hanoi))
    assert now == then.replace("null", '"2"') != then


@pytest.mark.parametrize("text", LISTS)
def test_verdicts_are_the_same(release, text):
    def verdict(run):
        done = run("verify", 2, "-", "--json", stdin=text)
        fields = json.loads(done.stdout or "{}")
        (fields.get("illegal") or {}).pop("detail", None)  # for people
        return done.returncode, fields

    assert verdict(hanoi) == verdict(release.hanoi)


def test_columns_fall_back_on_a_released_server(released_server):
    async def awaited():
        async with AsyncClient(released_server.address) as client:
            return await (await client.solve(64)).columns_at(numbers)

    numbers = [2**64 - k for k in range(1, 3000)]
    expected = solve(64).columns_at(numbers)
    with Client(released_server.address) as client:
        for found in (client.solve(64).columns_at(numbers), asyncio.run(awaited())):
            np.testing.assert_equal(found, expected)


WITHOUT_RULES = pytest.mark.parametrize("release", RELEASES[:1], indirect=True, ids=["0.1.0"])
SEARCHED = {"disks": 4, "pegs": 4, "start": "4/3/2/1"}


def test_a_refusal_to_search_is_explained(released_server):
    with Client(released_server.address) as client:
        for puzzle in (SEARCHED, {"disks": 3, "pegs": 4, "rules": "cyclic"}):
            with pytest.raises(HanoiError, match="upgrade it"):
                client.solve(**puzzle)


@pytest.mark.parametrize("puzzle", [{"disks": 4, "rules": "adjacent"}, SEARCHED], ids=str)
def test_an_older_replica_among_newer_ones_is_passed_over(released_server, server, puzzle):
    local, address = solve(**puzzle), f"{released_server.address},{server.address}"
    moves = list(local)

    async def awaited():
        async with AsyncClient(address) as client:
            for _ in range(5):
                solution = await client.solve(**puzzle)
                assert [await solution.move(1), *[one async for one in solution.moves(2)]] == moves

    asyncio.run(awaited())
    asked_before = released_server.metric("hanoi_calls_total")
    with Client(address) as client:
        for _ in range(5):
            solution = client.solve(**puzzle)
            assert (
                [solution.move(1), *solution.moves(2)]
                == solution.moves_at(range(1, len(moves) + 1))
                == moves
            )
            assert solution.move(len(moves)) == moves[-1]
            assert solution.position(2) == local.position(2)
    assert released_server.metric("hanoi_calls_total") > asked_before


@WITHOUT_RULES
def test_a_released_server_is_never_believed_about_other_rules(released_server):
    done = hanoi("info", 3, "--rules", "cyclic", "--server", released_server.address)
    assert (*result(done), "does not know the rules cyclic" in done.stderr) == (3, "", True)


@WITHOUT_RULES
def test_nor_is_it_once_it_has_taken_another_replicas_place(release, start_server):
    server = start_server()
    with Client(server.address, window_bytes=1 << 14) as client:
        large, small = (client.solve(disks, rules="adjacent") for disks in (64, 3))
        received = [next(blocks := large.blocks(last=2**60))]
        server.kill()
        with release.server(listen=server.address):
            with pytest.raises(ServerError, match="does not know the rules") as caught:
                received.extend(blocks)
            for ask in (
                *(lambda: small.move(1), lambda: small.move(26), lambda: small.position(1)),
                *(lambda: small.columns_at([1]), lambda: next(small.moves(20))),
            ):
                with pytest.raises(ServerError, match="does not know the rules"):
                    ask()
    expected = solve(64, rules="adjacent").blocks(last=caught.value.next_move - 1)
    assert checksum(received) == checksum(expected)
