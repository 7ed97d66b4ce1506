"""What an export writes. A job travels to the workers, and its folder keeps a record of it."""

from typing import Any, NamedTuple

from hanoi_core import InvalidInputError
from hanoi_core.support.words import brief
from hanoi_text.formats import FORMATS

_MOST_PARTS = 100_000  # each takes memory in the scheduler while it waits
_USUAL_PART_MOVES = 1 << 24
_USUAL_MOST_PARTS = 10_000


class Job(NamedTuple):
    puzzle: dict[str, Any]  # the arguments of `solve`
    first: int
    last: int
    part_moves: int
    format: str
    levels: bool

    def record(self) -> dict[str, object]:
        """Move numbers and counts are strings, so that no reader of JSON rounds them."""
        numbers = {name: str(getattr(self, name)) for name in ("first", "last", "part_moves")}
        return {**self.puzzle, **numbers, "format": self.format, "levels": self.levels}

    @property
    def parts(self) -> range:
        """Their numbers. An empty range has one part too, which gives the columns."""
        return range(1, max(0, self.last - self.first) // self.part_moves + 2)

    def name(self, part: int) -> str:
        return f"part-{part:06}{FORMATS[self.format].ending}"

    def ends(self, part: int) -> tuple[int, int]:
        first = self.first + (part - 1) * self.part_moves
        return first, min(first + self.part_moves - 1, self.last)


def checked_part_moves(asked: int | None, moves: int) -> int:
    if asked is None:
        return _USUAL_PART_MOVES * (moves // (_USUAL_PART_MOVES * _USUAL_MOST_PARTS) + 1)
    if asked < (fewest := max(1, -(-moves // _MOST_PARTS))):
        raise InvalidInputError(
            f"--part-moves must be {brief(fewest)} or more: "
            f"a folder holds up to {_MOST_PARTS:,} parts"
        )
    return asked
