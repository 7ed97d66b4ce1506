import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress

import grpc
import pytest

from hanoi_api.transport.address import Address
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client import Client, ServerError
from hanoi_server.main import main
from hanoi_server.options import Options
from hanoi_server.server import Server
from tests.support.network import error_info
from tests.support.processes import HANOI, HANOI_SERVER, ROOT, wait_until, wait_until_stalled
from tests.support.relay import Relay
from tests.support.requests import SHORT, Health, code_of, health, opened


@pytest.mark.slow
def test_a_full_server_refuses_streams_but_answers_lookups(start_server):
    server = start_server(env={"HANOI_SERVER_MAX_STREAMS": "2"})
    with grpc.insecure_channel(server.address) as channel, Client(server.address) as client:
        stub = HanoiServiceStub(channel)
        held = [opened(stub), opened(stub)]
        assert code_of(refused := stub.StreamBlocks(SHORT)) == grpc.StatusCode.RESOURCE_EXHAUSTED
        assert error_info(refused).reason == "TOO_MANY_STREAMS"
        assert health(channel) == health(channel, "hanoi_api.v1.HanoiService") == Health.SERVING
        assert client.solve(3).move(4).disk == 3
        with pytest.raises(ServerError, match="server is full"):
            next(client.solve(3).moves())
        held[0].cancel()
        wait_until(lambda: server.metric("hanoi_open_streams") == 1)
        assert {code_of(stub.StreamBlocks(SHORT)) for _ in range(20)} == {grpc.StatusCode.OK}


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
@pytest.mark.slow
def test_a_dead_or_frozen_client_frees_its_place(start_server, fate):
    server = start_server()
    command = [HANOI, "moves", "64", "--server", server.address]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as client:
        try:
            assert client.stdout.readline()
            assert server.metric("hanoi_open_streams") == 1
            client.send_signal(fate)
            wait_until(lambda: server.metric("hanoi_open_streams") == 0, seconds=60)
        finally:
            client.kill()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.slow
def test_draining(start_server, stop):
    server = start_server("--grace", 4)
    with grpc.insecure_channel(server.address) as channel:
        stub = HanoiServiceStub(channel)
        stalled = stub.StreamBlocks(pb.StreamBlocksRequest(puzzle={"disks": 64}, max_bytes=2**20))
        reading = opened(stub)
        wait_until(lambda: server.metric("hanoi_open_streams") == 2)
        wait_until_stalled(server)
        server.process.send_signal(stop)
        wait_until(lambda: health(channel) == Health.NOT_SERVING)
        assert code_of(reading) == code_of(stub.StreamBlocks(SHORT)) == grpc.StatusCode.UNAVAILABLE
        assert error_info(reading).reason == "SERVER_STOPPING"
        assert server.process.wait(20) == 0
        assert code_of(stalled) == grpc.StatusCode.UNAVAILABLE


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_one_log_line_a_stream_which_a_request_cannot_forge(start_server, log_format):
    server = start_server("--log-format", log_format)
    forged = pb.StreamBlocksRequest(puzzle={"disks": 3}, range={"first": '"\nevent=x\x1b\u2028'})
    with grpc.insecure_channel(server.address) as channel:
        for request in (SHORT, forged):
            code_of(HanoiServiceStub(channel).StreamBlocks(request))
    wait_until(lambda: server.log.count("\n") == 2)
    lines = server.log.splitlines()
    assert all(line.isascii() and line.isprintable() for line in lines)
    if log_format == "json":
        records = list(map(json.loads, lines))
    else:
        records = [dict(re.findall(r'(\w+)=("(?:\\.|[^"\\])*"|\S+)', line)) for line in lines]
    assert [(r["event"], r["status"], int(r["moves"])) for r in records] == [
        ("stream", "OK", 7),
        ("stream", "INVALID_ARGUMENT", 0),
    ]


def test_metrics(start_server):
    server = start_server()
    for method, status in [("GetMove", "OK"), ("StreamSteps", "RESOURCE_EXHAUSTED")]:
        assert server.samples("hanoi_calls_total", method=method, status=status) == [0]
    assert server.samples("hanoi_lookup_seconds_count", method="BatchGetMoves") == [0]
    with grpc.insecure_channel(server.address) as channel:
        stub = HanoiServiceStub(channel)
        code_of(stub.StreamBlocks(SHORT))
        for number in ("1", "2", "99"):
            with suppress(grpc.RpcError):
                stub.GetMove(pb.GetMoveRequest(puzzle={"disks": 3}, number=number))
    assert server.metric("hanoi_moves_sent_total") == 7
    assert server.metric("hanoi_calls_total", method="GetMove", status="OK") == 2
    assert server.metric("hanoi_calls_total", method="GetMove", status="OUT_OF_RANGE") == 1
    assert server.metric("hanoi_calls_total", method="StreamBlocks", status="OK") == 1
    assert server.metric("hanoi_lookup_seconds_count", method="GetMove") == 3


@pytest.mark.parametrize(("flags", "compressed"), [((), False), (("--gzip",), True)])
def test_gzip_is_opt_in(start_server, flags, compressed):
    with Relay(start_server(*flags)) as relay, grpc.insecure_channel(relay.address) as channel:
        blocks = HanoiServiceStub(channel).StreamBlocks(
            pb.StreamBlocksRequest(puzzle={"disks": 22})
        )
        assert sum(len(block.packed) for block in blocks) == 2**22 - 1
    assert (relay.bytes_down < 2**22 / 20) == compressed


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--listen 127.0.0.1:{port}", "already in use"),
        ("--listen localhost:{port}", "already in use"),
        ("--listen 127.0.0.1:0 --metrics-listen 127.0.0.1:{port}", "already in use"),
        ("--listen 0.0.0.0:{port}", "--plaintext"),
        ("--listen 50051", "HOST:PORT"),
        ("--listen 127.0.0.1:0 --grace nan", "--grace"),
        ("--listen 127.0.0.1:0 --max-streams 0", "--max-streams"),
        ("--listen 127.0.0.1:0 --max-search -1", "--max-search"),
    ],
)
@pytest.mark.slow
def test_bad_settings_are_clear_errors(server, flags, words):
    command = [HANOI_SERVER, *flags.format(port=server.port).split()]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize("flag", ["--listen=127.0.0.1:0", "--help", "--version"])
def test_a_full_stdout_is_one_message(flag):
    with open("/dev/full", "w") as full:
        done = subprocess.run([HANOI_SERVER, flag], stdout=full, stderr=subprocess.PIPE, timeout=30)
    assert done.stderr == b"Error: cannot write to stdout: No space left on device\n"
    assert done.returncode == 2


def test_the_sizing_rule_covers_every_cache():
    program = """
import gc, importlib, pkgutil, hanoi_api.columns, hanoi_core, hanoi_server.http.app
import hanoi_server.server, hanoi_support.caches
for module in pkgutil.walk_packages(hanoi_core.__path__, "hanoi_core."):
    if not module.name.endswith("arrow"):  # it has no cache, and needs an extra
        importlib.import_module(module.name)
Cache = hanoi_support.caches.Cache
print(sum(one.most_bytes for one in gc.get_objects() if type(one) is Cache))
"""
    allowed = re.search(r"all its caches.*\| (\d+) MiB", (ROOT / "docs/operating.md").read_text())
    bound = int(subprocess.check_output([sys.executable, "-c", program])) / 2**20
    assert int(allowed[1]) - 10 < bound <= int(allowed[1])


def test_every_flag_has_a_variable():
    flags = [option for option in main.params if option.name != "version"]
    assert "HANOI_SERVER_TLS_CLIENT_CA" in [option.envvar for option in flags]
    assert all(option.envvar == f"HANOI_SERVER_{option.name.upper()}" for option in flags)


def test_a_server_starts_and_stops_without_signals():
    anywhere = Address("127.0.0.1", 0)
    server = Server(Options(anywhere, metrics_listen=anywhere))
    with Client(str(server.addresses["listening"])) as client:
        assert client.solve(3).move(4).disk == 3
    server.stop()
    for address in server.addresses.values():
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(address)


@pytest.mark.parametrize("word", ["false", "0", "no", "off"])
def test_a_variable_that_says_no_means_no(monkeypatch, word):
    monkeypatch.setenv("HANOI_SERVER_PLAINTEXT", word)
    assert main.make_context("hanoi-server", []).params["plaintext"] is False
