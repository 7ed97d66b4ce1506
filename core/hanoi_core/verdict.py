"""What `verify` says of a list of moves."""

from dataclasses import dataclass, field

from hanoi_core.position import Position


@dataclass(frozen=True, slots=True)
class IllegalMove:
    """The first illegal move of a list.

    `reason` is "empty peg", "larger on smaller", "same peg", "not the top disk", "no such peg"
    or "not allowed", and `detail` says it in a sentence. `line` is None unless the list was text.
    """

    number: int
    line: int | None
    reason: str
    detail: str


@dataclass(frozen=True, slots=True)
class Verdict:
    """How a list of moves did. It is true only if the list solved the puzzle.

    `position` is the board after the legal moves. `first_wasted` is the first move that came no
    closer to the goal. It and `moves_to_goal` are None if the board is past the search's limit.
    `notes` tell people how a text was read.
    """

    solved: bool
    optimal: bool
    legal_moves: int
    illegal: IllegalMove | None
    first_wasted: int | None
    moves_to_goal: int | None
    position: Position
    notes: tuple[str, ...] = field(default=(), compare=False)

    def __bool__(self) -> bool:
        return self.solved
