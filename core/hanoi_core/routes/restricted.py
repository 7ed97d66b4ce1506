"""The shortest route between any two boards on three pegs, where only some moves are allowed.

The largest disk goes straight to its peg or by way of the third, as the rule allows. Before each
of its hops the smaller disks gather on the remaining peg, and after the last they go on to their
own end. So every part of a route takes the smallest disks from the start or a tower, to a tower
or the goal: the lengths and ways of those few parts, for each size, are all that is kept.

Under cyclic rules, two disks go from peg 1 to peg 2 like this. Disk 2 may go straight, so its way
is the part (1, 3) of one disk, the hop (1, 2), and the part (3, 2). Disk 1 may not hop from 1 to 3
or from 3 to 2, so each of those parts goes by the third peg: 2 + 1 + 2 moves in all.

>>> route = Restricted(frozenset({(1, 2), (2, 3), (3, 1)}), bytes([1, 1]), bytes([2, 2]))
>>> [route.move(k) for k in range(1, route.total_moves + 1)]
[(1, 1, 2), (1, 2, 3), (2, 1, 2), (1, 3, 1), (1, 1, 2)]
"""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from hanoi_core.caches import MIB, cached
from hanoi_core.limits import MAX_RESTRICTED_DISKS
from hanoi_core.packing import Pattern, Piece, pack_disk, pack_move
from hanoi_core.position import tower_peg
from hanoi_core.routes import Allowed, Hop

# Where a part begins and where it ends: a tower's peg, or _BOARD for the start or the goal.
Ends = tuple[int, int]
# What the smaller disks do, each time with the hop that the largest then makes, if any.
Way = tuple[tuple[Ends, Hop | None], ...]

_BOARD = 0
_PEGS = (1, 2, 3)
_TOWERS = list(product(_PEGS, _PEGS))
_FEW_DISKS = 64
_PATTERN_MOVES = 1 << 18  # a shorter transfer is copied whole instead of being walked


class _Parts(NamedTuple):
    """For each pair of ends, a list with an entry for each number of disks, from 0."""

    totals: dict[Ends, list[int]]
    ways: dict[Ends, list[Way]]

    def begin(self, ends: Ends) -> None:
        self.totals[ends], self.ways[ends] = [0], [()]

    def add_cheapest(self, disks: int, ends: Ends, ways: list[Way]) -> None:
        """A tie goes to the straight way."""
        totals = [
            sum([self.totals[part][disks - 1] for part, _ in way]) + len(way) - 1 for way in ways
        ]
        self.totals[ends].append(min(totals))
        self.ways[ends].append(ways[totals.index(min(totals))])


class Restricted:
    """Built in O(n) steps; then any move costs O(n) operations on its number."""

    def __init__(self, allowed: Allowed, start: bytes, goal: bytes) -> None:
        self._allowed, self._start = allowed, start
        self._ends = tower_peg(start) or _BOARD, tower_peg(goal) or _BOARD
        # Two sizes of table serve all puzzles, so that no stream holds one of its own.
        parts = _transfers(
            allowed, _FEW_DISKS if len(start) <= _FEW_DISKS else MAX_RESTRICTED_DISKS
        )
        if _BOARD in self._ends:
            parts = _with_boards(allowed, parts, self._ends, start, goal)
        self._totals, self._ways = parts
        self.total_moves = self._totals[self._ends][len(start)]

    def move(self, k: int) -> tuple[int, int, int]:
        ends = self._ends
        for disk in range(len(self._start), 0, -1):
            for ends, hop in self._ways[ends][disk]:  # noqa: B020
                before = self._totals[ends][disk - 1]
                if k <= before:
                    break
                k -= before + 1
                if k == 0 and hop:
                    return disk, *hop
        raise AssertionError("the move is past the end")

    def placement(self, after: int) -> bytes:
        placement, ends = bytearray(self._start), self._ends
        for disk in range(len(placement), 0, -1):
            placement[disk - 1] = ends[0] or self._start[disk - 1]
            for ends, hop in self._ways[ends][disk]:  # noqa: B020
                before = self._totals[ends][disk - 1]
                if after <= before or not hop:
                    break
                after -= before + 1
                placement[disk - 1] = hop[1]
        return bytes(placement)

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        # Each entry is some moves of a part, and then perhaps a hop of the next larger disk.
        pending: list[tuple[int, Ends, Hop | None]] = [(len(self._start), self._ends, None)]
        skip, wanted = first - 1, last - first + 1
        while wanted:
            disks, ends, hop = pending.pop()
            total_moves, way = self._totals[ends][disks], self._ways[ends][disks]
            if skip >= total_moves:
                skip -= total_moves
            elif total_moves < _PATTERN_MOVES and _BOARD not in ends:
                end = min(total_moves, skip + wanted)
                packed = _pattern(self._allowed, disks, ends, False).part(skip, end)
                ruler = _ruler(self._allowed, disks, ends) if with_disks else None
                yield packed, ruler.part(2 * skip, 2 * end) if ruler else b""
                skip, wanted = 0, wanted - (end - skip)
            else:
                pending.append((disks, (1, 1), hop))  # no moves, and then its hop
                pending += [(disks - 1, *step) for step in reversed(way)]
                continue
            if hop and skip:
                skip -= 1
            elif hop and wanted:
                yield pack_move(*hop), pack_disk(disks + 1) if with_disks else b""
                wanted -= 1


@cached(2 * MIB)
def _ways(allowed: Allowed, ends: Ends, source: int, target: int) -> list[Way]:
    """For a part whose largest disk goes from `source` to `target`. The straight way is first."""
    if source == target:
        return [((ends, None),)]
    third, ways = 6 - source - target, list[Way]()
    for hops in ([(source, target)], [(source, third), (third, target)]):
        if allowed.issuperset(hops):
            stops = [ends[0], *(6 - here - there for here, there in hops), ends[1]]
            ways.append(tuple(zip(pairwise(stops), [*hops, None], strict=True)))
    return ways


@cached(16 * MIB)  # holds both sizes under all 17 rules
def _transfers(allowed: Allowed, most_disks: int) -> _Parts:
    """The parts from tower to tower."""
    parts, ways = _Parts({}, {}), {ends: _ways(allowed, ends, *ends) for ends in _TOWERS}
    for ends in _TOWERS:
        parts.begin(ends)
    for disks, ends in product(range(1, most_disks + 1), _TOWERS):
        parts.add_cheapest(disks, ends, ways[ends])
    return parts


def _with_boards(
    allowed: Allowed, transfers: _Parts, whole: Ends, start: bytes, goal: bytes
) -> _Parts:
    """Adds the parts that gather from `start`, that scatter to `goal`, and that do both."""
    parts = _Parts(dict(transfers.totals), dict(transfers.ways))
    added = set(product((whole[0], *_PEGS), (whole[1], *_PEGS))).difference(_TOWERS)
    for ends in added:
        parts.begin(ends)
    for disks, (source, target) in enumerate(zip(start, goal, strict=True), 1):
        for ends in added:
            ways = _ways(allowed, ends, ends[0] or source, ends[1] or target)
            parts.add_cheapest(disks, ends, ways)
    # The route passes through at most two of them at each size. Let the other long numbers go.
    used = {whole}
    for disks in range(len(start), 0, -1):
        for ends in added - used:
            parts.totals[ends][disks] = 0
        used = {part for ends in used for part, _ in parts.ways[ends][disks]} & added
    return parts


def _ruler(allowed: Allowed, disks: int, ends: Ends) -> Pattern:
    """A transfer's disk column. It does not depend on the pegs' names, so transfers share it."""
    return _pattern(_as_from_one_to_two(allowed, ends), disks, (1, 2), True)


@cached(MIB // 4)
def _as_from_one_to_two(allowed: Allowed, ends: Ends) -> Allowed:
    names = {ends[0]: 1, ends[1]: 2, 6 - sum(ends): 3}
    return frozenset((names[source], names[target]) for source, target in allowed)


@cached(24 * MIB)  # holds the long ones of all 17 rules
def _pattern(allowed: Allowed, disks: int, ends: Ends, of_disks: bool) -> Pattern:
    """The packed moves or the disk column of a whole transfer, built from the smallest up."""
    ways, built = _transfers(allowed, _FEW_DISKS).ways, dict.fromkeys(_TOWERS, b"")
    for disk in range(1, disks + 1):
        wanted = [ends] if disk == disks else _TOWERS
        built = {one: _joined(ways[one][disk], disk, built, of_disks) for one in wanted}
    return Pattern(built[ends])


def _joined(way: Way, disk: int, smaller: dict[Ends, bytes], of_disks: bool) -> bytes:
    if of_disks:
        return pack_disk(disk).join(smaller[ends] for ends, _ in way)
    return b"".join(smaller[ends] + (pack_move(*hop) if hop else b"") for ends, hop in way)
