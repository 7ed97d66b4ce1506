"""Cuts a tree of parts into the stages of `arrays/tree.py`. It needs NumPy: import it late."""

from collections.abc import Hashable

from hanoi_core.arrays import Array
from hanoi_core.arrays.tree import Segment, Stage
from hanoi_core.solvers.parts import SAME_PEGS, Part, cover
from hanoi_core.support.caches import MIB, Cache

_BITS_A_STAGE = 7  # more would mean fewer stages, but larger tables
_WORTH_TABLES = 2_048  # fewer numbers are looked up one at a time in less time than tables take
_stages = Cache[Hashable, list[Stage]](16 * MIB)


def stages_for(name: Hashable, root: Part, start: bytes, numbers: Array) -> list[Stage]:
    """For the moves below 2^64; or none, where tables would be too large or not worth making.

    `start` is the first board, or empty if no boards are wanted.
    """
    if numbers.dtype == object or not root.total_moves:
        return []
    stages = _stages.get((name, start))
    if stages is None and len(numbers) >= _WORTH_TABLES:
        stages = _stages.keep((name, start), _cut(root, start))
    return stages or []


def _cut(root: Part, start: bytes) -> list[Stage]:
    longest = min(root.total_moves, 2**64 - 1)
    line, stages, room = [(root, longest)], list[Stage](), _stages.most_bytes // 2
    while any(part.children for part, _ in line) or not stages:
        longest >>= _BITS_A_STAGE
        segments, below, length_below = list[Segment](), dict[int, tuple[Part, int]](), 0
        for parent, moves in line:
            board = bytearray(parent.disks if stages and start else start)
            for part, shift, pegs in cover(parent, 1, moves, longest):
                if id(part.children) not in below:
                    below[id(part.children)] = part.fitted(0, SAME_PEGS), length_below
                    length_below += part.total_moves
                begin = below[id(part.children)][1]
                segments.append(Segment(part.total_moves, begin, shift, pegs[:16], bytes(board)))
                if start:
                    part.end_on(board, shift, pegs)
                if (room := room - 100 - 2 * len(board)) < 0:
                    return []
        line = [(part, part.total_moves) for part, _ in below.values()]
        stages.append(Stage(segments, max(part.disks for part, _ in line)))
    return stages
