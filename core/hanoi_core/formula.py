"""The bit formula. Everything else in the project is built on these functions.

The textbook solver is recursive:

    def transfer(n, source, target, spare):
        if n:
            yield from transfer(n - 1, source, spare, target)
            yield n, source, target
            yield from transfer(n - 1, spare, target, source)

Its k-th move, and the board after it, depend only on the bits of k.
docs/how-it-works.md has the derivation.
"""


def disk_of(k: int) -> int:
    """Returns the disk of move k, which is one more than the number of trailing zeros.

    >>> [disk_of(k) for k in range(1, 8)]
    [1, 2, 1, 3, 1, 2, 1]
    """
    return (k & -k).bit_length()


def pegs_of(k: int, disks: int, source: int, target: int, spare: int) -> tuple[int, int]:
    """Returns the pegs that move k goes from and to. It takes a few operations on k.

    In 64-bit arithmetic the `+ 1` wraps at every k = 2^64 - 2^j, so a port must
    write `((k | (k - 1)) % 3 + 1) % 3`.

    >>> [pegs_of(k, 2, source=1, target=3, spare=2) for k in range(1, 4)]
    [(1, 2), (1, 3), (2, 3)]
    """
    pegs = peg_order(disks, source, target, spare)
    return pegs[(k & (k - 1)) % 3], pegs[((k | (k - 1)) + 1) % 3]


def peg_order(disks: int, source: int, target: int, spare: int) -> tuple[int, int, int]:
    """Returns the pegs that 0, 1 and 2 stand for: an odd tower ends on 2, and an even one on 1."""
    return (source, spare, target) if disks % 2 else (source, target, spare)


def placement_after(k: int, disks: int, source: int, target: int, spare: int) -> bytes:
    """Returns the peg of each disk after k moves, smallest disk first. It takes one step a disk.

    >>> list(placement_after(4, 3, source=1, target=3, spare=2))
    [2, 2, 3]
    """
    largest_first = bytearray()
    for bit in f"{k:0{disks}b}"[:disks]:
        if bit == "0":  # The disk has not moved yet: the smaller ones are getting out of its way.
            largest_first.append(source)
            target, spare = spare, target
        else:  # The disk has moved: the smaller ones are following it.
            largest_first.append(target)
            source, spare = spare, source
    return bytes(reversed(largest_first))
