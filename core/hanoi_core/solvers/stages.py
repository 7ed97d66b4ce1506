"""Cuts a tree of parts into the tables that `arrays/tree.py` explains. It needs NumPy."""

from collections.abc import Hashable

from hanoi_core.array_types import Array
from hanoi_core.arrays.tree import Segment, Stage
from hanoi_core.solvers.parts import SAME_PEGS, Part, cover
from hanoi_core.solvers.solver import NUMBERS_WORTH_ARRAYS
from hanoi_support.caches import MIB, Cache

_BITS_A_STAGE = 7  # More would mean fewer stages, but larger tables.
_SEGMENT_BYTES = 100  # A segment takes this much, besides its board and any long numbers.
_stages = Cache[Hashable, list[Stage]](16 * MIB)

# A line is parts laid end to end. Each comes with how many of its moves are on the line.
_Line = list[tuple[Part, int]]


def stages_for(root: Part, name: Hashable, numbers: Array, start: bytes) -> list[Stage]:
    """Returns tables that hold these numbers, or [] if they would be too large or would not pay.

    `start` is the first board, or is empty if no boards are wanted.
    """
    if not root.total_moves:
        return []
    bits = 64
    if numbers.dtype == object:
        bits *= numbers.max().bit_length() // 64 + 1
    key = name, start, bits
    stages = _stages.get(key)
    if stages is None and len(numbers) >= NUMBERS_WORTH_ARRAYS:
        moves = min(root.total_moves, (1 << bits) - 1)
        stages = _stages.keep(key, _cut_into_stages(root, moves, start))
    return stages or []


def _cut_into_stages(root: Part, moves: int, start: bytes) -> list[Stage]:
    """Returns the stages for the first moves of a tree, or [] if they would fill half the cache."""
    stages: list[Stage] = []
    line = [(root, moves)]
    longest = moves
    room = _stages.most_bytes // 2
    while not stages or any(part.children for part, _ in line):
        longest >>= _BITS_A_STAGE
        segments, line = _cut(line, longest, start, is_first=not stages)
        number_bytes = longest.bit_length() // 4
        room -= sum(_SEGMENT_BYTES + number_bytes + 2 * len(one.board) for one in segments)
        if room < 0:
            return []
        stages.append(Stage(segments, disks_below=max(part.disks for part, _ in line)))
    return stages


def _cut(line: _Line, longest: int, start: bytes, is_first: bool) -> tuple[list[Segment], _Line]:
    """Cuts a line into segments of at most `longest` moves. It also returns the next line."""
    segments = []
    next_line: _Line = []
    next_length = 0
    begins: dict[int, int] = {}  # Where each distinct part begins on the next line.
    for parent, moves in line:
        # Below the first stage, a board shows only the disks that its own parent has moved.
        board = bytearray(start if is_first or not start else bytes(parent.disks))
        for part, shift, pegs in cover(parent, 1, moves, longest):
            if part.identity not in begins:
                begins[part.identity] = next_length
                next_line.append((part.fitted(0, SAME_PEGS), part.total_moves))
                next_length += part.total_moves
            begin = begins[part.identity]
            segments.append(Segment(part.total_moves, begin, shift, pegs[:16], bytes(board)))
            if board:
                part.end_on(board, shift, pegs)
    return segments, next_line
