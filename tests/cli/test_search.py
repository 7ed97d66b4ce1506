"""Puzzles that need a search, in each command."""

import signal

import pytest

from tests.support.oracles import board, distances
from tests.support.processes import hanoi, hanoi_json
from tests.support.terminal import Terminal

SCATTERED = ("--pegs", 4, "--start", "4,1/3/2/")
FEWEST = distances(board([4] * 4, 4))[board([1, 3, 2, 1], 4)]


@pytest.mark.parametrize("remote", [False, True])
@pytest.mark.slow
def test_a_scattered_board_on_four_pegs(server, remote):
    flags = (*SCATTERED, *("--server", server.address) * remote)
    assert hanoi_json("info", 4, *flags)["total_moves"] == str(FEWEST)
    moves = hanoi("moves", 4, *flags).stdout
    assert hanoi_json("verify", 4, "-", *flags, stdin=moves)["optimal"]
    located = hanoi_json("locate", 4, "4,1/3/2/", *flags)
    assert (located["after"], located["moves_to_goal"]) == ("0", str(FEWEST))


def test_hints_on_more_pegs():
    assert "Hint: move disk 1 from D" in hanoi("play", 2, "--pegs", 4, stdin="a d\nhint").stdout
    beyond = hanoi("play", 11, "--pegs", 5, stdin="hint\na e\na d\nhint").stdout
    assert "Hint: move disk 1 from A" in beyond
    assert "10 smallest disks" in beyond.split("No hint")[1]


@pytest.mark.slow
def test_a_long_search_shows_progress_and_ctrl_c_ends_it():
    with Terminal("info", 12, "--pegs", 4, "--rules", "AB,BC,CA,CD,DC") as terminal:
        terminal.expect("of the search")
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.finish() == 130
        assert "Traceback" not in terminal.output
        assert terminal.output.rfind("\x1b[?25h") > terminal.output.rfind("\x1b[?25l")  # the cursor
