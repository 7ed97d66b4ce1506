"""A solution as a tree of parts, and the walk down that tree.

A part is a single move, or a few smaller parts in a row. The same part comes up again and again,
on other pegs and with other disks, so each is stored once, in terms of its own pegs and disks.
That makes the tree of 2^64 moves a graph of a few hundred parts.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from hanoi_core.values import new_tuple
from hanoi_support.caches import KIB, cached

SAME_PEGS = bytes(range(256))
_TOWERS = [bytearray([peg]) for peg in range(16)]


class Part(NamedTuple):
    """Some consecutive moves of `disks` disks, which end as a tower on the peg `target`.

    Only a part that ends the whole solution may leave its disks scattered. Its target is 0.
    Parts with the same `shape` make the same moves; None is a shape that other puzzles lack.
    `shift` and `pegs` fit the part into its parent: its disk d is the parent's disk `shift + d`,
    and its peg p is the parent's peg `pegs[p]`.
    """

    total_moves: int
    disks: int
    target: int
    children: tuple["Part", ...] = ()
    shape: Hashable = None
    shift: int = 0
    pegs: bytes = SAME_PEGS

    @property
    def identity(self) -> int:
        """A key that is the same for a part however it is fitted, as it keeps its children."""
        return id(self.children)

    def fitted(self, shift: int, pegs: bytes) -> "Part":
        """Returns the same part, as it fits into another parent."""
        total_moves, disks, target, children, shape, _, _ = self
        return new_tuple(Part, (total_moves, disks, target, children, shape, shift, pegs))

    def end_on(self, board: bytearray, shift: int, pegs: bytes) -> None:
        """Puts the part's disks where they are once it is over."""
        board[shift : shift + self.disks] = _TOWERS[pegs[self.target]] * self.disks

    def __repr__(self) -> str:
        """Is short, where a tuple's own would spell out the whole tree."""
        return f"<a part of {self.disks} disks>"


# A part, with the shift and the pegs that fit it into the whole solution.
Placed = tuple[Part, int, bytes]

NO_MOVES = Part(0, 0, 1)
ONE_MOVE = Part(1, 1, 2, shape="one move")  # It goes from its peg 1 to its peg 2.


@cached(256 * KIB)
def renaming(*pegs: int) -> bytes:
    """Returns the `pegs` of a part whose pegs 1, 2, 3, ... are these pegs of its parent."""
    return bytes.maketrans(SAME_PEGS[1 : len(pegs) + 1], bytes(pegs))


def joined(children: Sequence[Part], disks: int, target: int, shape: Hashable = None) -> Part:
    total_moves = sum([child.total_moves for child in children])
    return Part(total_moves, disks, target, tuple(children), shape)


def find_move(part: Part, k: int, board: bytearray | None = None) -> tuple[int, int, int]:
    """Returns the disk, source and target of move k. It plays the moves before k on `board`."""
    shift, pegs = part.shift, part.pegs
    while children := part.children:
        for part in children:
            moves = part.total_moves
            if k <= moves:
                break
            k -= moves
            if board:  # This is `end_on`, whose call would double the time.
                begin = shift + part.shift
                peg = pegs[part.pegs[part.target]]
                disks = part.disks
                if disks == 1:
                    board[begin] = peg
                else:
                    board[begin : begin + disks] = _TOWERS[peg] * disks
        if part.pegs is not SAME_PEGS:
            shift += part.shift
            pegs = part.pegs.translate(pegs)
    return shift + 1, pegs[1], pegs[2]


def cover(root: Part, first: int, last: int, most_moves: int) -> Iterator[Placed]:
    """Yields the largest parts that make up moves `first` to `last`, none over `most_moves` long.

    A single move is never too long.
    """
    # Each pending part comes with the shift and the pegs of its parent. The next part is last.
    pending = [(root, 0, SAME_PEGS)]
    to_skip = first - 1
    wanted = last - first + 1
    while wanted:
        part, shift, pegs = pending.pop()
        if to_skip >= part.total_moves:
            to_skip -= part.total_moves
            continue
        if part.pegs is not SAME_PEGS:
            shift += part.shift
            pegs = part.pegs.translate(pegs)
        if part.children and (to_skip or part.total_moves > min(wanted, most_moves)):
            pending += [(child, shift, pegs) for child in reversed(part.children)]
        else:
            yield part, shift, pegs
            wanted -= part.total_moves
