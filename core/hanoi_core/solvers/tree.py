"""The solver for any tree of parts. Ranges are copied from the packed moves of short parts."""

from collections.abc import Hashable, Iterator

from hanoi_core.blocks import Pattern, Piece
from hanoi_core.packed import disk_bytes, move_byte, relabelling
from hanoi_core.solvers.parts import SAME_PEGS, Part, cover, find_move
from hanoi_core.solvers.solver import Solver
from hanoi_support.caches import MIB, Cache

_PATTERN_MOVES = 1 << 18
_patterns = Cache[Hashable, Pattern](32 * MIB)  # holds the long ones of all 17 rules


class Tree(Solver):
    """`name` tells this tree from any that has other moves."""

    def __init__(self, root: Part, start: bytes, name: Hashable) -> None:
        self.root, self._start, self.name = root, start, name
        self.total_moves = root.total_moves

    def move(self, k: int) -> tuple[int, int, int]:
        return find_move(self.root, k)

    def placement(self, after: int) -> bytes:
        board = bytearray(self._start)
        if after:
            disk, _, target = find_move(self.root, after, board)
            board[disk - 1] = target
        return bytes(board)

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        for part, shift, pegs in cover(self.root, first, last, _PATTERN_MOVES):
            if not part.children:
                yield move_byte(pegs[1], pegs[2]), disk_bytes(shift + 1) if with_disks else b""
            else:
                yield pattern_of(part, pegs), pattern_of(part, shift) if with_disks else b""


def pattern_of(part: Part, fit: bytes | int) -> Pattern:
    """A part's packed moves, given its pegs; or its column of disks, given its shift."""
    if part.shape is None:
        return Pattern(_fitted(_build(part, isinstance(fit, int)), fit))
    if pattern := _patterns.get((part.shape, fit)):
        return pattern
    plain = part.shape, 0 if isinstance(fit, int) else SAME_PEGS
    own = _patterns.get(plain) or _patterns.keep(plain, Pattern(_build(part, isinstance(fit, int))))
    return own if fit == plain[1] else _patterns.keep((part.shape, fit), Pattern(_fitted(own, fit)))


def _build(whole: Part, of_disks: bool) -> bytes:
    """In the part's own pegs and disks. A part is joined from its children, so they come first."""
    built = {id(()): disk_bytes(1) if of_disks else move_byte(1, 2)}
    pending = [whole.children]
    while id(whole.children) not in built:
        children = pending[-1]
        if missing := [part.children for part in children if id(part.children) not in built]:
            pending.append(missing[0])
        else:
            built[id(pending.pop())] = b"".join(
                _fitted(built[id(part.children)], part.shift if of_disks else part.pegs)
                for part in children
                if part.total_moves
            )
    return built[id(whole.children)]


def _fitted(column: bytes, fit: bytes | int) -> bytes:
    if fit in (0, SAME_PEGS):
        return column
    if isinstance(fit, bytes):
        return column.translate(relabelling(SAME_PEGS, fit))
    # One long addition raises every disk of the column; none can carry into the next.
    shifts = int.from_bytes(disk_bytes(fit) * (len(column) // 2), "little")
    return (int.from_bytes(column, "little") + shifts).to_bytes(len(column), "little")
