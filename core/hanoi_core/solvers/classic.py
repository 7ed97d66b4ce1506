"""The classic rules on three pegs, where every solution is a chain of legs."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from itertools import islice

from hanoi_core.array_types import Array, Columns
from hanoi_core.blocks import Piece
from hanoi_core.formula import disk_of
from hanoi_core.formula_tables import six_moves
from hanoi_core.leg import Leg, Stretch
from hanoi_core.packed import disk_bytes, move_byte
from hanoi_core.rules import third_peg
from hanoi_core.solvers.counting import count_parts
from hanoi_core.solvers.frame_stewart import transfer
from hanoi_core.solvers.parts import ONE_MOVE, Placed, cover, renaming
from hanoi_core.solvers.patterns import disks_pattern, moves_pattern
from hanoi_core.solvers.solver import Solver
from hanoi_core.values import Counts

_PATTERN_DISKS = 18  # A pattern of 256 KiB is long enough to copy at full speed, and fits in cache.
_SEAM = range(0)
_MOST_STRETCH_BYTES = 1 << 24  # Each stretch holds a board.


class Legs(Solver):
    """A solver whose solution is some stretches of legs, one after another."""

    @abstractmethod
    def stretches(self, first: int, last: int) -> Iterator[Stretch]:
        """Yields the stretches that make up a range."""

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        for stretch in self.stretches(first, last):
            yield from _pieces(stretch, with_disks)

    def counts(self, first: int, last: int, check: Callable[[], None]) -> Counts:
        return count_parts(self._parts(first, last), check)

    def _parts(self, first: int, last: int) -> Iterator[Placed]:
        """Yields a range as parts of a tree. All legs share one tree, so that equal parts merge."""
        tallest = min(len(self.placement(0)), (last - first + 1).bit_length())
        tower = transfer(tallest, 3)
        towers = {tower.disks: tower}
        while tower.children:
            tower = tower.children[0]
            towers[tower.disks] = tower
        for stretch in self.stretches(first, last):
            m = min(stretch.leg.disks, tallest)
            for disk, pegs, moves in _runs(stretch, m):
                if moves is not _SEAM:
                    small = towers[m].fitted(disk - 1, pegs)
                    yield from cover(small, moves.start, moves.stop - 1, small.total_moves)
                else:
                    yield ONE_MOVE, disk - 1, pegs

    def columns(self, number: Array) -> Columns:
        from hanoi_core.arrays.legs import formula_columns

        if stretches := self._stretches_up_to(number):
            return formula_columns(number, stretches)
        return super().columns(number)

    def placements(self, after: Array) -> Array:
        from hanoi_core.arrays.legs import formula_placements

        if stretches := self._stretches_up_to(after):
            return formula_placements(after, self.placement(0), stretches)
        return super().placements(after)

    def _stretches_up_to(self, numbers: Array) -> list[Stretch]:
        """Returns the stretches up to the largest number.

        Returns [] if there are more stretches than numbers, or too many to hold in memory.
        """
        if not self.total_moves:
            return []
        most = min(len(numbers), _MOST_STRETCH_BYTES // len(self.placement(0)))
        largest = int(numbers.max(initial=1))
        stretches = list(islice(self.stretches(1, largest), most + 1))
        return stretches if len(stretches) <= most else []


class OneLeg(Legs):
    """Solves tower to tower, with the bit formula and nothing else."""

    def __init__(self, disks: int, source: int, target: int) -> None:
        self._leg = Leg(1, disks, source, target, third_peg(source, target))
        self._six_moves = six_moves(self._leg.peg_order)
        self.total_moves = self._leg.total_moves

    def move(self, k: int) -> tuple[int, int, int]:
        disk = disk_of(k)
        source, target = self._six_moves[disk % 2][k % 3]
        return disk, source, target

    def placement(self, after: int) -> bytes:
        return self._leg.placement(after)

    def locate(self, placement: bytes) -> int | None:
        return self._leg.locate(placement)

    def stretches(self, first: int, last: int) -> Iterator[Stretch]:
        yield Stretch(self._leg, first, last)


def _runs(stretch: Stretch, m: int) -> Iterator[tuple[int, bytes, range]]:
    """Cuts a stretch at each multiple of 2^m, where a larger disk makes a single move: a *seam*.

    Between two seams, the m smallest disks make one whole transfer. For each seam and transfer,
    this yields its smallest disk and its pegs, and then `_SEAM` or the transfer's wanted moves.
    """
    leg = stretch.leg
    period = 1 << m
    k = stretch.first
    while k <= stretch.last:
        offset = k & (period - 1)
        if offset == 0:
            disk, source, target = leg.move(k)
            yield disk, renaming(source, target), _SEAM
            k += 1
        else:
            # The small tower goes where its largest disk does, in its middle move.
            _, source, target = leg.move(k - offset + period // 2)
            moves = range(offset, min(period, offset + stretch.last - k + 1))
            yield leg.smallest, renaming(source, target, third_peg(source, target)), moves
            k += moves.stop - offset


def _pieces(stretch: Stretch, with_disks: bool) -> Iterator[Piece]:
    """Yields slices of cached patterns, with one computed move at each seam."""
    m = min(stretch.leg.disks, stretch.moves.bit_length(), _PATTERN_DISKS)
    small = transfer(m, 3)
    disks = disks_pattern(small, stretch.leg.smallest - 1) if with_disks else None
    for disk, pegs, moves in _runs(stretch, m):
        if moves is not _SEAM:
            begin, end = moves.start - 1, moves.stop - 1
            packed = moves_pattern(small, pegs).part(begin, end)
            yield packed, disks.part(2 * begin, 2 * end) if disks else b""
        else:
            yield move_byte(pegs[1], pegs[2]), disk_bytes(disk) if with_disks else b""
