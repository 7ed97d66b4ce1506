"""The solver for any tree of parts."""

from collections.abc import Callable, Hashable, Iterator

from hanoi_core.array_types import Array, Columns
from hanoi_core.blocks import Piece
from hanoi_core.packed import disk_bytes, move_byte
from hanoi_core.solvers.counting import count_parts
from hanoi_core.solvers.parts import Part, cover, find_move
from hanoi_core.solvers.patterns import disks_pattern, moves_pattern
from hanoi_core.solvers.solver import Solver
from hanoi_core.values import Counts

_PATTERN_MOVES = 1 << 18


class Tree(Solver):
    """A subclass builds the tree, and says how to locate a board.

    `name` is the key of the tree's cached tables. Trees with other moves must have other names.
    """

    def __init__(self, root: Part, start: bytes, name: Hashable) -> None:
        self._root = root
        self._start = start
        self._name = name
        self.total_moves = root.total_moves

    def move(self, k: int) -> tuple[int, int, int]:
        return find_move(self._root, k)

    def placement(self, after: int) -> bytes:
        return placement_in(self._root, self._start, after)

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        for part, shift, pegs in cover(self._root, first, last, _PATTERN_MOVES):
            if part.children:
                yield moves_pattern(part, pegs), disks_pattern(part, shift) if with_disks else b""
            else:
                yield move_byte(pegs[1], pegs[2]), disk_bytes(shift + 1) if with_disks else b""

    def counts(self, first: int, last: int, check: Callable[[], None]) -> Counts:
        return count_parts(cover(self._root, first, last, self.total_moves), check)

    def columns(self, number: Array) -> Columns:
        from hanoi_core.arrays.tree import tree_columns
        from hanoi_core.solvers.stages import stages_for

        if stages := stages_for(self._root, self._name, number, start=b""):
            return tree_columns(number, stages)
        return super().columns(number)

    def placements(self, after: Array) -> Array:
        from hanoi_core.arrays.tree import tree_placements
        from hanoi_core.solvers.stages import stages_for

        if stages := stages_for(self._root, self._name, after, self._start):
            return tree_placements(after, self._start, stages)
        return super().placements(after)


def placement_in(root: Part, start: bytes, after: int) -> bytes:
    """Returns the board after that many moves of a tree."""
    board = bytearray(start)
    if after:
        disk, _, target = find_move(root, after, board)
        board[disk - 1] = target
    return bytes(board)
