"""All that needs NumPy, which is slow to import: import these modules only on first use.

They take and give plain values, and know nothing of puzzles or solutions.
"""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
else:
    Array = Any

Columns: TypeAlias = dict[str, Array]  # each has one entry a move, or a board

# The distance to the goal, and the disk, source and target of the first move; all 0 at the goal.
BestMove: TypeAlias = tuple[int, int, int, int]
