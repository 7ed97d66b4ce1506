"""The Tower of Hanoi, entered at any move. Start reading at `formula.py`."""

from hanoi_core.errors import HanoiError, InvalidInputError, OutOfRangeError
from hanoi_core.local import solve
from hanoi_core.position import Position
from hanoi_core.solution import Solution
from hanoi_core.values import Block, Move, Step
from hanoi_core.verdict import Verdict, verify

__all__ = [
    "Block",
    "HanoiError",
    "InvalidInputError",
    "Move",
    "OutOfRangeError",
    "Position",
    "Solution",
    "Step",
    "Verdict",
    "solve",
    "verify",
]
