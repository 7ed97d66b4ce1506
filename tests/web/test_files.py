"""A range of moves as a file: its length, its parts and its name."""

import random
from dataclasses import replace

import pytest
from aiohttp.test_utils import make_mocked_request

from hanoi_core import solve
from hanoi_server.http.caching import Policy
from hanoi_server.http.moves import answer_for, plan_download, sizes
from hanoi_server.http.queries import Query
from hanoi_server.http.routes import ROUTES
from hanoi_support.caches import Cache
from hanoi_text import format_moves, moves_file
from hanoi_text.moves_file import Listing, MovesFile
from tests.support.oracles import recursive
from tests.support.web import get, problem_of

PACKED = "/v1/moves?disks=10&first=101&format=packed"
FILE = bytes(source * 16 + target for _, source, target in recursive(10))[100:]


@pytest.mark.parametrize(
    "query",
    [
        *(f"disks=64&first=10^19-5e3&count=2e4&format={name}" for name in ("text", "csv", "jsonl")),
        "disks=64&count=2^20&format=pairs",
        "disks=64&count=2^20&format=packed",
        "disks=120&pegs=15&format=pairs",
        "disks=120&pegs=12&format=csv&levels",
        "disks=9&rules=cyclic&format=text&levels",
        "disks=10000&first=2^9999-100&count=200&format=csv",
        "disks=1",
        "disks=64&count=1e5&format=arrow&levels",
        "disks=64&count=1e5&format=feather",
        "disks=64&count=3e6&format=parquet",
    ],
)
def test_a_short_range_has_its_length_and_any_part(site, query):
    path, chance = f"/v1/moves?{query}", random.Random(1)
    whole = get(site, path, Range="lines=1-")  # of a kind that is ignored
    size = len(whole.body)
    assert whole.body.endswith(b"\n") or not any(name in query for name in ("text", "csv", "jsonl"))
    assert (whole.headers["Content-Length"], whole.headers["Accept-Ranges"]) == (str(size), "bytes")
    edges = [(0, 0), (0, size - 1), (size - 1, size - 1), (5, 40)]
    for begin, end in edges + [sorted(chance.sample(range(size), 2)) for _ in range(4)]:
        part = get(site, path, Range=f"bytes={begin}-{end}")
        assert (part.status, part.headers["Content-Range"]) == (206, f"bytes {begin}-{end}/{size}")
        assert part.body == whole.body[begin : end + 1]


@pytest.mark.parametrize(
    ("query", "body"), [("format=csv", b"number,disk,source,target\n"), ("format=packed", b"")]
)
def test_an_empty_range(site, query, body):
    response = get(site, f"/v1/moves?disks=3&count=0&{query}")
    assert (response.body, response.headers["Content-Length"]) == (body, str(len(body)))


def test_longer_text_is_only_a_stream(site):
    response = get(site, "/v1/moves?disks=64&count=2^20+1&format=pairs", Range="bytes=0-9")
    assert (response.status, len(response.body)) == (200, 4 * (2**20 + 1))
    assert (response.headers["Content-Length"], response.headers["Accept-Ranges"]) == (None, "none")
    assert get(site, "/v1/moves?disks=64&format=csv", Range="bytes=0-9").status == 400


def test_packed_is_a_file_at_any_length(site):
    head = get(site, "/v1/moves?disks=63&last=last&format=packed", method="HEAD")
    assert (head.status, head.headers["Content-Length"]) == (200, str(2**63 - 1))
    endless = get(site, "/v1/moves?disks=64&last=last&format=packed", method="HEAD")
    assert (endless.status, endless.headers["Content-Length"]) == (200, None)
    far = get(site, "/v1/moves?disks=70&format=packed", Range=f"bytes={2**69 - 1}-{2**69 - 1}")
    assert (far.body, far.headers["Content-Range"][-2:]) == (b"\x13", "/*")


@pytest.mark.parametrize(
    ("asked", "begin", "end"),
    [("900-", 900, 922), ("-3", 920, 922), ("5-9999", 5, 922), ("-9999", 0, 922)],
)
def test_open_and_overlong_parts(site, asked, begin, end):
    response = get(site, PACKED, Range=f"bytes={asked}")
    assert (response.status, response.body) == (206, FILE[begin : end + 1])
    assert response.headers["Content-Range"] == f"bytes {begin}-{end}/923"


def test_parts_that_are_refused_or_ignored(site):
    for asked in ("923-", "-0"):
        past = get(site, PACKED, Range=f"bytes={asked}")
        assert (problem_of(past)["status"], past.headers["Content-Range"]) == (416, "bytes */923")
    for headers in (
        {"Range": "bytes=5-2"},
        {"Range": "bytes=-"},
        {"Range": "bytes=0-1,5-6"},
        {"Range": "bytes=0-1", "If_Range": '"old"'},
    ):
        assert get(site, PACKED, **headers).body == FILE
    head = get(site, PACKED, method="HEAD", Range="bytes=0-1")
    assert (head.status, head.headers["Content-Length"]) == (200, "923")


def test_the_widest_lines_come_in_small_chunks_and_measuring_lets_others_go_on():
    query = Query("disks=10000&first=2^9999&count=1e3&format=csv", ROUTES["/v1/moves"].parameters)
    request = make_mocked_request("GET", "/")
    download = plan_download(request, query, Policy(True, False), 0)
    measured = list(sizes(download))
    assert len(measured) >= 4
    chunks = answer_for(download, measured[-1]).chunks
    assert 3_011 < max(len(data) for data, _ in chunks) <= 320 << 10


def test_a_parquet_file_is_written_only_once(monkeypatch):
    def read(**other):
        file = MovesFile(solve(22), **{"first": 1, "last": 3_000_000} | other, format="parquet")
        return b"".join(data for data, _ in file.read())

    whole = b"".join(format_moves(solve(22), 1, 3_000_000, format="parquet"))
    monkeypatch.setattr(moves_file, "_compressed_chunks", Cache(1 << 20))
    next(MovesFile(solve(22), 1, 3_000_000, "parquet").read())  # only its beginning is cached
    assert read() == whole
    assert whole not in (read(levels=True), read(first=2), read(last=2_999_999))
    monkeypatch.delattr(MovesFile, "chunks")
    assert read() == whole


def test_the_cache_tells_apart_files_that_differ_in_one_thing_only():
    file = MovesFile(solve(65), 1, 100, "parquet")
    puzzles = [{"pegs": 4}, {"target": 2}, {"source": 2}, {"rules": "cyclic"}]
    others = [{"solution": solve(65, **puzzle)} for puzzle in puzzles]
    others += [
        {"first": 2},
        {"last": 99},
        {"levels": True},
        {"chunk_bytes": 50},
        {"highest": 2**64},
    ]
    for other in [{}, *others] * 2:
        changed = replace(file, **other)
        assert [data for data, _ in changed.read() if data] == list(Listing(changed))


def test_a_name_stays_short_enough_for_a_file_system(site):
    name = get(site, "/v1/moves?disks=10000&first=10^3000&count=2").headers.get_filename()
    assert name == "hanoi-10000-disks-moves-100000000000...000000000-100000000000...000000001.jsonl"
