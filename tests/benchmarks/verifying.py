"""`verify` on long lists, and `verify_text` on many replies, beside release 0.2.0."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager

from tests.support.releases import Release

from hanoi_core import solve
from hanoi_text import verify_text
from tests.benchmarks.measuring import (
    amount,
    amounts,
    background,
    compare,
    comparisons,
    python,
    quietly,
    rate,
    seconds,
)
from tests.support.oracles import recursive
from tests.support.processes import HANOI

# For each request: how many times a second it checks that file.
TIMER = """
import json, sys, time
from hanoi_core import solve
from hanoi_text.verdicts import verify_packed, verify_text
for path, disks, times, options in map(json.loads, sys.stdin):
    reply, began = times > 1 and open(path).read(), time.perf_counter()
    for _ in range(times):
        if path.endswith("packed"):
            verdict = verify_packed(solve(disks), open(path, "rb"))
        else:
            verdict = verify_text(solve(disks), reply or open(path), **options)
    assert verdict.legal_moves > 5
    print(times / (time.perf_counter() - began), flush=True)
"""
PEAK = """
import sys
from hanoi_cli.main import main
from tests.benchmarks.measuring import mib
main(["verify", *sys.argv[1:]], standalone_mode=False)
print(mib(field="VmHWM"))
"""
SENTENCE = "Move disk {d} from Peg {s} to Peg {t}"
ANSWERS = {
    "sentences": (SENTENCE, "\n", "{}", {}),
    "sentences, the last one illegal": (SENTENCE, "\n", "{}\nMove disk 3 from Peg 3 to Peg 1", {}),
    "in tags, with `extract`": (SENTENCE, "\n", "So:\n<answer>\n{}\n</answer>", {"extract": True}),
    "`moves = [...]`": ("[{d}, {s}, {t}]", ", ", "moves = [{}]", {}),
}
OTHER_FORMS = {
    "arrows": ("{s} -> {t}", "\n", "{}", {}),
    "arrows on one line": ("{s}->{t}", ", ", "{}", {}),
    "numbered sentences": ("{k}. " + SENTENCE, "\n", "{}", {}),
    "numbered sentences, with `extract`": ("{k}. " + SENTENCE, "\n", "{}", {"extract": True}),
    "`moves = [...]`": ANSWERS["`moves = [...]`"],
    "a table": ("{k};{d};{s};{t}", "\n", "step;disk;from;to\n{}", {}),
    "a pattern": ("{k}: {s} naar {t}", "\n", "{}", {"pattern": "{number}: {source} naar {target}"}),
}
PROSE = "To move {0} disks from peg 0 to peg 2, first move the top ones (all but disk {0}) aside.\n"


def run(folder):
    with timer(sys.executable) as ours, timer(Release("0.2.0").program("python")) as theirs:

        def row(name, request, unit, target):
            rates = [lambda ask=ask: unit * ask(request) for ask in (ours, theirs)]
            compare(name, rates[0], "0.2.0", rates[1], target, rounds=5)

        speeds(folder, row)
    against_a_plain_loop()
    amounts("Checking lists: memory, and many replies")
    memory(folder / "list")
    replies()


@contextmanager
def timer(interpreter):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with background(interpreter, "-I", "-c", TIMER, **pipes) as process:

        def ask(request):
            print(json.dumps(request), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield ask


def typed(path, disks, form, between, around):
    moves = enumerate(recursive(disks), 1)
    lines = (form.format(k=k, d=d, s=s, t=t) for k, (d, s, t) in moves)
    path.write_text(around.format(between.join(lines)))
    return str(path)


def speeds(folder, row):
    comparisons("Checking seven-move answers with `verify_text`")
    for name, (*form, options) in ANSWERS.items():
        row(name, [typed(folder / "list", 3, *form), 3, 300, options], 1, "≥ 5x")
    comparisons("Checking long lists: moves")
    for name in ("text", "csv", "jsonl", "pairs", "packed"):
        quietly(HANOI, "moves", 19, "--format", name, "-o", folder / name)
        row(f"`{name}`", [str(folder / name), 19, 1, {}], 2**19 - 1, "≥ 10x")
    for name, (*form, options) in OTHER_FORMS.items():
        row(name, [typed(folder / "list", 17, *form), 17, 1, options], 2**17 - 1, "≥ 0.5x")


def plain_loop(disks, text):
    """Knows one form, and says only whether the list solves the puzzle."""
    stacks = {"1": list(range(disks, 0, -1)), "2": [], "3": []}
    for disk, source, target in re.findall(r"disk (\d+) from Peg (\d) to Peg (\d)", text):
        here, there = stacks[source], stacks[target]
        if here[-1:] != [int(disk)] or (there and there[-1] < here[-1]):
            return False
        there.append(here.pop())
    return len(stacks["3"]) == disks


def against_a_plain_loop():
    comparisons("Checking lists, against a plain loop")
    for name, disks, times, unit in [("answers of 7 moves", 3, 2000, 1), ("moves", 17, 1, 2**17)]:
        text = "\n".join(SENTENCE.format(d=d, s=s, t=t) for d, s, t in recursive(disks))

        def timed(check, disks=disks, times=times, unit=unit, text=text):
            assert check(disks, text)
            return rate(times * unit, lambda _: [check(disks, text) for _ in range(times)])

        ours = timed(lambda disks, text: verify_text(solve(disks), text).solved)
        compare(f"`verify_text`, {name}", ours, "a loop that knows one form", timed(plain_loop))


def memory(path):
    for name in ("arrows on one line", "numbered sentences"):
        form = OTHER_FORMS[name][:3]
        small, large = (python(PEAK, disks, typed(path, disks, *form))[0] for disks in (16, 20))
        amount(f"growth for 16 times the list, {name}", large - small, "MiB", "< 1")


def replies():
    """Right answers, the slowest kind: every move is read and replayed."""
    for disks, name in ((10, "mostly moves"), (5, "mostly prose")):
        moves = [[disk, source - 1, target - 1] for disk, source, target in recursive(disks)]
        answer = f"```\nmoves = {json.dumps(moves, separators=',:')}\n```\n"
        prose = "".join(map(PROSE.format, range(200)))[: (10_000 - len(answer)) // 2]
        reply = f"{prose}\n{answer}{prose}"

        def grade(disks=disks, reply=reply):
            for _ in range(1_000):
                assert verify_text(solve(disks), reply, zero_based=True, extract=True).optimal

        amount(f"`verify_text`, 1,000 replies of 10 KB, {name}", seconds(grade), "s", "< 10")
