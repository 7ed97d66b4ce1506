"""Plain HTTP, through the standard library's client."""

import http.client
import json
from contextlib import closing, contextmanager

from hanoi_api.transport.address import Address
from hanoi_server.options import Options
from hanoi_server.server import Server

WITH_HTTP = ("--http-listen", "127.0.0.1:0")


@contextmanager
def in_this_process(**settings):
    """The HTTP address of a real server whose modules a test may have patched."""
    loopback = Address("127.0.0.1", 0)
    server = Server(Options(loopback, http_listen=loopback, **settings))
    try:
        yield str(server.addresses["http"])
    finally:
        server.stop()


def begin(address, path, method="GET", **headers):
    """A response whose body has not been read."""
    connection = http.client.HTTPConnection(address, timeout=30)
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    connection.request(method, path, headers={"Connection": "close", **headers})
    return connection.getresponse()


def get(address, path, **options):
    with closing(begin(address, path, **options)) as response:
        response.body = response.read()
    return response


def problem_of(response):
    assert response.headers["Content-Type"] == "application/problem+json"
    problem = json.loads(response.body)
    assert problem["status"] == response.status
    return problem
