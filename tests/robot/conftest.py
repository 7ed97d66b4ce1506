import re

import pytest

from hanoi_robot.rig_file import built_in_text


@pytest.fixture
def rig_file(tmp_path):
    """Writes the built-in rig with some keys changed."""

    def write(**changes):
        text = built_in_text()
        for key, value in changes.items():
            text, count = re.subn(rf"(?m)^{key} = .*", lambda _: f"{key} = {value}", text)  # noqa: B023
            assert count == 1
        (tmp_path / "rig.toml").write_text(text)
        return tmp_path / "rig.toml"

    return write
