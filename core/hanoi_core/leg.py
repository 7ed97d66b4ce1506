"""A leg: a transfer on three pegs, by the formula. A transfer takes a tower to another peg."""

from collections.abc import Iterator
from typing import NamedTuple

from hanoi_core.caches import MIB, cached
from hanoi_core.formula import disk_of, pegs_of, placement_after
from hanoi_core.packing import Pattern, Piece, pack_disk, pack_move, relabelling

_PATTERN_DISKS = 18  # 256 KiB a pattern: long enough to copy at full speed, and fits in cache


class Leg(NamedTuple):
    smallest: int
    disks: int
    source: int
    target: int
    spare: int

    @property
    def total_moves(self) -> int:
        return (1 << self.disks) - 1

    def move(self, k: int) -> tuple[int, int, int]:
        smallest, disks, source, target, spare = self
        return smallest - 1 + disk_of(k), *pegs_of(k, disks, source, target, spare)

    def placement(self, after: int) -> bytes:
        return placement_after(after, self.disks, self.source, self.target, self.spare)

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        """Slices of cached patterns, with one computed move at each seam.

        Between two multiples of 2^m, the m smallest disks make one whole transfer.
        """
        m = min(self.disks, _PATTERN_DISKS, (last - first + 1).bit_length())
        period = 1 << m
        ruler = _ruler(self.smallest, m) if with_disks else None
        all_pegs = self.source + self.target + self.spare
        k = first
        while k <= last:
            offset = k & (period - 1)
            if offset == 0:
                disk, source, target = self.move(k)
                yield pack_move(source, target), pack_disk(disk) if with_disks else b""
                k += 1
            else:
                # The small tower goes where its largest disk does, in its middle move.
                _, source, target = self.move(k - offset + period // 2)
                pattern = _pattern(m, source, target, all_pegs - source - target)
                begin, end = offset - 1, min(period - 1, offset + last - k)
                yield pattern.part(begin, end), ruler.part(2 * begin, 2 * end) if ruler else b""
                k += end - begin

    def stretches(self) -> list["Stretch"]:
        return [Stretch(self, 1, self.total_moves)]


class Stretch(NamedTuple):
    """A route goes on with moves `first` to `last` of `leg`, with the other disks at rest."""

    leg: Leg
    first: int
    last: int
    smaller: bytes = b""
    larger: bytes = b""


@cached(4 * MIB)
def _pattern(disks: int, source: int, target: int, spare: int) -> Pattern:
    """A whole transfer, packed. Each further disk doubles it."""
    to_spare = relabelling((source, target, spare), (source, spare, target))
    from_spare = relabelling((source, target, spare), (spare, target, source))
    packed = b""
    for _ in range(disks):
        packed = pack_move(source, target).join(
            (packed.translate(to_spare), packed.translate(from_spare))
        )
    return Pattern(packed)


@cached(3 * MIB)  # shared, or each stalled stream would hold its own
def _ruler(smallest: int, disks: int) -> Pattern:
    """The disk column of a whole transfer: 1 2 1 3 1 2 1."""
    column = b""
    for disk in range(smallest, smallest + disks):
        column = pack_disk(disk).join((column, column))
    return Pattern(column)
