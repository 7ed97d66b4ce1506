"""A leg takes a whole tower to another peg, using three pegs. The formula gives its moves."""

from typing import NamedTuple

from hanoi_core.formula import disk_of, peg_order, pegs_of
from hanoi_core.formula_tables import CARRIES, PegOrder, bytes_of_eight_disks, eight_disks


class Leg(NamedTuple):
    """Its tower has `disks` disks, of which `smallest` is on top. Its placements hold no others."""

    smallest: int
    disks: int
    source: int
    target: int
    spare: int

    @property
    def total_moves(self) -> int:
        return (1 << self.disks) - 1

    @property
    def peg_order(self) -> PegOrder:
        return peg_order(self.disks, self.source, self.target, self.spare)

    def move(self, k: int) -> tuple[int, int, int]:
        """Returns the disk, source and target of move k."""
        source, target = pegs_of(k, self.disks, self.source, self.target, self.spare)
        return self.smallest - 1 + disk_of(k), source, target

    def placement(self, after: int) -> bytes:
        """Returns `formula.placement_after`, which it looks up eight disks at a time."""
        table = eight_disks(self.peg_order)
        groups = []
        carry = 0
        for byte in after.to_bytes((self.disks + 7) // 8, "big"):
            groups.append(table[carry + byte])
            carry = CARRIES[carry + byte]
        groups.reverse()
        return b"".join(groups)[: self.disks]

    def locate(self, placement: bytes) -> int | None:
        """Returns after how many moves the leg shows a placement, or None if it never does."""
        table = bytes_of_eight_disks(self.peg_order)
        # The largest group is filled up with larger disks, which never leave the source.
        padded = placement + bytes([self.source]) * 7
        after = bytearray()
        carry = 0
        for begin in reversed(range(0, self.disks, 8)):
            byte = table[carry].get(padded[begin : begin + 8])
            if byte is None:
                return None
            after.append(byte)
            carry = CARRIES[carry + byte]
        return int.from_bytes(after, "big")


class Stretch(NamedTuple):
    """Moves `first` to `last` of a leg, as they occur in a solution.

    Meanwhile the other disks rest. `smaller` and `larger` are their placements.
    """

    leg: Leg
    first: int
    last: int
    smaller: bytes = b""
    larger: bytes = b""

    @property
    def moves(self) -> int:
        return self.last - self.first + 1
