import io
import json
from contextlib import suppress

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_text import verify_text
from hanoi_text.lists import answer
from tests.support.oracles import recursive

MOVES = [list(move) for move in recursive(3)]
RIGHT, WRONG = f"moves = {MOVES}", "moves = [[1, 1, 2], [2, 1, 2]]"
SENTENCES = [
    f"Move disk {disk} from peg {source} to peg {target}" for disk, source, target in MOVES
]
NUMBERED = [f"{number}. {sentence}" for number, sentence in enumerate(SENTENCES, 1)]
CODE = """```python
def hanoi(n, source, target, spare):
    if n == 1:
        return [[1, source, target]]
moves = []
```"""


def extracted(*lines):
    return verify_text(solve(3), "\n".join(lines), extract=True)


@pytest.mark.parametrize(
    "lines",
    [
        (f"My answer is `{RIGHT}`, I think.",),
        (WRONG, "No, wait.", RIGHT),
        (RIGHT, "Once more:", RIGHT),
        (RIGHT, f"<think>{WRONG}</think>"),
        (WRONG, "</think>", *SENTENCES),
        (RIGHT, "<THINK>", WRONG),
        (RIGHT, CODE, "Each is moves = [[disk, from, to], ...], such as [1, 1, 3]."),
        (RIGHT, "It goes from [[3, 2, 1], [], []] to [[], [], [3, 2, 1]]."),
        (RIGHT, "It begins [[1, 1, 3], [2, 1, 2]]:", *NUMBERED[:3]),
        (WRONG, "Better:", *SENTENCES, "That takes the tower from A to C."),
        ("Write moves = [[1, 1, 3], ...]. So:", *NUMBERED),
        ("A -> B", "A -> B", "### Second try", *SENTENCES),
        ("1. A -> B", "2. A -> B", "", *NUMBERED),
        ("Part one", *NUMBERED[:3], "Part two", NUMBERED[3], "Part three", *NUMBERED[4:]),
        (*SENTENCES, "", "The key step is this:", SENTENCES[3]),
        ("```", *SENTENCES[:3], "# the largest", *SENTENCES[3:], "```"),
        ("So we get A->C, A->B, C->B, A->C, B->A, B->C, A->C.",),
        ("See:", json.dumps({"moves": MOVES, "why": "see [1]"}, indent=2), "Done."),
        ("moves = [  # [disk, from, to]", *(f"{move},  # not [1, 1, 1]" for move in MOVES), "]"),
        (
            "Table:",
            "| Disk | From | To |",
            "|-|-|-|",
            *("| {} | {} | {} |".format(*m) for m in MOVES),
        ),
        (*SENTENCES[:6], SENTENCES[6] + " (done!)"),
        ("First, " + SENTENCES[0], *SENTENCES[1:6], "", "Finally, " + SENTENCES[6] + "."),
        tuple(f"{line} (to free disk 3)" for line in NUMBERED),
        ("To move 3 disks from A to C: A->C, A->B, C->B, A->C, B->A, B->C, A->C",),
        ("For example: " + SENTENCES[1], *SENTENCES),
        ("The key is to " + SENTENCES[3], *SENTENCES, "Disk 3 moves from 1 to 3 only once."),
        ("Peg A: [3, 2, 1]", "Peg B: []", *SENTENCES, "Peg C: [3, 2, 1]"),
        ("Goal: A -> C", *SENTENCES),
        ("Output:A->C", "A->B", "C->B", "A->C", "B->A", "B->C", "A->C"),
        (*SENTENCES, "For example, with two disks:", "A -> B", "A -> C", "B -> C"),
        (RIGHT, "- First move: " + SENTENCES[0], "- Last move: " + SENTENCES[6]),
        ("A -> B", "A -> B", "Answer: " + SENTENCES[0], *SENTENCES[1:]),
        ("<answer>A -> B, A -> C</answer>", "Oops.", "<answer>", *SENTENCES, "</answer>"),
        (RIGHT, "```", "moves.append((source, target))", "hanoi(n-1, 1, 2)", "```"),
        (f"In halves: {[MOVES[:3], MOVES[3:]]}",),
    ],
    ids=lambda lines: lines[0][:25],
)
def test_the_answer_is_found(lines):
    assert extracted(*lines).optimal


def test_the_last_list_counts_though_it_is_wrong():
    verdict = extracted("<think>", "hm", "</think>", RIGHT, "Or rather:", "", WRONG)
    assert (verdict.illegal.number, verdict.illegal.line) == (2, 7)
    assert verdict.notes == ("took the list from line 7",)


@pytest.mark.parametrize(
    "ending", ["", ", [3, 1", ", ...]", ",\n...\n[1, 1, 3]]", ", # and so on\n```\nThat's it."]
)
def test_a_list_that_is_cut_short_is_judged_as_far_as_it_goes(ending):
    verdict = extracted(RIGHT, f"moves = {MOVES[:3]}"[:-1] + ending)
    assert (verdict.solved, verdict.legal_moves, verdict.illegal) == (False, 3, None)
    assert verdict.notes == ("took the list from line 2, where it is cut short",)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (("",), "no list"),
        (("I can't.",), "no list"),
        (("It takes this many moves:", "15"), "no list"),
        (("Clear the way, and then:", SENTENCES[3]), "no list"),
        ((CODE,), "no list"),
        ((f"<think>{RIGHT}</think>",), "no list"),
        ((RIGHT, "moves = [[1, 1, 3], [2, 1, x, y]]"), "line 2"),
        (("moves = [[1, 1, 3], but also [2, 1, 2]]",), "go on after"),
        ((f"moves = {MOVES[:3]}", f"moves += {MOVES[3:]}"), "added to another"),
        ((*SENTENCES[:3], "Now the largest, and the rest:", *SENTENCES[3:]), "the rest of one"),
        ((*SENTENCES[:6], "", SENTENCES[6] + " at last"), "line 8: .*looks like a move"),
        ((*SENTENCES[:6], "Now put the small disk onto C."), "line 7: .*looks like a move"),
        ((RIGHT, "Or:", "C -> A"), "in its place"),
        (("A: " + SENTENCES[3], *SENTENCES), "without the moves that have words"),
        (("Let us " + SENTENCES[0], "", *SENTENCES[1:]), "line 1: .*looks like a move"),
        (("Move the smallest disk from 1 to 3", *SENTENCES[1:]), "looks like a move"),
        (("Here we go " + SENTENCES[3], *SENTENCES), "line 1 .*looks like a move"),
        ((*SENTENCES, "Then we " + SENTENCES[3]), "line 8 .*looks like a move"),
        (("You need to " + SENTENCES[3], *SENTENCES), "line 1 .*looks like a move"),
        ((*NUMBERED, f"8. {SENTENCES[0]} would finish it"), "line 8 .*looks like a move"),
        ((*SENTENCES, "Twice over: " + SENTENCES[0]), "without the moves that have words"),
        ((*SENTENCES[:6], "And to finish:", SENTENCES[6]), "a part of one"),
        ((RIGHT, "Hmm, that is wrong.", "Schijf 1 naar B"), "withdraw"),
        ((RIGHT, "Use this instead, for example:", "A -> B", "A -> C"), "in its place"),
        ((RIGHT, "This does not work, so I submit:", *SENTENCES[:4]), "withdraw"),
        ((*SENTENCES[:6], SENTENCES[6] + "Done"), "line 7: .*looks like a move"),
        ((RIGHT, "No, wait:", *SENTENCES[:3]), "in its place"),
        ((RIGHT, "Nee, liever:", "A -> B", "A -> C"), "in its place"),
        ((*SENTENCES, "Or:", *SENTENCES[:3]), "in its place"),
        (("The end of it:", *NUMBERED[4:]), "starts at number 5"),
        (("Try:", "moves = [[1, 0, 2], [2, 0, 1]]"), "line 2: there is a peg 0"),
        ((NUMBERED[4], "And then", *NUMBERED[5:]), "starts at number 5"),
        (("Try:", "0 -> 2", "0 -> 1"), "line 2: there is a peg 0"),
    ],
    ids=lambda value: value[0][:25],
)
def test_refusals(lines, words):
    with pytest.raises(InvalidInputError, match=words):
        extracted(*lines)


@pytest.mark.parametrize("lines", [SENTENCES, NUMBERED])
@pytest.mark.parametrize("ending", ["Move disk 3 fr", "...\n{5}\n{6}"])
def test_lines_that_are_cut_short_are_judged_as_far_as_they_go(lines, ending):
    verdict = extracted(*lines[:3], ending.format(*lines))
    assert (verdict.legal_moves, verdict.illegal) == (3, None)


@pytest.mark.parametrize("first", [[RIGHT], SENTENCES, ["<answer>", *SENTENCES, "</answer>"]])
@pytest.mark.parametrize(
    "words",
    [
        "No, that is wrong. Final answer:",
        "Actually:",
        "Scratch that.",
        "Hmm.",
        "Correction:",
        "Nein!",
    ],
)
@pytest.mark.parametrize("later", [["A -> B", "A -> C"], ["B -> C"] * 7, [WRONG], ["A->B, A->B"]])
def test_a_list_that_is_withdrawn_never_passes(first, words, later):
    with suppress(InvalidInputError):
        assert not extracted(*first, words, *later).solved


def test_a_final_answer_is_taken_in_any_form():
    verdict = extracted(RIGHT, "No, that is wrong. **Final answer:**", "A -> C", "A -> B")
    assert (verdict.legal_moves, verdict.notes) == (2, ("took the list from lines 3 to 4",))


@pytest.mark.parametrize("before", ["<answer>", "Output: ", "Move 3 disks from A to C:\n"])
def test_an_illegal_first_move_is_judged_whatever_stands_before_it(before):
    assert extracted(before + SENTENCES[3], *SENTENCES).illegal.number == 1


def test_a_list_on_a_line_longer_than_one_read():
    text = f"So: {[list(move) for move in recursive(13)]}. Done."
    assert verify_text(solve(13), io.StringIO(text), extract=True).optimal


def test_text_past_the_limit_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr(answer, "LONGEST_TEXT", 1_000)
    file = io.StringIO(RIGHT + " " * 5_000)
    with pytest.raises(InvalidInputError, match="up to 1,000 characters"):
        verify_text(solve(3), file, extract=True)
    assert file.tell() == 1_001
