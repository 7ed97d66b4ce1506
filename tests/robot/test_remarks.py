"""An `--exec` controller may print lines that are not answers."""

import shlex
import sys
from types import SimpleNamespace

import pytest

from hanoi_robot.drivers.remarks import Remarks
from tests.support.processes import hanoi

pytestmark = pytest.mark.slow


def run(folder, program, *flags):
    command = shlex.join([sys.executable, "-uc", program])
    return hanoi("robot", "run", 2, "--journal", folder / "run.db", "--exec", command, *flags)


def test_comments_and_blank_lines_may_come_at_any_time(tmp_path):
    program = """
import json, sys
print("# starting")
for step in map(json.loads, sys.stdin):
    print("# fault 1 is only a comment\\n\\ndone", step["number"], "\\n  # resting")
"""
    done = run(tmp_path, program)
    assert (done.returncode, done.stderr) == (0, "Finished: 3 of 3 moves done.\n")


def test_remarks_do_not_put_the_time_out_off(tmp_path):
    program = "import time\nfor _ in range(3000): print('not done 1'); time.sleep(0.01)"
    halted = run(tmp_path, program, "--timeout", 0.5)
    assert (halted.returncode, "no answer in 0.5 s" in halted.stderr) == (4, True)
    assert "its last remark was 'not done 1'" in halted.stderr


OBEYING = """
import json, sys
for step in map(json.loads, sys.stdin):
    chatter()
    print("done", step["number"])
"""


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        (b"SDK_VERSION: 1.13", "'SDK_VERSION: 1.13'"),
        (b"faulty servo 7 is ignored", "'faulty servo 7 is ignored'"),
        (b"Done 1", "'Done 1'"),
        (b"fault-tolerant mode on", "'fault-tolerant mode on'"),
        (b"ready", "'ready'"),
        (b"\x1b[2J\rFinished", r"'\x1b[2J\rFinished'"),
        (b"caf\xe9", "'caf\N{REPLACEMENT CHARACTER}'"),
        (b"x" * 5_000, "(5,000 characters)"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_any_other_line_is_shown_as_text_and_is_no_answer(tmp_path, line, shown):
    chatter = f"import os\ndef chatter(): os.write(1, {line!r} + b'\\n')\nchatter()"
    done = run(tmp_path, chatter + OBEYING)
    assert (done.returncode, done.stderr.count(shown), "\x1b" in done.stderr) == (0, 4, False)


@pytest.mark.parametrize("line", ["done", "done loading", "fault", "fault: servo 7 is too hot"])
def test_a_line_that_may_be_an_answer_is_never_passed_over(tmp_path, line):
    assert run(tmp_path, f"def chatter(): print({line!r}){OBEYING}").returncode == 4


def test_a_flood_is_counted_and_its_last_line_is_shown(tmp_path):
    chatter = "def chatter(): print(*range(5_000), sep='\\n')"
    done = run(tmp_path, chatter + OBEYING)
    lines = done.stderr.splitlines()
    assert (done.returncode, len(lines) < 100) == (0, True)
    assert lines[-2].endswith("more remarks, ending with: '4999'")


def test_remarks_are_shown_again_after_a_flood(monkeypatch, caplog):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr("hanoi_robot.drivers.remarks.time", clock)
    remarks = Remarks()
    for number in range(50):
        remarks.show(str(number))
    clock.monotonic = lambda: 10
    remarks.show("later")
    assert caplog.messages[19:] == [
        "The controller remarks: '19'",
        "The controller made 30 more remarks, ending with: '49'",
        "The controller remarks: 'later'",
    ]
