import json
import os
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from hanoi_core import solve
from tests.support.processes import ROOT, tool
from tests.support.relay import Relay


def test_grpcurl_through_reflection(server):
    request = json.dumps({"puzzle": {"disks": 64}, "number": str(2**64 - 1)})
    method = "hanoi_api.v1.HanoiService/GetMove"
    command = [tool("grpcurl"), "-plaintext", "-d", request, server.address, method]
    move = json.loads(subprocess.check_output(command, timeout=30))["move"]
    assert move == {"number": "18446744073709551615", "disk": 1, "source": 2, "target": 3}


@pytest.fixture(scope="module")
def node():
    if not (ROOT / "examples/node/node_modules").exists():
        pytest.skip("the Node example is not installed: run .ci/tools")
    return [tool("node"), ROOT / "examples/node/stream.js"]


def test_the_node_example_of_boards_keeps_wide_numbers_exact(server, node):
    solution, numbers = solve(70), [0, 2**53 + 1, 2**69 + 5]
    command = [node[0], ROOT / "examples/node/boards.js", server.address, "70", *map(str, numbers)]
    lines = subprocess.check_output(command, text=True, timeout=30).splitlines()
    for line, after in zip(lines, numbers, strict=True):
        board, move = (
            "".join(map(str, solution.position(after).placement)),
            solution.move(after + 1),
        )
        advice = f"disk {move.disk} from {move.source} to {move.target}"
        assert line == f"{board}: {advice}, {solution.total_moves - after} to go"


def test_the_javascript_in_the_docs_is_the_examples_own():
    [shown] = re.findall(r"(?s)```js\n(.*?)```", (ROOT / "docs/protocol.md").read_text())
    assert textwrap.indent(shown, "  ") in (ROOT / "examples/node/boards.js").read_text()


@pytest.fixture(scope="module")
def go(tmp_path_factory):
    """Built against Debian's Go libraries, which needs no network."""
    workspace = tmp_path_factory.mktemp("go")
    module = shutil.copytree(ROOT / "examples/go", workspace / "src/hanoi-stream")
    plugins = [f"--plugin={tool(f'protoc-gen-{name}')}" for name in ("go", "go-grpc")]
    outputs = [f"--{name}_out={workspace / 'src'}" for name in ("go", "go-grpc")]
    protoc = [sys.executable, "-m", "grpc_tools.protoc", "-I", ROOT / "proto", *plugins, *outputs]
    subprocess.run([*protoc, "hanoi_api/v1/hanoi.proto"], check=True)
    settings = {
        "GO111MODULE": "off",
        "GOPATH": f"{workspace}:/usr/share/gocode",
        "CGO_ENABLED": "0",
    }
    command = [tool("go"), "build", "-o", workspace / "stream"]
    subprocess.run(command, cwd=module, env=os.environ | settings, check=True)
    return [workspace / "stream"]


@pytest.mark.slow
@pytest.mark.timeout(400)  # Go's first build compiles gRPC
@pytest.mark.parametrize(("language", "flags"), [("node", ()), ("go", ()), ("go", ("--gzip",))])
def test_an_example_decodes_past_two_to_the_53_and_resumes(start_server, request, language, flags):
    program, server = request.getfixturevalue(language), start_server(*flags)
    first, count = 2**53 - 2, 1_500_000
    # The link stalls after a message or two, so the stream is open when the server is killed.
    with Relay(server, stall_after=300_000 if language == "node" else 500) as relay:
        command = [*program, *map(str, (relay.address, 64, first, count))]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as reader:
            try:
                for move in solve(64).moves(first, first + count - 1):
                    line = reader.stdout.readline()
                    assert line == f"{move.number} {move.source} {move.target}\n"
                    if move.number == first:
                        server.kill()
                        server.start()
                        relay.cut()
                assert (reader.stdout.read(), reader.wait(30)) == ("", 0)
            finally:
                reader.kill()
    assert 0 < server.metric("hanoi_moves_sent_total") < count
