"""Measures `verify_text` on long lists and on many replies, beside a loop that knows one form."""

import json
import re
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from hanoi_core import InvalidInputError, solve
from hanoi_text import verify_text
from hanoi_text.verdicts import verify_packed
from tests.benchmarks.measuring import (
    amount,
    amounts,
    compare,
    comparisons,
    python,
    quietly,
    rate,
    seconds,
)
from tests.support.oracles import recursive
from tests.support.processes import HANOI

PEAK = """
import sys
from hanoi_cli.main import main
from tests.benchmarks.measuring import mib
main(["verify", *sys.argv[1:]], standalone_mode=False)
print(mib(field="VmHWM"))
"""
SENTENCE = "Move disk {d} from Peg {s} to Peg {t}"


class Form(NamedTuple):
    move: str
    between: str = "\n"
    around: str = "{}"
    pattern: str | None = None
    extract: bool = False


FORMS = {
    "sentences": Form(SENTENCE),
    "sentences in tags, with `extract`": Form(SENTENCE, around="<answer>{}</answer>", extract=True),
    "arrows": Form("{s} -> {t}"),
    "arrows on one line": Form("{s}->{t}", between=", "),
    "numbered sentences": Form("{k}. " + SENTENCE),
    "numbered sentences, with `extract`": Form("{k}. " + SENTENCE, extract=True),
    "`moves = [...]`": Form("[{d}, {s}, {t}]", between=", ", around="moves = [{}]"),
    "a table": Form("{k};{d};{s};{t}", around="step;disk;from;to\n{}"),
    "a pattern": Form("{k}: {s} naar {t}", pattern="{number}: {source} naar {target}"),
}
# Each of these makes a careless regular expression start again at every character.
AWKWARD = ("{", "[1,", '{"from":1,', "1/", "a ", "<answer>", "\\boxed{", "moves = ")
AWKWARD += ("<think", "</think>", "all a ", "moves = [1] ", "A->C\n## x\nC->A\n")
PROSE = "To move {0} disks from peg 0 to peg 2, first move the top ones (all but disk {0}) aside.\n"


def run(folder):
    comparisons("Checking seven-move answers with `verify_text`")
    for name, form in FORMS.items():
        ours = partial(is_solved, 3, typed(3, form), pattern=form.pattern, extract=form.extract)
        beside_a_plain_loop(name, ours, disks=3, times=500, unit=1, target="≥ 0.025x")
    comparisons("Checking long lists: moves")
    for name, form in FORMS.items():
        ours = partial(is_solved, 16, typed(16, form), pattern=form.pattern, extract=form.extract)
        beside_a_plain_loop(name, ours, disks=16, times=1, unit=2**16, target="≥ 0.05x")
    for name in ("text", "csv", "jsonl", "pairs", "packed"):
        quietly(HANOI, "moves", 18, "--format", name, "-o", folder / name)
        ours = partial(is_solved_by_file, 18, folder / name)
        beside_a_plain_loop(f"`{name}`", ours, disks=18, times=1, unit=2**18, target="≥ 10x")
    amounts("Checking lists: memory, awkward text, and many replies")
    memory(folder / "list")
    awkward_text()
    replies()


def typed(disks, form):
    moves = enumerate(recursive(disks), 1)
    lines = [form.move.format(k=k, d=d, s=s, t=t) for k, (d, s, t) in moves]
    return form.around.format(form.between.join(lines))


def is_solved(disks, text, **options):
    return verify_text(solve(disks), text, **options).solved


def is_solved_by_file(disks, path):
    if path.name == "packed":
        with path.open("rb") as file:
            return verify_packed(solve(disks), file).solved
    with path.open() as file:
        return verify_text(solve(disks), file).solved


def plain_loop(disks, text):
    """Knows one form, and says only whether the list solves the puzzle."""
    stacks = {"1": list(range(disks, 0, -1)), "2": [], "3": []}
    for disk, source, target in re.findall(r"disk (\d+) from Peg (\d) to Peg (\d)", text):
        here, there = stacks[source], stacks[target]
        if here[-1:] != [int(disk)] or (there and there[-1] < here[-1]):
            return False
        there.append(here.pop())
    return len(stacks["3"]) == disks


def beside_a_plain_loop(name, ours, disks, times, unit, target):
    """The loop is given the same moves, as sentences."""

    def timed(check):
        assert check()
        return rate(times * unit, lambda _: [check() for _ in range(times)])

    theirs = partial(plain_loop, disks, typed(disks, Form(SENTENCE)))
    compare(name, timed(ours), "a loop that knows one form", timed(theirs), target, rounds=3)


def memory(path):
    def peak(disks, form):
        path.write_text(typed(disks, form))
        return python(PEAK, disks, path)[0]

    for name in ("arrows on one line", "numbered sentences"):
        growth = peak(20, FORMS[name]) - peak(16, FORMS[name])
        amount(f"growth for 16 times the list, {name}", growth, "MiB", "< 1")


def awkward_text():
    def time_of(text):
        began = time.process_time()
        for extract in (False, True):
            with suppress(InvalidInputError):
                is_solved(3, text, extract=extract)
        return time.process_time() - began

    # Linear time gives 8, and quadratic time 64.
    growths = [
        time_of(piece * (48_000 // len(piece))) / time_of(piece * (6_000 // len(piece)))
        for piece in AWKWARD
    ]
    amount("time for 8 times the awkward text, at worst", max(growths), "times", "< 20")


def replies():
    """Grades right answers, which are the slowest kind: every move is read and replayed."""
    for disks, name in ((10, "mostly moves"), (5, "mostly prose")):
        moves = [[disk, source - 1, target - 1] for disk, source, target in recursive(disks)]
        answer = f"```\nmoves = {json.dumps(moves, separators=',:')}\n```\n"
        prose = "".join(map(PROSE.format, range(200)))[: (10_000 - len(answer)) // 2]
        reply = f"{prose}\n{answer}{prose}"

        def grade(disks=disks, reply=reply):
            for _ in range(1_000):
                assert verify_text(solve(disks), reply, zero_based=True, extract=True).optimal

        amount(f"`verify_text`, 1,000 replies of 10 KB, {name}", seconds(grade), "s", "< 10")
