"""A controller that comes back, and everything that must still wait for a person."""

import re
import signal
import sqlite3
from contextlib import closing
from functools import reduce
from itertools import accumulate
from pathlib import Path

import grpc
import pytest

from hanoi_robot.status import read_status
from tests.support.bench import START, laps_of
from tests.support.listening import position
from tests.support.oracles import distances, play
from tests.support.processes import hanoi, wait_until

pytestmark = pytest.mark.slow
MOVES = laps_of(3, 2)
BOARDS = list(accumulate(MOVES, play, initial=START))
FINISHED, HALTED = (grpc.StatusCode.OK, "finished"), (grpc.StatusCode.ABORTED, "halted")
FOREVER = ("--reconnects", "forever")


def in_move(listening, number, *flags):
    """Starts a run, and returns its controller once that move has been sent."""
    controller = listening.ready(*flags)
    controller.obey(number - 1)
    controller.step()
    return controller


def lose(listening, controller):
    controller.call.cancel()
    listening.await_remark("It goes on once a controller reports the board")


def assert_needs_a_person(listening):
    assert listening.status["state"] == "halted"
    flags = ("--journal", listening.journal, "--listen", "127.0.0.1:0", *FOREVER)
    again = hanoi("robot", "run", *flags)
    assert (again.returncode, again.stdout) == (4, "")


@pytest.mark.parametrize(("number", "made"), [(3, 2), (3, 3), (7, 7), (8, 7), (14, 14)])
@pytest.mark.parametrize("victim", ["controller", "runner"])
def test_the_next_board_says_whether_the_move_was_made(listening, victim, number, made):
    flags = ("--laps", 2, "--reconnects", 1)
    first = in_move(listening, number, *flags)
    if victim == "runner":
        listening.runner.kill()
        listening.runner.wait()
        listening.start(*flags)
    lose(listening, first)
    assert listening.status["state"] == "halted"
    second = listening.seeing(BOARDS[made])
    second.obey(14 - made)
    assert (second.moves, second.ending()) == (MOVES[made:], FINISHED)
    assert {(step.lap, step.total_moves) for step in second.steps[-7:]} <= {("2", "7")}
    listening.end(0)
    assert listening.status["moves_made"] == "14"


def test_a_controller_that_only_closed_its_side_is_stopped(listening):
    first = in_move(listening, 1, *FOREVER)
    first.send(None)
    assert next(first.call).HasField("stop")
    assert first.ending() == HALTED
    listening.seeing(START).obey(7)
    listening.end(0)


def test_a_camera_may_report_the_same_board_again_but_a_typed_board_stays_stale(listening):
    board = ((2,), (3,), (1,))
    controller = in_move(listening, 3, *FOREVER, "--observed", "3,2,1//")
    for _ in range(2):
        lose(listening, controller)
        controller = listening.seeing(board)
        controller.obey(2)
        controller.step()
    controller.say(done={"number": "3"})
    controller.obey(distances(board)[BOARDS[7]] - 3)
    listening.end(0)
    assert reduce(play, controller.moves, board) == BOARDS[7]
    flags = ("--journal", listening.journal, "--exec", "false", "--observed", "3,2,1//")
    assert "stale" in hanoi("robot", "run", *flags).stderr


def test_the_reconnects_run_out(listening):
    lose(listening, in_move(listening, 1, "--reconnects", 1))
    second = listening.seeing(START)
    second.step()
    second.call.cancel()
    assert "connection was lost" in listening.end(4)


@pytest.mark.parametrize("made", [1, 2])
def test_count_is_of_the_moves_that_were_made(listening, made):
    lose(listening, in_move(listening, 2, *FOREVER, "--count", 3))
    second = listening.seeing(BOARDS[made])
    second.obey(3 - made)
    assert second.ending() == (grpc.StatusCode.OK, "ready")
    assert "Stopped: 3 of 7" in listening.end(0)


@pytest.mark.parametrize(
    ("report", "words"),
    [
        ({"ready": {}}, "cannot see the board"),
        ({"ready": {"position": position([[3], [], [1]])}}, "no legal board"),
        ({"ready": {"position": position([[2], [], [1]])}}, "holds 2 disks"),
        ({"done": {"number": "2", "position": position(BOARDS[2])}}, "not 'ready'"),
        ({"fault": {"reason": "no power"}}, "no power"),
    ],
)
def test_the_next_controller_must_be_ready_with_a_legal_board(listening, report, words):
    lose(listening, in_move(listening, 2, *FOREVER))
    second = listening.dial()
    second.say(**report)
    assert words in second.stop()
    assert second.ending() == HALTED
    listening.end(4)
    assert listening.status["in_flight"] == "2"
    assert_needs_a_person(listening)


@pytest.mark.parametrize(
    "cause", ["fault", "wrong number", "unplanned board", "too long", "time-out", "Ctrl-C twice"]
)
@pytest.mark.parametrize("victim", ["controller", "runner"])
def test_another_halt_needs_a_person_though_a_crash_follows_it(listening, cause, victim):
    controller = in_move(listening, 1, *FOREVER, "--timeout", 3 if cause == "time-out" else 60)
    if cause == "Ctrl-C twice":
        listening.runner.send_signal(signal.SIGINT)
        listening.runner.send_signal(signal.SIGTERM)
    elif cause != "time-out":
        reports = {
            "fault": {"fault": {"reason": "slipped"}},
            "wrong number": {"done": {"number": "2"}},
            "unplanned board": {"done": {"number": "1", "position": position(START)}},
            "too long": {"fault": {"reason": "x" * 300_000}},
        }
        controller.say(**reports[cause])
    assert next(controller.call).HasField("stop")
    if victim == "runner":
        wait_until(lambda: read_status(listening.journal).halt, seconds=5)  # It waits 10 s.
        listening.runner.kill()
        listening.runner.wait()
    else:
        controller.call.cancel()
        listening.end(130 if cause == "Ctrl-C twice" else 4)
    assert_needs_a_person(listening)


def test_ctrl_c_is_not_forgotten_when_the_connection_is_then_lost(listening):
    controller = in_move(listening, 1, *FOREVER)
    listening.runner.send_signal(signal.SIGINT)
    assert listening.status["in_flight"] == "1"
    controller.call.cancel()
    listening.end(4)


def test_ctrl_c_ends_the_wait_and_the_next_command_may_take_it_up(listening):
    lose(listening, in_move(listening, 1, *FOREVER))
    listening.runner.send_signal(signal.SIGINT)
    assert "--observed" in listening.end(130)
    listening.start(*FOREVER)
    listening.seeing(BOARDS[1]).obey(6)
    listening.end(0)


def test_a_camera_does_not_vouch_for_another_rig(listening, rig_file):
    in_move(listening, 1, "--rig", rig_file()).call.cancel()
    listening.end(4)
    flags = ("--journal", listening.journal, "--listen", "127.0.0.1:0", *FOREVER)
    refused = hanoi("robot", "run", *flags, "--rig", rig_file(thickness=11))
    assert (refused.returncode, "geometry" in refused.stderr) == (2, True)


@pytest.mark.parametrize("after_a_loss", [False, True])
def test_a_fault_outlives_a_runner_that_could_not_yet_save_it(listening, after_a_loss):
    controller = in_move(listening, 1, *FOREVER)
    if after_a_loss:
        lose(listening, controller)
        controller = listening.dial()
    with closing(sqlite3.connect(listening.journal, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM run").fetchall()
        controller.say(fault={"reason": "jammed"})
        assert next(controller.call).HasField("stop")
        listening.runner.kill()
        listening.runner.wait()
    assert re.search("(?s)jammed.*may still be moving", listening.status["halt"])
    assert_needs_a_person(listening)
    listening.ready("--observed", "3,2,1//").obey(7)
    listening.end(0)
    assert listening.status["state"] == "finished"
    assert not Path(f"{listening.journal}.unsaved-halt").exists()


def test_the_note_of_a_deleted_journal_halts_no_new_run(listening):
    Path(f"{listening.journal}.unsaved-halt").write_text("an old fault")
    listening.ready().obey(7)
    listening.end(0)
