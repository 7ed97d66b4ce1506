import random
import re
import signal
from xml.etree import ElementTree

import pytest

from hanoi_core import Position, solve
from hanoi_text.drawing import binary, draw
from tests.support.oracles import board, descend
from tests.support.processes import hanoi
from tests.support.terminal import Terminal


def test_a_small_board():
    assert hanoi("position", 2, 1).stdout.splitlines() == [
        "   |       |       |",
        "[==2==]  [=1=]     |",
        "-----------------------",
        "   A       B       C",
    ]


@pytest.mark.parametrize("pegs", [3, 4, 15])
@pytest.mark.parametrize("disks", [0, 1, 12, 64, 65, 10_000])
def test_every_board_fits_the_screen(disks, pegs):
    rng = random.Random(disks)
    position = Position(board([rng.randint(1, pegs) for _ in range(disks)], pegs))
    text = draw(position, colour=False)
    assert max(map(len, text.splitlines())) <= 80
    if disks <= 64:
        assert sorted(map(int, re.findall(r"\d+", text))) == list(range(1, disks + 1))
    assert len(draw(position, colour=False, rows=18).splitlines()) <= 18


def test_many_disks_are_summarised_as_runs():
    assert "B (9,999 disks): 9999..1" in hanoi("position", 10_000, "2^9999").stdout


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(env, coloured):
    with Terminal("position", 3, 3, env=env) as terminal:
        assert terminal.finish() == 0
        assert ("\x1b[" in terminal.output) == coloured


def test_svg_has_one_shape_a_disk():
    svg, position = (
        hanoi("position", 64, "1e18", "--format", "svg").stdout,
        solve(64).position(10**18),
    )
    shapes = ElementTree.fromstring(svg).findall("{*}rect")
    shapes.sort(key=lambda shape: -float(shape.get("width")))
    columns = {}
    for disk, shape in zip(range(64, 0, -1), shapes, strict=True):
        middle = round(float(shape.get("x")) + float(shape.get("width")) / 2)
        columns.setdefault(middle, []).append(disk)
    assert tuple(tuple(columns[x]) for x in sorted(columns)) == position.stacks
    assert position._repr_svg_() == svg
    assert solve(65).start._repr_svg_() is None


@pytest.mark.parametrize("digits", [1, 8, 9, 64, 65, 10_000])
def test_the_marked_bit_is_always_in_view(digits):
    for bit in {1, (digits + 1) // 2, digits}:
        text, column = binary(1 << (bit - 1), digits, bit, spaced=True)
        assert (text[column], text.count("1")) == ("1", 1)
        assert len(text) <= 78


def test_explain():
    text = hanoi("explain", 4, 12).stdout
    for fact in ("disk 3 from B to C", "  1100\n   ^", "  1110\n  1010\n   ^", "= 2, peg B"):
        assert fact in text
    assert "4 disks, A to C: 15 = 7 + 1 + 7, second half\n  3 disks, B to C: 7 = 3 + 1 + 3" in text
    assert f"{2**63:b}" in hanoi("explain", 64, "2^63").stdout
    long = hanoi("explain", 10_000, "last").stdout
    assert "9,992 more calls" in long
    assert "1 disk, B to C: 1 = 0 + 1 + 0, the middle move" in long


@pytest.mark.parametrize(("disks", "number"), [(1, 1), (4, 12), (7, 88), (64, 2**63 + 2**20)])
def test_explain_puts_the_numbers_into_its_formula(disks, number):
    text = hanoi("explain", disks, number).stdout
    sums = re.findall(r"= (\(.*)\n +?= (.*) = (\d), peg (\w)", text)
    assert [" ABC".index(peg) for *_, peg in sums] == list(descend(disks, number)[1:])
    for filled, reduced, remainder, _ in sums:
        assert f"{number:,} " in filled
        for step in (filled, reduced):
            assert eval(step.replace(",", "")) == int(remainder)


def test_explain_with_no_move_gives_the_recursion():
    text = hanoi("explain", 4, "--source", "B").stdout
    for fact in ("3 smaller disks from B to A", "disk 4 from B to C", "disks from A to C"):
        assert fact in text
    assert "  3 disks: 3 + 1 + 3 = 7\n  4 disks: 7 + 1 + 7 = 15\n" in text
    assert "2^4 - 1 = 15" in text
    assert len(hanoi("explain", 10_000).stdout) < 1500
    assert "1 move," in hanoi("explain", 1).stdout
    assert "0 moves" in hanoi("explain", 3, "--target", "A").stdout
    assert "classic" in hanoi("explain", 3, "--pegs", 4).stderr


def test_play():
    done = hanoi("play", 2, stdin="a c\nhint\na c\nwhat\nundo\nundo\nA B\n1 3\n\nbc\n")
    assert done.returncode == 0
    for said in ("Hint: move disk 1 from C to B", "illegal", "not a move", "nothing to undo"):
        assert said in done.stdout
    assert done.stdout.endswith("Solved in 3 moves; the minimum is 3.\n")
    assert "Solved in 2 moves; the minimum is 1" in hanoi("play", 1, stdin="a b\nb c").stdout
    for keys in ("a b", "quit\nab\nac\nbc"):
        assert hanoi("play", 2, stdin=keys).returncode == 1


def test_play_states_the_rules_of_its_puzzle():
    classic = " ".join(hanoi("play", 2, stdin="help").stdout.split())
    assert classic.count("A disk may never go on a smaller one.") == 2
    assert "Only these" not in classic
    restricted = " ".join(hanoi("play", 2, "--rules", "AC,CB,BA", stdin="").stdout.split())
    assert "allowed: A to C, B to A, C to B. Type two pegs, such as `a c`" in restricted


def assert_restored(terminal):
    assert terminal.settings == terminal.settings_before
    assert terminal.output.rindex("\x1b[?25h\x1b[?1049l") > terminal.output.rindex("\x1b[?25l")


@pytest.mark.parametrize("remote", [False, True])
@pytest.mark.slow
def test_watch_keys(server, remote):
    flags = ("--server", server.address) if remote else ()
    with Terminal("watch", 64, "--first", "2^63", "--rate", "0.001", *flags) as terminal:
        terminal.expect(f"move {2**63 - 1:,}: disk 1 from")
        terminal.expect("01111111 11111111")
        terminal.expect("years left")
        assert terminal.settings != terminal.settings_before
        for keys, shown in [
            (" ", "(paused)"),
            ("\x1b[C", f"move {2**63:,}: disk 64 from A to C"),
            ("\x1b[C", f"move {2**63 + 1:,}"),
            ("\x1b[D", f"move {2**63:,}"),
            ("++", "0.004 a second"),
            ("-", "0.002 a second"),
            ("+" * 14 + " ", "move 9,223,372,036,854,775,8"),
        ]:
            terminal.type(keys)
            terminal.expect(shown)
        terminal.expect("disk 1")
        terminal.type("q")
        assert terminal.finish() == 0
        assert_restored(terminal)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_watch_restores_the_terminal_when_stopped(stop):
    with Terminal("watch", 10_000) as terminal:
        terminal.expect("quit")
        terminal.process.send_signal(stop)
        assert terminal.finish() == 130
        assert_restored(terminal)


def test_watch_begins_before_its_first_move_and_ends_with_its_last():
    with Terminal("watch", 3, "--rate", 50) as terminal:
        terminal.expect("the start")
        assert terminal.finish() == 0
        assert_restored(terminal)
        assert "move 7: disk 1 from A to C" in terminal.output.split("\x1b[?1049l")[-1]


def test_play_reads_a_move_as_verify_does():
    typed = "13\n1-2\nctob\nMove disk 3 from A to C\n[1, 2, 1]\nb,c\na\u2192c\n"
    assert "Solved in 7 moves" in hanoi("play", 3, stdin=typed).stdout
