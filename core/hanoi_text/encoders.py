"""How moves become bytes. An encoder's `line` says what is written, and `chunks` does it fast."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from string import Formatter
from typing import NamedTuple

from hanoi_core import Block, Move, Step
from hanoi_core.internal import (
    MAX_DISKS,
    SOURCES,
    TARGETS,
    Puzzle,
    level_columns,
    move_byte,
    peg_name,
)
from hanoi_support.caches import MIB, cached
from hanoi_text.digits import marked, padded, padding_tables, spliced, without_blanks
from hanoi_text.sheet import Column, RecordPart, Sheet, numbers_alike

# A chunk is some bytes of the output, and how many moves they complete.
Chunk = tuple[bytes, int]

# A chunk has one of these round numbers of lines, so most digits stay the same in the next chunk.
_CHUNK_LINES = (10_000, 5_000, 2_000, 1_000, 500, 200, 100, 50, 20, 10, 5, 2, 1)
_MOVES_WORTH_NUMPY = 1 << 10
_MOVES_WORTH_IMPORTING_NUMPY = 1 << 19
_LETTERS = "".join(map(peg_name, range(16))).encode().ljust(256)


class Request(NamedTuple):
    """What an encoder must know before it sees a move."""

    puzzle: Puzzle
    first: int
    highest: int  # It is the highest move number in this file, or in any part of the same range.
    heights: tuple[int, ...] | None  # If levels are wanted, it is the size of each stack at first.


class Encoder(ABC):
    """Writes one file."""

    numbered = True  # It says whether each move's number and disk are written.

    @abstractmethod
    def encode(self, blocks: Iterator[Block], most_bytes: int) -> Iterator[Chunk]:
        """Encodes a range. A chunk is within `most_bytes`, or is a header or a single move."""

    @abstractmethod
    def encode_moves(self, moves: Sequence[Move]) -> bytes:
        """Encodes a few moves, in any order, as a whole file."""

    @abstractmethod
    def block_moves(self, most_bytes: int) -> int:
        """Returns the preferred number of moves in a block, which should start at a multiple."""

    @abstractmethod
    def least_bytes(self, first: int, last: int) -> int:
        """Returns a size that the file of this range will at least have."""


class LineEncoder(Encoder):
    """Gives each move bytes of its own."""

    header = b""

    @abstractmethod
    def line(self, move: Move | Step) -> bytes:
        """Returns the bytes of one move."""

    @abstractmethod
    def chunks(self, block: Block, most_bytes: int) -> Iterator[Chunk]:
        """Yields the lines of a whole block. It must get the blocks in order."""

    def encode(self, blocks: Iterator[Block], most_bytes: int) -> Iterator[Chunk]:
        if self.header:
            yield self.header, 0
        for block in blocks:
            yield from self.chunks(block, most_bytes)

    def encode_moves(self, moves: Sequence[Move]) -> bytes:
        return self.header + b"".join(map(self.line, moves))

    def least_bytes(self, first: int, last: int) -> int:
        """Returns the size that a range would have if each disk, peg and level were one digit."""
        shortest_line = self.line(Step(1, 1, 1, 2, 1, 1))
        total = (last - first + 1) * len(shortest_line)
        power = 10
        while self.numbered and power <= last:  # Each number from this power on has one more digit.
            total += max(0, last - max(first, power) + 1)
            power *= 10
        return total


class Packed(LineEncoder):
    numbered = False

    def __init__(self, request: Request) -> None:
        self._pegs = request.puzzle.pegs
        self._widest = len(self.line(Move(1, 1, self._pegs, self._pegs)))

    def line(self, move: Move | Step) -> bytes:
        return move_byte(move.source, move.target)

    def block_moves(self, most_bytes: int) -> int:
        return min(max(most_bytes, 1 << 12), 1 << 18)  # More would leave the processor's cache.

    def chunks(self, block: Block, most_bytes: int) -> Iterator[Chunk]:
        count = max(1, min(most_bytes // self._widest, self.block_moves(most_bytes)))
        for begin in range(0, len(block.packed), count):
            packed = block.packed[begin : begin + count]
            yield self._encoded(packed), len(packed)

    def _encoded(self, packed: bytes) -> bytes:
        return packed


class Pairs(Packed):
    def line(self, move: Move | Step) -> bytes:
        return b"%d %d\n" % (move.source, move.target)

    def block_moves(self, most_bytes: int) -> int:
        return 1 << 15  # With a power of two, the same few blocks come again and again.

    def _encoded(self, packed: bytes) -> bytes:
        return _pairs(packed, self._pegs)


@cached(2 * MIB)
def _pairs(packed: bytes, pegs: int) -> bytes:
    moves = Column(packed)
    source = map(moves.translate, padding_tables(SOURCES, pegs))
    target = map(moves.translate, padding_tables(TARGETS, pegs))
    text = Sheet().fill([*source, b" ", *target, b"\n"], len(packed))
    return without_blanks(text)


class Lines(LineEncoder):
    """A numbered line for each move, from a template for `str.format`.

    Its fields are those of a `Step`, and `source_name` and `target_name` for the pegs' letters.
    """

    def __init__(
        self, plain: str, with_levels: str, request: Request, titled: bool = False
    ) -> None:
        pegs, heights = request.puzzle.pegs, request.heights
        self._template = plain if heights is None else with_levels
        self._pegs = pegs
        self._heights = None if heights is None else list(heights)
        self._with_numpy = _is_worth_numpy(request.highest - request.first + 1)
        self._sheet = Sheet()
        self._layout = [
            (text.encode(), name) for text, name, _, _ in Formatter().parse(self._template)
        ]
        self._peg_tables = {
            "source": padding_tables(SOURCES, pegs),
            "target": padding_tables(TARGETS, pegs),
            "source_name": [SOURCES.translate(_LETTERS)],
            "target_name": [TARGETS.translate(_LETTERS)],
        }
        self._widest = len(self.line(Step(1, MAX_DISKS, pegs, pegs, MAX_DISKS, MAX_DISKS)))
        titles = ",".join(name for _, name in self._layout if name)
        self.header = f"{titles}\n".encode() if titled else b""

    def line(self, move: Move | Step) -> bytes:
        names = {"source_name": peg_name(move.source), "target_name": peg_name(move.target)}
        return self._template.format(**move._asdict(), **names).encode()

    def block_moves(self, most_bytes: int) -> int:
        return _CHUNK_LINES[0]

    def chunks(self, block: Block, most_bytes: int) -> Iterator[Chunk]:
        end = block.first + len(block.packed)
        most_digits = end.bit_length() * 302 // 1000  # A bit is worth just under 0.302 digits.
        most_lines = most_bytes // (self._widest + most_digits)
        lines = next((lines for lines in _CHUNK_LINES if lines <= most_lines), 1)
        for part in _cut(block, lines):
            yield self._text(part), len(part.packed)

    def _text(self, block: Block) -> bytes:
        count = len(block.packed)
        disks = block.disks or b""
        marks = marked(disks) if self._pegs == 3 else None
        if marks is None:
            text = self._sheet.fill(self._parts(block, padded(disks, self._with_numpy)), count)
            return without_blanks(text)
        column, wide = marks
        text = self._sheet.fill(self._parts(block, [column]), count)
        lines = spliced(text, wide, len(text) // count)
        return lines if self._heights is None else without_blanks(lines)

    def _parts(self, block: Block, disk: list[Column]) -> list[RecordPart]:
        """Returns the template's text, with the columns of each field in that field's place."""
        moves = Column(block.packed)
        number = self._sheet.numbers(block.first, len(moves))
        fields: dict[str, Sequence[RecordPart]] = {"number": number, "disk": disk}
        if self._heights is not None:
            picks, places = level_columns(block.packed, self._heights, self._with_numpy)
            fields["pick_level"] = padded(picks, self._with_numpy)
            fields["place_level"] = padded(places, self._with_numpy)
        parts: list[RecordPart] = []
        for text, name in self._layout:
            parts.append(text)
            if name in self._peg_tables:
                parts += map(moves.translate, self._peg_tables[name])
            elif name:
                parts += fields[name]
        return parts


def _is_worth_numpy(moves: int) -> bool:
    """Returns whether a range should use NumPy, where that helps. Importing it takes 0.1 s."""
    return moves >= (_MOVES_WORTH_NUMPY if "numpy" in sys.modules else _MOVES_WORTH_IMPORTING_NUMPY)


def _cut(block: Block, lines: int) -> Iterator[Block]:
    """Cuts a block at each multiple of `lines`, and wherever the numbers need another sheet."""
    assert block.disks is not None
    begin = 0
    while begin < len(block.packed):
        first = block.first + begin
        end = begin + min(lines - first % lines, numbers_alike(first))
        yield Block(first, block.packed[begin:end], block.disks[2 * begin : 2 * end])
        begin = end
