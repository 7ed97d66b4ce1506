"""Look-ups for whole arrays of numbers or boards. It needs NumPy, so import it on first use.

A chain of legs goes by the bit formula, and a tree of parts by tables. Where neither would pay,
the numbers are looked up one at a time.
"""

from collections.abc import Hashable
from itertools import islice

from hanoi_core.arrays import Array, Columns
from hanoi_core.arrays.columns import columns_one_by_one, formula_columns
from hanoi_core.arrays.placements import formula_placements, placements_one_by_one
from hanoi_core.arrays.tree import Segment, Stage, tree_columns, tree_placements
from hanoi_core.leg import Stretch
from hanoi_core.solvers.classic import Legs
from hanoi_core.solvers.parts import SAME_PEGS, Part, cover
from hanoi_core.solvers.solver import Solver
from hanoi_core.solvers.tree import Tree
from hanoi_support.caches import MIB, Cache

_MOST_STRETCHES = 1_000  # each holds a board
_BITS_A_STAGE = 7  # more would mean fewer stages, but larger tables
_WORTH_TABLES = 2_048  # fewer numbers are looked up one at a time in less time than tables take
_stages = Cache[Hashable, list[Stage]](16 * MIB)


def columns(solver: Solver, number: Array) -> Columns:
    if isinstance(solver, Legs) and (stretches := _stretches_for(solver, number)):
        return formula_columns(number, stretches)
    if isinstance(solver, Tree) and (stages := _stages_for(solver, number, b"")):
        return tree_columns(number, stages)
    return columns_one_by_one(number, solver.move)


def placements(solver: Solver, after: Array) -> Array:
    start = solver.placement(0)
    if isinstance(solver, Legs) and (stretches := _stretches_for(solver, after)):
        return formula_placements(after, start, stretches)
    if isinstance(solver, Tree) and (stages := _stages_for(solver, after, start)):
        return tree_placements(after, start, stages)
    return placements_one_by_one(after, len(start), solver.placement)


def _stretches_for(legs: Legs, numbers: Array) -> list[Stretch]:
    """Those that hold all these numbers; or none, where so many would not pay or not fit."""
    stretches = legs.stretches(1, int(numbers.max(initial=1)))
    most = min(len(numbers), _MOST_STRETCHES)
    listed = list(islice(stretches, most + 1)) if legs.total_moves else []
    return listed if len(listed) <= most else []


def _stages_for(tree: Tree, numbers: Array, start: bytes) -> list[Stage]:
    """For the moves below 2^64; or none, where tables would be too large or not worth making.

    `start` is the first board, or empty if no boards are wanted.
    """
    if numbers.dtype == object or not tree.total_moves:
        return []
    stages = _stages.get((tree.name, start))
    if stages is None and len(numbers) >= _WORTH_TABLES:
        stages = _stages.keep((tree.name, start), _cut(tree.root, start))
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
