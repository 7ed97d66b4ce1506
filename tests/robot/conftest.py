import re

import pytest

from hanoi_robot.rig_file import BUILT_IN_RIG
from tests.support.bench import Bench
from tests.support.listening import Listening


@pytest.fixture
def rig_file(tmp_path):
    """Writes the built-in rig with some keys changed or switched on; None leaves one out."""

    def write(**changes):
        text = BUILT_IN_RIG.read_text()
        for key, value in changes.items():
            line = "" if value is None else f"{key} = {value}"
            text, count = re.subn(rf"(?m)^(# )?{key} = .*", lambda _: line, text)  # noqa: B023
            assert count == 1
        (tmp_path / "rig.toml").write_text(text)
        return tmp_path / "rig.toml"

    return write


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture
def gantry(tmp_path, rig_file, monkeypatch):
    # Imported here, since the journal's tests also run where pyserial is not installed.
    from tests.support.gantry import Gantry
    from tests.support.ports import Clock, Port

    gantry, clock = Gantry(tmp_path / "run.db", rig_file), Clock()
    monkeypatch.setattr(
        "serial.serial_for_url", lambda *_, timeout, **__: Port(gantry.firmware, clock, timeout)
    )
    monkeypatch.setattr("hanoi_robot.drivers.lines.time", clock)
    return gantry


@pytest.fixture
def listening(tmp_path):
    with Listening(tmp_path) as runs:
        yield runs
