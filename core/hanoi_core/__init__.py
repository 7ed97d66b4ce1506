"""The Tower of Hanoi, entered at any move. Start reading at `formula.py`."""

from hanoi_core.array_types import Columns
from hanoi_core.errors import HanoiError, InvalidInputError, OutOfRangeError
from hanoi_core.local import solve
from hanoi_core.position import Position, PositionLike
from hanoi_core.replay import verify
from hanoi_core.solution import Solution
from hanoi_core.values import Block, Move, Step
from hanoi_core.verdict import IllegalMove, Verdict

__all__ = [
    "Block",
    "Columns",
    "HanoiError",
    "IllegalMove",
    "InvalidInputError",
    "Move",
    "OutOfRangeError",
    "Position",
    "PositionLike",
    "Solution",
    "Step",
    "Verdict",
    "solve",
    "verify",
]
