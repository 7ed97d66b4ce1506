"""The lists that each release wrote still verify.

The release named by each folder wrote its files, with `hanoi moves 5 --pegs 4` in each format, and
with `--levels` where the format has them.
"""

from pathlib import Path

import pytest

from tests.support.processes import hanoi_json

RELEASED = Path(__file__).with_name("released")
FILES = [
    *(f"moves.{name}" for name in ("text", "csv", "jsonl", "pairs", "packed")),
    *(f"levels.{name}" for name in ("text", "csv", "jsonl")),
]


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0", "0.3.0", "0.4.0"])
@pytest.mark.parametrize("name", FILES)
@pytest.mark.slow
def test_a_list_that_a_release_wrote_is_shortest(release, name):
    flags = ("--format", "packed") if name.endswith("packed") else ()
    verdict = hanoi_json("verify", 5, RELEASED / release / name, "--pegs", 4, *flags)
    assert (verdict["optimal"], verdict["legal_moves"]) == (True, "13")
