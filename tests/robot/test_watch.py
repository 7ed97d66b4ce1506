"""`hanoi robot status --watch`."""

import json
import sqlite3
from contextlib import closing

import pytest

from hanoi_core import InvalidInputError
from hanoi_robot.status import watch_status
from tests.support.processes import HANOI
from tests.support.terminal import Terminal

pytestmark = pytest.mark.slow


def test_it_follows_a_run_through_a_halt_to_its_end(listening):
    def await_line(**fields):
        assert any(fields.items() <= json.loads(line).items() for line in watcher.stdout)

    controller = listening.ready()
    watcher = listening.spawn(
        HANOI, "robot", "status", "--journal", listening.journal, "--watch", "--json"
    )
    controller.obey(2)
    await_line(state="running", in_flight="3", position=[[3], [2], [1]])
    controller.call.cancel()
    await_line(state="halted")
    listening.end(4)
    listening.ready("--observed", "3/2/1").obey(5)
    await_line(state="finished")
    assert (watcher.stdout.read(), watcher.wait(30)) == ("", 0)


@pytest.mark.parametrize("quits", [False, True])
def test_it_draws_on_a_terminal_and_puts_it_back(bench, quits):
    bench.run("--count", 2)
    with Terminal("robot", "status", "--journal", bench.journal, "--watch") as terminal:
        terminal.expect("Ready: 2 of 7")
        terminal.type("q") if quits else bench.run()
        assert terminal.finish() == 0
        left_behind = terminal.output.rpartition("\x1b[?1049l")[2]
        assert left_behind.startswith("Ready: 2 of 7" if quits else "Finished: 7 of 7")
        assert terminal.settings == terminal.settings_before


def test_it_takes_no_lock(bench):
    """A reader that wanted one could not get past this writer."""
    bench.run("--count", 2)
    with closing(sqlite3.connect(bench.journal, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        assert next(watch_status(bench.journal, lambda seconds: None)).progress.done == 2


def test_it_rides_out_a_torn_reading_but_not_lasting_damage(bench):
    bench.run("--count", 2)
    whole = bench.journal.read_bytes()
    contents = iter([whole, whole, *[whole[:5000]] * 100])
    bench.journal.write_bytes(whole[:5000])

    def pause(seconds):
        bench.journal.write_bytes(next(contents))

    changes = watch_status(bench.journal, pause)
    assert next(changes).state == "ready"
    with pytest.raises(InvalidInputError, match="damaged"):
        next(changes)
