"""The shortest way between any two boards on three pegs, where only some moves are allowed.

The largest disk goes straight to its peg or by way of the third, as the rules allow. Before each
of its moves the smaller disks gather on the remaining peg, and after the last they go on to their
own end. So every part takes the smallest disks from the start or a tower, to a tower or the goal.

Under cyclic rules, two disks go from peg 1 to peg 2 like this. Disk 2 may go straight, so disk 1
goes from 1 to 3 before it, and from 3 to 2 after it. Disk 1 may do neither in one move, so each
time it goes by the third peg: 2 + 1 + 2 moves in all.

>>> tree = restricted(frozenset({(1, 2), (2, 3), (3, 1)}), bytes([1, 1]), bytes([2, 2]))
>>> [tree.move(k) for k in range(1, tree.total_moves + 1)]
[(1, 1, 2), (1, 2, 3), (2, 1, 2), (1, 3, 1), (1, 1, 2)]
"""

from collections.abc import Hashable
from itertools import permutations, product

from hanoi_core.limits import MAX_RESTRICTED_DISKS
from hanoi_core.position import tower_peg
from hanoi_core.rules import Allowed, PegPair
from hanoi_core.solvers.parts import NO_MOVES, ONE_MOVE, SAME_PEGS, Part, renaming
from hanoi_core.solvers.tree import Tree
from hanoi_support.caches import KIB, MIB, cached

# By where each part begins and ends: a tower's peg, or _BOARD for the start or the goal.
Parts = dict[PegPair, Part]

_BOARD = 0
_PEGS = (1, 2, 3)
_TOWERS = list(product(_PEGS, _PEGS))
_FEW_DISKS = 64


def restricted(allowed: Allowed, start: bytes, goal: bytes) -> Tree:
    """Built in O(n) steps; then any move costs O(n) operations on its number."""
    standard, to_standard, to_actual = _standard_form(allowed)
    first, last = start.translate(to_standard), goal.translate(to_standard)
    whole = tower_peg(first) or _BOARD, tower_peg(last) or _BOARD
    # Two sizes of table serve all puzzles, so that no stream holds one of its own.
    table = _transfers(standard, _FEW_DISKS if len(start) <= _FEW_DISKS else MAX_RESTRICTED_DISKS)
    parts = table[len(start)][0]
    if _BOARD in whole:
        own = set(product((whole[0], *_PEGS), (whole[1], *_PEGS))).difference(_TOWERS)
        parts = dict.fromkeys([*own, *_TOWERS], NO_MOVES)
        for (towers, moves), source, target in zip(table[1:], first, last, strict=False):
            parts = towers | {
                ends: _shortest(parts, moves, ends, ends[0] or source, ends[1] or target)
                for ends in own
            }
    return Tree(parts[whole].fitted(0, to_actual), start, (allowed, start, goal))


def _shortest(
    smaller: Parts, moves: Parts, ends: PegPair, source: int, target: int, shape: Hashable = None
) -> Part:
    """The part whose largest disk goes from `source` to `target`, by the `moves` that it has."""
    if source == target:
        return smaller[ends]
    (begin, end), third = ends, 6 - source - target
    way: tuple[Part, ...] = ()
    if across := moves.get((source, target)):
        before, after = smaller[begin, third], smaller[third, end]
        way, total = (before, across, after), before.total_moves + 1 + after.total_moves
    if (out := moves.get((source, third))) and (back := moves.get((third, target))):
        before, between, after = (
            smaller[begin, target],
            smaller[target, source],
            smaller[source, end],
        )
        round_about = before.total_moves + between.total_moves + after.total_moves + 2
        if not way or round_about < total:  # a tie goes to the straight way
            way, total = (before, out, between, back, after), round_about
    # tuple.__new__ skips the named tuple's own constructor, which is written in Python.
    return tuple.__new__(Part, (total, way[1].shift + 1, end, way, shape, 0, SAME_PEGS))


@cached(16 * MIB)  # holds both sizes of all four standard forms
def _transfers(allowed: Allowed, most_disks: int) -> list[tuple[Parts, Parts]]:
    """For each number of disks: the parts from tower to tower, and the moves of the largest."""
    table = [(dict.fromkeys(_TOWERS, NO_MOVES), Parts())]
    for disk in range(1, most_disks + 1):
        moves = {pair: ONE_MOVE.fitted(disk - 1, renaming(*pair)) for pair in allowed}
        towers = {
            ends: _shortest(table[-1][0], moves, ends, *ends, (allowed, disk, ends))
            for ends in _TOWERS
        }
        table.append((towers, moves))
    return table


@cached(64 * KIB)
def _standard_form(allowed: Allowed) -> tuple[Allowed, bytes, bytes]:
    """With their pegs renamed, the 17 rules are only four. Also the renaming, and its reverse."""

    def renamed(names: bytes) -> list[PegPair]:
        return sorted((names[source], names[target]) for source, target in allowed)

    names = min((renaming(*order) for order in permutations(_PEGS)), key=renamed)
    return frozenset(renamed(names)), names, bytes.maketrans(names, SAME_PEGS)
