"""The types of NumPy's arrays, which can be named without loading NumPy."""

from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
else:
    Array = Any

Columns: TypeAlias = dict[str, Array]  # Each column has one entry a move, or a board.
IntOrArray = TypeVar("IntOrArray", int, Array)
