"""Each format, against a writer that makes one line at a time."""

import asyncio
import json
import random

import pytest

from hanoi_client import AsyncClient
from hanoi_core import InvalidInputError, solve
from hanoi_text import Listing, format_moves
from hanoi_text.formats import FORMATS, available_formats
from hanoi_text.moves_file import MovesFile

FORMS = [
    *((name, False) for name in ("text", "csv", "jsonl", "pairs", "packed")),
    *((name, True) for name in ("text", "csv", "jsonl")),
]
# A puzzle, a first move and a count.
RANGES = {
    "from move 1, past 10^4": ({"disks": 14}, 1, 2**14 - 1),
    **{f"across 10^{n}": ({"disks": 70}, 10**n - 600, 1300) for n in (5, 6, 7, 19, 20)},
    "several sheets": ({"disks": 64}, 2**63 - 9, 21_000),
    **{f"disk {n}": ({"disks": 300}, 2 ** (n - 1) - 90, 200) for n in (9, 10, 63, 100, 256, 257)},
    "disk 10,000": ({"disks": 10_000}, 2**9999 - 70, 140),
    "4 pegs": ({"disks": 250, "pegs": 4}, 1, 11_000),
    "4 pegs, all wide": ({"disks": 3000, "pegs": 4}, 2**63, 3000),
    "9 pegs": ({"disks": 3000, "pegs": 9}, 5000, 3000),
    "10 pegs": ({"disks": 40, "pegs": 10}, 1, 141),
    "15 pegs": ({"disks": 10_000, "pegs": 15}, 70_000, 3000),
    "cyclic": ({"disks": 64, "rules": "cyclic"}, 2**63, 11_000),
    "adjacent": ({"disks": 12, "rules": "adjacent"}, 3**10 - 500, 1000),
    "empty": ({"disks": 3}, 8, 0),
}


def line(step, name, levels):
    number, disk, source, target, pick, place = step
    fields = step._asdict() if levels else dict(list(step._asdict().items())[:4])
    if name == "text":
        here, there = (" ABCDEFGHIJKLMNO"[peg] for peg in (source, target))
        if levels:
            here, there = f"{here} (level {pick})", f"{there} (level {place})"
        return f"{number}: disk {disk} from {here} to {there}\n"
    if name == "csv":
        return ",".join(map(str, fields.values())) + "\n"
    if name == "jsonl":
        return json.dumps({**fields, "number": str(number)}) + "\n"
    return f"{source} {target}\n" if name == "pairs" else chr(16 * source + target)


def plainly(steps, name, levels):
    """The header, and then each line."""
    titles = f"number,disk,source,target{',pick_level,place_level' * levels}\n" * (name == "csv")
    return [text.encode("latin-1") for text in [titles, *(line(s, name, levels) for s in steps)]]


@pytest.mark.parametrize("case", RANGES)
def test_the_bytes_are_those_of_a_plain_writer(case):
    puzzle, first, count = RANGES[case]
    solution, last = solve(**puzzle), first + count - 1
    steps, seeded = list(solution.steps(first, last)), random.Random(case)
    for name, levels in FORMS:
        expected = b"".join(plainly(steps, name, levels))
        assert b"".join(format_moves(solution, first, last, format=name, levels=levels)) == expected
        file = MovesFile(solution, first, last, name, levels, chunk_bytes=1 << 15)
        assert max(file.sizes()) == len(expected)
        for begin in (0, 3, seeded.randint(0, len(expected)), max(0, len(expected) - 1)):
            end = begin + seeded.choice([0, 40, 50_000])
            assert b"".join(data for data, _ in file.read(begin, end)) == expected[begin : end + 1]


@pytest.mark.parametrize(("name", "levels"), FORMS)
@pytest.mark.parametrize("most", [1, 100, 7000])
@pytest.mark.parametrize("case", ["across 10^5", "disk 10,000", "10 pegs"])
def test_a_chunk_is_whole_moves_within_the_limit(case, most, name, levels):
    puzzle, first, count = RANGES[case]
    solution, last = solve(**puzzle), first + count - 1
    header, *lines = plainly(solution.steps(first, last), name, levels)
    listing = format_moves(solution, first, last, format=name, levels=levels, chunk_bytes=most)
    assert not header or next(listing) == header
    done = 0
    for chunk in listing:
        within = lines[done : (done := listing.next_move - first)]
        assert chunk == b"".join(within)
        assert len(chunk) <= most or len(within) == 1
    assert done == count


@pytest.mark.parametrize("most", [0, -1, 1.5, None])
def test_a_limit_that_is_no_size_is_refused(most):
    with pytest.raises(InvalidInputError, match="chunk_bytes"):
        format_moves(solve(3), chunk_bytes=most)


@pytest.mark.parametrize("name", available_formats())
def test_the_table_of_formats_is_true_of_what_is_written(name):
    def written(last, **options):
        return b"".join(format_moves(solve(9), 1, last, format=name, **options))

    form = FORMATS[name]
    assert written(511).startswith(form.beginning.encode())
    assert form.is_one_byte_a_move == (len(written(511)) == 511)
    assert form.is_binary != written(511).decode("latin-1").replace("\n", "").isprintable()
    assert form.is_table or form.has_header == bool(written(0))
    if form.has_levels:
        assert written(511, levels=True) != written(511)
    else:
        with pytest.raises(InvalidInputError, match="levels need the format text, csv"):
            written(511, levels=True)


def test_an_asyncio_solution_is_refused_with_the_reason(server):
    async def attempt():
        async with AsyncClient(server.address) as client:
            format_moves(await client.solve(3))

    with pytest.raises(InvalidInputError, match="asyncio"):
        asyncio.run(attempt())


def test_a_listing_has_only_its_documented_members():
    public = {name for name in dir(format_moves(solve(3))) if not name.startswith("_")}
    assert public == {"close", "next_move"}
    assert all(getattr(Listing, name).__doc__ for name in public)
