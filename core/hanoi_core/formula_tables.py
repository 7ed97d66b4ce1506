"""Small tables of the formula's answers, which are quicker to look up than to work out again.

They are filled from `formula.py`. Single look-ups and whole arrays use the same tables.

Moves: the pegs of move k depend only on whether its disk is odd, and on k % 3. So a leg has only
six different pairs of pegs.

Boards: put the three pegs round a circle. Each move of disk d takes it 2^d pegs onward, and after
move k it has moved (k + 2^(d-1)) >> d times. As 256 % 3 is 1, the pegs of eight disks depend only
on their own byte of k, and on the higher bytes modulo 3. So we read k from its highest byte down,
passing the remainder on as in long division, and one look-up places eight disks.

The index of that look-up is called an *entry*. It is `carry + byte`, where the *carry* is 256 times
the remainder of the higher bytes.
"""

from hanoi_core.formula import pegs_of, placement_after
from hanoi_core.rules import PegPair
from hanoi_support.caches import KIB, cached

PegOrder = tuple[int, int, int]  # It is what `formula.peg_order` returns.

ENTRIES = 3 * 256
# Each entry gives the carry for the next lower byte: 0, 256 or 512.
CARRIES = [entry % 3 * 256 for entry in range(ENTRIES)]

# These moves stand for the six: their disks are even and then odd, and k % 3 is 0, 1 and 2.
_EXAMPLES = (6, 10, 2), (3, 1, 5)
# A tower of ten disks has more moves than there are entries. With an even number of disks,
# `peg_order` leaves the pegs in the order in which they are given.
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
