"""An `--exec` controller may print remarks, as a board may in the plain dialect."""

import shlex
import sys

import pytest

from tests.support.processes import hanoi

pytestmark = pytest.mark.slow


def run(folder, program, *flags):
    command = shlex.join([sys.executable, "-uc", program])
    return hanoi("robot", "run", 2, "--journal", folder / "run.db", "--exec", command, *flags)


def test_remarks_and_blank_lines_may_come_at_any_time(tmp_path):
    program = """
import json, sys
print("# starting")
for step in map(json.loads, sys.stdin):
    print("# fault 1 is only a remark\\n\\ndone", step["number"], "\\n  # resting")
"""
    done = run(tmp_path, program)
    assert (done.returncode, done.stderr) == (0, "Finished: 3 of 3 moves done.\n")


def test_remarks_do_not_put_the_time_out_off(tmp_path):
    program = "import time\nfor _ in range(3000): print('# done 1'); time.sleep(0.01)"
    halted = run(tmp_path, program, "--timeout", 0.5)
    assert (halted.returncode, "no answer in 0.5 s" in halted.stderr) == (4, True)
