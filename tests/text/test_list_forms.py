"""A list gets the verdict of its moves, in whatever form they are printed."""

import asyncio
import io
import random
import re
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from hanoi_client import AsyncClient
from hanoi_core import InvalidInputError, Solution, solve, verify
from hanoi_core.board import Board
from hanoi_text import format_moves, verify_text
from hanoi_text.lists.judging import read_move
from hanoi_text.verdicts import verify_packed
from tests.support.lists import (
    AFTER,
    BEFORE,
    FORMS,
    PLACES,
    names_moves,
    printed,
    walk,
    with_an_illegal_move,
)
from tests.support.oracles import recursive

REPLIES = [
    "Here's what I'd do.\n\n{}\n\nI hope that it helps!",
    "<think>A -> B?</think>\n## Solution\nTo take the disks from A to C:\n```\n{}\n```\nDone.",
    "First A -> B, or rather:\n<answer>\n{}\n</answer>\nNever begin with C -> A, B -> A.",
]


def name_of(form):
    return form.move


each_form = pytest.mark.parametrize("form", FORMS, ids=name_of)


@each_form
@pytest.mark.slow
def test_a_random_legal_list_in_any_form(form):
    rng = random.Random(form.move)
    for _ in range(6):
        disks = rng.randint(1, 7)
        moves = list(walk(disks, rng.choices(range(6), k=rng.choice([3, 8, 40, 150]))))
        text = printed(form, rng.choice(form.names), disks, moves)
        expected = verify(solve(disks), moves)
        assert verify_text(solve(disks), text) == expected, text
        for reply in REPLIES:
            assert verify_text(solve(disks), reply.format(text), extract=True) == expected, text


def verdict_or_none(disks, text, extract):
    """Returns None for a refusal. A verdict that is not solved is false too, so test with `is`."""
    try:
        return verify_text(solve(disks), text, extract=extract)
    except InvalidInputError:
        return None


def verdicts_on(disks, text):
    """Returns the verdicts that a list gets: plain, with --extract, and with tags as well."""
    ways = [(text, False), (text, True), (f"<answer>{text}</answer>", True)]
    results = [verdict_or_none(disks, reply, extract) for reply, extract in ways]
    return [verdict for verdict in results if verdict is not None]


@each_form
@pytest.mark.slow
def test_words_round_a_right_list_never_fail_it(form):
    rng = random.Random(form.move)
    judged = 0
    for disks in [2, 3, 4] * 25:
        moves = printed(form, rng.choice(form.names), disks, list(recursive(disks)))
        text = rng.choice(BEFORE) + moves + rng.choice(AFTER)
        if rng.random() < 0.2:
            text = text.replace("\n", "\n\n")
        verdict = verdict_or_none(disks, text, extract=rng.random() < 0.8)
        if verdict is not None:
            assert verdict.optimal, text
            judged += 1
    assert judged


@pytest.mark.parametrize("form", [*filter(names_moves, FORMS)], ids=name_of)
@pytest.mark.slow
def test_an_illegal_move_anywhere_with_any_words_round_it_is_found_or_refused(form):
    rng = random.Random(form.move)
    # A tag or a box would move the span.
    befores = [words for words in BEFORE if "answer>" not in words and "boxed" not in words]
    afters = [words for words in AFTER if "answer>" not in words]
    found = 0
    for disks in [2, 3, 4] * 40:
        place = rng.choice([0, rng.randrange(2**disks), 2**disks - 1])
        before = rng.choice(["", rng.choice(befores)])
        after = rng.choice(["", rng.choice(afters)])

        def change(k, line, place=place, before=before, after=after):
            return before + line + after if k == place + 1 else line

        moves = with_an_illegal_move(disks, place, rng)
        text = printed(form, rng.choice(form.names), disks, moves, change)
        for verdict in verdicts_on(disks, text):
            assert not verdict.solved, text
            if verdict.illegal is not None and verdict.illegal.number == place + 1:
                found += 1
    # Of the 360 readings, a quarter have no words round the move.
    assert found >= 50


@each_form
@pytest.mark.parametrize("gap", ["...", "…", "... (and so on)"])
def test_a_list_with_a_gap_is_judged_up_to_the_gap_or_refused(form, gap):
    judged = 0
    # The gap stands for no move, or for the rest of the list.
    for place, length in [(1, 7), (4, 7), (7, 7), (2, 2), (4, 4)]:

        def change(k, line, place=place):
            return f"{line}{form.between}{gap}" if k == place else line

        text = printed(form, form.names[0], 3, list(recursive(3))[:length], change)
        for verdict in verdicts_on(3, text):
            assert (verdict.solved, verdict.legal_moves) == (False, place), text
            judged += 1
    assert judged >= 2


# These may stand in or round a list that is read without --extract.
INSERTIONS = [
    *("### Phase 2", "## Phase 3: the rest", "# a remark", "// a remark", "```", "", "Output:"),
    *("# moves = [[1, 1, 2]]", "# <answer>", "# \\boxed{A -> B}", "# 8. Back to A", "# see [1"),
    *("<answer>", "</answer>", "<list>", "Total moves: 7", "3", "Towers on peg C", "A -> C"),
]


@each_form
@pytest.mark.slow
def test_whatever_plain_verify_judges_extract_judges_the_same(form):
    rng = random.Random(form.move)
    judged = 0
    for disks in [2, 3, 4] * 20:
        wrong = with_an_illegal_move(disks, rng.randrange(2**disks), rng)
        unfinished = list(walk(disks, rng.choices(range(6), k=5)))
        moves = rng.choice([list(recursive(disks)), wrong, unfinished])
        lines = printed(form, rng.choice(form.names), disks, moves).split("\n")
        for insertion in rng.choices(INSERTIONS, k=rng.randint(1, 2)):
            lines.insert(rng.randint(0, len(lines)), insertion)
        text = "\n".join(lines)
        plain = verdict_or_none(disks, text, extract=False)
        if plain is not None:
            assert verdict_or_none(disks, text, extract=True) == plain, text
            judged += 1
    assert judged >= 5


@each_form
@pytest.mark.parametrize("extract", [False, True])
def test_tags_and_a_label_hide_no_move(form, extract):
    text = printed(form, form.names[0], 3, list(recursive(3)))
    for around in ("<answer>{}</answer>", "Output: {}", "<answer>\n{}\n</answer>"):
        assert verify_text(solve(3), around.format(text), extract=extract).optimal


@pytest.mark.parametrize(("source", "target"), list(permutations((1, 2, 3), 2)))
def test_roles_follow_the_puzzle_and_places_do_not(source, target):
    roles = {source: "source", target: "target", 6 - source - target: "spare"}
    for names in (roles, dict(enumerate(PLACES, 1)), dict(enumerate("LCR", 1))):
        text = "\n".join(f"{names[s]} -> {names[t]}" for _, s, t in recursive(3, source, target))
        assert verify_text(solve(3, source=source, target=target), text).optimal


def test_l_and_m_are_letters_on_many_pegs():
    assert verify_text(solve(1, pegs=13, source=12, target=13), "L -> M").optimal


@pytest.mark.parametrize("name", ["csv", "text", "jsonl", "pairs"])
@pytest.mark.parametrize(("disks", "wrong"), [(8, 20), (8, 254), (12, 2), (17, 100_001)])
def test_no_shortcut_hides_a_wrong_move(name, disks, wrong):
    lines = b"".join(format_moves(solve(disks), format=name)).decode().splitlines(keepends=True)
    # The wrong move repeats the one before it.
    moves = list(islice(recursive(disks), wrong - 1))
    moves.append(moves[-1])
    line_number = wrong + 1 if name == "csv" else wrong
    repeated = lines[line_number - 2]
    if name == "pairs":
        moves = [(source, target) for _, source, target in moves]
    else:
        repeated = repeated.replace(str(wrong - 1), str(wrong), 1)
    lines[line_number - 1] = repeated
    expected = verify(solve(disks), moves)
    verdict = verify_text(solve(disks), "".join(lines))
    assert verdict == replace(expected, illegal=replace(expected.illegal, line=line_number))


@pytest.mark.parametrize("name", ["csv", "text", "jsonl"])
@pytest.mark.parametrize("extract", [False, True])
@pytest.mark.parametrize(("disks", "k"), [(3, 2), (3, 7), (10, 500), (12, 4000)])
def test_every_number_and_level_of_ours_must_be_true(name, extract, disks, k):
    text = b"".join(format_moves(solve(disks), format=name, levels=True)).decode()
    lines = text.splitlines()
    index = k if name == "csv" else k - 1
    assert verify_text(solve(disks), text, extract=extract).optimal
    number, *_, pick, place = re.finditer("[0-9]+", lines[index])
    for value in (number, pick, place):
        for wrong in (0, int(value[0]) + 1, 77777):
            line = f"{lines[index][: value.start()]}{wrong}{lines[index][value.end() :]}"
            damaged = "\n".join([*lines[:index], line, *lines[index + 1 :]])
            with pytest.raises(InvalidInputError, match=f"line {index + 1}: .*(number|levels)"):
                verify_text(solve(disks), damaged, extract=extract)


@pytest.mark.parametrize(
    "form", [f for f in FORMS if "{k}" in f.move and names_moves(f)], ids=name_of
)
def test_a_numbered_list_with_a_wrong_number_or_a_late_start_is_refused(form):
    moves = list(recursive(7))
    for wrong in (2, 50, 127):

        def change(k, line, wrong=wrong):
            return line.replace(str(k), "777", 1) if k == wrong else line

        with pytest.raises(InvalidInputError, match=f"this is move {wrong}, but its number is 777"):
            verify_text(solve(7), printed(form, form.names[0], 7, moves, change))
    late = printed(
        form, form.names[0], 7, moves, lambda k, line: line.replace(str(k), str(k + 4), 1)
    )
    with pytest.raises(InvalidInputError, match="starts at move 5, so it is a part"):
        verify_text(solve(7), late)


@pytest.mark.parametrize("name", ["csv", "text", "jsonl", "pairs"])
def test_what_follows_a_long_list_of_ours_is_read(name):
    text = b"".join(format_moves(solve(12), format=name)).decode()
    assert verify_text(solve(12), f"{text}Total moves: 4095").optimal
    last = text.splitlines()[-1]
    assert verify_text(solve(12), text.removesuffix(f"{last}\n")).moves_to_goal == 1
    again = text + last.replace("4095", "4096")
    assert verify_text(solve(12), again).illegal.line == text.count("\n") + 1


@pytest.mark.parametrize("wrong", [1, 2**18, 2**18 + 1])
def test_a_wrong_move_among_packed_ones(wrong):
    packed = bytearray(b"".join(format_moves(solve(19), format="packed")))
    packed[wrong - 1] = 0x11
    verdict = verify_packed(solve(19), io.BytesIO(packed))
    assert (verdict.illegal.number, verdict.position) == (wrong, solve(19).position(wrong - 1))


@pytest.mark.parametrize(
    "pattern", ["{source}{target}", "{disk}{source}{target}", "{number} {disk} {source}{target}"]
)
def test_a_number_is_not_confused_with_the_same_digits_in_a_move(pattern):
    disks, pegs = (9, 3) if "disk" in pattern else (25, 4)
    solution = solve(disks, pegs=pegs, source=3, target=2)
    text = "\n".join(pattern.format(**move._asdict()) for move in solution)
    assert verify_text(solution, text, pattern=pattern).optimal


def test_a_long_number_may_be_a_disk():
    solution = solve(150, pegs=12)
    for form in ("{disk} {source} {target}", "{number}. disk {disk}: {source} -> {target}"):
        text = "\n".join(form.format(**move._asdict()) for move in solution)
        assert verify_text(solution, text).optimal


@pytest.mark.parametrize(
    ("disks", "around"), [(3, "7\n{}"), (4, "15\n{}"), (4, "{}\n15"), (5, "31\n{}"), (6, "{}\n63")]
)
def test_a_count_beside_moves_of_two_digits(disks, around):
    moves = "\n".join(f"{source}{target}" for _, source, target in recursive(disks))
    assert verify_text(solve(disks), around.format(moves)).optimal


@pytest.mark.parametrize("form", ["{} {} {}", "[{},{},{}]", "{},{},{}", "disk {}: {} to {}"])
def test_disks_from_zero(form):
    text = "\n".join(form.format(disk - 1, *pegs) for disk, *pegs in recursive(4))
    assert verify_text(solve(4), text, zero_based_disks=True).optimal
    with pytest.raises(InvalidInputError, match="--zero-based-disks"):
        verify_text(solve(4), text)


@pytest.mark.parametrize(
    "typed", ["ac", "13", "1-3", "a,c", "atoc", "1to3", "left right", "lr", "disk 1 to c"]
)
def test_a_player_types_one_move(typed):
    assert read_move(typed, Board(solve(3).puzzle))[:2] == (1, 3)


@pytest.mark.parametrize("typed", ["a c, a b", "7 moves", "2 b"])
def test_a_player_types_one_move_and_no_more(typed):
    assert read_move(typed, Board(solve(3).puzzle)) is None


@pytest.mark.parametrize("text", [None, b"1 3", ["1 3"], io.BytesIO(b"1 3")])
def test_a_list_is_text(text):
    with pytest.raises(InvalidInputError, match="a string or an open text file"):
        verify_text(solve(1), text)


class Detour(Solution):
    """Takes one disk to its goal in two moves, where one would do."""

    def __init__(self):
        super().__init__(solve(1).puzzle)

    total_moves = 2

    def refuse(self, *arguments, **options):
        raise AssertionError("only the puzzle should be taken from a solution")

    move = position = locate = blocks = refuse


def test_a_list_is_compared_with_the_shortest_solution_and_not_with_a_users():
    assert verify_text(Detour(), "A -> C").optimal
    verdict = verify_text(Detour(), "Here:\nA -> B\nB -> C", extract=True)
    assert (verdict.solved, verdict.optimal, verdict.first_wasted) == (True, False, 1)


def test_a_list_is_judged_for_an_asyncio_solution(server):
    async def remote_solution():
        async with AsyncClient(server.address) as client:
            return await client.solve(10)

    text = "".join(f"{source} {target}\n" for _, source, target in recursive(10))
    solution = asyncio.run(remote_solution())
    assert verify_text(solution, text).optimal
    assert verify_text(solution, f"Here:\n{text}Done!", extract=True).optimal


def test_a_list_needs_a_solution():
    with pytest.raises(InvalidInputError, match="is not a solution"):
        verify_text(3, "A -> C")


PIECES = [
    *"[](){},;:#\"'=/.\n\n\r\t\0 ",
    *("1", "2", "3", "0", "13", "a", "c", "l", "left", "spare", " to ", "->", "disk ", "move "),
    *("from,to\n", "moves", "[1,1,3]", "[2,1] [] []", "<think>", "</think>", "```", "...", "²"),
    *("<answer>", "</answer>", "\\boxed{", "moves = [", "\\to", "(level 2)", "\x1a", "777"),
]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES), max_size=20).map("".join),
    st.booleans(),
    st.sampled_from([None, "{}{disk}{}{target}"]),
)
@example("from,to\n1\r3", False, None)
def test_any_text_gives_a_verdict_or_a_refusal(text, extract, pattern):
    with suppress(InvalidInputError):
        verdict = verify_text(solve(2), text, extract=extract, pattern=pattern)
        assert verdict.position.disks == 2
