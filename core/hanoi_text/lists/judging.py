"""From a text to the verdict on its list."""

import io
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

from hanoi_core import InvalidInputError, Solution, Verdict
from hanoi_core.internal import Board, ParsedMove, Replay, puzzle_of
from hanoi_text.lists.items import Entry, ListOptions
from hanoi_text.lists.misreadings import check_opening, check_other_readings, check_pegs
from hanoi_text.lists.naming import settle
from hanoi_text.lists.outline import entries_of
from hanoi_text.lists.own import skip_own_text
from hanoi_text.lists.parser import EARLY_MOVES, Parser
from hanoi_text.lists.reading import parts_of, read
from hanoi_text.lists.span import Reply
from hanoi_text.lists.template import check_pattern

_FEWEST_MOVES_SKIPPED = 500  # fewer are read about as fast as ours can be written
_OPENING_ITEMS = 40  # enough to settle the naming on 15 pegs, with a board after each move
_MOST_READ_ON = 1 << 20  # moves past an illegal one: the input may never end


def judge_text(solution: Solution, text: str | TextIO, options: ListOptions) -> Verdict:
    if options.pattern is not None:
        check_pattern(options.pattern)
    file = io.StringIO(text, newline=None) if isinstance(text, str) else text
    if options.extract:
        reply = Reply(file, solution, options)
        verdict = _judge(entries_of(reply.answer(), may_be_cut=True), solution, options)
        if reply.near_miss and not verdict.solved:
            raise InvalidInputError(f"the list fails, and {reply.near_miss[0]}")
        return replace(verdict, notes=(reply.note, *reply.near_miss, *verdict.notes))
    puzzle, made, parts = puzzle_of(solution), 0, parts_of(file)
    if solution.total_moves >= _FEWEST_MOVES_SKIPPED and options == ListOptions():
        made, parts = skip_own_text(puzzle, file)
    lines = read(parts, puzzle.pegs, options.pattern, made + 1)
    return _judge(entries_of(lines), solution, options, made)


def _judge(
    entries: Iterator[Entry], solution: Solution, options: ListOptions, made: int = 0
) -> Verdict:
    """`made` moves of the solution come before the entries."""
    from_0, disks_from_0, *_ = options
    replay = Replay(solution, made, zero_based=from_0, zero_based_disks=disks_from_0)
    opening = list(islice(entries, _OPENING_ITEMS))
    naming = settle(items := [item for _, _, item in opening], solution.puzzle, options)
    parser = Parser(naming, replay.board, made, solution.total_moves)
    moves, objection = parser.parse(chain(opening, entries)), None
    for move in moves:
        if not move or (objection := replay.move(*move)):
            break
    line, parser.is_replayed = parser.entry[0], False
    rest = filter(None, islice(moves, _MOST_READ_ON))
    if objection and objection.reason == "not the top disk" and naming.leads_with_disks:
        parser.notes.append("the leading numbers do not count the moves, so they are disks")
    if fails_early := objection and parser.moves <= EARLY_MOVES:
        first_line = opening[0][1] if replay.legal_moves else ""  # a title names a legal move
        check_other_readings(chain(list(parser.latest), rest), naming, first_line)
    elif parser.has_gap:
        # A list with a gap must not pass. But the gap may leave nothing out, and then to fail the
        # list would be wrong too.
        board = Board(naming.puzzle, replay.board.placement)
        if board.is_at_goal or (not any(board.move(*move) for move in rest) and board.is_at_goal):
            raise InvalidInputError(f"its moves reach the goal, but {parser.notes[0]}")
    deque(rest, maxlen=0)  # a failure, too, needs a text that we understood
    if fails_early:
        check_opening(items, naming)
    check_pegs(parser.pegs_named, naming)
    return replay.verdict(line, tuple(parser.notes))


def read_move(text: str, board: Board) -> ParsedMove | None:
    """One move as a player types it, or None if the text is anything else."""
    if len(text) == 2:  # alone on a line of a list, 13 might be its count
        text = " ".join(text)
    entries = list(entries_of(read(parts_of(text), board.pegs, None)))
    naming = settle([item for _, _, item in entries], board.puzzle, ListOptions())
    try:
        (move,) = Parser(naming, board).parse(entries)
    except ValueError:
        return None
    return move
