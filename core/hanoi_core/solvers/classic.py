"""The classic rules on three pegs, where every solution is a chain of legs."""

from abc import abstractmethod
from collections.abc import Iterator

from hanoi_core.blocks import Piece
from hanoi_core.leg import Leg, Stretch
from hanoi_core.packed import disk_bytes, move_byte
from hanoi_core.solvers.frame_stewart import transfer
from hanoi_core.solvers.parts import renaming
from hanoi_core.solvers.solver import Solver
from hanoi_core.solvers.tree import pattern_of

_PATTERN_DISKS = 18  # 256 KiB a pattern: long enough to copy at full speed, and fits in cache


class Legs(Solver):
    @abstractmethod
    def stretches(self, first: int, last: int) -> Iterator[Stretch]:
        """The parts of legs that make up a range."""

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        for stretch in self.stretches(first, last):
            yield from _pieces(stretch.leg, stretch.first, stretch.last, with_disks)


class OneLeg(Legs):
    """Tower to tower: the bit formula and nothing else."""

    def __init__(self, leg: Leg) -> None:
        self._leg, self.total_moves = leg, leg.total_moves

    def move(self, k: int) -> tuple[int, int, int]:
        return self._leg.move(k)

    def placement(self, after: int) -> bytes:
        return self._leg.placement(after)

    def stretches(self, first: int, last: int) -> Iterator[Stretch]:
        yield Stretch(self._leg, first, last)


def _pieces(leg: Leg, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
    """Slices of cached patterns, with one computed move at each seam.

    Between two multiples of 2^m, the m smallest disks make one whole transfer.
    """
    m = min(leg.disks, _PATTERN_DISKS, (last - first + 1).bit_length())
    period = 1 << m
    small = transfer(m, 3)
    ruler = pattern_of(small, leg.smallest - 1) if with_disks else None
    all_pegs = leg.source + leg.target + leg.spare
    k = first
    while k <= last:
        offset = k & (period - 1)
        if offset == 0:
            disk, source, target = leg.move(k)
            yield move_byte(source, target), disk_bytes(disk) if with_disks else b""
            k += 1
        else:
            # The small tower goes where its largest disk does, in its middle move.
            _, source, target = leg.move(k - offset + period // 2)
            pattern = pattern_of(small, renaming(source, target, all_pegs - source - target))
            begin, end = offset - 1, min(period - 1, offset + last - k)
            yield pattern.part(begin, end), ruler.part(2 * begin, 2 * end) if ruler else b""
            k += end - begin
