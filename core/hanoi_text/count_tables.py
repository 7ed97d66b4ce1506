"""The counts of a range as text for people: a table by disk, and one by pair of pegs."""

from collections import Counter
from itertools import zip_longest
from math import ceil

from hanoi_core.internal import Counts, peg_name
from hanoi_support.words import counted, grouped

_WIDTH = 80
_SHORT_TABLE = 16  # A table with more rows is split into parts, which stand side by side.
_MOST_DISKS = 64  # Of more disks, only the smallest and the largest are shown.
_DISKS_AT_EACH_END = 8
_GAP = " " * 4

_Row = tuple[str, str]


def count_tables(counts: Counts) -> str:
    """Returns the text of `hanoi count`."""
    if not counts:
        return "The range has no moves."
    by_disk = Counter[int]()
    by_pegs = Counter[tuple[int, int]]()
    for (disk, source, target), count in counts.items():
        by_disk[disk] += count
        by_pegs[source, target] += count
    total = f"The range has {counted(by_disk.total(), 'move')}."
    return "\n\n".join([total, _disk_table(by_disk), _peg_table(by_pegs)])


def _disk_table(by_disk: Counter[int]) -> str:
    def rows(disks: list[int]) -> list[_Row]:
        return [(f"{disk:,}", grouped(by_disk[disk])) for disk in disks]

    disks = sorted(by_disk)
    if len(disks) <= _MOST_DISKS:
        return _table("disk", rows(disks))
    smallest = rows(disks[:_DISKS_AT_EACH_END])
    largest = rows(disks[-_DISKS_AT_EACH_END:])
    lines = _aligned("disk", [*smallest, ("...", "..."), *largest])
    left_out = len(disks) - 2 * _DISKS_AT_EACH_END
    return "\n".join([*lines, f"{left_out:,} more disks move. --json gives every count in full."])


def _peg_table(by_pegs: Counter[tuple[int, int]]) -> str:
    rows = [
        (f"{peg_name(source)} to {peg_name(target)}", grouped(count))
        for (source, target), count in sorted(by_pegs.items())
    ]
    return _table("pegs", rows)


def _table(title: str, rows: list[_Row]) -> str:
    """Returns a table that is split into as many parts as it needs, if they fit the width."""
    for parts in range(ceil(len(rows) / _SHORT_TABLE), 0, -1):
        lines = _side_by_side(title, rows, height=ceil(len(rows) / parts))
        if max(map(len, lines)) <= _WIDTH:
            break
    return "\n".join(lines)


def _side_by_side(title: str, rows: list[_Row], height: int) -> list[str]:
    parts = [_aligned(title, rows[begin : begin + height]) for begin in range(0, len(rows), height)]
    return [_GAP.join(cells).rstrip() for cells in zip_longest(*parts, fillvalue="")]


def _aligned(title: str, rows: list[_Row]) -> list[str]:
    rows = [(title, "moves"), *rows]
    name_width = max(len(name) for name, _ in rows)
    count_width = max(len(count) for _, count in rows)
    return [f"{name:>{name_width}}  {count:>{count_width}}" for name, count in rows]
