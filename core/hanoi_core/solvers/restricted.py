"""The shortest way between any two boards on three pegs, where only some moves are allowed.

The largest disk goes straight to its peg or by way of the third, as the rules allow. Before each
of its moves the smaller disks gather on the remaining peg, and after the last they go on to their
own end. So every part takes the smallest disks from the start or a tower, to a tower or the goal.

Under cyclic rules, two disks go from peg 1 to peg 2 like this. Disk 2 may go straight, so disk 1
goes from 1 to 3 before it, and from 3 to 2 after it. Disk 1 may do neither in one move, so each
time it goes by the third peg: 2 + 1 + 2 moves in all.

>>> tree = Restricted(frozenset({(1, 2), (2, 3), (3, 1)}), bytes([1, 1]), bytes([2, 2]))
>>> [tree.move(k) for k in range(1, tree.total_moves + 1)]
[(1, 1, 2), (1, 2, 3), (2, 1, 2), (1, 3, 1), (1, 1, 2)]
"""

from collections.abc import Hashable
from itertools import permutations, product
from typing import NamedTuple

from hanoi_core.limits import MAX_RESTRICTED_DISKS
from hanoi_core.placement import tower_peg
from hanoi_core.rules import Allowed, PegPair, third_peg
from hanoi_core.solvers.parts import NO_MOVES, ONE_MOVE, SAME_PEGS, Part, renaming
from hanoi_core.solvers.tree import Tree
from hanoi_core.values import new_tuple
from hanoi_support.caches import KIB, MIB, cached

# A part's ends are where it begins and ends: each is a tower's peg, or _BOARD.
Ends = tuple[int, int]
Parts = dict[Ends, Part]

_BOARD = 0  # As a beginning it is the start, and as an end it is the goal.
_PEGS = (1, 2, 3)
_TOWER_TO_TOWER = list(product(_PEGS, _PEGS))
_FEW_DISKS = 64


class _Level(NamedTuple):
    """The parts for some number of disks that every puzzle with the same rules shares."""

    transfers: Parts  # These go from each tower to each tower.
    moves: dict[PegPair, Part]  # These are the allowed moves of the largest disk.


class _StandardForm(NamedTuple):
    """With their pegs renamed, the 17 rules are only four."""

    allowed: Allowed
    to_standard: bytes
    to_actual: bytes


class Restricted(Tree):
    """It is built in O(n) steps. Then any move costs O(n) operations on its number."""

    def __init__(self, allowed: Allowed, start: bytes, goal: bytes) -> None:
        super().__init__(_whole(allowed, start, goal), start, name=(allowed, start, goal))

    def locate(self, placement: bytes) -> int | None:
        """Walks down the tree. At each part, the largest disk shows which child is being played."""
        pegs = self._root.pegs
        part = self._root
        after = 0
        while part.children:
            # The children take turns: the smaller disks, a move of the largest, and so on.
            children = part.children
            peg = placement[part.disks - 1]
            index = 0
            while index + 1 < len(children) and peg != pegs[children[index + 1].pegs[1]]:
                after += children[index].total_moves + 1
                index += 2
            part = children[index]
        return self._if_shown(placement, after)


def _whole(allowed: Allowed, start: bytes, goal: bytes) -> Part:
    form = _standard_form(allowed)
    start = start.translate(form.to_standard)
    goal = goal.translate(form.to_standard)
    # Two sizes of table serve all puzzles, so that no stream holds one of its own.
    levels = _levels(form.allowed, _FEW_DISKS if len(start) <= _FEW_DISKS else MAX_RESTRICTED_DISKS)
    whole = tower_peg(start) or _BOARD, tower_peg(goal) or _BOARD
    if _BOARD in whole:
        parts = _parts_with_boards(levels, start, goal, whole)
    else:
        parts = levels[len(start)].transfers
    return parts[whole].fitted(0, form.to_actual)


def _parts_with_boards(levels: list[_Level], start: bytes, goal: bytes, whole: Ends) -> Parts:
    """Builds the parts that begin or end on a scattered board, from the smallest disk up."""
    every = product({whole[0], *_PEGS}, {whole[1], *_PEGS})
    with_boards = [ends for ends in every if _BOARD in ends]
    parts = dict.fromkeys([*with_boards, *_TOWER_TO_TOWER], NO_MOVES)
    for level, start_peg, goal_peg in zip(levels[1:], start, goal, strict=False):
        smaller = parts
        parts = level.transfers.copy()
        for ends in with_boards:
            source = ends[0] or start_peg
            target = ends[1] or goal_peg
            parts[ends] = _shortest(smaller, level.moves, ends, source, target)
    return parts


def _shortest(
    smaller: Parts,
    moves: dict[PegPair, Part],
    ends: Ends,
    source: int,
    target: int,
    shape: Hashable = None,
) -> Part:
    """Returns the part whose largest disk goes from `source` to `target`, by one or two `moves`."""
    if source == target:
        return smaller[ends]
    begin, end = ends
    third = third_peg(source, target)
    way: tuple[Part, ...] = ()
    if across := moves.get((source, target)):
        before = smaller[begin, third]
        after = smaller[third, end]
        way = before, across, after
        total = before.total_moves + 1 + after.total_moves
    if (source, third) in moves and (third, target) in moves:
        before = smaller[begin, target]
        between = smaller[target, source]
        after = smaller[source, end]
        round_about = before.total_moves + between.total_moves + after.total_moves + 2
        if not way or round_about < total:  # A tie goes to the straight way.
            way = before, moves[source, third], between, moves[third, target], after
            total = round_about
    largest_disk = way[1].shift + 1
    return new_tuple(Part, (total, largest_disk, end, way, shape, 0, SAME_PEGS))


@cached(16 * MIB)  # This holds both sizes of all four standard forms.
def _levels(allowed: Allowed, most_disks: int) -> list[_Level]:
    """Returns a level for each number of disks, from 0."""
    levels = [_Level(dict.fromkeys(_TOWER_TO_TOWER, NO_MOVES), {})]
    for disk in range(1, most_disks + 1):
        smaller = levels[-1].transfers
        moves = {pair: ONE_MOVE.fitted(disk - 1, renaming(*pair)) for pair in allowed}
        transfers = {
            ends: _shortest(smaller, moves, ends, *ends, shape=(allowed, disk, ends))
            for ends in _TOWER_TO_TOWER
        }
        levels.append(_Level(transfers, moves))
    return levels


@cached(64 * KIB)
def _standard_form(allowed: Allowed) -> _StandardForm:
    def renamed(names: bytes) -> list[PegPair]:
        return sorted((names[source], names[target]) for source, target in allowed)

    names = min((renaming(*order) for order in permutations(_PEGS)), key=renamed)
    return _StandardForm(frozenset(renamed(names)), names, bytes.maketrans(names, SAME_PEGS))
