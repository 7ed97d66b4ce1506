"""Stage 4: makes the moves, and checks whatever else the list says against the board."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, takewhile
from typing import Any, cast

from hanoi_core import InvalidInputError, Solution, Verdict
from hanoi_core.replay import Board, ParsedMove, Replay
from hanoi_core.support.words import brief, counted, grouped
from hanoi_text.lists.boards import move_to_board
from hanoi_text.lists.dialect import Dialect, settle
from hanoi_text.lists.items import (
    LONGEST_MOVE,
    Count,
    Entry,
    Item,
    Mark,
    Mention,
    Move,
    Options,
    Prose,
    Stacks,
    Streak,
    Unreadable,
    UnreadableError,
)
from hanoi_text.lists.misreadings import check_illegal
from hanoi_text.lists.plain import FALSE_COMMENT, plain, quote

_OPENING_ITEMS = 40  # enough to settle a dialect on 15 pegs, with a board after each move
_BOARDS_ARE_MOVES = "the boards above stand for moves, so none may be named"


def judge(
    entries: Iterable[Entry],
    solution: Solution,
    options: Options,
    notes: tuple[str, ...] = (),
    made: int = 0,
    text: str = "",
) -> Verdict:
    """`made` moves of the solution come first. Entries that lack their lines are from `text`."""
    replay = Replay(
        solution, made, zero_based=options.zero_based, zero_based_disks=options.zero_based_disks
    )
    rest = iter(entries)
    opening = list(islice(rest, _OPENING_ITEMS))
    dialect = settle([item for _, _, item in opening], replay.board.puzzle, options, made)
    claims = Claims(dialect, replay.board, made, solution.total_moves)
    rest = _past_streaks(rest, claims, replay)
    claim_of, move = claims.claim, replay.move
    entry: Entry = (0, "", Count(0))
    try:
        for entry in chain(opening, rest):
            if (claim := claim_of(entry)) and (foul := move(claim[0], claim[1], claim[2])):
                break
        else:
            return claims.with_notes(replay, notes)
        claims.check_edges(claims.moves - 1)
        if fault := check_illegal(dialect, opening, rest, claims.moves, claims.in_brackets):
            entry, reason = fault
            raise UnreadableError(reason)
        if foul.reason == "not the top disk" and dialect.disks_from is not None:
            notes += ("the leading numbers do not count the moves, so they were read as disks",)
        return replay.verdict(entry[0], notes)
    except UnreadableError as error:
        line, typed, item = claims.unread_edge or entry
        typed = typed or "".join(text.split("\n", line)[line - 1 : line])
        raise InvalidInputError(
            f"line {line}: {_about(str(error), typed, item, options)}"
        ) from None


def _past_streaks(entries: Iterator[Entry], claims: "Claims", replay: Replay) -> Iterator[Entry]:
    """Makes a streak's moves as far as they are plain and legal, and hands on the rest singly."""
    for entry in entries:
        if type(streak := entry[2]) is not Streak:
            yield entry
            continue
        is_legal_so_far = replay.legal_moves == claims.moves
        made = replay.moves(claims.plain_claims(streak)) if is_legal_so_far else 0
        claims.moves += made
        yield from streak.entries(made)


class Claims:
    """Says which move each item stands for. It looks at the board, and never changes it."""

    def __init__(self, dialect: Dialect, board: Board, made: int = 0, shortest: int = -1) -> None:
        self.moves, self.in_brackets = made, False
        self.unread_edge: Entry | None = None
        self._dialect, self._board, self._shortest = dialect, board, shortest
        self._peg: Callable[[Any], int | None] = dialect.names.get
        self._first_disk = dialect.options.zero_based_disks
        self._counts: dict[str, int] = {}  # on the "first" line, and on the "last"
        self._mentions: dict[int, Entry] = {}  # before the first move, and the latest
        self._objection = ""  # to any further move

    def claim(self, entry: Entry) -> ParsedMove | None:
        move = entry[2]
        if type(move) is not Move:
            return self._other(entry)
        source_name, target_name, disk, form, may_be, number = move
        if may_be == "count" and self._is_count(move):
            return self._other(entry)
        if self._objection:
            raise UnreadableError(self._objection)
        if not self.moves:
            self._dialect.check_first(move)
        source, target = self._peg(source_name), self._peg(target_name)
        if may_be and may_be != "count":
            disk = self._disk_after(number or 0, move, source)
        if disk is not None:
            disk += self._first_disk
        if not (source and target) or form == "digits":
            source, target = self._unusual_pegs(move, disk)
        self.moves += 1
        return source, target, disk

    def plain_claims(self, streak: Streak) -> list[ParsedMove]:
        """What `claim` would give for its moves, up to the first that needs a closer look."""
        _, _, moves, digits = zip(*streak.rows, strict=True)
        known = {move: self._plain_claim(move) for move in set(moves)}
        if any(move.may_be and move.number == -1 for move in known):
            first = self.moves + self._dialect.first_number
            if digits != tuple(map(str, range(first, first + len(moves)))):
                return []
        claims = takewhile(bool, map(known.__getitem__, moves))
        return [] if self._objection else cast(list[ParsedMove], list(claims))

    def _plain_claim(self, move: Move) -> ParsedMove | None:
        source, target = self._peg(move.source), self._peg(move.target)
        is_disk = move.may_be == "disk" and self._dialect.disks_from is not None
        is_checked = not move.may_be or is_disk != (move.number == -1)
        if not (source and target and is_checked) or move.form == "digits":
            return None
        disk = move.number if is_disk else move.disk
        return source, target, None if disk is None else disk + self._first_disk

    def _unusual_pegs(self, move: Move, disk: int | None) -> tuple[int, int]:
        source, target = self._dialect.pegs(move)
        if source is None and (source := self._board.peg_of(disk)) is None:
            raise UnreadableError("the puzzle has no such disk, so the move has no source")
        if move.form == "digits" and not self._dialect.joins_digits:
            raise UnreadableError(
                "a move needs two pegs that exist: if 12 means peg 1 to peg 2, write it as '1 2', "
                "or describe the line with --pattern"
            )
        return source, target

    def _disk_after(self, number: int, move: Move, source: int | None) -> int | None:
        """The disk of a move that has a leading number."""
        dialect = self._dialect
        if move.may_be == "place" or dialect.disks_from is None:
            if number == self.moves + dialect.first_number:
                return move.disk
            fault = "is out of turn here"
        else:
            top = self._board.top(source or 0) if self.moves < dialect.disks_from else None
            if top in (None, number + self._first_disk):
                return number
            fault = "is not the disk that moves here, and a later one is out of turn"
        raise UnreadableError(
            f"the leading numbers are neither list numbers nor disks: {brief(number)} {fault}"
        )

    def _is_count(self, move: Move) -> bool:
        """Among moves such as 13, the count is on the first line, or follows the last move."""
        if not self._dialect.joins_digits:
            return True
        source, target = self._peg(move.source) or 0, self._peg(move.target) or 0
        if self.moves:
            fits = (move.number == self.moves or not source * target) and self._board.is_at_goal
        else:
            fits = move.number == self._shortest and move.source != "0" and not self._counts
        if fits and not self._board.objection(source, target):
            raise UnreadableError(
                f"{move.number} may be the count or a move: write '{move.number} moves' or "
                f"'{move.source} {move.target}'"
            )
        return fits

    def _other(self, entry: Entry) -> ParsedMove | None:
        match entry[2]:
            case Stacks() as stacks:
                return self._board_claim(stacks)
            case Count(moves) | Move(number=int(moves)):
                if self._counts.setdefault("last" if self.moves else "first", moves) != moves:
                    raise UnreadableError("this is a second count, or a move that lacks a peg")
                if self.moves:
                    self._objection = (
                        f"a move follows the lone number {brief(moves)}, which may be a count: "
                        "keep one list, or add --extract"
                    )
            case Mention():
                self._mentions = {k: v for k, v in self._mentions.items() if not k}
                self._mentions[self.moves] = entry
            case Mark.OPEN:
                self.in_brackets = True
            case fault:
                raise UnreadableError(fault.reason if isinstance(fault, Unreadable) else "")
        return None

    def _board_claim(self, stacks: Stacks) -> ParsedMove | None:
        may_move = not self.moves or self._objection == _BOARDS_ARE_MOVES
        claim = move_to_board(stacks, self._board, self._dialect, self.moves, may_move)
        if claim:
            self.moves, self._objection = self.moves + 1, _BOARDS_ARE_MOVES
        return claim

    def check_edges(self, legal_moves: int) -> None:
        """A list never fails while words that hold a move lie unread at its edge."""
        self.unread_edge = self._mentions.get(0) or self._mentions.get(legal_moves)
        if self.unread_edge:
            raise UnreadableError(
                "this line looks like a move, but cannot be read as one, and the list fails "
                "without it: put the move alone on its line, or describe it with --pattern"
            )

    def with_notes(self, replay: Replay, notes: tuple[str, ...]) -> Verdict:
        """The verdict on a list that has no illegal move."""
        is_solved = self._board.is_at_goal
        if not is_solved:
            self.check_edges(self.moves)
        for place, moves in self._counts.items():
            if moves != self.moves:
                notes += (
                    f"the count on its {place} line is {grouped(moves)}, "
                    f"but the list holds {counted(self.moves, 'move')}",
                )
                if is_solved:  # a list that contradicts itself is never passed
                    raise InvalidInputError(notes[-1])
        return replay.verdict(None, notes)


def _about(reason: str, typed: str, item: Item, options: Options) -> str:
    """Prose has no `reason`: it is looked at only now, for the likeliest cause."""
    quoted, text = quote(typed, item.unread if isinstance(item, Prose) else 0), plain(typed)
    if reason:
        return f"{reason} (in {quoted})"
    if re.search(r"[\x00-\x1f\ufffd]", text):
        advice = "the file is not UTF-8 text; save it so, or add --format packed"
    elif options.pattern:
        advice = "it does not fit --pattern; --extract passes over such lines"
    elif FALSE_COMMENT.match(text):
        return (
            f"{quoted} may be a comment or a move: put a space after the # of a comment, "
            "or describe the moves with --pattern"
        )
    elif fraction := re.search(r"(?<![0-9])[0-9]++\.[0-9]+", text):
        advice = f"'{fraction[0][:20]}' is not a disk or a peg, which are whole numbers"
    elif len(text) > LONGEST_MOVE and " " not in text[:LONGEST_MOVE]:
        advice = f"the limit for one move is {LONGEST_MOVE:,} characters"
    else:
        advice = (
            "write it like '1 3', 'A -> C' or '[1, 1, 3]', describe it with --pattern, "
            "or add --extract to pass over prose"
        )
    return f"cannot read {quoted} as a move: {advice}"
