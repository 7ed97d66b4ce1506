"""Timing, memory, and the rows of the table. Memory is read from Linux's /proc."""

import operator
import os
import re
import statistics
import subprocess
import sys
import time
from collections import deque
from contextlib import contextmanager
from pathlib import Path

MIDDLE = 2**63
ROUNDS = 7
missed = []


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def drain(iterable):
    deque(iterable, maxlen=0)


def quietly(*command):
    subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL, check=True)


def rate(count, work):
    """A measurement: how many a second `work(count)` does."""
    return lambda: count / seconds(lambda: work(count))


def figure(value):
    for unit, worth in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if value >= worth:
            return f"{value / worth:.3g} {unit}"
    return f"{value:.3g}"


def heading(title, *columns):
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}", flush=True)


def row(*cells, value=None, target=""):
    """`target` is such as "≥ 30" or "< 8 MiB"."""
    if target:
        sign, bound = target.split()[:2]
        if not {"≥": operator.ge, "<": operator.lt}[sign](value, float(bound.rstrip("x"))):
            missed.append(cells[0])
            target += " (missed)"
    print(f"| {' | '.join(cells)} | {target} |", flush=True)


def compare(name, ours, rival_name, rival, target="", rounds=ROUNDS):
    """In turn, so that a noisy moment hurts both; the median of the ratios."""
    pairs = [(ours(), rival()) for _ in range(rounds)]
    ratio = statistics.median(mine / theirs for mine, theirs in pairs)
    mine, theirs = (figure(statistics.median(rates)) for rates in zip(*pairs, strict=True))
    row(name, mine, rival_name, theirs, f"{float(f'{ratio:.3g}'):,g}x", value=ratio, target=target)


def comparisons(title):
    heading(title, "ours", "a second", "against", "a second", "ratio", "target")


def amounts(title):
    heading(title, "what", "measured", "target")


def amount(name, value, unit, target=""):
    row(
        name,
        f"{float(f'{value:.3g}'):,g} {unit}",
        value=value,
        target=target and f"{target} {unit}",
    )


def mib(pid="self", field="VmRSS"):
    return int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def python(program, *arguments):
    """Runs in a fresh process, and gives the numbers on its last line."""
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return list(map(float, subprocess.check_output(command, text=True).splitlines()[-1].split()))


@contextmanager
def background(*command, **options):
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()
