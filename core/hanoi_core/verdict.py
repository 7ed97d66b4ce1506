"""What `verify` says of a list of moves."""

from dataclasses import dataclass, field

from hanoi_core.position import Position


@dataclass(frozen=True, slots=True)
class IllegalMove:
    """`reason` is "empty peg", "larger on smaller", "same peg", "not the top disk",
    "no such peg" or "not allowed". `line` is None unless the moves came from a text file."""

    number: int
    line: int | None
    reason: str
    detail: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """`position` is the board after the legal moves. `first_wasted` is the first move that
    came no closer to the goal; it and `moves_to_goal` are None where that is not known.
    `notes` tell people how a text was read."""

    solved: bool
    optimal: bool
    legal_moves: int
    illegal: IllegalMove | None
    first_wasted: int | None
    moves_to_goal: int | None
    position: Position
    notes: tuple[str, ...] = field(default=(), compare=False)

    def __bool__(self) -> bool:
        """Is true only if the list solved the puzzle, so that `if verify(...)` is safe."""
        return self.solved
