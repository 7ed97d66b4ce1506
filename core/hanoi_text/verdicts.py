"""Judges a list of moves that is written down, and says what was found."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO, TextIO

from hanoi_core import InvalidInputError, Solution, Verdict
from hanoi_core.internal import (
    BaseSolution,
    LocalSolution,
    Puzzle,
    Replay,
    peg_name,
    puzzle_of,
    unpack_move,
)
from hanoi_support.words import brief, counted, grouped
from hanoi_text.drawing import draw

_BYTES_A_READ = 1 << 16
# A board with more disks than this is drawn in a fixed number of rows.
_MOST_DISKS_DRAWN_WHOLE = 10
_ROWS_OF_LARGE_BOARD = 12


def verify_text(
    solution: BaseSolution,
    text: str | TextIO,
    *,
    zero_based: bool = False,
    zero_based_disks: bool = False,
    pattern: str | None = None,
    extract: bool = False,
) -> Verdict:
    """Judges a list as people write it, in a string or an open text file.

    As with `verify`, only the puzzle is taken from `solution`, and the list is compared with that
    puzzle's shortest solution. The options are those of `hanoi verify`. A list that cannot be
    read, or that might be misread, raises `InvalidInputError`.

    >>> from hanoi_core import solve
    >>> verify_text(solve(2), "A->B, A->C, B->C").optimal
    True
    >>> verify_text(solve(1), "Et:\\nA à C", pattern="{source} à {target}", extract=True).notes
    ('took the list from line 2',)
    """
    # The reader is imported only now, because its patterns are slow to compile.
    from hanoi_text.lists.items import ListOptions
    from hanoi_text.lists.judging import judge_text

    if not isinstance(text, str) and not _is_text_file(text):
        raise InvalidInputError(f"expected a string or an open text file, not {brief(text)}")
    puzzle = puzzle_of(solution)
    options = ListOptions(bool(zero_based), bool(zero_based_disks), pattern, bool(extract))
    verdict = judge_text(LocalSolution(puzzle), text, options)
    return _with_hint(verdict, puzzle)


def _is_text_file(file: TextIO) -> bool:
    return hasattr(file, "readline") and hasattr(file, "read") and isinstance(file.read(0), str)


def verify_packed(solution: BaseSolution, file: BinaryIO) -> Verdict:
    """Judges a list in the packed format, which has one byte for each move."""
    puzzle = puzzle_of(solution)
    made, unmatched = _skip_own_blocks(LocalSolution(puzzle), file)
    replay = Replay(solution, made)
    replay.play(_unpacked(unmatched, file))
    return _with_hint(replay.verdict(), puzzle)


def _skip_own_blocks(shortest: Solution, file: BinaryIO) -> tuple[int, bytes]:
    """Returns how many moves are our own, and need no replay, and the bytes read past them."""
    made = 0
    for block in shortest.blocks():
        taken = file.read(len(block.packed))
        if taken != block.packed:
            return made, taken
        made += len(taken)
    return made, b""


def _unpacked(taken: bytes, file: BinaryIO) -> Iterator[tuple[int, int]]:
    """Yields the moves in the bytes that were `taken` from the file, and then the file's own."""
    yield from map(unpack_move, taken)
    while chunk := file.read(_BYTES_A_READ):
        yield from map(unpack_move, chunk)


def _with_hint(verdict: Verdict, puzzle: Puzzle) -> Verdict:
    """Adds a note where a legal list seems to fail through a misunderstanding."""
    if verdict.solved or verdict.illegal:
        return verdict
    used_pegs = [peg for peg, stack in enumerate(verdict.position.stacks, 1) if stack]
    if not verdict.legal_moves:
        hint = "no move was read: the list is empty, or stops before its first move"
    elif len(used_pegs) == 1 and used_pegs[0] != puzzle.source:
        name = peg_name(used_pegs[0])
        hint = f"the list builds the tower on another peg: if that is its goal, use --target {name}"
    else:
        return verdict
    return replace(verdict, notes=(*verdict.notes, hint))


def describe_verdict(
    verdict: Verdict, solution: Solution, colour: bool, zero_based: bool = False
) -> str:
    """Returns the verdict in sentences, with the board if the puzzle is not solved."""
    made = counted(verdict.legal_moves, "move")
    shortest = "shortest" if solution.proven_shortest else "presumed shortest"
    if verdict.optimal:
        return f"Solved in {made}, which is {shortest}."
    if verdict.solved:
        lines = [f"Solved in {made}, but the {shortest} takes {grouped(solution.total_moves)}."]
    else:
        lines = [f"Not solved after {counted(verdict.legal_moves, 'legal move')}."]
    if illegal := verdict.illegal:
        where = "" if illegal.line is None else f", on line {illegal.line},"
        why = f"({illegal.reason}): {illegal.detail}"
        lines.append(f"Move {illegal.number}{where} is illegal {why}.")
    if verdict.first_wasted:
        lines.append(f"Move {verdict.first_wasted} is the first wasted one.")
    if not verdict.solved:
        if verdict.moves_to_goal is not None:
            lines.append(f"The goal is {counted(verdict.moves_to_goal, 'move')} from this board:")
        lines.append(_picture(verdict, colour, zero_based))
    return "\n".join(lines)


def _picture(verdict: Verdict, colour: bool, zero_based: bool) -> str:
    """Draws the board that the list reached, with its pegs named as the list names them."""
    is_large = verdict.position.disks > _MOST_DISKS_DRAWN_WHOLE
    picture = draw(verdict.position, colour, rows=_ROWS_OF_LARGE_BOARD if is_large else None)
    if not zero_based:
        return picture
    # The only capitals that stand alone in a picture are the pegs' names.
    return re.sub(r"\b[A-O]\b", _number_from_zero, picture)


def _number_from_zero(letter: re.Match[str]) -> str:
    return str(ord(letter[0]) - ord("A"))
