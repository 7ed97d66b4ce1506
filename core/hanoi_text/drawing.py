"""A board as lines of text, within 80 columns at any size."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from hanoi_core import Position
from hanoi_core.internal import MAX_DRAWN_DISKS, disk_colour, peg_name
from hanoi_support.words import counted

_MOST_RUNS = 24


def draw(position: Position, colour: bool, columns: int = 80, rows: int | None = None) -> str:
    """Returns a board's picture. With `rows` it keeps one height, up to that, for animation."""
    if position.disks > MAX_DRAWN_DISKS:
        return "\n".join(_summary(position, columns, rows))
    widest = min(2 * position.disks + 3, columns // position.pegs - 1)
    if rows is None:
        height = max(map(len, position.stacks)) + 1
    else:
        height = max(2, min(position.disks + 1, rows - 2))
    pegs = [_column(stack, position.disks, widest, height, colour) for stack in position.stacks]
    names = [peg_name(peg).center(widest) for peg in range(1, position.pegs + 1)]
    levels = [" ".join(cells) for cells in zip(*pegs, strict=True)]
    base = "-" * (position.pegs * (widest + 1) - 1)
    lines = [*reversed(levels), base, " ".join(names)]
    return "\n".join(line.rstrip() for line in lines)


def _column(stack: Sequence[int], disks: int, widest: int, height: int, colour: bool) -> list[str]:
    """Returns a peg's cells from the bottom up. The lowest disks of a tall stack are counted."""
    cells = []
    if len(stack) > height:
        hidden = len(stack) - height + 1
        label = f"+{hidden} more" if widest > 8 else f"+{hidden}"
        cells.append(label.center(widest))
        stack = stack[hidden:]
    cells += [_disk(disk, disks, widest, colour) for disk in stack]
    return cells + ["|".center(widest)] * (height - len(cells))


def _disk(disk: int, disks: int, widest: int, colour: bool) -> str:
    # A smaller disk is narrower by an even amount, so that every disk is centred alike.
    margin = max(0, (widest - 5) // 2) * (disks - disk) // max(disks - 1, 1)
    width = widest - 2 * margin
    if colour:
        red, green, blue = (round(part / 51) for part in disk_colour(disk, disks))
        background = 16 + 36 * red + 6 * green + blue  # Terminals have a cube of 216 colours.
        shape = f"\x1b[38;5;16m\x1b[48;5;{background}m{str(disk).center(width)}\x1b[0m"
    else:
        shape = f"[{str(disk).center(width - 2, '=')}]"
    return " " * margin + shape + " " * margin


def _summary(position: Position, columns: int, rows: int | None) -> list[str]:
    lines = ["Each stack from bottom to top:"]
    most_lines = None if rows is None else max(1, (rows - 1) // position.pegs)
    for peg, stack in enumerate(position.stacks, 1):
        runs = _runs(stack)
        if len(runs) > _MOST_RUNS:
            kept = _MOST_RUNS // 2
            runs[kept:-kept] = [f"({counted(len(runs) - 2 * kept, 'more run')})"]
        listed = ", ".join(runs) or "empty"
        text = f"{peg_name(peg)} ({counted(len(stack), 'disk')}): {listed}"
        lines += textwrap.wrap(text, columns, subsequent_indent="  ", max_lines=most_lines)
    return lines


def _runs(stack: Sequence[int]) -> list[str]:
    """Returns the stack as runs of consecutive disks.

    >>> _runs([9, 8, 7, 4, 2, 1])
    ['9..7', '4', '2..1']
    """
    runs = []
    # Within a run, each disk is one smaller and one level higher, so the sum stays the same.
    for _, levels_and_disks in groupby(enumerate(stack), key=sum):
        disks = [disk for _, disk in levels_and_disks]
        runs.append(f"{disks[0]}..{disks[-1]}" if len(disks) > 1 else str(disks[0]))
    return runs


def binary(number: int, digits: int, focus: int, spaced: bool) -> tuple[str, int]:
    """Returns `number` in binary, and the column of bit `focus` (1 is the lowest).

    With `spaced`, the bits are in groups of eight, and only the 64 around the focus are shown.
    """
    if not spaced:
        return f"{number:0{digits}b}", digits - focus
    lowest = max(0, min(focus - 32, digits - 57) // 8 * 8)
    highest = min(digits, lowest + 64)
    text = "..." if highest < digits else ""
    column = 0
    for bit in reversed(range(lowest, highest)):
        if bit == focus - 1:
            column = len(text)
        text += str(number >> bit & 1)
        if bit % 8 == 0 and bit > lowest:
            text += " "
    if lowest > 0:
        text += "..."
    return text, column
