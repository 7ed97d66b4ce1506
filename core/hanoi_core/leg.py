"""A leg: a transfer on three pegs, by the formula. A transfer takes a tower to another peg."""

from typing import NamedTuple

from hanoi_core.formula import disk_of, pegs_of, placement_after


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


class Stretch(NamedTuple):
    """A solution goes on with moves `first` to `last` of `leg`, with the other disks at rest."""

    leg: Leg
    first: int
    last: int
    smaller: bytes = b""
    larger: bytes = b""
