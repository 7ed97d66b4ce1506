"""Small tables of the formula's answers, which are quicker to look up than to work out again.

Every entry comes from `formula.py`. Single look-ups and whole arrays use the same tables.

Moves: the pegs of move k depend only on whether its disk is odd, and on k % 3. So a leg has only
six different pairs of pegs.

Boards: after move k, disk d has made (k + 2^(d-1)) >> d moves, each of 2^d pegs round the circle.
As 256 % 3 is 1, the pegs of eight disks depend only on their own byte of k, and on the higher
bytes modulo 3. So one look-up places eight disks. Its index, the *entry*, is
`higher bytes % 3 * 256 + byte`.
"""

from hanoi_core.formula import pegs_of, placement_after
from hanoi_core.rules import PegPair
from hanoi_support.caches import KIB, cached

PegOrder = tuple[int, int, int]  # It is what `formula.peg_order` returns.

ENTRIES = 3 * 256
# What each entry adds to the next lower byte, to make that byte's entry.
CARRIES = [entry % 3 * 256 for entry in range(ENTRIES)]

# These moves stand for the six: their disks are even and then odd, and k % 3 is 0, 1 and 2.
_EXAMPLES = (6, 10, 2), (3, 1, 5)
# Ten bits hold any entry. The number is even, so the pegs of its tower are in the formula's order.
_TALL_ENOUGH = 10


@cached(16 * KIB)
def six_moves(order: PegOrder) -> list[list[PegPair]]:
    """Returns the pegs of move k, as `six_moves(order)[disk % 2][k % 3]`."""
    return [[pegs_of(k, _TALL_ENOUGH, *order) for k in examples] for examples in _EXAMPLES]


@cached(256 * KIB)
def eight_disks(order: PegOrder) -> list[bytes]:
    """Returns the pegs of eight disks for each entry, smallest disk first."""
    return [placement_after(entry, _TALL_ENOUGH, *order)[:8] for entry in range(ENTRIES)]


@cached(512 * KIB)
def bytes_of_eight_disks(order: PegOrder) -> dict[int, dict[bytes, int]]:
    """Returns the reverse of `eight_disks`: for each carry, the byte that gives these pegs."""
    pegs = eight_disks(order)
    return {carry: {pegs[carry + byte]: byte for byte in range(256)} for carry in set(CARRIES)}
