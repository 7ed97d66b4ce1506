"""A controller that dials in, before the real command."""

import json
import signal
import socket
import sqlite3
import subprocess
import threading
import time
from contextlib import closing
from functools import reduce
from itertools import accumulate

import grpc
import pytest

from hanoi_api.v1 import controller_pb2 as pb
from tests.support.bench import START
from tests.support.listening import METHOD, position, stacks_of
from tests.support.network import Authority
from tests.support.oracles import distances, play, recursive
from tests.support.processes import hanoi, tool, wait_until

pytestmark = pytest.mark.slow
MOVES, GOAL = list(recursive(3)), ((), (), (3, 2, 1))
OK, ABORTED = grpc.StatusCode.OK, grpc.StatusCode.ABORTED


def ending(controller):
    status, _ = controller.ending()
    return status


def test_a_run_in_two_parts_with_poses_and_a_server(listening, rig_file, server):
    first = listening.ready("--count", 3, "--rig", rig_file(), "--server", server.address)
    first.obey(3)
    assert first.ending() == (OK, "ready")
    assert "Waiting for a controller" in listening.end(0)
    second = listening.ready("--rig", rig_file())
    second.obey(4)
    second.send(None)  # it may leave once its work is done
    assert second.ending() == (OK, "finished")
    assert "Finished: 7 of 7" in listening.end(0)

    steps = first.steps + second.steps
    assert first.moves + second.moves == MOVES
    assert [step.move.number for step in steps] == list("1234567")
    assert [stacks_of(s.position) for s in steps] == list(
        accumulate(MOVES[:-1], play, initial=START)
    )
    step = steps[1]
    assert (step.pick_level, step.place_level, step.diameter, step.thickness) == (2, 1, 42, 12)
    assert len(step.poses) == 8
    assert step.poses[2] == pb.Pose(name="grip", x=60, y=100, z=18, gripping=True)


def test_a_step_is_in_the_journal_before_it_is_sent_and_the_next_waits(listening):
    controller = listening.ready("--timeout", 3)
    assert not controller.step().poses
    assert listening.status["in_flight"] == "1"
    assert "no answer in 3 s" in controller.stop()
    listening.end(4)


@pytest.mark.parametrize(
    ("report", "words"),
    [
        ({"fault": {"number": "2", "reason": "slipped\n\x1b[2J"}}, r"fault: 'slipped\n\x1b[2J'"),
        ({"fault": {"reason": "\N{BOMB}" * 50_000}}, "(50,000 characters)"),
        ({"done": {"number": "3"}}, "'done 3', not 'done 2'"),
        ({"done": {"number": "2 3/2/1"}}, "not 'done 2'"),
        ({"done": {"number": "2", "position": {}}}, "no legal board"),
        ({"done": {}}, "'done ', not 'done 2'"),
        ({"ready": {}}, "'ready', not 'done 2'"),
        ({"stopped": {}}, "'stopped', not 'done 2'"),
        ({"fault": {"reason": "x" * 300_000}}, "over 256 KiB"),
        ({}, "empty or malformed"),
        (b"\xff\xff", "empty or malformed"),
        ({"done": {"number": "2", "position": position([[1, 3], [2], []])}}, "no legal board"),
        ({"done": {"number": "2", "position": position([[], [2], [1]])}}, "holds 2 disks"),
        ({"done": {"number": "2", "position": position([[-1], [2**31 - 1], []])}}, "no legal"),
    ],
)
def test_a_bad_report_halts_and_stops_the_machine(listening, report, words):
    controller = listening.ready()
    controller.obey(1)
    controller.step()
    controller.send(report) if isinstance(report, bytes) else controller.say(**report)
    assert words in controller.stop()
    assert (ending(controller), words in controller.call.details()) == (ABORTED, True)
    said, status = listening.end(4), listening.status
    assert (words in said, "it is at rest" in said, "\x1b" in said) == (True, True, False)
    assert (status["done"], status["in_flight"], status["observed"]) == ("1", "2", None)


@pytest.mark.parametrize("first", [{"done": {"number": "1"}}, {"fault": {"reason": "homing"}}])
def test_no_step_is_sent_before_ready(listening, first):
    listening.start()
    controller = listening.dial()
    controller.say(**first)
    controller.stop()
    assert "halted before move 1" in listening.end(4)


@pytest.mark.parametrize("early", ["done", "leave"])
def test_no_step_goes_to_a_controller_that_has_answered_it_or_left_already(listening, early):
    listening.start()
    with closing(sqlite3.connect(listening.journal, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM run").fetchall()  # which keeps the first step back
        controller = listening.dial()
        controller.say(ready={})
        controller.say(done={"number": "1"}) if early == "done" else controller.send(None)
        assert any("another program" in line for line in listening.runner.stderr)
    assert ("without being asked" if early == "done" else "lost") in controller.stop()
    listening.end(4)
    assert listening.status["done"] == "0"


def test_a_late_done_is_not_recorded_and_a_missing_stopped_is_reported(listening):
    controller = listening.ready("--timeout", 1)
    controller.step()
    assert next(controller.call).HasField("stop")
    controller.say(done={"number": "1"})
    assert ending(controller) == ABORTED
    assert "may still be moving" in listening.end(4)
    assert listening.status["done"] == "0"


@pytest.mark.parametrize("how", ["cancel", "half-close", "too long"])
def test_a_connection_lost_in_mid_move_halts_until_the_board_is_observed(listening, how):
    controller = listening.ready()
    controller.obey(2)
    controller.step()
    if how == "cancel":
        controller.call.cancel()
    elif how == "half-close":
        controller.send(None)
        assert "connection was lost" in next(controller.call).stop.reason
    else:
        controller.say(fault={"reason": "x" * 5_000_000})
    said = listening.end(4)
    assert ("connection was lost" in said, "may still be moving" in said) == (True, True)
    again = hanoi("robot", "run", "--journal", listening.journal, "--listen", "127.0.0.1:0")
    assert (again.returncode, again.stdout) == (4, "")
    controller = listening.ready("--observed", "3/2,1/")
    controller.obey(4)
    listening.end(0)
    assert controller.moves == MOVES[3:]


def test_the_board_in_ready_is_checked_and_kept(listening):
    listening.start()
    controller = listening.dial()
    controller.say(ready={"position": position([[3], [2], [1]])})
    assert "not as planned" in controller.stop()
    offered = [line.split()[-1] for line in listening.end(4).splitlines() if "--observed" in line]
    assert (offered, listening.status["observed"]) == (["3/2/1", "3,2,1//"], [[3], [2], [1]])


def test_new_plans_start_from_ready_and_from_done(listening):
    listening.start("--replans", 2)
    controller, board = listening.dial(), ((2,), (3,), (1,))
    controller.say(ready={"position": position([[3], [2], [1]])})
    assert stacks_of(controller.step().position) == ((3,), (2,), (1,))
    controller.say(done={"number": "1", "position": position(board)})
    controller.obey(distances(board)[GOAL])
    assert ending(controller) == OK
    assert stacks_of(controller.steps[1].position) == board
    assert reduce(play, controller.moves[1:], board) == GOAL


def test_other_controllers_are_refused_and_harm_nothing(listening):
    controller = listening.ready()
    controller.step()
    for _ in range(20):  # more than it has threads
        other = listening.dial()
        other.say(done={"number": "1"})
        assert ending(other) == grpc.StatusCode.FAILED_PRECONDITION
    assert listening.status["in_flight"] == "1"
    controller.say(done={"number": "1"})
    controller.obey(6)
    listening.end(0)


def test_callers_that_say_nothing_change_nothing(listening):
    listening.start()
    silent, slow, cancelled, leaver = (listening.dial() for _ in range(4))
    leaver.send(None)
    assert ending(leaver) == OK
    cancelled.call.cancel()
    controller = listening.dial()
    controller.say(ready={})
    controller.obey(1)
    slow.say(ready={})
    for refused in (slow, listening.dial()):
        assert ending(refused) == grpc.StatusCode.FAILED_PRECONDITION
    controller.obey(6)
    assert (ending(controller), ending(silent) == OK) == (OK, False)
    listening.end(0)


@pytest.mark.parametrize(
    "method", [METHOD, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"]
)
def test_a_crowd_of_silent_callers_neither_locks_the_controller_out_nor_unseats_it(
    listening, method
):
    def crowd():
        silence = threading.Event()
        listening.callback(silence.set)
        control = listening.dial().channel.stream_stream(method)
        calls = [control(iter(silence.wait, True), timeout=60) for _ in range(60)]
        wait_until(lambda: sum(call.done() for call in calls) >= 60 - 16)
        return calls

    listening.start()
    waiting = crowd()
    controller = listening.seeing(START)
    controller.obey(1)
    waiting += crowd()
    controller.obey(6)
    assert controller.ending() == (OK, "finished")
    listening.end(0)


def test_eager_pings_are_no_fault(listening):
    listening.start(disks=1)
    pings = [("grpc.keepalive_time_ms", 100), ("grpc.http2.max_pings_without_data", 0)]
    controller = listening.dial(more_options=pings)
    controller.say(ready={})
    controller.step()
    time.sleep(5)  # gRPC's own limit would have closed the connection by now.
    controller.say(done={"number": "1"})
    assert controller.ending() == (OK, "finished")
    listening.end(0)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_wait_has_no_time_out_and_a_signal_ends_it_with_no_halt(listening, number):
    listening.start("--timeout", 0.1)
    with pytest.raises(subprocess.TimeoutExpired):
        listening.runner.wait(0.5)
    listening.runner.send_signal(number)
    listening.end(130)
    assert listening.status["state"] == "ready"


@pytest.mark.parametrize("twice", [False, True])
def test_ctrl_c_in_mid_move(listening, twice):
    controller = listening.ready()
    controller.step()
    listening.runner.send_signal(signal.SIGINT)
    assert listening.status["in_flight"] == "1"
    if twice:
        listening.runner.send_signal(signal.SIGINT)
        assert "interrupted" in controller.stop()
    else:
        controller.say(done={"number": "1"})
    assert controller.ending() == ((ABORTED, "halted") if twice else (OK, "ready"))
    listening.end(130)
    assert listening.status["state"] == ("halted" if twice else "ready")


def test_the_largest_board_goes_both_ways(listening):
    controller = listening.ready("--count", 1, disks=10_000)
    after = play(stacks_of(controller.step().position), controller.moves[0])
    controller.say(done={"number": "1", "position": position(after)})
    listening.end(0)


def test_grpcurl_plays_the_controller(listening):
    command = (tool("grpcurl"), "-plaintext", "-d", "@", listening.start(disks=1))
    method = "hanoi_api.v1.ControllerService/Control"
    grpcurl = listening.spawn(*command, method, stdin=subprocess.PIPE)
    print('{"ready": {}}', file=grpcurl.stdin, flush=True)
    order = json.loads("".join(iter(grpcurl.stdout.readline, "}\n")) + "}")
    assert order["step"]["move"] == {"number": "1", "disk": 1, "source": 1, "target": 3}
    grpcurl.communicate('{"done": {"number": "1"}}', timeout=30)
    assert grpcurl.returncode == 0
    listening.end(0)


def test_only_a_controller_with_our_certificate_gets_in(listening, tmp_path):
    ours, other = Authority(tmp_path / "ours"), Authority(tmp_path / "other")
    certificate, key = ours.issue("127.0.0.1")
    listening.start("--listen-cert", certificate, "--listen-key", key, "--listen-ca", ours.path)

    def dial(authority):
        files = reversed(authority.issue("arm")) if authority else ()
        pems = [path.read_bytes() for path in (ours.path, *files)]
        return listening.dial(grpc.ssl_channel_credentials(*pems))

    for stranger in (listening.dial(), dial(None), dial(other)):
        stranger.say(ready={})
        assert ending(stranger) == grpc.StatusCode.UNAVAILABLE
    controller = dial(ours)
    controller.say(ready={})
    controller.obey(7)
    listening.end(0)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--listen 0.0.0.0:0", "not a loopback address"),
        ("--listen 0.0.0.0:0 --listen-cert c --listen-key k", "go together"),
        (
            "--listen 127.0.0.1:0 --listen-cert c --listen-key k --listen-ca a --plaintext",
            "exclude",
        ),
        ("--listen 127.0.0.1:0 --listen-cert c --listen-key k --listen-ca a", "cannot read"),
        ("--listen 7000", "not an address"),
        ("--listen 127.0.0.1:0 --exec true", "exactly one"),
        ("--exec true --plaintext", "need --listen"),
        ("--exec true --reconnects 1", "needs --listen"),
        ("--listen 127.0.0.1:0 --reconnects always", "or forever"),
        ("--listen 127.0.0.1:0 --laps 0", "1 or more"),
        ("--listen 0.0.0.0:0 --plaintext", None),
    ],
)
def test_the_options_are_checked_first(tmp_path, flags, words):
    """With --count 0 no move is due, so nothing is ever bound."""
    done = hanoi("robot", "run", 3, "--journal=j", "--count=0", *flags.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2 if words else 0, "")
    assert (words or "Stopped") in done.stderr


def test_a_port_that_is_taken_is_no_halt(listening):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        done = hanoi("robot", "run", 3, "--journal", listening.journal, "--listen", address)
    assert (done.returncode, "in use" in done.stderr) == (2, True)
    assert listening.status["state"] == "ready"
