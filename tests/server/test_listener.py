"""What lies under the HTTP routes: connections, TLS, limits and stopping."""

import http.client
import io
import logging
import re
import shutil
import socket
import ssl
import subprocess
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
from hanoi_server.http import listener, wire
from hanoi_server.options import Options
from tests.support.network import Authority
from tests.support.processes import tool, wait_until, wait_until_stalled
from tests.support.requests import SHORT, Health, code_of, health, opened
from tests.support.web import WITH_HTTP, begin, get, in_this_process, problem_of

pytestmark = pytest.mark.slow
ENDLESS = "/v1/moves?disks=64&last=last&format=pairs"
LOOPBACK = Address("127.0.0.1", 0)
COSTLY = "/v1/position?disks=10000&after=3^6000"


@pytest.fixture(params=["plain", "TLS"])
def authority(request, tmp_path):
    return Authority(tmp_path / "ours") if request.param == "TLS" else None


def in_process(authority=None):
    """For tests that shorten the server's time-outs."""
    certificate, key = authority.issue("127.0.0.1") if authority else (None, None)
    return in_this_process(tls_cert=certificate, tls_key=key)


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


@pytest.mark.parametrize("pauses", [False, True])
def test_urlopen_notices_a_download_that_is_cut_short(start_server, authority, pauses):
    server = start_server(*WITH_HTTP, "--grace", 2, *authority.server_flags() if authority else ())
    context = ssl.create_default_context(cafile=authority and authority.path)
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
    )
    url = f"http{'s' * bool(authority)}://{server.http_address}/v1/moves"
    with opener.open(f"{url}?disks=30&last=last&format=packed", timeout=30) as download:
        download.read(2**20)
        if pauses:
            wait_until_stalled(server)
        server.process.terminate()
        if pauses:
            server.process.wait(30)
        with pytest.raises(ssl.SSLError if authority else ConnectionResetError):
            shutil.copyfileobj(download, io.BytesIO())
    server.process.wait(30)
    assert "status=OK" not in server.log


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
    monkeypatch.setattr(listener, "IDLE_SECONDS", 0.5)
    with in_process(authority) as address, ExitStack() as stack:
        idle = [connect(address), connect(address, authority, b"GET /v1/in")]
        assert [stack.enter_context(client).recv(1) for client in idle] == [b"", b""]


def test_a_slow_reader_gets_it_all_and_a_stalled_one_is_never_logged_ok(
    monkeypatch, caplog, authority
):
    monkeypatch.setattr(wire, "STALLED_SECONDS", 1)
    monkeypatch.setattr(listener, "IDLE_SECONDS", 1)
    caplog.set_level(logging.INFO, "hanoi_server")
    sent = request("/v1/moves?disks=18&format=packed", headers="Connection: close\r\n")
    with (
        in_process(authority) as address,
        connect(address, authority, sent) as slow,
        connect(address, authority, sent) as stalled,
    ):
        reading, body = response_on(slow), b""
        while part := reading.read(5_000):
            body += part
            time.sleep(0.05)
        assert body == b"".join(block.packed for block in solve(18).blocks())
        with pytest.raises((ConnectionResetError, ssl.SSLError)):
            response_on(stalled).read()
    assert [record.fields["status"] for record in caplog.records] == ["CANCELLED", "OK"]


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"hello\r\n\r\n", 400),
        (request("/v1/info?disks=" + "1" * 500_000), 414),
        (request("/v1/info?disks=3", headers=f"Cookie: {'a' * 500_000}\r\n"), 431),
        (request("/v1/info", "POST", "Content-Length: 500000\r\n") + b"a" * 500_000, 405),
        (request("/v1/info", "POST", "Content-Length: 9\r\nExpect: 100-continue\r\n"), 405),
    ],
    ids=range(5),
)
def test_what_cannot_be_read_gets_a_problem_and_ends_the_connection(server, sent, status):
    with connect(server.http_address, sent=sent) as client:
        response = response_on(client)
        response.body = response.read()
        assert (problem_of(response)["status"], client.recv(1)) == (status, b"")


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


def test_a_client_that_ends_its_side_after_asking_is_answered(server):
    paths = ["/v1/moves?disks=16", COSTLY, "/v1/info?disks=5&pegs=4&rules=cyclic", "/v1/moves"]
    with connect(server.http_address, sent=b"".join(map(request, paths))) as client:
        client.shutdown(socket.SHUT_WR)  # as `nc -N` does
        with client.makefile("rb") as file:
            before, *answers = file.read().split(b"HTTP/1.1 ")
    assert (before, [int(answer[:3]) for answer in answers]) == (b"", [200, 200, 200, 400])
    bodies = [answer.partition(b"\r\n\r\n")[2] for answer in answers]
    assert bodies == [get(server.http_address, path).body for path in paths]


def test_a_fault_in_the_application_is_a_500_and_is_logged(monkeypatch, caplog):
    async def faulty(*_):
        raise ZeroDivisionError

    monkeypatch.setattr(listener, "App", lambda *_: faulty)
    with in_process() as address:
        assert problem_of(get(address, "/"))["status"] == 500
    assert "ZeroDivisionError" in caplog.text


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
