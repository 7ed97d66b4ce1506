"""The real programs, as processes on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
RIG = ROOT / "tests/robot/rig-1.toml"
HANOI = str(BIN / "hanoi")
HANOI_SERVER = str(BIN / "hanoi-server")
PATH = os.pathsep.join([str(BIN), str(ROOT / ".tools/bin"), os.environ["PATH"], "/usr/sbin"])


def hanoi(*arguments, stdin=None, text=True, timeout=60, program=HANOI, **options):
    command = [program, *map(str, arguments)]
    done = subprocess.run(
        command, input=stdin, capture_output=True, text=text, timeout=timeout, **options
    )
    assert "Traceback" not in str(done.stderr), done.stderr
    return done


def hanoi_json(*arguments, **options):
    return json.loads(hanoi(*arguments, "--json", **options).stdout)


def tool(name):
    """The path of an outside program; without it, the test is skipped."""
    return shutil.which(name, path=PATH) or pytest.skip(f"{name} is missing: run .ci/tools")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


def wait_until_stalled(server):
    """Until its streams have filled every buffer, and send no more."""

    def is_still():
        before = server.metric("hanoi_moves_sent_total")
        time.sleep(0.5)
        return server.metric("hanoi_moves_sent_total") == before

    wait_until(is_still, seconds=120)


class Server:
    def __init__(
        self, *flags, listen="127.0.0.1:0", env=None, program=HANOI_SERVER, stderr=None, ulimit=""
    ):
        """`ulimit` is the arguments of the shell's command, such as "-n 1024"."""
        limited = ["sh", "-c", f'ulimit {ulimit} && exec "$@"', "sh"] if ulimit else []
        self._command, self._stderr = [*limited, program], stderr
        self._flags, self._env = [str(flag) for flag in flags], {**os.environ, **(env or {})}
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.address = listen
        self.start()

    def start(self):
        """Start, or start again on the same port."""
        self.process = subprocess.Popen(
            [
                *self._command,
                "--listen",
                self.address,
                "--metrics-listen=127.0.0.1:0",
                *self._flags,
            ],
            stdout=subprocess.PIPE,
            stderr=self._stderr or self._log,
            text=True,
            env=self._env,
        )
        with self.process.stdout as lines:
            line = lines.readline()
            assert line.startswith("listening on "), self.log
            self.address, self._metrics = line.split()[-1], lines.readline().split()[-1]
            if "--http-listen" in self._flags:
                self.http_address = lines.readline().removeprefix("http on ").strip()
                self._flags[self._flags.index("--http-listen") + 1] = self.http_address

    @property
    def port(self):
        return int(self.address.rpartition(":")[2])

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def metric(self, name, **labels):
        return sum(self.samples(name, **labels))

    def samples(self, name, **labels):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://{self._metrics}/metrics", timeout=10) as page:
            families = list(text_string_to_metric_families(page.read().decode()))
        samples = [sample for family in families for sample in family.samples]
        return [s.value for s in samples if s.name == name and labels.items() <= s.labels.items()]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._log.close()
