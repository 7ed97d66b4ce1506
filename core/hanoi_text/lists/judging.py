"""Takes a text through each stage, to the verdict on its list."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

from hanoi_core import InvalidInputError, Solution, Verdict
from hanoi_core.internal import Board, Replay
from hanoi_text.lists.items import Entry, ListOptions, ParsedMove
from hanoi_text.lists.misreadings import check_opening, check_other_readings, check_pegs
from hanoi_text.lists.naming import settle
from hanoi_text.lists.outline import entries_of
from hanoi_text.lists.own import skip_own_text
from hanoi_text.lists.parser import EARLY_MOVES, Parser
from hanoi_text.lists.reading import as_file, parts_of, read
from hanoi_text.lists.reply import Reply
from hanoi_text.lists.span import find_answer, read_whole
from hanoi_text.lists.template import check_pattern

_FEWEST_MOVES_SKIPPED = 500  # Fewer are read about as fast as ours can be written.
_OPENING_ITEMS = 40  # These settle the naming even on 15 pegs, with a board after each move.
_MOST_READ_ON = 1 << 20  # We read so many moves past an illegal one, as the input may never end.


def judge_text(shortest: Solution, text: str | TextIO, options: ListOptions) -> Verdict:
    """Judges a list against `shortest`, which is the local solution of its puzzle."""
    if options.pattern is not None:
        check_pattern(options.pattern)
    file = as_file(text)
    if not options.extract:
        return _judge_list(shortest, file, options)
    whole = read_whole(file)
    try:
        return _judge_reply(shortest, whole, options)
    except InvalidInputError as refusal:
        # What looks doubtful in a reply may be plain in a text that is nothing but a list, such as
        # `<answer>` in a comment. So --extract never refuses what is judged without it.
        try:
            return _judge_list(shortest, as_file(whole), options)
        except InvalidInputError:
            raise refusal from None


def _judge_list(shortest: Solution, file: TextIO, options: ListOptions) -> Verdict:
    if shortest.total_moves >= _FEWEST_MOVES_SKIPPED and options == ListOptions():
        made, parts = skip_own_text(shortest, file)
    else:
        made, parts = 0, parts_of(file)
    lines = read(parts, shortest.puzzle.pegs, options.pattern, first=made + 1)
    return _judge(entries_of(lines), shortest, options, made)


def _judge_reply(shortest: Solution, text: str, options: ListOptions) -> Verdict:
    answer = find_answer(Reply(text, shortest, options))
    verdict = _judge(entries_of(answer.lines, may_be_cut=True), shortest, options)
    if answer.first == answer.last:
        note = f"took the list from line {answer.first}"
    else:
        note = f"took the list from lines {answer.first} to {answer.last}"
    return replace(verdict, notes=(note, *verdict.notes))


def _judge(
    entries: Iterator[Entry], shortest: Solution, options: ListOptions, made: int = 0
) -> Verdict:
    """Replays the entries, which follow the first `made` moves of the solution."""
    replay = Replay(
        shortest, made, zero_based=options.zero_based, zero_based_disks=options.zero_based_disks
    )
    opening = list(islice(entries, _OPENING_ITEMS))
    opening_items = [entry.item for entry in opening]
    naming = settle(opening_items, shortest.puzzle, options)
    parser = Parser(naming, replay.board, made, shortest.total_moves)
    moves = parser.parse(chain(opening, entries))
    objection = replay.play(_up_to_gap(moves))
    last_line = parser.line.number
    parser.is_replayed = False

    # The verdict is known, but it stands only if we understand the rest of the text too.
    rest = (move for move in islice(moves, _MOST_READ_ON) if move is not None)
    if objection and objection.reason == "not the top disk" and naming.leads_with_disks:
        parser.notes.append("the leading numbers do not count the moves, so they are disks")
    fails_early = objection is not None and parser.moves <= EARLY_MOVES
    if fails_early:
        # The first line can be a title only if it names a legal move.
        first_line = opening[0].line.typed if replay.legal_moves else ""
        check_other_readings(chain(list(parser.latest), rest), naming, first_line)
    elif parser.has_gap and _reaches_goal(replay.board, rest):
        # A list with a gap must not pass. But this gap may leave nothing out, and then to fail the
        # list would be wrong too.
        raise InvalidInputError(f"its moves reach the goal, but {parser.notes[0]}")
    for _ in rest:
        pass  # The parser raises for whatever it cannot read.
    if fails_early:
        check_opening(opening_items, naming)
    check_pegs(parser.pegs_named, naming)
    return replay.verdict(last_line, tuple(parser.notes))


def _up_to_gap(moves: Iterator[ParsedMove | None]) -> Iterator[tuple[int, ...]]:
    """Yields the moves before any gap, in the forms that the core plays."""
    for move in moves:
        if move is None:
            return
        source, target, disk = move
        yield (source, target) if disk is None else (disk, source, target)


def _reaches_goal(board: Board, moves: Iterator[ParsedMove]) -> bool:
    """Says whether the board is at the goal, now or after the moves. It is left as it is."""
    if board.is_at_goal:
        return True
    copy = Board(board.puzzle, board.placement)
    is_legal = not any(copy.move(*move) for move in moves)
    return is_legal and copy.is_at_goal


def read_move(text: str, board: Board) -> ParsedMove | None:
    """Returns the one move that a player typed, or None if the text is anything else."""
    if len(text) == 2:  # Alone on a line of a list, 13 might be its count.
        text = " ".join(text)
    lines = read(parts_of(text), board.pegs, pattern=None)
    entries = list(entries_of(lines))
    naming = settle([entry.item for entry in entries], board.puzzle, ListOptions())
    try:
        moves = list(Parser(naming, board).parse(entries))
    except InvalidInputError:
        return None
    return moves[0] if len(moves) == 1 else None
