"""Judging a list of moves that is written down, and saying what was found."""

import re
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import BinaryIO, TextIO

from hanoi_core import InvalidInputError, Solution, Verdict
from hanoi_core.internal import LocalSolution, Replay, peg_name, puzzle_of
from hanoi_support.words import brief, counted, grouped
from hanoi_text.drawing import draw


def verify_text(
    solution: Solution,
    text: str | TextIO,
    *,
    zero_based: bool = False,
    zero_based_disks: bool = False,
    pattern: str | None = None,
    extract: bool = False,
) -> Verdict:
    """`verify` for a list as people write it, in a string or an open text file.

    The options are those of `hanoi verify`. A list that cannot be read, or that might be
    misread, raises `InvalidInputError`.

    >>> from hanoi_core import solve
    >>> verify_text(solve(2), "A->B, A->C, B->C").optimal
    True
    >>> verify_text(solve(1), "Et:\\nA à C", pattern="{source} à {target}", extract=True).notes
    ('took the list from line 2',)
    """
    is_file = hasattr(text, "readline") and hasattr(text, "read") and isinstance(text.read(0), str)
    if not (isinstance(text, str) or is_file):
        raise InvalidInputError(f"expected a string or an open text file, not {brief(text)}")
    from hanoi_text.lists.items import ListOptions
    from hanoi_text.lists.judging import judge_text  # only now: its patterns are slow to compile

    options = ListOptions(bool(zero_based), bool(zero_based_disks), pattern, bool(extract))
    return _with_hint(judge_text(solution, text, options), solution)


def verify_packed(solution: Solution, file: BinaryIO) -> Verdict:
    made, taken = 0, b""
    for block in LocalSolution(puzzle_of(solution)).blocks():  # our own moves need no replay
        if (taken := file.read(len(block.packed))) != block.packed:
            break
        made, taken = made + len(taken), b""
    replay = Replay(solution, made)
    for packed in chain(taken, chain.from_iterable(iter(partial(file.read, 1 << 16), b""))):
        if replay.move(packed >> 4, packed & 15):
            break
    return _with_hint(replay.verdict(), solution)


def _with_hint(verdict: Verdict, solution: Solution) -> Verdict:
    if verdict.solved or verdict.illegal:
        return verdict
    pegs = [peg for peg, stack in enumerate(verdict.position.stacks, 1) if stack]
    if not verdict.legal_moves:
        hint = "no move was read: the list is empty, or stops before its first move"
    elif len(pegs) == 1 and pegs[0] != puzzle_of(solution).source:
        name = peg_name(pegs[0])
        hint = f"the list builds the tower on another peg: if that is its goal, use --target {name}"
    else:
        return verdict
    return replace(verdict, notes=(*verdict.notes, hint))


def describe_verdict(
    verdict: Verdict, solution: Solution, colour: bool, zero_based: bool = False
) -> str:
    made = counted(verdict.legal_moves, "move")
    shortest = "shortest" if solution.proven_shortest else "presumed shortest"
    if verdict.optimal:
        return f"Solved in {made}, which is {shortest}."
    if verdict.solved:
        lines = [f"Solved in {made}, but the {shortest} takes {grouped(solution.total_moves)}."]
    else:
        lines = [f"Not solved after {counted(verdict.legal_moves, 'legal move')}."]
    if illegal := verdict.illegal:
        line = "" if illegal.line is None else f", on line {illegal.line},"
        why = f"({illegal.reason}): {illegal.detail}"
        lines.append(f"Move {illegal.number}{line} is illegal {why}.")
    if verdict.first_wasted:
        lines.append(f"Move {verdict.first_wasted} is the first wasted one.")
    if not verdict.solved:
        if verdict.moves_to_goal is not None:
            lines.append(f"The goal is {counted(verdict.moves_to_goal, 'move')} from this board:")
        picture = draw(verdict.position, colour, rows=12 if verdict.position.disks > 10 else None)
        if zero_based:  # its only capitals that stand alone are the pegs' names
            picture = re.sub(r"\b[A-O]\b", lambda name: str(ord(name[0]) - ord("A")), picture)
        lines.append(picture)
    return "\n".join(lines)
