import unicodedata

import pytest

from hanoi_core import InvalidInputError, solve
from hanoi_text import verify_text
from tests.support.oracles import recursive

DUTCH = "Zet schijf {disk} van {source} naar {target}"


def listing(pattern, disks=4, names=" ABC", anything="de schijf"):
    return "\n".join(
        pattern.replace("{}", anything)
        .replace("{number}", str(number))
        .replace("{disk}", str(disk))
        .replace("{source}", names[source])
        .replace("{target}", names[target])
        for number, (disk, source, target) in enumerate(recursive(disks), 1)
    )


@pytest.mark.parametrize(
    "pattern",
    [
        DUTCH,
        "{number}º: déplacer {} de {source} à {target}.",
        "円盤{disk}を{source}から{target}へ",
        "Диск {disk}: из стержня {source} на {target}",
        "#{disk} {source}>{target}",
        "{target} <- {source}",
        "{disk} ⇒ {target}",
        "{disk}{source}{target}",
        "d{disk}s{source}t{target}",
        "{} [{source}] (.*)+ \\ [{target}] {}",
        '{"d": {disk}, "onto": "{target}"}',
    ],
)
@pytest.mark.parametrize("names", [" ABC", " 123"])
def test_a_pattern_reads_its_lines_however_they_are_saved(pattern, names):
    text = listing(pattern, names=names)
    untidy = "\ufeff" + text.upper().replace(" ", "  ").replace("\n", " \r\n\r\n ")
    for saved in (text, untidy, unicodedata.normalize("NFD", text), f"```\n{text}\n```\n15"):
        assert verify_text(solve(4), saved, pattern=pattern).optimal


def test_a_disk_is_taken_from_where_it_lies():
    verdict = verify_text(solve(3), "1>C\n1>B\n1>C\n3>B", pattern="{disk}>{target}")
    assert (verdict.legal_moves, verdict.illegal.reason) == (3, "not the top disk")


@pytest.mark.parametrize(
    ("pattern", "text", "words"),
    [
        ("{source}", "", "needs {target}"),
        ("{number} {target}", "", "needs {target}"),
        ("{from} {target}", "", "unknown field"),
        ("{source} {target} {target}", "", "twice"),
        ("{source} {target}" + "x" * 500, "", "500 characters"),
        (7, "", "a pattern is one line"),
        ("{source}.{target}", "A-C", "does not fit --pattern"),
        (DUTCH, "A -> C", "line 1: cannot read 'A -> C'"),
        ("{} {source} {} {target}", "Move a disk from B to C", "in two ways"),
        ("{disk}>{target}", "9>C", "no such disk"),
        ("{}a" * 100 + "{}{source} {target}", "a" * 4_000, "does not fit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals(pattern, text, words):
    with pytest.raises(InvalidInputError) as caught:
        verify_text(solve(3), text, pattern=pattern)
    assert words in str(caught.value)


@pytest.mark.parametrize("around", ["<answer>{}</answer>", "Antwoord: {}", "Zo:\n{}\nKlaar!"])
def test_tags_and_a_label_hide_no_move(around):
    assert verify_text(solve(4), around.format(listing(DUTCH)), pattern=DUTCH, extract=True).optimal


def test_extract_takes_every_line_that_fits():
    moves = listing(DUTCH, disks=2).splitlines()
    text = "\n".join(["<think>", moves[1], "</think>", moves[0], "# En dan:", *moves[1:], "Klaar!"])
    verdict = verify_text(solve(2), text, pattern=DUTCH, extract=True)
    assert verdict.optimal
    assert verdict.notes == ("took the list from lines 4 to 7",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1. A=B\n2. A>C\n3. B>C", "line 1: this line may be a move"),
        ("Niets", "no list"),
        ("1. A>B\n2. A=C\n3. B>C", "line 2: .* does not fit"),
        ("1. A>B\n2. A>C\n3. B>C\n\n1. A>B\n2. A>C\n3. B>C", "this is move 4"),
        ("1. A>B\n2. A>C\n3. B>C\n...", "a gap"),
    ],
)
def test_extract_refuses_lines_that_are_not_one_list(text, words):
    with pytest.raises(InvalidInputError, match=words):
        verify_text(solve(2), text, pattern="{number}. {source}>{target}", extract=True)
