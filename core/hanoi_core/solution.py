"""The one interface to a solution, local or remote."""

from collections.abc import Generator, Iterable, Iterator
from functools import cached_property
from typing import Any, Protocol, TypeVar, runtime_checkable

from hanoi_core.numbering import Numbering
from hanoi_core.position import Position, PositionLike
from hanoi_core.values import Block, Columns, Move, Step

T = TypeVar("T")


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
        """True on three and four pegs; on more, the solution is presumed shortest."""

    def move(self, number: int) -> Move: ...

    def moves_at(self, numbers: Iterable[int]) -> list[Move]: ...

    def position(self, after: int) -> Position:
        """The board after that many moves; 0 is the start."""

    def locate(self, position: PositionLike) -> int | None:
        """After how many moves the solution shows this board, if it ever does."""

    def moves_to_goal(self, position: PositionLike) -> int | None:
        """The fewest moves from any legal board to the goal; None on more than three pegs."""

    def moves(self, first: int = 1, last: int | None = None) -> Generator[Move, None, None]: ...

    def steps(self, first: int = 1, last: int | None = None) -> Generator[Step, None, None]: ...

    def blocks(
        self, first: int = 1, last: int | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        """Packed moves: the fastest way to read many."""

    def __iter__(self) -> Iterator[Move]:
        return self.moves()


class _Default(cached_property[T]):
    """A subclass may still have an attribute, or a dataclass field, of the same name."""

    def __get__(self, instance: Any, owner: type[Any] | None = None) -> Any:
        if instance is None:
            raise AttributeError(self.attrname)
        return super().__get__(instance, owner)


class _ByReleasedMembers(type(Protocol)):  # type: ignore[misc]
    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Solution:
            return isinstance(instance, SolutionLike)
        return bool(super().__instancecheck__(instance))


@runtime_checkable
class Solution(SolutionLike, Protocol, metaclass=_ByReleasedMembers):
    """What `solve` returns. New members go here, each with a default made of the older ones."""

    @_Default
    def disks(self) -> int:
        return self.start.disks

    @_Default
    def pegs(self) -> int:
        return self.start.pegs

    @_Default
    def rules(self) -> str:
        """As `solve` takes them."""
        return "classic"

    def columns_at(self, numbers: Iterable[int]) -> Columns:
        """`moves_at` as NumPy arrays, in the order asked."""
        from hanoi_core.columns import move_columns, number_column

        number = number_column(numbers, Numbering(self.start.disks, self.total_moves))
        return move_columns(number, self.moves_at(number.tolist()))

    def shards(self, count: int, first: int = 1, last: int | None = None) -> list[tuple[int, int]]:
        """A range as `count` ranges in order, each `(first, last)`. Some may be empty."""
        return Numbering(self.start.disks, self.total_moves).shards(count, first, last)
