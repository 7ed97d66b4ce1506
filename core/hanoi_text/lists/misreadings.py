"""A move may be illegal only because the list was misread. Reading on can show so."""

from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise

from hanoi_core import InvalidInputError
from hanoi_core.replay import Board, ParsedMove
from hanoi_text.lists.dialect import Dialect
from hanoi_text.lists.items import (
    Entry,
    MisreadError,
    Move,
    Prose,
    Unreadable,
    UnreadableError,
)

EARLY_MOVES = 8  # a list that numbers things in a way of its own fails within so many moves
_MOST_READ_ON = 1 << 20  # the input may never end

# From a move's place in the list, its disk (or 0), its source and its target, as they were read,
# to what may have been meant on this board.
_Reading = Callable[[int, int, int, int, Board], ParsedMove | None]


def check_illegal(
    dialect: Dialect, opening: list[Entry], rest: Iterator[Entry], number: int, in_brackets: bool
) -> tuple[Entry, str] | None:
    """Raises if the list is right when read another way. Gives any entry that casts doubt on it.

    Move `number` is illegal. `rest` is what has not yet been read of the entries after `opening`.
    """
    readings = {}
    if number <= EARLY_MOVES:
        _check_not_placements([item for _, _, item in opening if type(item) is Move], dialect)
        readings = {
            cause: (way, Board(dialect.puzzle)) for cause, way in _readings(dialect).items()
        }
    place, may_be_draft = 0, in_brackets or (number == 1 and "[" in opening[0][1])
    for entry in islice(chain(opening, rest), _MOST_READ_ON):
        item = entry[2]
        if isinstance(item, Unreadable) and item.casts_doubt:
            return entry, item.reason
        if isinstance(item, Unreadable | Prose) or not (readings or may_be_draft):
            return None  # the illegal move came first
        if not isinstance(item, Move) or (item.may_be == "count" and not dialect.joins_digits):
            continue
        try:
            source, target = dialect.pegs(item)
        except UnreadableError as error:
            return (entry, str(error)) if isinstance(error, MisreadError) else None
        written = item.number if item.may_be == "disk" else item.disk
        disk = 0 if written is None else written + dialect.options.zero_based_disks
        place += 1
        readings = {
            cause: (way, board)
            for cause, (way, board) in readings.items()
            if (claim := way(place, disk, source or 0, target, board)) and not board.move(*claim)
        }
    for cause, (_, board) in readings.items():
        if place > 1 and board.is_at_goal:
            raise InvalidInputError(f"the list is illegal as it was read, but right if {cause}")
    return None


def _check_not_placements(moves: list[Move], dialect: Dialect) -> None:
    """Rows that give each disk's peg differ in one place, and run from the start to the goal."""
    puzzle = dialect.puzzle
    written = ((m.number if m.may_be else None, m.disk, m.source, m.target) for m in moves)
    rows = [[dialect.names.get(str(v), 0) for v in row if v is not None] for row in written]
    if len(rows) < 2 or any(len(row) != puzzle.disks for row in rows):
        return
    steps = [sum(map(int.__ne__, *pair)) == 1 for pair in pairwise(rows)]
    starts = steps[0] and sorted(rows[0]) == sorted(puzzle.start) and puzzle.disks > 2
    if starts or (all(steps) and len(steps) > 1 and sorted(rows[-1]) == sorted(puzzle.goal)):
        raise InvalidInputError(
            "these rows seem to give each disk's peg, not moves: write the moves, or boards such "
            "as '[3, 2] [] [1]'"
        )


def _readings(dialect: Dialect) -> dict[str, _Reading]:
    disks, (from_0, disks_from_0, _) = dialect.puzzle.disks, dialect.options
    shift = from_0 - disks_from_0  # from a disk as it was read to a peg that is written alike
    ways: dict[str, _Reading] = {
        "disk 1 is its largest: give --pattern, with {} for the disk": (
            lambda k, d, s, t, _: (s, t, disks + 1 - d)
        ),
        "each move starts with its number, not its disk: give --pattern": (
            lambda k, d, s, t, _: (s, t, None) if d - disks_from_0 == k else None
        ),
    }
    if not disks_from_0:
        ways["it counts disks from 0: add --zero-based-disks"] = lambda k, d, s, t, _: (s, t, d + 1)
    if dialect.kind != "number":  # otherwise any value may be in another's place
        return ways
    ways |= {
        "each move has its disk last: give --pattern": (
            lambda k, d, s, t, _: (d + shift, s, t - shift)
        ),
        "each move ends with its number: give --pattern": (
            lambda k, d, s, t, _: (d + shift, s, None) if t - from_0 == k else None
        ),
        "each move has its disk between its pegs: give --pattern": (
            lambda k, d, s, t, _: (d + shift, t, s - shift)
        ),
    }
    if disks > 2:  # with fewer, a slip in a list of pegs can look like this
        ways["each move is a disk and its target: give --pattern"] = lambda k, d, s, t, board: (
            board.peg_of(s - shift) or 0,
            t,
            s - shift,
        )
    if not from_0:
        ways["it counts pegs from 0: add --zero-based"] = lambda k, d, s, t, _: (
            s + 1,
            t + 1,
            d or None,
        )
    return ways
