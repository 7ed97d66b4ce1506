"""The one interface to a solution, local or remote."""

from collections.abc import Iterable
from typing import Any, Protocol, TypeVar, runtime_checkable

from hanoi_core.arrays import Array, Columns
from hanoi_core.board_members import BoardMembers
from hanoi_core.caches import lazy
from hanoi_core.numbering import Numbering
from hanoi_core.position import placement_of
from hanoi_core.solution_like import SolutionLike

T = TypeVar("T")


class _Default(lazy[T]):
    """A subclass may still have an attribute, or a dataclass field, of the same name."""

    def __get__(self, instance: Any, owner: type[Any] | None = None) -> Any:
        if instance is None:
            raise AttributeError(self.name)
        return super().__get__(instance, owner)


class _ByReleasedMembers(type(Protocol)):  # type: ignore[misc]
    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Solution:
            return isinstance(instance, SolutionLike)
        return bool(super().__instancecheck__(instance))


@runtime_checkable
class Solution(SolutionLike, BoardMembers, Protocol, metaclass=_ByReleasedMembers):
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
        from hanoi_core.arrays.checks import number_column
        from hanoi_core.arrays.columns import move_columns

        number = number_column(numbers, Numbering(self.start.disks, self.total_moves))
        return move_columns(number, self.moves_at(number.tolist()))

    def placements_at(self, numbers: Iterable[int]) -> Array:
        """A uint8 array with a row for each number: the placement after that many moves."""
        from hanoi_core.arrays.checks import after_column
        from hanoi_core.arrays.placements import placements_one_by_one

        disks = self.start.disks
        after = after_column(numbers, Numbering(disks, self.total_moves))
        return placements_one_by_one(after, disks, lambda k: placement_of(self.position(k)))
