"""Boards in a list: one after each move, or one in place of each move."""

from itertools import chain

from hanoi_core.replay import Board, ParsedMove
from hanoi_core.support.words import brief, counted
from hanoi_text.lists.dialect import Dialect
from hanoi_text.lists.items import Stacks, UnreadableError


def move_to_board(
    written: Stacks, board: Board, dialect: Dialect, moves: int, may_move: bool
) -> ParsedMove | None:
    """The move that a board stands for, or None where it shows `board` as it is."""
    before, after = board.stacks, _stacks(written, dialect)
    if after == before:
        return None
    if [stack[::-1] for stack in after] == before and not moves:
        raise UnreadableError("these stacks run from top to bottom: put the largest disk first")
    if may_move and (claim := _move_between(before, after)):
        return claim
    spelt = brief(" ".join(f"[{', '.join(map(board.disk_name, stack))}]" for stack in before))
    if not may_move:
        raise UnreadableError(f"the board disagrees with the moves, which lead to {spelt}")
    known = "the board before it" if moves else "the start (see --start)"
    raise UnreadableError(f"this is not one move from {known}, {spelt}")


def _stacks(written: Stacks, dialect: Dialect) -> list[list[int]]:
    puzzle, first_disk = dialect.puzzle, dialect.options.zero_based_disks
    if len(written.disks) != puzzle.pegs:
        raise UnreadableError(
            f"this board has {len(written.disks)} stacks, but the puzzle has {puzzle.pegs} pegs "
            "(see --pegs)"
        )
    pegs = range(1, puzzle.pegs + 1)
    by_peg = dict(
        zip(map(dialect.peg, written.names) if written.names else pegs, written.disks, strict=False)
    )
    if by_peg.keys() != set(pegs):
        names = brief(", ".join(written.names))
        raise UnreadableError(
            f"a board names each peg once, the empty ones too, but this has {names}"
        )
    stacks = [[disk + first_disk for disk in by_peg[peg]] for peg in pegs]
    disks = sorted(chain(*stacks))
    if 0 in disks:
        raise UnreadableError(
            "there is a disk 0: if this list counts disks from 0, add --zero-based-disks"
        )
    if len(disks) != puzzle.disks or disks != list(range(1, len(disks) + 1)):
        expected = counted(puzzle.disks, "disk")
        raise UnreadableError(f"this board does not hold the puzzle's {expected}, once each")
    return stacks


def _move_between(before: list[list[int]], after: list[list[int]]) -> ParsedMove | None:
    """The move, legal or not, that puts one disk on top of another stack and changes no more."""
    changed = [peg for peg, stack in enumerate(before) if stack != after[peg]]
    if len(changed) != 2:
        return None
    source, target = sorted(changed, key=lambda peg: len(after[peg]) - len(before[peg]))
    if not after[target] or after[target][:-1] != before[target]:
        return None
    moved = after[target][-1]
    if [disk for disk in before[source] if disk != moved] != after[source]:
        return None
    return source + 1, target + 1, moved
