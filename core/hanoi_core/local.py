"""The solution that is computed in this process."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

from hanoi_core.arrays import Array, Columns
from hanoi_core.caches import lazy
from hanoi_core.leg import Leg, Stretch
from hanoi_core.numbering import Numbering
from hanoi_core.packing import Piece, join_pieces, unpack_moves, unpack_steps
from hanoi_core.position import Position, PositionLike
from hanoi_core.puzzle import Puzzle, make_puzzle
from hanoi_core.routes import Route
from hanoi_core.routes.any_to_any import AnyToAny
from hanoi_core.solution import Solution
from hanoi_core.values import Block, Move, Step
from hanoi_core.words import counted

_BLOCK_MOVES = 1 << 18
_UNPACKED_MOVES = 1 << 12  # small, so that the first move of `moves()` comes at once


def solve(
    disks: int,
    *,
    pegs: int = 3,
    source: int | None = None,
    target: int | None = None,
    start: PositionLike | None = None,
    goal: PositionLike | None = None,
    rules: str = "classic",
) -> Solution:
    """The shortest solution, by default of a tower from peg 1 to the last peg. O(disks).

    Where `source` is the last peg, the default target is peg 1. `start` and `goal` may be any
    boards, and `rules` may be "cyclic", "adjacent" or the allowed moves, such as "AB,BC,CA,AC".
    On more than three pegs those need a search, which reaches only a few disks.

    >>> solve(64).move(2**63)
    Move(number=9223372036854775808, disk=64, source=1, target=3)
    """
    return LocalSolution(make_puzzle(disks, pegs, source, target, start, goal, rules))


@dataclass(frozen=True, repr=False)
class LocalSolution(Solution):
    puzzle: Puzzle

    @lazy
    def _route(self) -> Route:
        return self.puzzle.rules.route(self.puzzle.start, self.puzzle.goal)

    @lazy
    def numbering(self) -> Numbering:
        return Numbering(self.puzzle.disks, self._route.total_moves)

    @lazy
    def disks(self) -> int:
        return self.puzzle.disks  # the default would build a whole board

    @lazy
    def pegs(self) -> int:
        return self.puzzle.pegs

    @lazy
    def rules(self) -> str:
        return self.puzzle.rules.name

    @property
    def total_moves(self) -> int:
        return self.numbering.total_moves

    @property
    def start(self) -> Position:
        return self.puzzle.position(self.puzzle.start)

    @property
    def goal(self) -> Position:
        return self.puzzle.position(self.puzzle.goal)

    @property
    def proven_shortest(self) -> bool:
        return self.pegs <= 4 or self.puzzle.is_searched

    def move(self, number: int) -> Move:
        number = self.numbering.move(number)
        return Move(number, *self._route.move(number))

    def moves_at(self, numbers: Iterable[int]) -> list[Move]:
        return [Move(k, *self._route.move(k)) for k in self.numbering.moves(numbers)]

    def columns_at(self, numbers: Iterable[int]) -> Columns:
        from hanoi_core.arrays.checks import number_column
        from hanoi_core.arrays.columns import formula_columns

        if not self.puzzle.is_vectorised:
            return super().columns_at(numbers)
        return formula_columns(number_column(numbers, self.numbering), self._stretches())

    def placements_at(self, numbers: Iterable[int]) -> Array:
        from hanoi_core.arrays.checks import after_column
        from hanoi_core.arrays.placements import formula_placements, placements_one_by_one

        after = after_column(numbers, self.numbering)
        if not self.puzzle.is_vectorised:
            return placements_one_by_one(after, self.disks, self._route.placement)
        return formula_placements(after, self.puzzle.start, self._stretches())

    def _stretches(self) -> list[Stretch]:
        assert isinstance(self._route, Leg | AnyToAny)
        return self._route.stretches()

    def position(self, after: int) -> Position:
        return self.puzzle.position(self._route.placement(self.numbering.position(after)))

    def locate(self, position: PositionLike) -> int | None:
        placement, route = self.puzzle.placement(position), self._route
        after = self.puzzle.rules.candidate(route, placement)
        is_shown = 0 <= after <= self.total_moves and route.placement(after) == placement
        return after if is_shown else None

    def moves_to_goal(self, position: PositionLike) -> int | None:
        return self.puzzle.distance(self.puzzle.placement(position))

    def moves(self, first: int = 1, last: int | None = None) -> Generator[Move, None, None]:
        return unpack_moves(self.sized_blocks(first, last, True, _UNPACKED_MOVES))

    def steps(self, first: int = 1, last: int | None = None) -> Generator[Step, None, None]:
        first, last = self.numbering.range(first, last)
        blocks = self.sized_blocks(first, last, True, _UNPACKED_MOVES)
        return unpack_steps(blocks, self.position(first - 1))

    def blocks(
        self, first: int = 1, last: int | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        return self.sized_blocks(first, last, with_disks, _BLOCK_MOVES)

    def sized_blocks(
        self, first: int, last: int | None, with_disks: bool, size: int
    ) -> Generator[Block, None, None]:
        first, last = self.numbering.range(first, last)
        return join_pieces(self.pieces(first, last, with_disks), first, size)

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        """A range that is already checked, as the route makes it."""
        return self._route.pieces(first, last, with_disks)

    def __repr__(self) -> str:
        return f"<{counted(self.puzzle.disks, 'disk')} in {counted(self.total_moves, 'move')}>"
