"""The shortest way between any two boards on three pegs, under the classic rules.

Disks larger than the largest misplaced one never move. The smaller ones gather into a tower,
the largest misplaced disk crosses, and the tower scatters to the goal. That disk may go straight
to its peg, or by way of the third peg; the shorter way wins, and a tie goes to the straight one.
"""

from collections.abc import Iterator
from typing import NamedTuple

from hanoi_core.formula import disk_of
from hanoi_core.leg import Leg, Stretch
from hanoi_core.placement import largest_misplaced
from hanoi_core.rules import BestMove, third_peg
from hanoi_core.solvers.classic import Legs
from hanoi_support.caches import lazy

_PEGS = range(4)
_THIRD = [[third_peg(one, other) for other in _PEGS] for one in _PEGS]  # It saves a call a disk.


def best_to_tower(board: bytes, peg: int) -> BestMove:
    """Returns the distance from a board to a tower on `peg`, and the first move of that way.

    It walks down from the largest disk. A disk that is not on the peg where it is wanted must move
    there, so the smaller ones are wanted on the third peg. For disk d that costs 2^(d-1) moves.
    The smallest such disk moves first.
    """
    distance = 0
    source = target = 0
    for here in reversed(board):
        distance += distance
        if here != peg:
            distance += 1
            source, target = here, peg
            peg = _THIRD[here][peg]
    return distance, disk_of(distance), source, target


class _Gathering:
    """The shortest way from a board to a tower on `peg`.

    Each disk d that is out of place, smallest first, makes the second half of a leg of d disks.
    That takes 2^(d-1) moves, so the bits of `total_moves` say where every leg starts.
    """

    def __init__(self, board: bytes, peg: int) -> None:
        self._board = board
        self._peg = peg
        self.total_moves = self.distance_from(board)

    def distance_from(self, board: bytes) -> int:
        """Returns how far any board of these disks is from the tower."""
        return best_to_tower(board, self._peg)[0]

    @lazy
    def _wanted(self) -> bytes:
        """The peg to which each disk must go, smallest disk first."""
        largest_first = bytearray()
        peg = self._peg
        for here in reversed(self._board):
            largest_first.append(peg)
            if here != peg:
                peg = _THIRD[here][peg]
        return bytes(reversed(largest_first))

    def find(self, k: int) -> tuple[Leg, int]:
        """Returns the leg that holds move k, and the move's number within that leg."""
        # No fewer disks than this take k moves. If these take fewer, the next misplaced disk is it.
        disks = k.bit_length()
        if self._moves_to_gather(disks) < k:
            disks += disk_of(self.total_moves >> disks)
        source, target = self._board[disks - 1], self._wanted[disks - 1]
        leg = Leg(1, disks, source, target, third_peg(source, target))
        return leg, leg.total_moves - (self._moves_to_gather(disks) - k)

    def _moves_to_gather(self, disks: int) -> int:
        return self.total_moves & ((1 << disks) - 1)


class _Way(NamedTuple):
    gather: _Gathering
    crossing: list[Stretch]  # These take the largest misplaced disk to its peg.
    scatter: _Gathering  # It leads from the goal to a tower, and is played backwards.

    @property
    def total_moves(self) -> int:
        crossing = sum(stretch.moves for stretch in self.crossing)
        return self.gather.total_moves + crossing + self.scatter.total_moves


def _shortest_way(start: bytes, goal: bytes) -> _Way:
    disk = largest_misplaced(start, goal)
    if disk == 0:
        nothing = _Gathering(b"", 1)
        return _Way(nothing, [], nothing)
    source, target = start[disk - 1], goal[disk - 1]
    third = third_peg(source, target)
    smaller_start, smaller_goal = start[: disk - 1], goal[: disk - 1]
    larger = goal[disk:]

    def crosses(here: int, there: int) -> Stretch:
        aside = third_peg(here, there)
        tower = bytes([aside]) * (disk - 1)
        return Stretch(Leg(disk, 1, here, there, aside), 1, 1, tower, larger)

    straight = _Way(
        _Gathering(smaller_start, third), [crosses(source, target)], _Gathering(smaller_goal, third)
    )
    back = Leg(1, disk - 1, target, source, third)
    tower_back = Stretch(back, 1, back.total_moves, b"", bytes([third]) + larger)
    round_about = _Way(
        _Gathering(smaller_start, target),
        [crosses(source, third), tower_back, crosses(third, target)],
        _Gathering(smaller_goal, source),
    )
    return round_about if round_about.total_moves < straight.total_moves else straight


class AnyToAny(Legs):
    """It is built in O(n) steps. Then any move costs a few operations on its number."""

    def __init__(self, start: bytes, goal: bytes) -> None:
        self._start = start
        self._goal = goal
        self._way = _shortest_way(start, goal)
        self.total_moves = self._way.total_moves

    def _stretch_from(self, k: int) -> Stretch:
        """Returns the stretch that begins with move k, and goes on as far as its leg is used."""
        way = self._way
        if k <= way.gather.total_moves:
            leg, first = way.gather.find(k)
            return Stretch(leg, first, leg.total_moves, b"", self._start[leg.disks :])
        first = k - way.gather.total_moves
        for leg, _, last, smaller, larger in way.crossing:
            if first <= last:
                return Stretch(leg, first, last, smaller, larger)
            first -= last
        # Scattering is a gathering played backwards, so it uses the first half of each leg.
        backwards, from_end = way.scatter.find(self.total_moves + 1 - k)
        leg = Leg(1, backwards.disks, backwards.target, backwards.source, backwards.spare)
        first = leg.total_moves + 1 - from_end
        middle = 1 << (leg.disks - 1)
        return Stretch(leg, first, middle, b"", self._goal[leg.disks :])

    def move(self, k: int) -> tuple[int, int, int]:
        stretch = self._stretch_from(k)
        return stretch.leg.move(stretch.first)

    def placement(self, after: int) -> bytes:
        if after == 0:
            return self._start
        stretch = self._stretch_from(after)
        return stretch.smaller + stretch.leg.placement(stretch.first) + stretch.larger

    def locate(self, placement: bytes) -> int | None:
        """Counts from the tower that the smaller disks form before or after the crossing."""
        way = self._way
        if not way.crossing:
            return self._if_shown(placement, 0)
        disk = way.crossing[0].leg.smallest
        peg = placement[disk - 1]
        smaller = placement[: disk - 1]
        if peg == self._start[disk - 1]:
            after = way.gather.total_moves - way.gather.distance_from(smaller)
        elif peg == self._goal[disk - 1]:
            after = self.total_moves - way.scatter.total_moves + way.scatter.distance_from(smaller)
        else:
            after = way.gather.total_moves + 1 + way.gather.distance_from(smaller)
        return self._if_shown(placement, after)

    def stretches(self, first: int, last: int) -> Iterator[Stretch]:
        while first <= last:
            stretch = self._stretch_from(first)
            moves = min(stretch.moves, last - first + 1)
            yield stretch._replace(last=stretch.first + moves - 1)
            first += moves
