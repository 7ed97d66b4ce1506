"""Every list that a release judges rightly gets the same verdict today."""

import json
import random
import subprocess
import sys

import pytest

from hanoi_core import solve, verify
from tests.support.lists import FORMS, names_moves, printed, walk, with_a_foul
from tests.support.oracles import recursive
from tests.support.releases import Release

JUDGE = """
import json, sys
from hanoi_core import InvalidInputError, solve
from hanoi_text import verify_text
for disks, text, extract in json.load(sys.stdin):
    try:
        v = verify_text(solve(disks), text, extract=extract)
        foul = v.illegal and [v.illegal.reason, v.illegal.line]
        print(json.dumps([v.solved, v.legal_moves, v.optimal, v.first_wasted, foul]))
    except InvalidInputError as error:
        print(json.dumps(str(error)))
"""
REPLIES = [
    "{}",
    "Here is how to take the disks from A to C:\n\n{}\n\nThat is the whole list.",
    "<think>\nA -> B?\n</think>\n## Solution\n```\n{}\n```\nDisk 1 is the smallest.",
    "1. Move n-1 disks aside.\n2. Move the largest.\n\n<answer>\n{}\n</answer>",
]


def lists(form, rng):
    """Right, unfinished, wandering and illegal."""
    for disks in (2, 3, 3, 4, 7):
        right = list(recursive(disks))
        yield disks, right
        yield disks, right[: rng.randrange(1, len(right))]
        yield disks, list(walk(disks, rng.choices(range(6), k=rng.randint(2, 20))))
        if names_moves(form):
            yield disks, with_a_foul(disks, rng.choice([0, 1, rng.randrange(len(right))]), rng)


def judged(python, cases):
    output = subprocess.check_output(
        [python, "-I", "-c", JUDGE], input=json.dumps(cases), text=True
    )
    return list(map(json.loads, output.splitlines()))


@pytest.mark.slow
def test_the_verdicts_of_0_2_0_stand():
    if not (release := Release("0.2.0")).is_installed:
        pytest.skip("run .ci/install-releases")
    rng, cases, truths = random.Random(0), [], []
    for form in FORMS:
        for disks, moves in lists(form, rng):
            text = printed(form, rng.choice(form[1]), disks, moves)
            cases += [(disks, text, False), (disks, rng.choice(REPLIES).format(text), True)]
            truth = verify(solve(disks), moves)
            truths += [[truth.solved, truth.legal_moves]] * 2
    results = zip(
        cases,
        truths,
        judged(release.program("python"), cases),
        judged(sys.executable, cases),
        strict=True,
    )
    right = [(case, then, now) for case, truth, then, now in results if then[:2] == truth]
    assert len(right) > 0.9 * len(cases)
    assert [(case, then, now) for case, then, now in right if now != then] == []
