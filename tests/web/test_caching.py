"""ETags, lifetimes, other origins and gzip, for the routes and for the page's files."""

import gzip
import json
import re
import shutil

import pytest

from hanoi_server.http import moves, page, routes
from tests.support.processes import Server
from tests.support.web import WITH_HTTP, get, in_this_process, problem_of

CSV, TEXT = "/v1/moves?disks=16&format=csv", "/v1/moves?disks=3&format=text"
INFO, TABLE = "/v1/info?disks=3", "/v1/moves?disks=3&format=parquet"


@pytest.mark.parametrize(
    ("path", "life"),
    [
        *((path, "immutable") for path in (INFO, CSV, "/v1/locate?disks=2&position=2/1/")),
        (TEXT, "max-age=300"),
        (TABLE, "max-age=300"),
        ("/v1/position?disks=3&after=1&format=svg", "max-age=300"),
    ],
)
def test_any_cache_and_any_origin_may_keep_an_answer(site, path, life):
    headers = get(site, path, Origin="https://course.test").headers
    assert headers["Cache-Control"].startswith("public")
    assert headers["Cache-Control"].endswith(life)
    assert (headers["Access-Control-Allow-Origin"], headers["Vary"]) == ("*", None)
    again = get(site, path, If_None_Match=f'"other", W/{headers["ETag"]}')
    assert (again.status, again.body, again.headers["ETag"]) == (304, b"", headers["ETag"])
    assert get(site, path + "&source=C", If_None_Match=headers["ETag"]).status == 200


@pytest.mark.parametrize("path", [INFO, CSV, "/"])
def test_if_match(site, path):
    etag = get(site, path).headers["ETag"]
    for tags in ("*", f'"other", {etag}'):
        assert get(site, path, If_Match=tags).status == 200
    for tags in ('"other"', f"W/{etag}"):
        refused = get(site, path, If_Match=tags, Range="bytes=99999999-")
        assert problem_of(refused)["status"] == 412


def test_a_release_changes_the_etag_of_whatever_it_may_change(monkeypatch):
    with in_this_process() as site:
        before = {path: get(site, path).headers["ETag"] for path in (CSV, TEXT, TABLE, INFO)}
        monkeypatch.setattr(moves, "_VERSIONS", "9.9.9")
        record = routes.info_record
        monkeypatch.setattr(routes, "info_record", lambda solution: record(solution) | {"new": 1})
        statuses = [get(site, path, If_None_Match=tag).status for path, tag in before.items()]
    assert statuses == [304, 200, 200, 200]


@pytest.mark.parametrize(("method", "status"), [("GET", 200), ("HEAD", 200), ("PUT", 405)])
def test_preflight(site, method, status):
    asking = {"Access_Control_Request_Method": method, "Access_Control_Request_Headers": "if-range"}
    response = get(site, CSV, method="OPTIONS", Origin="https://course.test", **asking)
    assert response.status == status
    if status == 200:
        assert method in response.headers["Access-Control-Allow-Methods"]
        assert response.headers["Access-Control-Allow-Headers"] == "if-range"


def test_a_preflight_echoes_only_names_of_headers(site):
    asking = {"Access_Control_Request_Method": "GET", "Access_Control_Request_Headers": "a,\tb\x9b"}
    response = get(site, CSV, method="OPTIONS", **asking)
    assert response.headers["Access-Control-Allow-Headers"] == "a, b"


@pytest.fixture(scope="module")
def gzipping():
    with Server(*WITH_HTTP, "--gzip") as server:
        yield server.http_address


@pytest.mark.parametrize(
    "path",
    [CSV, "/v1/moves?disks=3&count=0", "/v1/position?disks=500&after=0", "/v1/openapi.json"],
)
def test_gzip_is_another_form_of_the_same_answer(site, gzipping, path):
    assert get(site, path, Accept_Encoding="gzip").headers["Content-Encoding"] is None
    plain = get(gzipping, path, Accept_Encoding="br, gzip;q=0")
    zipped = get(gzipping, path, Accept_Encoding="deflate, GZIP;q=0.5")
    assert (zipped.headers["Content-Encoding"], plain.headers["Content-Encoding"]) == ("gzip", None)
    assert gzip.decompress(zipped.body) == plain.body == get(site, path).body
    assert zipped.headers["Content-Length"] in (None, str(len(zipped.body)))
    assert plain.headers["Vary"] == zipped.headers["Vary"] == "Accept-Encoding"
    etag = zipped.headers["ETag"]
    assert get(gzipping, path, Accept_Encoding="gzip", If_None_Match=etag).status == 304
    assert get(gzipping, path, If_None_Match=etag).status == 200


def test_a_part_is_never_of_gzipped_bytes(gzipping):
    part = get(gzipping, CSV, Accept_Encoding="gzip", Range="bytes=0-5")
    assert (part.status, part.body, part.headers["Content-Encoding"]) == (206, b"number", None)
    etag = get(gzipping, CSV, Accept_Encoding="gzip").headers["ETag"]
    assert get(gzipping, CSV, Accept_Encoding="gzip", Range="bytes=9-", If_Range=etag).status == 200


def script_of(site):
    return "/" + re.search(r'src="(page/[^"]+)"', get(site, "/").body.decode())[1]


def test_the_page_is_compressed_kept_and_may_be_embedded(site):
    index = get(site, "/?disks=5")
    assert index.headers["Cache-Control"] == "no-cache"
    assert "frame-ancestors" not in index.headers["Content-Security-Policy"]
    assert get(site, "/", If_None_Match=index.headers["ETag"]).status == 304
    script = get(site, script_of(site), Accept_Encoding="gzip")
    assert gzip.decompress(script.body) == (page.FOLDER / "main.js").read_bytes()
    assert script.headers["Cache-Control"].endswith("immutable")
    assert script.headers.get_content_type().endswith("/javascript")


def test_no_kept_file_hides_a_new_page(site, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "FOLDER", shutil.copytree(page.FOLDER, tmp_path / "page"))
    with (page.FOLDER / "icon.svg").open("a") as icon:
        icon.write("\n")
    with in_this_process() as newer:
        assert get(newer, "/", If_None_Match=get(site, "/").headers["ETag"]).status == 200
        assert script_of(newer) != script_of(site)
        for path in (script_of(site), "/page/main.js"):
            response = get(newer, path)
            assert (response.status, response.headers["Cache-Control"]) == (200, "no-cache")


def test_the_page_can_ask_where_grpc_is(server, site):
    response = get(site, "/page/server.json")
    grpc = json.loads(response.body)["grpc"]
    assert (f"{grpc['host']}:{grpc['port']}", grpc["tls"]) == (server.address, False)
    assert response.headers["Cache-Control"] == "no-cache"
