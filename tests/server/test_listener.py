"""What lies under the HTTP routes: connections, TLS, limits and stopping."""

import http.client
import json
import logging
import re
import socket
import ssl
import subprocess
import threading
import time
import urllib.request
from contextlib import ExitStack, closing

import grpc
import pytest
import trustme

from hanoi_api.transport.address import Address, parse_address
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client
from hanoi_core import InvalidInputError, solve
from hanoi_server.http import listener, routes
from hanoi_server.options import Options
from hanoi_text.moves_file import MovesFile
from tests.support.network import Authority
from tests.support.processes import tool, wait_until, wait_until_stalled
from tests.support.requests import SHORT, Health, code_of, health, opened
from tests.support.web import WITH_HTTP, begin, get, in_this_process, problem_of

pytestmark = pytest.mark.slow
ENDLESS = "/v1/moves?disks=64&last=last&format=pairs"
LOOPBACK = Address("127.0.0.1", 0)
CUT = ConnectionResetError, http.client.IncompleteRead
COSTLY = "/v1/position?disks=10000&after=3^6000"


@pytest.fixture(params=["plain", "TLS"])
def authority(request, tmp_path):
    return Authority(tmp_path / "ours") if request.param == "TLS" else None


def in_process(authority=None, **settings):
    """For tests that shorten the server's time-outs."""
    certificate, key = authority.issue("127.0.0.1") if authority else (None, None)
    return in_this_process(tls_cert=certificate, tls_key=key, **settings)


def connect(address, authority=None, sent=b""):
    client = socket.socket()
    client.settimeout(30)
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16_384)  # so that little is in flight
    client.connect(parse_address(address))
    if authority:
        context = ssl.create_default_context(cafile=authority.path)
        client = context.wrap_socket(client, server_hostname="127.0.0.1")
    client.sendall(sent)
    return client


def request(path, method="GET", headers=""):
    return f"{method} {path} HTTP/1.1\r\nHost: test\r\n{headers}\r\n".encode()


def response_on(client):
    (response := http.client.HTTPResponse(client)).begin()
    return response


def drain(read):
    for _ in range(1000):
        if not read(2**20):
            return


def test_an_address_other_than_loopback_needs_tls_or_plaintext():
    with pytest.raises(InvalidInputError, match=r"0\.0\.0\.0:80 is not a loopback"):
        Options(LOOPBACK, http_listen=Address("0.0.0.0", 80))


def test_client_certificates_guard_it_too(start_server, tmp_path):
    ours, other = Authority(tmp_path / "ours"), Authority(tmp_path / "other")
    server = start_server(*WITH_HTTP, *ours.server_flags(), "--tls-client-ca", ours.path)

    def ask(identity):
        context = ssl.create_default_context(cafile=ours.path)
        if identity:
            context.load_cert_chain(*identity)
        with closing(http.client.HTTPSConnection(server.http_address, context=context)) as client:
            client.request("GET", "/v1/info?disks=3", headers={"Origin": "https://hanoi.test"})
            return client.getresponse()

    for stranger in (None, other.issue("client")):
        with pytest.raises((ssl.SSLError, ConnectionError)):
            ask(stranger)
    with pytest.raises(ConnectionError):
        get(server.http_address, "/v1/info?disks=3")
    answer = ask(ours.issue("client"))
    assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (200, None)
    assert answer.headers["Cache-Control"].startswith("private")
    assert server.metric("hanoi_calls_total", method="/v1/info") == 1


def test_grpc_and_http_share_one_limit_on_streams_and_one_log(start_server):
    server = start_server(*WITH_HTTP, "--max-streams", 1)
    with grpc.insecure_channel(server.address) as channel:
        with closing(begin(server.http_address, ENDLESS)):
            refused = get(server.http_address, "/v1/moves?disks=3")
            assert (problem_of(refused)["status"], refused.headers["Retry-After"]) == (503, "1")
            assert (
                code_of(HanoiServiceStub(channel).StreamBlocks(SHORT)).name == "RESOURCE_EXHAUSTED"
            )
            assert get(server.http_address, "/v1/info?disks=3").status == 200
        wait_until(lambda: server.metric("hanoi_open_streams") == 0)
    assert get(server.http_address, "/v1/moves?disks=3").status == 200
    wait_until(lambda: server.log.count('method="/v1/moves"') == 3)
    assert server.metric("hanoi_calls_total", method="/v1/moves", status="CANCELLED") == 1
    assert server.log.count("\n") == server.log.count("event=stream")


def test_stopping_cuts_streams_off_and_refuses_the_rest(start_server):
    server = start_server(*WITH_HTTP, "--grace", 100)
    with grpc.insecure_channel(server.address) as channel:
        stalled = opened(HanoiServiceStub(channel))  # keeps the server draining
        wait_until_stalled(server)
        with closing(begin(server.http_address, ENDLESS)) as reading:
            server.process.terminate()
            wait_until(lambda: get(server.http_address, "/v1/info?disks=3").status == 503)
            with pytest.raises(ConnectionResetError):
                drain(reading.read)
        stalled.cancel()
    assert server.process.wait(30) == 0
    assert "raceback" not in server.log


@pytest.mark.parametrize("version", ["--http1.0", "--http1.1"])
def test_a_stream_that_dies_never_looks_whole(start_server, version):
    server = start_server(*WITH_HTTP)
    curl = [tool("curl"), "-s", "--noproxy", "*", version]
    whole = subprocess.run(
        [*curl, f"{server.http_address}/v1/moves?disks=18&format=pairs"], capture_output=True
    )
    assert (whole.returncode, len(whole.stdout)) == (0, 4 * (2**18 - 1))
    with subprocess.Popen([*curl, server.http_address + ENDLESS], stdout=subprocess.PIPE) as reader:
        reader.stdout.read(10)
        server.kill()
        drain(reader.stdout.read)
    assert reader.returncode == 56  # curl's code for a reset


def open_url(authority, address, path, **headers):
    context = ssl.create_default_context(cafile=authority and authority.path)
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    url = f"http{'s' * bool(authority)}://{address}{path}"
    return opener.open(urllib.request.Request(url, headers=headers), timeout=30)


@pytest.mark.parametrize("end", ["stopped", "stopped while the reader is stalled", "killed"])
def test_no_client_takes_a_cut_download_for_whole(start_server, authority, end):
    server = start_server(*WITH_HTTP, "--grace", 2, *authority.server_flags() if authority else ())
    path = "/v1/moves?disks=40&last=last&format=packed"
    curl = [
        tool("curl"),
        "-s",
        "--noproxy",
        "*",
        *(["--cacert", authority.path] if authority else []),
    ]
    with (
        open_url(authority, server.http_address, path) as whole,
        open_url(authority, server.http_address, path, Range="bytes=5-") as resumed,
        subprocess.Popen([*curl, whole.url], stdout=subprocess.PIPE) as reader,
    ):
        assert reader.stdout.read(1) == whole.read(1) == b"\x12"
        if "stalled" in end:
            wait_until_stalled(server)
        server.kill() if end == "killed" else server.process.terminate()
        if "stalled" in end:
            server.process.wait(30)
        for download in (whole, resumed):
            with pytest.raises(CUT):
                drain(download.read)
        drain(reader.stdout.read)
    assert reader.returncode in (18, 56)  # curl's codes for a partial file and for a reset
    server.process.wait(30)
    assert re.findall(r"status=(\w+)", server.log) == ["UNAVAILABLE"] * 3 * (end != "killed")


def test_under_tls_no_record_ends_between_two_chunks(tmp_path):
    """There, and only there, `for line in urlopen(...)` would take a cut for the end."""
    authority, path = Authority(tmp_path / "ours"), "/v1/moves?disks=16&format=pairs"
    with in_process(authority) as address:
        with connect(address, authority, request(path)) as client:
            records = [client.recv(2**20)]  # each reading gives one TLS record
            while not records[-1].endswith(b"0\r\n\r\n"):
                records.append(client.recv(2**20))
        with open_url(authority, address, path) as download:
            assert list(download) == [b"%d %d\n" % move[2:] for move in solve(16)]
    assert len(records) > 10
    assert not any(record.endswith(b"\r\n") for record in records[1:-2])


def test_under_tls_only_a_long_download_goes_without_its_length(tmp_path):
    authority, long = Authority(tmp_path / "ours"), "/v1/moves?disks=16&format=packed"
    with in_process(authority) as address:
        for sent, length in [
            (request(long), None),
            (request(long, headers="Range: bytes=9-\r\n"), None),
            (request(long, headers="Range: bytes=0-49999\r\n"), "50000"),
            (request(long, headers="Range: bytes=-8\r\n"), "8"),
            (request(long, "HEAD"), "65535"),
            (request(long).replace(b"HTTP/1.1", b"HTTP/1.0"), "65535"),
            (request("/v1/moves?disks=10&format=packed"), "1023"),
        ]:
            with connect(address, authority, sent) as client, response_on(client) as response:
                assert (response.headers["Content-Length"], response.chunked) == (
                    length,
                    not length,
                )


def test_stopping_with_requests_in_flight_answers_them_and_logs_no_traceback(start_server):
    server = start_server(*WITH_HTTP, "--grace", 2)
    with ExitStack() as stack:
        for sent in (b"", b"GET /v1/in", request(ENDLESS)):
            stack.enter_context(connect(server.http_address, sent=sent))
        clients = [stack.enter_context(connect(server.http_address)) for _ in range(200)]
        for client in clients:
            client.sendall(request(COSTLY))
        wait_until(lambda: server.metric("hanoi_calls_total", method="/v1/position"))
        server.process.terminate()
        assert {response_on(client).status for client in clients} <= {200, 503}
        assert server.process.wait(30) == 0
    assert re.findall(r"event=(\S+)", server.log) == ["stopping", "stream"]
    assert server.log.count("\n") == 2


def test_idle_connections_and_unfinished_heads_are_closed(monkeypatch, authority):
    """With no help from the client, which never answers TLS's goodbye."""
    monkeypatch.setattr(listener, "IDLE_SECONDS", 0.5)
    monkeypatch.setattr(listener, "CONNECTIONS_BEYOND_STREAMS", 2)
    with in_process(authority, max_streams=1) as address, ExitStack() as stack:
        for _ in range(2):  # the second three get in only once the first have gone
            idle = [
                connect(address),
                *(connect(address, authority, sent) for sent in (b"", b"GET /")),
            ]
            assert [stack.enter_context(client).recv(1) for client in idle] == [b""] * 3


@pytest.mark.parametrize(
    "path", ["/v1/info?disks=3", "/v1/info", "/v1/moves?disks=3", "/v1/moves?disks=14"]
)
def test_a_connection_takes_a_second_request_and_is_idle_again_after_it(
    monkeypatch, authority, path
):
    monkeypatch.setattr(listener, "IDLE_SECONDS", 1.5)
    with in_process(authority) as address, connect(address, authority) as client:
        bodies = []
        for _ in range(2):
            client.sendall(request(path))
            with response_on(client) as response:
                bodies.append(response.read())
        assert bodies[0] == bodies[1] != b""
        client.settimeout(20)
        assert client.recv(1) == b""  # A reset would raise, and a connection left open time out.


def test_a_second_download_on_a_connection_that_dies_is_reset_too(start_server):
    server = start_server(*WITH_HTTP)
    with connect(server.http_address, sent=request("/v1/moves?disks=14")) as client:
        response_on(client).read()
        client.sendall(request(ENDLESS).replace(b"HTTP/1.1", b"HTTP/1.0"))  # It has no chunks.
        assert client.recv(12) == b"HTTP/1.0 200"
        server.kill()
        with pytest.raises(ConnectionResetError):
            drain(client.recv)


@pytest.fixture
def impatient(monkeypatch, caplog):
    """Shortens the time-outs. Gives the fields of the lines in the log."""
    monkeypatch.setattr(listener, "STALLED_SECONDS", 1)
    monkeypatch.setattr(listener, "IDLE_SECONDS", 0.5)
    caplog.set_level(logging.INFO, "hanoi_server")
    return lambda: [record.fields for record in caplog.records]


def packed(disks):
    return b"".join(block.packed for block in solve(disks).blocks())


def test_a_stalled_reader_keeps_its_place_while_there_is_room(impatient, authority):
    """Some stall in mid-answer, and some with only its end left in the server's buffers."""
    counts, path = range(100_000, 1_000_000, 30_000), "/v1/moves?disks=20&format=packed&count="
    with in_process(authority) as address, ExitStack() as stack:
        sent = [request(f"{path}{count}") for count in counts]
        clients = [stack.enter_context(connect(address, authority, one)) for one in sent]
        time.sleep(2)
        for count, client in zip(counts, clients, strict=True):
            assert response_on(client).read() == packed(20)[:count]
    assert [line["status"] for line in impatient()] == ["OK"] * len(counts)


def test_a_stalled_reader_gets_all_of_a_long_answer_that_is_no_stream(impatient, authority):
    sent = request("/v1/counts?disks=1000")
    with in_process(authority) as address, connect(address, authority, sent) as client:
        response = response_on(client)
        time.sleep(1.5)
        counts = json.loads(response.read())["counts"]
    assert sum(int(entry["count"]) for entry in counts) == 2**1000 - 1


@pytest.mark.parametrize("full_of", ["streams", "connections"])
def test_a_full_server_cuts_a_stalled_reader_and_not_a_slow_one(
    monkeypatch, impatient, authority, full_of
):
    most_streams = 2 if full_of == "streams" else 10
    monkeypatch.setattr(listener, "CONNECTIONS_BEYOND_STREAMS", 10 if most_streams == 2 else -8)
    sent = request("/v1/moves?disks=21&last=last&format=packed")
    with (
        in_process(authority, max_streams=most_streams) as address,
        connect(address, authority, sent) as slow,
        connect(address, authority, sent) as stalled,
    ):
        reading, body = response_on(slow), b""
        while part := reading.read(40_000):
            body += part
            time.sleep(0.05)
        assert body == packed(21)
        with pytest.raises(CUT):
            response_on(stalled).read()
    cut, *streams = impatient()
    assert [line["status"] for line in streams] == ["RESOURCE_EXHAUSTED", "OK"]
    assert "stalled" in cut["error"] == streams[0]["error"]


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"hello\x1b\r\n\r\n", 400),
        (b"GET / HTTP/1.1\r\n\r\n", 400),
        (request("/", headers="Transfer-Encoding: chunked\r\nContent-Length: 5\r\n"), 400),
        (request("/", headers=f"Cookie: {'a' * 9_000}\r\n"), 400),
        (request("/", headers="Cookie: a\r\n" * 70), 400),
        (request("/v1/info", "POST", "Content-Length: 500000\r\n") + b"a" * 500_000, 405),
        (b"\r\n" + request("http://test", headers="Connection: close\r\n"), 200),
        (b"GET /v1/moves?disks=21&count=11e5 HTTP/1.0\r\nConnection: keep-alive\r\n\r\n", 200),
    ],
    ids=range(8),
)
def test_an_odd_request_gets_one_answer_and_leaves_no_traceback(server, sent, status):
    with connect(server.http_address, sent=sent) as client:
        client.settimeout(listener.IDLE_SECONDS / 2)
        response = response_on(client)
        assert (response.status, b"\x1b" in response.read(), client.recv(1)) == (status, False, b"")
    assert "raceback" not in server.log


def test_pipelined_requests_are_answered_in_order(server):
    sent = [
        request("/v1/moves?disks=3", "HEAD"),
        request("/v1/move?disks=3&number=4"),
        request("http://test/v1/move?disks=3&number=2", headers="Connection: close\r\n"),
    ]
    with connect(server.http_address, sent=b"".join(sent)) as client, client.makefile("rb") as file:
        answers = file.read()
    assert answers.count(b"HTTP/1.1 200 OK\r\n") == answers.lower().count(b"\r\ndate: ") == 3
    assert re.findall(rb'"disk": (\d)', answers) == [b"3", b"2"]


def test_pipelined_requests_take_turns_with_other_connections(monkeypatch):
    order, both_have_asked = [], threading.Event()

    def note(move):
        both_have_asked.wait(30)
        order.append(move.number)
        return {}

    monkeypatch.setattr(routes, "move_record", note)
    with in_process() as address, connect(address) as greedy, connect(address) as other:
        other.sendall(request("/v1/info?disks=3"))
        response_on(other).read()
        greedy.sendall(request("/v1/move?disks=3&number=1") * 256)
        other.sendall(request("/v1/move?disks=3&number=2"))
        both_have_asked.set()
        wait_until(lambda: len(order) == 257)
    assert order.index(2) < 10


def test_a_fault_of_ours_is_logged_and_is_a_500_or_a_cut(monkeypatch, caplog):
    def read(*_):
        yield b"1", 1
        raise OverflowError

    monkeypatch.setattr(routes, "move_record", lambda _: 1 / 0)
    monkeypatch.setattr(MovesFile, "read", read)
    with in_process() as address:
        assert problem_of(get(address, "/v1/move?disks=3&number=1"))["status"] == 500
        with pytest.raises(ConnectionResetError):
            get(address, ENDLESS)
    faults = [record.exc_info[0] for record in caplog.records if record.exc_info]
    assert faults == [ZeroDivisionError, OverflowError]


def test_an_ipv6_address_also_takes_ipv4(start_server):
    """As `[::]` must. Only such a socket can have this address, which is loopback."""
    server = start_server("--http-listen", "[::ffff:127.0.0.1]:0", "--plaintext")
    assert get(f"127.0.0.1:{parse_address(server.http_address).port}", "/").status == 200


def test_at_the_cap_each_answer_closes_its_connection(monkeypatch):
    monkeypatch.setattr(listener, "CONNECTIONS_BEYOND_STREAMS", 1)
    with in_process(max_streams=1) as address, ExitStack() as stack:
        for is_at_cap in (False, True):
            client = stack.enter_context(connect(address, sent=request("/v1/info?disks=3")))
            with response_on(client) as response:
                assert (b'"7"' in response.read(), response.will_close) == (True, is_at_cap)
        assert client.recv(1) == b""


def test_an_offer_of_http2_is_declined_in_silence(start_server):
    server = start_server(*WITH_HTTP)
    url = f"{server.http_address}/v1/moves?disks=1&format=pairs"
    curl = [tool("curl"), "-sf", "--noproxy", "*", "--http2", url, url]
    assert subprocess.check_output(curl) == b"1 3\n1 3\n"
    wait_until(lambda: server.log.count("event=stream") == 2)
    assert server.log.count("\n") == 2


def test_an_old_connection_ends_with_its_next_answer(start_server):
    server = start_server(*WITH_HTTP, "--max-connection-age", 2)
    with connect(server.http_address) as client:
        for pause, will_close in [(0, False), (2.1, True)]:
            time.sleep(pause)
            client.sendall(request("/v1/info?disks=3"))
            with response_on(client) as response:
                assert (b'"7"' in response.read(), response.will_close) == (True, will_close)
        assert client.recv(1) == b""


def test_an_intermediate_authority_admits_its_own_clients_only(start_server, tmp_path):
    ours, root = Authority(tmp_path / "ours"), trustme.CA()
    intermediate, sibling = root.create_child_ca(), root.create_child_ca()
    intermediate.cert_pem.write_to_path(path := tmp_path / "intermediate.pem")
    server = start_server(*WITH_HTTP, *ours.server_flags(), "--tls-client-ca", path)

    def ask(issuer):
        context = ssl.create_default_context(cafile=ours.path)
        issuer.issue_cert("client").configure_cert(context)
        with closing(http.client.HTTPSConnection(server.http_address, context=context)) as client:
            client.request("GET", "/v1/info?disks=3")
            return client.getresponse().status

    assert ask(intermediate) == 200
    for stranger in (root, sibling, trustme.CA()):
        with pytest.raises((ssl.SSLError, ConnectionError)):
            ask(stranger)
    wait_until(lambda: server.log.count("event=handshake_refused") == 3)
    assert server.log.count("unable to get local issuer certificate") == 3


def test_more_connections_than_descriptors_wait_and_leave_grpc_unharmed(start_server):
    server = start_server(*WITH_HTTP, ulimit="-n 128")
    with ExitStack() as stack:
        for _ in range(130):
            stack.enter_context(connect(server.http_address))
        wait_until(lambda: server.metric("hanoi_http_connections") == 72)
        with grpc.insecure_channel(server.address) as channel, Client(server.address) as client:
            assert health(channel) == Health.SERVING
            assert client.solve(3).columns_at([4])["disk"][0] == 3  # which imports NumPy
        page = request("/")
        late = [stack.enter_context(connect(server.http_address, sent=page)) for _ in range(130)]
        for client in late:
            client.settimeout(listener.IDLE_SECONDS / 2)
            with client, response_on(client) as response:
                assert response.status == 200
    assert server.log == ""


def test_the_soft_limit_on_descriptors_is_raised(start_server):
    server = start_server(*WITH_HTTP, ulimit="-Sn 64")
    with ExitStack() as stack:
        for _ in range(100):
            stack.enter_context(connect(server.http_address))
        wait_until(lambda: server.metric("hanoi_http_connections") == 100)
