"""A board as lines of text, within 80 columns at any size."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from hanoi_core import Position
from hanoi_core.internal import MAX_DRAWN_DISKS, disk_colour, peg_name
from hanoi_support.words import counted

_MOST_RUNS = 24


def draw(position: Position, colour: bool, columns: int = 80, rows: int | None = None) -> str:
    """With `rows`, the picture has a steady height of at most that, for animation."""
    if position.disks > MAX_DRAWN_DISKS:
        return "\n".join(_summary(position, columns, rows))
    widest = min(2 * position.disks + 3, columns // position.pegs - 1)
    tallest = max(map(len, position.stacks))
    height = tallest + 1 if rows is None else max(2, min(position.disks + 1, rows - 2))
    pegs = [_column(stack, position.disks, widest, height, colour) for stack in position.stacks]
    names = [peg_name(peg).center(widest) for peg in range(1, position.pegs + 1)]
    lines = [" ".join(row) for row in reversed(list(zip(*pegs, strict=True)))]
    lines += ["-" * (position.pegs * (widest + 1) - 1), " ".join(names)]
    return "\n".join(line.rstrip() for line in lines)


def _column(stack: Sequence[int], disks: int, widest: int, height: int, colour: bool) -> list[str]:
    """Bottom to top. A stack that is too tall has its lowest disks counted instead."""
    cells = []
    if len(stack) > height:
        hidden = len(stack) - height + 1
        cells.append(f"+{hidden}{' more' * (widest > 8)}".center(widest))
        stack = stack[hidden:]
    cells += [_disk(disk, disks, widest, colour) for disk in stack]
    return cells + ["|".center(widest)] * (height - len(cells))


def _disk(disk: int, disks: int, widest: int, colour: bool) -> str:
    # Narrower by an even amount, so that every disk is centred alike.
    margin = max(0, (widest - 5) // 2) * (disks - disk) // max(disks - 1, 1)
    width = widest - 2 * margin
    if colour:
        red, green, blue = (round(part / 51) for part in disk_colour(disk, disks))
        background = 16 + 36 * red + 6 * green + blue  # in a terminal's cube of 216 colours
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
        text = f"{peg_name(peg)} ({counted(len(stack), 'disk')}): {', '.join(runs) or 'empty'}"
        lines += textwrap.wrap(text, columns, subsequent_indent="  ", max_lines=most_lines)
    return lines


def _runs(stack: Sequence[int]) -> list[str]:
    """
    >>> _runs([9, 8, 7, 4, 2, 1])
    ['9..7', '4', '2..1']
    """
    runs = ([disk for _, disk in run] for _, run in groupby(enumerate(stack), key=sum))
    return [f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def binary(number: int, digits: int, focus: int, spaced: bool) -> tuple[str, int]:
    """`number` in binary, and the column of bit `focus` (1 is the lowest).

    Spaced, it is in groups of eight, and only the 64 bits around the focus are shown.
    """
    if not spaced:
        return f"{number:0{digits}b}", digits - focus
    lowest = max(0, min(focus - 32, digits - 57) // 8 * 8)
    highest = min(digits, lowest + 64)
    text, column = "..." * (highest < digits), 0
    for bit in reversed(range(lowest, highest)):
        if bit == focus - 1:
            column = len(text)
        text += str(number >> bit & 1) + " " * (bit % 8 == 0)
    return text.rstrip() + "..." * (lowest > 0), column
