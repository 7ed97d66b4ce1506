"""The page's state and actions, under Node. These need no browser and no server."""

import subprocess

import pytest

from tests.support.processes import ROOT, tool


@pytest.mark.parametrize("name", ["state", "play", "history"])
def test_in_node(name):
    command = [tool("node"), "--test", ROOT / f"tests/web/page/{name}.test.mjs"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout + done.stderr
