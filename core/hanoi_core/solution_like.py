"""The members that any solution has, users' own objects included."""

from collections.abc import Generator, Iterable, Iterator
from typing import Protocol, runtime_checkable

from hanoi_core.position import Position, PositionLike
from hanoi_core.values import Block, Move, Step


@runtime_checkable
class SolutionLike(Protocol):
    """A lazy sequence of moves, numbered from 1. It has no `len()`, which ends at 2^63.

    No call visits the moves before the ones that it returns. Ranges include `last`, which
    defaults to the last move. Bad arguments raise at the call, not at the first `next()`.

    Users' own objects have these members and no others, so this list never grows.
    """

    @property
    def total_moves(self) -> int: ...

    @property
    def start(self) -> Position: ...

    @property
    def goal(self) -> Position: ...

    @property
    def proven_shortest(self) -> bool:
        """False only between towers on five pegs or more, where it is presumed shortest."""

    def move(self, number: int) -> Move: ...

    def moves_at(self, numbers: Iterable[int]) -> list[Move]: ...

    def position(self, after: int) -> Position:
        """The board after that many moves; 0 is the start."""

    def locate(self, position: PositionLike) -> int | None:
        """After how many moves the solution shows this board, if it ever does."""

    def moves_to_goal(self, position: PositionLike) -> int | None:
        """The fewest moves from any legal board to the goal; None where that is not known."""

    def moves(self, first: int = 1, last: int | None = None) -> Generator[Move, None, None]: ...

    def steps(self, first: int = 1, last: int | None = None) -> Generator[Step, None, None]: ...

    def blocks(
        self, first: int = 1, last: int | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        """Packed moves: the fastest way to read many."""

    def __iter__(self) -> Iterator[Move]:
        return self.moves()
