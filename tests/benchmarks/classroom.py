"""The HTTP side under a crowd: browsers, look-ups, idle connections and stalled readers."""

import asyncio
import re
import resource
import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import chain
from threading import Event
from urllib.parse import urljoin

import grpc

from hanoi_api.transport.address import parse_address
from tests.benchmarks.measuring import amount, amounts, mib, seconds
from tests.benchmarks.overload import cpu_used
from tests.support.network import Authority
from tests.support.processes import Server, wait_until
from tests.support.requests import health
from tests.support.web import WITH_HTTP, get

USUAL_LIMIT = "-n 1024"
FIRST_LOOK_UPS = ["/v1/info?disks=5", "/v1/position?disks=5&after=0"]
# The sizing rule of docs/operating.md.
STREAM_MIB, CONNECTION_KIB, TLS_CONNECTION_KIB, LONGEST_HEAD_KIB = 1.5, 32, 384, 2_048


def run(folder):
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    amounts("A classroom")
    browsers("1,024 descriptors", USUAL_LIMIT)
    browsers("descriptors enough", "")
    idle_crowd()
    costly_crowd()
    pipelining()
    long_sum()
    authority, csv = Authority(folder / "authority"), "/v1/moves?last=last&format=csv"
    stalled("CSV at move 2^9999", f"{csv}&disks=10000&first=2^9999")
    stalled("CSV over TLS", f"{csv}&disks=64", authority)
    stalled("Arrow over TLS", "/v1/moves?disks=64&last=last&format=arrow", authority)
    held("idle connections", b"", None, CONNECTION_KIB)
    held("idle TLS connections", b"", authority, TLS_CONNECTION_KIB)
    longest = b"GET /" + b"a" * 262_000 + b" HTTP/1.1\r\n" + (b"A: " + b"a" * 8_180 + b"\r\n") * 63
    held("of the longest unfinished heads, over TLS", longest, authority, LONGEST_HEAD_KIB)


def request(path):
    return f"GET {path} HTTP/1.1\r\nHost: test\r\nAccept-Encoding: gzip\r\n\r\n".encode()


async def ask(connection, path):
    """The status, and whether the connection is still open."""
    reader, writer = connection
    writer.write(request(path))
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
    return int(head.split()[1]), b"connection: close" not in head


def new_health_check(server):
    with grpc.insecure_channel(server.address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        return seconds(lambda: health(channel))


@contextmanager
def checking_health(server, load):
    over = Event()

    def check():
        times = [new_health_check(server)]
        while not over.wait(0.1):
            times.append(new_health_check(server))
        return max(times)

    with ThreadPoolExecutor(1) as pool:
        slowest = pool.submit(check)
        try:
            yield
        finally:
            over.set()
    amount(
        f"the slowest new gRPC connection and health check, {load}", slowest.result(), "s", "< 0.5"
    )


def page_files(server):
    """All that the page links to or imports."""
    paths = ["/"]
    for path in paths:
        text = get(server.http_address, path).body.decode()
        links = re.findall(r'(?:href=|src=|from |import )"([^":]+\.(?:js|css|svg))"', text)
        paths += {urljoin(path, link) for link in links} - set(paths)
    return paths


def browsers(name, ulimit):
    """Each has an empty cache, and as real ones do, up to six connections, which it keeps open."""

    async def fetch(paths):
        connection = None
        while paths:
            path = paths.pop()
            connection = connection or await asyncio.open_connection(*address)
            status, is_open = await ask(connection, path)
            assert status == 200, (path, status)
            if not is_open:
                connection = connection[1].close()
        return connection

    async def load():
        opened = []
        for paths in ([page], list(files), list(FIRST_LOOK_UPS)):
            opened += await asyncio.gather(*(fetch(paths) for _ in range(6)))
        return opened

    async def everyone():
        loads = await asyncio.gather(*(load() for _ in range(300)))
        for _, writer in filter(None, chain(*loads)):
            writer.close()

    with Server(*WITH_HTTP, ulimit=ulimit) as server:
        address, (page, *files) = parse_address(server.http_address), page_files(server)
        with checking_health(server, f"as 300 browsers load the page with {name}"):
            taken = seconds(lambda: asyncio.run(everyone()))
        assert server.log == ""
    count = 1 + len(files) + len(FIRST_LOOK_UPS)
    amount(f"until the last of them has had its {count} answers", taken, "s", "< 15")


def connect(server, sent=b"", tls=None):
    client = socket.create_connection(parse_address(server.http_address), timeout=30)
    if tls:
        client = tls.wrap_socket(client, server_hostname="127.0.0.1")
    client.sendall(sent)
    return client


def idle_crowd():
    load = "beside 1,100 idle connections with 1,024 descriptors"
    server = Server(*WITH_HTTP, ulimit=USUAL_LIMIT)
    with server, ExitStack() as stack, checking_health(server, load):
        for _ in range(1_100):
            stack.enter_context(connect(server))
        waited = seconds(lambda: get(server.http_address, "/"))
    amount("the page, behind those", waited, "s", "< 5")


def costly_crowd():
    async def one():
        began = time.perf_counter()
        connection = await asyncio.open_connection(*parse_address(server.http_address))
        status, _ = await ask(connection, "/v1/position?disks=10000&after=3^6000")
        connection[1].close()
        return status, time.perf_counter() - began

    async def everyone():
        return await asyncio.gather(*(one() for _ in range(1_000)))

    load = "as 1,000 connections each ask for a board of 10,000 disks"
    with Server(*WITH_HTTP) as server, checking_health(server, load):
        answers = asyncio.run(everyone())
    served, refused = ([t for status, t in answers if status == code] for code in (200, 503))
    assert len(served) + len(refused) == 1_000
    amount(f"the slowest of the {len(refused)} refusals", max(refused, default=0), "s", "< 3")
    amount(f"the slowest of the {len(served)} answers", max(served), "s", "< 30")


def pipelining():
    with Server(*WITH_HTTP) as server, ExitStack() as stack:
        for client in [stack.enter_context(connect(server)) for _ in range(32)]:
            client.sendall(request("/v1/move?disks=64&number=1") * 256)
        waited = seconds(lambda: get(server.http_address, "/v1/info?disks=3"))
    amount("a look-up, as 32 connections each pipeline 256", waited, "s", "< 0.25")


def long_sum():
    path = "/v1/move?disks=64&number=" + "-".join(["7^4700+7^4700"] * 490)
    with Server(*WITH_HTTP) as server:
        taken = min(seconds(lambda: get(server.http_address, path)) for _ in range(5))
    amount("the answer to a `number` that is a sum of 980 large powers", 1000 * taken, "ms", "< 10")


@contextmanager
def crowd(count, sent, authority, first=b""):
    """A server that has `count` connections, and its memory before they came.

    `first` is a request that makes it import whatever the crowd will need.
    """
    tls = authority and ssl.create_default_context(cafile=authority.path)
    flags = authority.server_flags() if authority else ()
    with Server(*WITH_HTTP, *flags) as server, ExitStack() as clients:
        if first:
            with connect(server, first, tls) as client:
                client.recv(1)
                wait_until(lambda: cpu_used(server, 0.5) < 0.05, seconds=120)
        before = mib(server.process.pid)
        for _ in range(count):
            clients.enter_context(connect(server, sent, tls))
        wait_until(lambda: cpu_used(server, 0.5) < 0.05, seconds=120)
        assert server.metric("hanoi_http_connections") == count
        yield server, before, clients


def stalled(name, path, authority=None):
    with crowd(256, request(path), authority, request(path)) as (server, before, clients):
        assert server.metric("hanoi_open_streams") == 256
        each = (mib(server.process.pid, "VmHWM") - before) / 256
        most = STREAM_MIB + bool(authority) * TLS_CONNECTION_KIB / 1024
        amount(f"each of 256 stalled readers: {name}", each, "MiB", f"< {most}")
        clients.close()
        wait_until(lambda: server.metric("hanoi_open_streams") == 0)
        time.sleep(2.5)
        amount(
            "what remains of them all, once they have left",
            mib(server.process.pid) - before,
            "MiB",
            "< 32",
        )


def held(name, sent, authority, most_kib):
    with crowd(300, sent, authority) as (server, before, _):
        each = 1024 * (mib(server.process.pid) - before) / 300
    amount(f"each of 300 {name}", each, "KiB", f"< {most_kib}")
