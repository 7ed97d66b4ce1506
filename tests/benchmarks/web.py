"""The HTTP routes: ranges read by curl, and the CPU that a look-up takes."""

import http.client
import statistics
import sys
from contextlib import closing
from pathlib import Path

from tests.benchmarks.measuring import (
    MIDDLE,
    amount,
    amounts,
    background,
    compare,
    comparisons,
    mib,
    quietly,
    rate,
)
from tests.benchmarks.streaming import SEQ, baseline_in_c
from tests.support.processes import Server, free_port
from tests.support.web import WITH_HTTP, get

CURL = "curl", "-sf", "--noproxy", "*"
LOOKUPS = 2_000


def download(server, name, count):
    url = f"{server.http_address}/v1/moves?disks=64&first={MIDDLE}&count={count}&format={name}"
    return rate(count, lambda _: quietly(*CURL, url))


def cpu_for_lookups(address, pid):
    """In nanoseconds, over all the process's threads. No two look-ups are the same."""

    def used():
        threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads)

    with closing(http.client.HTTPConnection(address)) as connection:
        before = used()
        for number in range(MIDDLE, MIDDLE + LOOKUPS):
            connection.request("GET", f"/v1/move?disks=64&number={number}")
            assert connection.getresponse().read().startswith(b'{"number"')
        return used() - before


def run(folder):
    with Server(*WITH_HTTP) as server:
        comparisons("HTTP")
        compare("CSV over HTTP", download(server, "csv", 5 * 10**7), *SEQ, "≥ 0.3x", 3)
        in_c = baseline_in_c(folder)("packed", 3 * 10**8)
        packed = download(server, "packed", 5 * 10**8)
        compare("packed over HTTP", packed, "C, bit formula", in_c, "≥ 1x", 5)

        amounts("HTTP: memory and CPU")
        before = mib(server.process.pid, "VmHWM")
        download(server, "packed", 5 * 10**9)()
        growth = mib(server.process.pid, "VmHWM") - before
        amount("server's growth over 5 x 10^9 more moves", growth, "MiB", "< 8")

        address = f"127.0.0.1:{(port := free_port())}"
        with background(sys.executable, "-m", "tests.benchmarks.bare_http", port) as bare:
            quietly(*CURL, "--retry", 10, "--retry-connrefused", f"{address}/v1/move")
            ratio = statistics.median(
                cpu_for_lookups(server.http_address, server.process.pid)
                / cpu_for_lookups(address, bare.pid)
                for _ in range(5)
            )
        amount("server's CPU for `/v1/move`, against a bare aiohttp reply", ratio, "times", "< 3")

        before = mib(server.process.pid)
        for puzzle in ("disks=64", "disks=100&first=2^90", "disks=9000&pegs=4&levels"):
            for name in ("arrow", "parquet"):
                get(server.http_address, f"/v1/moves?{puzzle}&count=3e6&format={name}")
        growth = mib(server.process.pid, "VmHWM") - before
        amount("server's growth from serving Arrow and Parquet", growth, "MiB", "< 200")
