"""`--dialect plain`, before a model of a small board. test_arduino.py has a real sketch."""

from contextlib import closing
from functools import reduce

import pytest

from hanoi_core import Position, solve
from hanoi_robot.drivers.plain import PlainDriver
from tests.support.firmware import Firmware
from tests.support.gantry import START
from tests.support.machine import Machine
from tests.support.oracles import play
from tests.support.ports import on_loopback
from tests.support.processes import hanoi


class Board(Firmware):
    is_listening, has_camera = True, False

    def boot(self):
        super().boot()
        self.say("boot")

    def obey(self, line):
        word, *numbers = line.split()
        if word == "move":
            self.machine.moves.append(tuple(map(int, numbers[1:4])))
            self.machine.stacks = reduce(play, self.machine.moves, START)
        seen = f" {Position(self.machine.stacks)}" if self.has_camera else ""
        if word == "move":
            return f"# moving\n\ndone {numbers[0]}{seen}"
        return {"hello": f"ready{seen}", "stop": "stopped"}[word]


@pytest.fixture
def board(gantry):
    def driver(accept_zero):
        gantry.firmware.received.clear()
        return closing(PlainDriver("model", 115_200, 5))

    gantry.driver = driver
    return gantry.fit(Board, resets_on_open=True)


def answer(board, start, text, nth=1):
    board.on(start, lambda: board.say(text) or True, nth)


@pytest.mark.parametrize("resets", [False, True])
@pytest.mark.parametrize("has_camera", [False, True])
def test_a_run_in_two_parts(gantry, board, resets, has_camera):
    board.resets_on_open, board.has_camera = resets, has_camera
    gantry.run(count=2)
    assert board.received == ["hello", "move 1 1 1 3 3 1", "move 2 2 1 2 2 1"]
    gantry.finish()


@pytest.mark.parametrize("greeting", ["\0\xffboot", "rst:0x1\nboot\nready", "# about to boot"])
def test_what_comes_before_hello_is_no_fault(gantry, board, greeting):
    board.open = lambda: board.say(greeting)
    gantry.finish()


@pytest.mark.parametrize("heard", [False, True])
def test_a_board_that_is_slow_to_start_is_greeted_again(gantry, board, heard):
    board.resets_on_open = False
    board.on("hello", lambda: board.say("boot") or not heard)
    gantry.finish()


def test_a_board_that_was_still_moving_is_not_trusted(gantry, board):
    board.open = lambda: board.say("done 4")
    assert "done 4" in gantry.halt()
    assert board.received == ["stop"]


@pytest.mark.parametrize(
    ("says", "words"),
    [
        ("ready 3,2//1", "'3,2//1', which is not as planned"),
        ("ready 2,1//", "disk 3 is missing"),
        ("ready steady", "no legal board"),
        ("ok", "not 'ready'"),
        ("# homing", "115200 baud"),
    ],
)
def test_nothing_moves_unless_it_is_ready(gantry, board, says, words):
    answer(board, "hello", says)
    assert words in gantry.halt()
    assert (board.received, gantry.status.progress.in_flight) == (["hello", "stop"], False)
    gantry.finish(observe=True)


@pytest.mark.parametrize(
    ("says", "words"),
    [
        ("boot", "has reset"),
        ("\0boot", "has reset"),
        ("done 2\nboot", "has reset"),
        ("fault 2 cannot boot", "fault: 'cannot boot'"),
        ("done 1", "not 'done 2'"),
        ("done 2\ndone 2", "without being asked"),
        ("done 2 3,2//1", "not as planned"),
        ("ready", "not 'done 2'"),
        ("# done 2", "no answer in 5 s"),
    ],
)
def test_a_fault_is_latched_and_the_board_is_stopped(gantry, board, says, words):
    answer(board, "move 2", says)
    message = gantry.halt()
    assert words in message
    assert "in move 2" in message
    assert "at rest" in message
    assert board.received[-2:] == ["move 2 2 1 2 2 1", "stop"]
    gantry.halt()
    assert board.received == []
    gantry.finish(observe=True)


def test_a_reset_between_moves_is_seen_before_the_next_is_sent(gantry, board):
    assert "has reset" in gantry.halt(on_progress=lambda done, total: done and board.boot())
    assert len(gantry.machine.moves) == 1


def test_remarks_do_not_put_the_time_out_off(gantry, board):
    def chatter():
        board.say("# still here")
        board.after(1, chatter)
        return True

    board.on("move", chatter)
    assert "no answer" in gantry.halt()


@pytest.mark.parametrize("unplugged", [False, True])
def test_a_board_that_does_not_say_stopped_is_not_said_to_have(gantry, board, unplugged):
    board.on("move", lambda: setattr(board, "plugged_in", not unplugged) or True)
    answer(board, "stop", "done 1")
    assert "may still be moving" in gantry.halt()


@pytest.mark.slow
def test_the_command_needs_no_rig_even_for_a_puzzle_that_the_built_in_one_lacks(tmp_path):
    board = Board(Machine(START), resets_on_open=True)
    answer(board, "move", "done 1")
    with on_loopback(board) as url:
        flags = ("--journal", tmp_path / "run.db", "--serial", url, "--dialect", "plain")
        assert hanoi("robot", "run", 20, "--pegs", 4, "--count", 1, *flags).returncode == 0
    [step] = solve(20, pegs=4).steps(1, 1)
    assert board.received == ["hello", f"move 1 1 1 {step.target} 20 1"]


def test_a_board_in_ready_may_start_a_new_plan(gantry, board):
    answer(board, "hello", "ready 1//3,2")
    board.obey = lambda line: f"done {line.split()[1]}"
    gantry.run(replans=1)
    assert (board.received, gantry.status.state) == (["hello", "move 1 1 1 3 1 3"], "finished")
