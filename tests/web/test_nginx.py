"""The HTTP side of the shipped nginx.conf, on real nginx."""

from contextlib import ExitStack, closing
from http.client import IncompleteRead

import pytest

from tests.support.network import nginx
from tests.support.web import WITH_HTTP, begin, get, problem_of

pytestmark = pytest.mark.slow
ENDLESS = "/v1/moves?disks=64&last=last&format=packed"


@pytest.fixture
def replicas(start_server):
    return [start_server(*WITH_HTTP, "--max-streams", 1) for _ in range(2)]


@pytest.fixture(params=["", "/tools/hanoi"], ids=["at the root", "under a prefix"])
def prefix(request):
    return request.param


@pytest.fixture
def proxy(replicas, prefix, tmp_path):
    def as_its_comment_says(site):
        shipped = "location / {\n        proxy_pass http://hanoi_http;"
        assert shipped in site
        moved = f"location {prefix}/ {{ proxy_pass http://hanoi_http/;"
        return site.replace(shipped, moved) if prefix else site

    addresses = [replica.http_address for replica in replicas]
    with nginx(tmp_path, addresses, http=True, edit=as_its_comment_says) as address:
        yield address


def test_it_keeps_all_but_long_ranges_and_parts(replicas, proxy, prefix):
    paths = "/v1/move?disks=64&number=2^63", "/v1/moves?disks=64&count=1000"
    paths += ("/v1/counts?disks=64",)
    misses = [get(proxy, prefix + path) for path in paths]
    part = get(proxy, f"{prefix}/v1/moves?disks=64&format=packed", Range="bytes=0-1")
    assert (part.status, part.body, part.headers["X-Cache"]) == (206, b"\x12\x13", None)
    with closing(begin(proxy, prefix + ENDLESS)) as endless:
        assert (endless.status, endless.headers["X-Cache"]) == (200, None)
    for replica in replicas:
        replica.kill()
    for miss, hit in zip(misses, (get(proxy, prefix + path) for path in paths), strict=True):
        assert (miss.headers["X-Cache"], hit.headers["X-Cache"]) == ("MISS", "HIT")
        assert hit.body == miss.body


def test_a_url_of_any_length_gets_the_replicas_answer(proxy, prefix):
    for length in (3_300, 3_900, 7_900, 8_100, 15_900, 16_100, 32_600, 60_000, 200_000):
        response = get(proxy, f"{prefix}/v1/info?disks=3{'+' * length}")
        assert response.status == (200 if length < 8_000 else 414), length
    far = get(proxy, f"{prefix}/v1/moves?disks=1e4&format=packed", Range="bytes=-2")
    assert (far.status, len(far.headers["Content-Range"]) > 6_000) == (206, True)


def test_full_replicas_refuse_only_streams(proxy, prefix):
    with ExitStack() as stack:
        streams = [stack.enter_context(closing(begin(proxy, prefix + ENDLESS)))]
        get(proxy, f"{prefix}/v1/info?disks=1")  # so that it is the full replica's turn again
        streams.append(stack.enter_context(closing(begin(proxy, prefix + ENDLESS))))
        assert [stream.status for stream in streams] == [200, 200]
        for _ in range(2):
            refused = get(proxy, prefix + ENDLESS)
            assert (problem_of(refused)["status"], refused.headers["Retry-After"]) == (503, "1")
        for path in ("/", "/page/main.js", "/v1/info?disks=2", "/v1/info?disks=3"):
            assert get(proxy, prefix + path).status == 200


def test_a_download_that_is_cut_falls_short_of_its_length(replicas, proxy, prefix):
    with closing(begin(proxy, f"{prefix}/v1/moves?disks=27&last=last&format=packed")) as download:
        assert download.headers["Content-Length"] == str(2**27 - 1)
        for replica in replicas:
            replica.kill()
        with pytest.raises(IncompleteRead):
            download.read()


def test_a_replica_is_used_as_soon_as_it_is_back(replicas, proxy, prefix):
    for replica in replicas:
        replica.kill()
    assert get(proxy, f"{prefix}/").status == 502
    replicas[1].start()
    for path in ("/", "/page/main.js", "/v1/info?disks=2", "/v1/counts?disks=2"):
        assert get(proxy, prefix + path).status == 200
