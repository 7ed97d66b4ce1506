"""`--extract` chooses one span by a stated rule, and then reads all of it."""

import io
import json

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_text import verify_text
from hanoi_text.lists import span
from tests.support.oracles import recursive

MOVES = [list(move) for move in recursive(3)]
RIGHT = f"moves = {MOVES}"
WRONG = "moves = [[1, 1, 2], [2, 1, 2]]"
SENTENCES = [f"Move disk {d} from peg {s} to peg {t}" for d, s, t in MOVES]
NUMBERED = [f"{number}. {sentence}" for number, sentence in enumerate(SENTENCES, 1)]
ARROWS = [f"{' ABC'[s]} -> {' ABC'[t]}" for _, s, t in MOVES]
LATEX = ", ".join(ARROWS).replace("->", r"\to")
CODE = """```python
moves = []
def hanoi(n, source, target, spare):
    hanoi(n - 1, source, spare, target)
    moves.append([n, source, target])
```"""


def extracted(*lines):
    return verify_text(solve(3), "\n".join(lines), extract=True)


@pytest.mark.parametrize(
    "lines",
    [
        (RIGHT, f"<think>{WRONG}</think>"),
        (WRONG, "</think>", *SENTENCES),
        # 1. A tag or a box.
        ("<answer>A -> B, A -> C</answer>", "Oops.", "<answer>", *SENTENCES, "</answer>", WRONG),
        ("I will use <answer> tags.", "<answer>" + ARROWS[0], *ARROWS[1:], "</answer>"),
        ("<answer>A -> B</answer>", rf"So $\boxed{{{LATEX}}}$, in \boxed{{2^{{3}} - 1}} moves."),
        (rf"<answer>\boxed{{{LATEX}}}</answer>",),
        (rf"\boxed{{{LATEX}}}".replace(r"\to", r"$\rightarrow$"), r"\boxed{15}"),
        # 2. moves = [...]
        (f"My answer is `{RIGHT}`, I think.",),
        (WRONG, "No, wait.", RIGHT, r"\boxed{7}"),
        (RIGHT, CODE, "Each is moves = [[disk, from, to], ...], such as [1, 1, 3]."),
        (RIGHT, "It goes from [[3, 2, 1], [], []] to [[], [], [3, 2, 1]]."),
        (RIGHT, "It begins:", *NUMBERED[:3], "And it ends:", *ARROWS[5:]),
        (RIGHT, "Here [1, 1, 3] (disk 1 from 1 to 3) comes first."),
        (RIGHT, "- First move: " + SENTENCES[0], "- Last move: " + SENTENCES[6]),
        ("See:", json.dumps({"moves": MOVES, "why": "from A to C"}, indent=2), "Done."),
        ("moves = [  # [disk, from, to", *(f"{move},  # not 1, 1]" for move in MOVES), "]"),
        # 3. From the first move to the last.
        ("To move 3 disks from A to C:", "", *ARROWS, "", "That is 2^3 - 1, or 8 - 1."),
        ("**From A to C:**", "Output: " + ARROWS[0], *ARROWS[1:], "Explanation:", "None."),
        ("It takes", "15", "or fewer.", "Start: [3, 2, 1] [] []", "Go!", *NUMBERED),
        ("```", *SENTENCES[:3], "# the largest", *SENTENCES[3:], "```"),
        ("Table:", "| To | From |", "|-|-|", *(f"| {t} | {s} |" for _, s, t in MOVES), "Done."),
        (json.dumps({"solution": MOVES}, indent=1),),
        ("Here is all of my list: [", *(f"{move}," for move in MOVES), "]"),
    ],
    ids=lambda lines: lines[0][:25],
)
def test_the_answer_is_found(lines):
    assert extracted(*lines).optimal


@pytest.mark.parametrize(
    ("lines", "number", "line"),
    [
        (("<think>", "hm", "</think>", RIGHT, "Or rather:", "", WRONG), 2, 7),
        (("<answer>", "A -> C", "A -> C", "</answer>", "The textbook has:", *ARROWS), 2, 3),
        ((RIGHT, r"\boxed{A \to C, A \to C}"), 2, 2),
        (("<answer>" + SENTENCES[3], *SENTENCES), 1, 1),
        (("Output: " + SENTENCES[3], *SENTENCES), 1, 1),
        (("From A to C:", SENTENCES[3], *SENTENCES), 1, 2),
    ],
)
def test_the_span_counts_though_it_is_wrong(lines, number, line):
    illegal = extracted(*lines).illegal
    assert (illegal.number, illegal.line) == (number, line)


def test_a_note_names_the_lines():
    assert extracted("So:", RIGHT, "Done.").notes == ("took the list from line 2",)
    assert extracted("<answer>", *ARROWS, "</answer>").notes == ("took the list from lines 2 to 8",)


@pytest.mark.parametrize(
    "lines",
    [
        *([f"moves = {MOVES[:3]}"[:-1] + ending] for ending in ("", ", [3, 1", ", ...]")),
        (f"moves = {MOVES[:3]}"[:-1], "...", "(16,363 moves left out)", "[1, 1, 3]]"),
        (f"moves = {MOVES[:3]}"[:-1], "/* ... */]", "It ends with:", *ARROWS[5:]),
        (*NUMBERED[:3], "...", *NUMBERED[5:]),
        ("<answer>", *SENTENCES[:3], "[... and so on]", "</answer>"),
        ("<answer>", *SENTENCES[:3], "Move disk 3 from"),
        ("<answer>", *SENTENCES[:3]),
    ],
)
def test_a_list_that_is_cut_short_is_judged_as_far_as_it_goes(lines):
    verdict = extracted(*lines)
    assert (verdict.solved, verdict.legal_moves, verdict.illegal) == (False, 3, None)
    assert "cut short" in verdict.notes[1]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (("I can't.",), "no list"),
        ((f"<think>{RIGHT}</think>",), "no list"),
        ((RIGHT, "<answer></answer>"), "no list"),
        ((RIGHT, "<answer>7</answer>"), "no move"),
        ((RIGHT, "<THINK>", WRONG), "stops inside"),
        (("It takes this many moves:", "15"), "no move"),
        ((RIGHT, "moves = []"), "line 2: cannot read"),
        ((RIGHT, 'moves = ["A nach B"]'), "line 2: cannot read"),
        # Other moves after `moves = [...]`.
        ((RIGHT, "Nee, liever:", "A -> B", "A -> C"), "line 3: other moves follow"),
        ((RIGHT, "So we get A -> B, A -> B."), "line 2: other moves follow"),
        ((RIGHT, "Or:", "A -> B (first)", "A -> B (again)"), "other moves follow"),
        ((RIGHT, "Or:", "[[2, 1, 3], [2, 1, 2]]"), "other moves follow"),
        ((WRONG, "Better:", *SENTENCES), "other moves follow"),
        (("moves = [[1, 1, 3], ...]", "In full:", *SENTENCES), "other moves follow"),
        ((RIGHT, *["A -> C\nA -> B\nAgain!"] * 1_001), "other moves follow"),
        # A line of the span that is not read.
        (
            ("<answer>", *ARROWS, "B -> A (once)", "</answer>"),
            r"line 9: cannot read 'B -> A \(once",
        ),
        (("<answer>", "Key move: B -> C", *ARROWS, "</answer>"), "line 2: cannot read"),
        (("<answer>B -> C", rf"\boxed{{{LATEX}}}</answer>"), "more than one list"),
        (("<answer>", "A -> C", "A -> C", "and so forth", "</answer>"), "line 4: cannot read"),
        ((*ARROWS[:6], "Finally, A -> C"), "line 7: cannot read 'Finally, A -> C'"),
        ((*SENTENCES[:6], "Now put the small disk onto C."), "line 7: cannot read"),
        ((*ARROWS, "A common mistake is:", "A -> B", "A -> B"), "line 8: cannot read"),
        ((*(f"{s} {t}" for _, s, t in MOVES), "Then we do 2 1 once"), "line 8: cannot read"),
        (("A -> B", "A -> B", "### Second try", *ARROWS), "more than one list"),
        ((*ARROWS, r"\boxed{\text{A} \to \text{B}}"), "line 8: cannot read"),
        ((rf"\boxed{{{LATEX}}}".replace(r"\to", r"\mapsto"),), "no list|cannot read"),
        # A move in a heading, a title or a sum; or in another form, with words beside it.
        (("<answer>", *ARROWS, "### Step 8: B -> A", "</answer>"), "line 9: cannot read"),
        (("### Step 1: Move disk 1 from A to C", *ARROWS[1:]), "line 1: cannot read"),
        (("<answer>", "Key move B -> C:", "from,to", "A,C", "</answer>"), "line 2: cannot read"),
        ((f"{RIGHT} + [[1, 2, 1]]",), "line 1"),
        *(((*ARROWS, last), "line 8: ") for last in ("B - A (once)", "2 1 on", "8. B, A")),
        (("Goal: A -> C", *ARROWS), "first line is a title"),
        # A gap, or a cut.
        ((RIGHT[:-1],), "reach the goal, but the list is cut short"),
        ((RIGHT[:-1] + ", ..., [3, 1, 2]]",), "reach the goal"),
        ((*ARROWS, "..."), "reach the goal"),
        (("<answer>", *ARROWS), "reach the goal, but the list is cut short"),
        (("...", *ARROWS), "reach the goal"),
        (("[", *(f"{move}," for move in MOVES)), "reach the goal"),
        ((*ARROWS[:3], "...", "No, in full:", *ARROWS), "line 5: cannot read"),
        ((*ARROWS[:3], "...", "(in full)", *ARROWS), "more than one list"),
        ((rf"\boxed{{{LATEX}",), "never closed"),
        # What a list states.
        (("The end of it:", *NUMBERED[4:]), "starts at move 5"),
        ((*ARROWS, "[3, 2, 1] [] []", "Done."), "disagrees"),
        (("Try:", "moves = [[1, 0, 2], [2, 0, 1]]"), "add --zero-based"),
    ],
    ids=lambda value: value[0][:25],
)
def test_refusals(lines, words):
    with pytest.raises(InvalidInputError, match=words):
        extracted(*lines)


@pytest.mark.parametrize("text", ["0", "from,to", "<answer>0 moves</answer>"])
def test_a_list_may_say_that_it_is_empty(text):
    assert verify_text(solve(0), text, extract=True).solved


def test_a_list_on_a_line_longer_than_one_read():
    text = f"So: {[list(move) for move in recursive(13)]}\nDone."
    assert verify_text(solve(13), io.StringIO(text), extract=True).optimal


def test_text_past_the_limit_is_not_read_to_its_end(monkeypatch):
    monkeypatch.setattr(span, "LONGEST_TEXT", 1_000)
    file = io.StringIO(RIGHT + " " * 5_000)
    with pytest.raises(InvalidInputError, match="up to 1,000 characters"):
        verify_text(solve(3), file, extract=True)
    assert file.tell() == 1_001


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (("<answer>", *ARROWS), "lacks a closing bracket or tag"),
        ((rf"\boxed{{{LATEX}",), "lacks a closing bracket or tag"),
        ((*ARROWS, "<answer></answer>"), "more than one list"),
        (("<answer></answer>", *ARROWS), "more than one list"),
        (("<answer>", "from,to", "A,C"), "lacks a closing bracket or tag"),
        (("<answer>No idea</answer>", "from,to", "A,C"), "line 1: cannot read"),
        (("Task: A to C", *ARROWS), "first line is a title"),
        ([f"Move {disk} to {target - 1}" for disk, _, target in MOVES], "a target from 0"),
    ],
)
def test_these_are_refused_without_extract_too(lines, words):
    with pytest.raises(InvalidInputError, match=words):
        verify_text(solve(3), "\n".join(lines))


@pytest.mark.parametrize("heading", ["Disk moved", "ring"])
def test_a_column_of_disks_is_checked_under_its_other_names(heading):
    assert verify_text(solve(2), f"{heading},From,To\n2,A,B").illegal.reason == "not the top disk"
