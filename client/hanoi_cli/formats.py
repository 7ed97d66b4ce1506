"""Moves as text or bytes. Whole blocks are put together from ready-made parts, not line by line."""

import sys
from array import array
from collections.abc import Callable, Iterator
from functools import cache

import click

from hanoi_core import Block, InvalidInputError, Move, Step
from hanoi_core.packing import SOURCES, TARGETS, pack_move, steps_of
from hanoi_core.words import describe_move, peg_name

# Output for some whole number of moves, and that number.
Chunk = tuple[bytes | bytearray, int]

FORMAT_NAMES = ("text", "csv", "jsonl", "pairs", "packed")
format_option = click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMAT_NAMES),
    default="text",
    show_default=True,
    help="Text is for people; the others are stable.",
)


class Format:
    """`heights` is the size of each stack before the first move, where levels are wanted."""

    def __init__(self, name: str, pegs: int, heights: list[int] | None = None) -> None:
        self.numbered = name in _TAILS
        if heights is not None and not self.numbered:
            raise InvalidInputError(f"--levels needs the format text, csv or jsonl, not {name}")
        self._name, self._pegs, self._heights = name, pegs, heights
        self._lead = '{"number": "' if name == "jsonl" else ""
        self._tails = _Tails(name)
        columns = (Move if heights is None else Step)._fields
        self.header = f"{','.join(columns)}\n".encode() if name == "csv" else b""

    def check_destination(self, is_terminal: bool) -> None:
        if self._name == "packed" and is_terminal:
            raise InvalidInputError("packed moves are not for a terminal: use a pipe or a file")

    def line(self, move: Move | Step) -> bytes:
        if self._name == "packed":
            return pack_move(move.source, move.target)
        if self._name == "pairs":
            return f"{move.source} {move.target}\n".encode()
        return f"{self._lead}{move.number}{_TAILS[self._name](*move[1:])}".encode()

    def least_bytes(self, first: int, last: int) -> int:
        """The size of a range, were every disk, peg and level a single digit."""
        shortest = Move(1, 1, 1, 2) if self._heights is None else Step(1, 1, 1, 2, 1, 1)
        total, power = (last - first + 1) * len(self.line(shortest)), 10
        while self.numbered and power <= last:
            total += max(0, last - max(first, power) + 1)
            power *= 10
        return total

    def chunks(self, block: Block) -> Iterator[Chunk]:
        if self._heights is not None:
            return self._with_levels(block, self._heights)
        if self.numbered:
            return self._numbered(block)
        data = block.packed if self._name == "packed" else _pairs(block.packed, self._pegs)
        return iter([(data, len(block.packed))])

    def _with_levels(self, block: Block, heights: list[int]) -> Iterator[Chunk]:
        lines = []
        for step in steps_of(block, heights):
            lines.append(self.line(step))
            if len(lines) == 1000:
                yield b"".join(lines), len(lines)
                lines.clear()
        yield b"".join(lines), len(lines)

    def _numbered(self, block: Block) -> Iterator[Chunk]:
        """A thousand lines share all but three digits, and the rest of a line seldom is new."""
        keys, done = _keys(block), 0
        while done < len(keys):
            thousands, units = divmod(block.first + done, 1000)
            count = min(1000 - units, len(keys) - done)
            parts = [f"{self._lead}{thousands or ''}"] * (3 * count)
            parts[1::3] = _units(padded=thousands > 0)[units : units + count]
            parts[2::3] = map(self._tails.__getitem__, keys[done : done + count])
            yield "".join(parts).encode(), count
            done += count


def _text_tail(disk: int, source: int, target: int, *levels: int) -> str:
    if not levels:
        return f": {describe_move(disk, source, target)}\n"
    return (
        f": disk {disk} from {peg_name(source)} (level {levels[0]}) "
        f"to {peg_name(target)} (level {levels[1]})\n"
    )


def _csv_tail(*fields: int) -> str:
    return f",{','.join(map(str, fields))}\n"


def _jsonl_tail(*fields: int) -> str:
    pairs = (f', "{key}": {value}' for key, value in zip(Step._fields[1:], fields, strict=False))
    return f'"{"".join(pairs)}}}\n'


# What follows the number on a line.
_TAILS: dict[str, Callable[..., str]] = {"text": _text_tail, "csv": _csv_tail, "jsonl": _jsonl_tail}


class _Tails(dict[int, str]):
    def __init__(self, format_name: str) -> None:
        self._format_name = format_name

    def __missing__(self, key: int) -> str:
        packed, low, high, _ = key.to_bytes(4, sys.byteorder)
        tail = _TAILS[self._format_name](low + 256 * high, SOURCES[packed], TARGETS[packed])
        return self.setdefault(key, tail)


def _keys(block: Block) -> "array[int]":
    """One integer a move, which holds its pegs and its disk."""
    assert block.disks is not None
    keys = bytearray(4 * len(block.packed))
    keys[0::4], keys[1::4], keys[2::4] = block.packed, block.disks[0::2], block.disks[1::2]
    return array("I", keys)


@cache
def _units(padded: bool) -> list[str]:
    return [f"{units:03}" if padded else str(units) for units in range(1000)]


def _pairs(packed: bytes, pegs: int) -> bytes | bytearray:
    if pegs > 9:
        lines = [b"%d %d\n" % pair for pair in zip(SOURCES, TARGETS, strict=True)]
        return b"".join(map(lines.__getitem__, packed))
    as_digit = bytes.maketrans(bytes(range(10)), b"0123456789")
    text = bytearray(b"0 0\n") * len(packed)
    text[0::4] = packed.translate(SOURCES.translate(as_digit))
    text[2::4] = packed.translate(TARGETS.translate(as_digit))
    return text
