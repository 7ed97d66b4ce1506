"""A list that might be misread is refused with the cause, and a wrong one is still judged."""

import re

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_text import verify_text
from hanoi_text.lists import judging
from tests.support.oracles import recursive

RIGHT = [list(move) for move in recursive(3)]
WRONG = [[1, 1, 2], [2, 1, 2]]


def lines(form, moves=RIGHT, names=" ABC"):
    return "\n".join(form.format(d=d, up=4 - d, s=names[s], t=names[t]) for d, s, t in moves)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"moves = {RIGHT}\nmoves = {RIGHT}", "line 2: there is more than one list"),
        (f"moves = {RIGHT[:3]}\nmoves = {RIGHT[3:]}", "--extract"),
        (f"moves = {RIGHT[:1]}\nmoves = {RIGHT[1:]}", "more than one list"),
        (f"moves = {WRONG}\nmoves = {RIGHT}", "more than one list"),
        (f"{RIGHT[:6]}\nA -> C", "more than one list"),
        (f"A -> C\n{RIGHT[1:]}", "more than one list"),
        ("def hanoi(n, source, target, spare):\n", "cannot read 'def hanoi(n, source, target"),
        ("I'll do it", 'cannot read "I\'ll do it"'),
        ("Sure, I'll", "--extract"),
        ("Source A\nA -> C", "may be one peg"),
        ("A -> C\nstop", "line 2: cannot read 'stop'"),
        ("OK", "cannot read 'OK'"),
        ("A->C, " + "C->B, B->C, " * 30 + "That's ALL", 'cannot read "That\'s ALL"'),
        ("A -> \x1b]0;x\x07", r"'A -> \x1b]0;x\x07'"),
        ("B to C would be wrong", "cannot read"),
        ("1 -> 1 -> 3", "--pattern"),
        ("Move disk 1 to 3", "--pattern"),
        ("A -> C\n2 -> B", "may be a disk and a peg"),
        ("1 3\n1\n2", "a second count, or a move that lacks a peg"),
        (lines("{s} -> {t}", names=" XYZ"), "rename the pegs"),
        (lines("{s} -> {t}", names=" SDA"), "rename the pegs"),
        ("L -> R\nA -> B", "which peg 'a' is"),
        (lines("disk {up} from {s} to {t}"), "disk 1 is its largest"),
        (lines("[{s}, {t}, {d}]", names=" 123"), "its disk last"),
        (lines("{s} {t} {d}", names=" 123"), "its disk last"),
        ("\n".join(f"{s} {t} {k}" for k, (_, s, t) in enumerate(RIGHT, 1)), "ends with its number"),
        (lines("[{s}, {d}, {t}]", names=" 123"), "between its pegs"),
        (lines("Move {d} to {t}", names=" 123"), "a disk and its target"),
        (lines("{d} {s}{t}", names=" 123"), "one peg or two"),
        (lines("disk {d} to {t}", names=" XYZ"), "rename the pegs"),
        (str([[k, s, t] for k, (_, s, t) in enumerate(RIGHT, 1)]), "starts with its number"),
        ("source,target\nsource,spare", "a header or a move"),
        ("[3, 2, 1]\n[]\n[]", "each board alone on one line"),
        ("[1, 2, 3] [] []", "top to bottom"),
        ("[2, 1, 0] [] []", "--zero-based-disks"),
        ("[3, 2, 1] [] [] []", "--pegs"),
        ("[2, 1] [] []", "check DISKS"),
        ("[] [3, 2, 1] []", "--start"),
        ("[3, 2, 1] [] []\n[3] [2] [1]", "line 2: this is not one move"),
        ("{'A': [3, 2], 'B': [], 'B': [1]}", "each peg once"),
        ("A -> C\n[3, 2] [1] []", "line 2: the board disagrees with the moves"),
        ("A -> C  [3, 2, 1] [] []", "disagrees"),
        ("[3, 2] [] [1]\nA -> C", "the boards above stand for moves"),
        (lines("{s} {t}") + "\n8", "the count on its last line is 8"),
        ("(1, 1, 1)\n(3, 1, 1)\n(3, 2, 1)", "each disk's peg"),
        ("3 1 1\n3 2 1\n2 2 1\n2 2 3\n1 2 3\n1 3 3\n3 3 3", "each disk's peg"),
        (lines("# disk {d} from {s} to {t}"), "found no move"),
        ("13123213212313", "found no move"),
        ("15", "found no move"),
        ("from,to\n7", "found no move"),
        ("moves = []", "cannot read"),
        (lines("{s} {t}", names=" BCL"), "a peg L in the list, but no peg A"),
        ("A -> D", "a peg D in the list, but no peg B"),
        ("1 3\n0 1", "add --zero-based"),
        (lines("1. {s} -> {t}"), "starts with its number"),
        ("Start: [3, 2, 1]\n" + lines("{s} -> {t}"), "the first move is unlike the second"),
        ("Rod A: 3 2 1\nRod B: -", "line 2: cannot read"),
        ("A -> C\nA -> C\nA -> B\nand so forth", "line 4: cannot read"),
        ("Key move: B -> C\nfrom,to\n" + lines("{s},{t}"), "line 1: cannot read"),
        (f'{{"first": "B -> C", "moves": {RIGHT}}}', "more than one list"),
        (lines("{s} -> {t}") + "\n...", "a gap"),
        (f"<draft>{lines('{s} {t}', WRONG)}</draft>\n{lines('{s} {t}')}", "more than one list"),
        (f"<think>{RIGHT}</think>", "marks a model's reasoning"),
        ("A -> C\nBetter: A -> B", "line 2: cannot read"),
        ("1. A -> C\n2. C -> B\n4. A -> C", "this is move 3, but its number is 4"),
        ("2. A -> B\n3. C -> B", "start at move 2, so it is a part"),
        ("step,from,to\n1,A,C\n-2,A,B", "'-2' is not a move's number"),
        ("1: [3, 2] [] [1]\n7: [3] [2] [1]", "this board follows 2 moves, but its number is 7"),
        ("Step 5: [3, 2] [] [1]", "its number is 5"),
        ("A -> C, #2 A -> C", "cannot read"),
        ("Finally, A -> C", "remove 'finally', so that the move stands alone"),
        (lines("{s} -> {t}") + "\nthen: BA}", "line 8: cannot read"),
        ("A C\nC B\nB C\nC B\n4\nB C", "a move follows"),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_refusals(text, words):
    with pytest.raises(InvalidInputError, match=re.escape(words)) as caught:
        verify_text(solve(3), text)
    assert str(caught.value).isprintable()


@pytest.mark.parametrize(
    ("solution", "text", "words"),
    [
        (solve(2, pegs=4), "left -> middle", "which peg 'middle'"),
        (solve(2, pegs=4), "source -> spare", "which peg 'spare'"),
        (solve(2, pegs=4), "L -> R", "rename"),
        (solve(2, start="2/1/"), "source -> target", "which peg"),
        (solve(2, target=2), "source -> middle", "which peg 'middle'"),
        (solve(2, start="1/2/", goal="/2/1"), "1 2\n0 2", "--zero-based"),
        (solve(2, start="2/1/"), "[[0,2,3]]", "--zero-based-disks"),
        (solve(2, start="2/1/"), "[[1,1,3],[0,2,3]]", "--zero-based-disks"),
        (solve(5), lines("{s}{t}", recursive(5), " 123") + "\n31", "the count or a move"),
    ],
)
def test_refusals_that_depend_on_the_puzzle(solution, text, words):
    with pytest.raises(InvalidInputError, match=words):
        verify_text(solution, text)


@pytest.mark.parametrize(
    ("text", "number", "line", "reason"),
    [
        ("[3, 2, 1] [] []\n[3, 2] [] [1]\n[3] [] [1, 2]", 2, 3, "larger on smaller"),
        ("[3, 2, 1] [] []\n[3, 1] [2] []", 1, 2, "not the top disk"),
        ("Move disk 2 to C", 1, 1, "not the top disk"),
        ("23\n\n12", 1, 1, "empty peg"),
        ("13\n13", 2, 2, "larger on smaller"),
        ("13 14 12", 2, 1, "no such peg"),
        ("A -> C\nA -> R\nA -> B", 2, 2, "no such peg"),
        ("[[3,1,3],\n[2,1,2],\n[1,1,3]]", 1, 1, "not the top disk"),
        ("[[1,1,3],[0,1,2]]", 2, 1, "not the top disk"),
    ],
)
def test_wrong_lists_are_judged(text, number, line, reason):
    illegal = verify_text(solve(3), text).illegal
    assert (illegal.number, illegal.line, illegal.reason) == (number, line, reason)


def test_details_number_things_as_the_list_does():
    def detail(text):
        return verify_text(solve(3), text, zero_based=True, zero_based_disks=True).illegal.detail

    assert detail("1 2") == "peg 1 is empty"
    assert detail("0 2\n0 2") == "disk 1 cannot go on the smaller disk 0 on peg 2"
    assert detail("[2, 0, 1]") == "the top of peg 0 is disk 0, not disk 2"
    assert detail("0 3\n1 2") == "peg 3 does not exist: the pegs are 0 to 2"
    assert detail("0 0") == "it starts and ends on peg 0"


@pytest.mark.parametrize("text", ["", "\ufeff \n", "0", "from,to", "[3, 2, 1] [] []"])
def test_a_text_with_no_move_gets_a_note(text):
    (note,) = verify_text(solve(3), text).notes
    assert note.startswith("no move was read")


def test_a_tower_on_another_peg_gets_a_hint():
    (note,) = verify_text(solve(3), lines("{s} {t}", recursive(3, 1, 2))).notes
    assert "--target B" in note
    for text in ("A B\nB A", "A B", lines("{s} {t}")):
        assert not verify_text(solve(3), text).notes


def test_a_list_in_brackets_that_is_all_one_comment_does_not_fail():
    with pytest.raises(InvalidInputError, match="found no move"):
        verify_text(solve(2), "# moves = [[1,1,2], [2,1,3], [1,2,3]]")


def test_an_endless_list_is_read_only_so_far_past_its_illegal_move(monkeypatch):
    monkeypatch.setattr(judging, "_MOST_READ_ON", 100)
    assert verify_text(solve(3), "A -> C\n" * 103 + "junk").illegal.number == 2
    with pytest.raises(InvalidInputError, match="line 101"):
        verify_text(solve(3), "A -> C\n" * 100 + "junk")
