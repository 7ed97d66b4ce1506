"""The options that choose a puzzle, and a range of its moves."""

from typing import TYPE_CHECKING, Any, NamedTuple

from click import Option

from hanoi_cli.options import NUMBER, PEG, POSITION
from hanoi_core import InvalidInputError, Position, PositionLike, Solution, solve
from hanoi_core.internal import numbering_of
from hanoi_text.notation import parse_number

if TYPE_CHECKING:  # It is slow to import.
    from hanoi_client import Client

PUZZLE_OPTIONS = [
    Option(["--pegs"], type=NUMBER, default=3, help="3 to 15.  [default: 3]"),
    Option(["--source"], type=PEG, help="Where the tower starts.  [default: A]"),
    Option(["--target"], type=PEG, help="Where it ends.  [default: the last peg]"),
    Option(["--start"], type=POSITION, help="Start from this board, such as 3,2/1/."),
    Option(["--goal"], type=POSITION, help="End on this board."),
    Option(
        ["--rules"],
        default="classic",
        help="classic, cyclic, adjacent, or the allowed moves, such as AB,BC,CA,AC.",
        show_default=True,
    ),
]
RANGE_OPTIONS = [
    Option(["--first"], metavar="K", default="1", help="The first move.  [default: 1]"),
    Option(["--last"], metavar="K", help="The last move.  [default: last]"),
    Option(["--count"], type=NUMBER, help="How many moves, in place of --last."),
]


class PuzzleChoice(NamedTuple):
    """The arguments of `solve`, not yet checked."""

    disks: int
    pegs: int
    rules: str
    start: PositionLike | None
    goal: PositionLike | None
    source: int | None = None
    target: int | None = None

    def solve(self, client: "Client | None") -> Solution:
        """Solves the puzzle through the client, or here if there is none."""
        solver = client.solve if client else solve
        return solver(
            self.disks,
            pegs=self.pegs,
            rules=self.rules,
            start=self.start,
            goal=self.goal,
            source=self.source,
            target=self.target,
        )


def read_puzzle(
    disks: int,
    pegs: int,
    rules: str,
    start: Position | None,
    goal: Position | None,
    source: int | None,
    target: int | None,
    **others: Any,
) -> tuple[PuzzleChoice, dict[str, Any]]:
    """Returns the puzzle that DISKS and `PUZZLE_OPTIONS` name, and the command's other options."""
    return PuzzleChoice(disks, pegs, rules, start, goal, source, target), others


def with_checked_range(
    solution: Solution, first: str, last: str | None, count: int | None, **others: Any
) -> dict[str, Any]:
    """Returns the command's options, with the numbers `first` and `last` for `RANGE_OPTIONS`."""
    if last is not None and count is not None:
        raise InvalidInputError("give --last or --count, not both")
    first_number = parse_number(first, solution.total_moves)
    last_number = None if last is None else parse_number(last, solution.total_moves)
    first_number, last_number = numbering_of(solution).range(first_number, last_number, count)
    return {**others, "first": first_number, "last": last_number}
