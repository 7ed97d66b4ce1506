"""HTTP, against each release that has it."""

import json

import pytest

from tests.support.releases import RELEASES
from tests.support.web import WITH_HTTP, get

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("release", RELEASES[1:], indirect=True, ids=lambda one: one.version),
]
TOO_LARGE_TO_SEARCH = "13,12,11,10,9,8,7,6,5,4,3/2/1/"
PATHS = [
    "info?disks=64",
    "info?disks=5&rules=cyclic&target=B",
    "info?disks=30&pegs=6",
    "move?disks=64&number=2^53+1",
    "move?disks=4&number=20",
    "moves?format=packed&rules=cyclic&pegs=3&first=5&disks=9&target=B",
    "moves?disks=9&format=csv&levels=1&count=0x20",
    "moves?disks=3&start=3//2,1&goal=/3,2,1/&levels=0&last=last",
    "moves?disks=3&last=",
    "moves?disks=21",
    "position?disks=64&after=2^62&format=json",
    "locate?disks=3&position=/3,2,1/",
    "locate?disks=13&pegs=4&position=1/13,12,11,10,9,8,7,6,5,4,3/2/",
    f"moves?disks=13&pegs=4&start={TOO_LARGE_TO_SEARCH}",
    "info?disks=13&pegs=4&rules=cyclic",
    "info?disks=3&" + "x" * 8_000,
    "nothing",
]


@pytest.fixture
def old_and_new(release, server):
    with release.server(*WITH_HTTP) as old:
        yield lambda path: [get(one.http_address, f"/v1/{path}") for one in (old, server)]


def test_answers_are_as_they_were(old_and_new):
    for path in PATHS:
        old, new = old_and_new(path)
        assert new.status == old.status, path
        assert new.headers["Content-Type"] == old.headers["Content-Type"], path
        assert {name.lower() for name in old.headers if name not in new.headers} <= {
            "vary",
            "transfer-encoding",  # a short range now has a length
        }, path
        if old.status == 200:
            assert new.body == old.body, path
            # So a download that began on one release resumes on the other.
            assert new.headers["ETag"] == old.headers["ETag"] or "moves?" not in path, path


def test_the_description_keeps_its_operations_and_parameters(old_and_new):
    old, new = (
        {
            (path, item["get"]["operationId"], one["name"], one["required"])
            for path, item in json.loads(response.body)["paths"].items()
            for one in item["get"]["parameters"]
        }
        for response in old_and_new("openapi.json")
    )
    assert old <= new
