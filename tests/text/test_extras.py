import shlex
import sys

import pytest

from hanoi_core import InvalidInputError
from hanoi_support.extras import require_extra


def test_an_extra_that_is_there_is_no_error():
    require_extra("--serial", "serial", "json")


def test_the_advice_names_this_interpreter_and_only_that_extras_packages(monkeypatch):
    monkeypatch.setitem(sys.modules, "pip", None)
    with pytest.raises(InvalidInputError, match="--sim needs the extra `sim`") as refusal:
        require_extra("--sim", "sim", "json", "a_module_that_is_not_there")
    command = shlex.split(str(refusal.value).partition(": run ")[2])
    assert command[:5] == ["uv", "pip", "install", "--python", sys.executable]
    assert [package.partition(">=")[0] for package in command[5:]] == ["mujoco", "pillow"]
