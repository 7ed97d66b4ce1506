"""The shortest way between any two boards on three pegs.

Disks larger than the largest misplaced one never move. The smaller ones gather into a tower,
the largest misplaced disk crosses, and the tower scatters to the goal. That disk may go straight
to its peg, or by way of the third peg; the shorter way wins, and a tie goes to the straight one.
"""

from bisect import bisect_left
from collections.abc import Iterator

from hanoi_core.arrays import BestMove
from hanoi_core.formula import disk_of
from hanoi_core.leg import Leg, Stretch
from hanoi_core.position import largest_misplaced
from hanoi_core.solvers.classic import Legs


def _third(one: int, other: int) -> int:
    return 6 - one - other


def best_to_tower(board: bytes, peg: int) -> BestMove:
    """What `_Gathering` would give first, in one walk: the smallest misplaced disk moves."""
    distance = 0
    for here in reversed(board):
        distance += distance
        if here != peg:
            distance += 1
            source, target, peg = here, peg, 6 - here - peg
    if not distance:
        return 0, 0, 0, 0
    return distance, disk_of(distance), source, target


class _Gathering:
    """The shortest way from a board to a tower on `peg`.

    Each disk d that is out of place, smallest first, costs 2^(d-1) moves: the second half of a
    leg of d disks. So the bits of `total_moves` say where every leg starts, and no offset is kept.
    """

    def __init__(self, board: bytes, peg: int) -> None:
        self._board = board
        self._wanted = bytearray(len(board))
        bits = ["0"]
        for index in reversed(range(len(board))):
            self._wanted[index] = peg
            bits.append("0" if board[index] == peg else "1")
            if board[index] != peg:
                peg = _third(board[index], peg)
        self.total_moves = int("".join(bits), 2)

    def find(self, k: int) -> tuple[Leg, int]:
        """The leg that holds move k, and the move's number within that leg."""
        disks = bisect_left(range(len(self._board)), k, key=self._moves_to_gather)
        source, target = self._board[disks - 1], self._wanted[disks - 1]
        leg = Leg(1, disks, source, target, _third(source, target))
        return leg, leg.total_moves - (self._moves_to_gather(disks) - k)

    def _moves_to_gather(self, disks: int) -> int:
        return self.total_moves & ((1 << disks) - 1)


class AnyToAny(Legs):
    """Built in O(n) steps; then any move costs O(log n) operations on its number."""

    def __init__(self, start: bytes, goal: bytes) -> None:
        self._start, self._goal = start, goal
        largest = largest_misplaced(start, goal)
        plans = [self._plan(largest, *way) for way in self._ways(largest)]
        self.total_moves, self._gather, self._crossing, self._scatter = min(
            plans, key=lambda plan: plan[0]
        )

    def _ways(self, disk: int) -> list[tuple[int, int, list[Stretch]]]:
        """Each way across for `disk`: where the smaller disks wait before and after, and how."""
        if disk == 0:
            return [(1, 1, [])]
        source, target = self._start[disk - 1], self._goal[disk - 1]
        third, settled = _third(source, target), self._goal[disk:]

        def crosses(here: int, there: int) -> Stretch:
            aside = _third(here, there)
            tower = bytes([aside]) * (disk - 1)
            return Stretch(Leg(disk, 1, here, there, aside), 1, 1, tower, settled)

        back = Leg(1, disk - 1, target, source, third)
        tower_back = Stretch(back, 1, back.total_moves, b"", bytes([third]) + settled)
        return [
            (third, third, [crosses(source, target)]),
            (target, source, [crosses(source, third), tower_back, crosses(third, target)]),
        ]

    def _plan(
        self, disk: int, before: int, after: int, crossing: list[Stretch]
    ) -> tuple[int, _Gathering, list[Stretch], _Gathering]:
        smaller = max(disk - 1, 0)
        gather = _Gathering(self._start[:smaller], before)
        scatter = _Gathering(self._goal[:smaller], after)
        total = gather.total_moves + sum(part.last for part in crossing) + scatter.total_moves
        return total, gather, crossing, scatter

    def _stretch_from(self, k: int) -> Stretch:
        if k <= self._gather.total_moves:
            leg, first = self._gather.find(k)
            return Stretch(leg, first, leg.total_moves, b"", self._start[leg.disks :])
        first = k - self._gather.total_moves
        for stretch in self._crossing:
            if first <= stretch.last:
                return stretch._replace(first=first)
            first -= stretch.last
        # Scattering is a gathering played backwards, so it uses the first half of each leg.
        leg, from_end = self._scatter.find(self.total_moves + 1 - k)
        leg = leg._replace(source=leg.target, target=leg.source)
        first, middle = leg.total_moves + 1 - from_end, 1 << (leg.disks - 1)
        return Stretch(leg, first, middle, b"", self._goal[leg.disks :])

    def move(self, k: int) -> tuple[int, int, int]:
        stretch = self._stretch_from(k)
        return stretch.leg.move(stretch.first)

    def placement(self, after: int) -> bytes:
        if after == 0:
            return self._start
        stretch = self._stretch_from(after)
        return stretch.smaller + stretch.leg.placement(stretch.first) + stretch.larger

    def stretches(self, first: int, last: int) -> Iterator[Stretch]:
        while first <= last:
            stretch = self._stretch_from(first)
            end = min(stretch.last, stretch.first + last - first)
            yield stretch._replace(last=end)
            first += end - stretch.first + 1
