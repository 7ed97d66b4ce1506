"""Stage 2 with `--extract`, first half: finds every run of moves in a text."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import chain, islice, pairwise, repeat

from hanoi_text.lists import cues
from hanoi_text.lists.items import (
    Entry,
    Item,
    Line,
    Mark,
    Mention,
    Move,
    Prose,
    Unreadable,
    form_of,
)

_ADDED = "it is added to another list"


class Rank(IntEnum):
    """How clearly a run is marked as the answer."""

    LOOSE = 0  # one move, boards alone, or moves that each have words before them
    LINES = 1
    BRACKETS = 2
    ANSWER = 3


@dataclass
class Run:
    """Moves and boards with no prose between them, unless their numbers go on after it."""

    intro: str  # the prose since the run before
    above: tuple[int, str, Mention] | None = None  # words that hold a move, at its edges
    below: tuple[int, str, Mention] | None = None
    items: list[Item] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("L"))
    resumes: list[int] = field(default_factory=list)  # indices of items that follow prose
    worded: list[int] = field(default_factory=list)  # and of those with a label or a remark
    labels: int = 0
    moves: int = 0
    number: int | None = None  # of its last move
    in_brackets: bool = False
    is_answer: bool = False
    is_cut_short: bool = False
    is_past_a_gap: bool = False
    doubt: str = ""  # why it cannot be judged, should it be the one that is taken

    @property
    def rank(self) -> Rank:
        if self.is_answer and (self.moves != 1 or self.in_brackets or "<" in self.intro[-20:]):
            return Rank.ANSWER
        if self.moves < 2 or self.labels == self.moves:
            return Rank.LOOSE
        return Rank.BRACKETS if self.in_brackets else Rank.LINES

    def entries(self) -> Iterator[Entry]:
        moves = zip(self.lines, repeat(""), self.items)
        return filter(None, chain([self.above], moves, [self.below]))

    def edge(self, last: bool) -> Item:
        """Its first or last move, or board if it has no moves."""
        items = self.items[:-3:-1] if last else self.items[:2]
        return next((item for item in items if isinstance(item, Move)), items[0])

    def first_moves(self, count: int) -> list[Move]:
        return list(islice((item for item in self.items if isinstance(item, Move)), count))


def find_runs(lines: Iterable[Line]) -> list[Run]:
    """The last run is empty: it is there for its `intro`, the prose that ends the text."""
    finder = _Finder()
    for (number, typed, items), (_, _, below) in pairwise(chain(lines, [(0, "", (Prose(""),))])):
        finder.add_line(number, typed, items, below[0])
    return finder.finish()


class _Finder:
    def __init__(self) -> None:
        self._runs: list[Run] = []
        self._run: Run | None = None  # the last of them, while it may grow
        self._words: list[str] = []  # since the last move
        self._mention: tuple[int, str, Mention] | None = None  # the last of those, if it is one
        self._depth = 0  # of brackets
        self._is_called_moves = self._in_fence = False

    def finish(self) -> list[Run]:
        self._end_run()
        return [*filter(_is_list, self._runs), Run(" ".join(self._words))]

    def add_line(self, line: int, typed: str, items: tuple[Item, ...], below: Item) -> None:
        first = items[0]
        is_remark = cues.is_remark(typed, first)
        if is_remark and (self._depth or (self._run and self._in_fence)):
            self._note(line, first)
        elif not isinstance(first, Mention):
            has_words = Prose in map(type, items)
            for item in items:
                if self._depth or not (has_words and form_of(item)):
                    self._add(line, item)
                elif (
                    self._runs and self._runs[-1].is_cut_short and self._runs[-1].lines[-1] == line
                ):
                    is_gap = any(map(cues.GAP.search, self._words))
                    self._runs[-1].doubt = "" if is_gap else "its moves go on after other words"
        elif self._depth:
            for item in first.pieces:
                self._add(line, item)
        elif is_remark or not self._take_out(line, first, below):
            self._add_words(line, first)

    def _add(self, line: int, item: Item) -> None:
        is_fault = type(item) is Unreadable or (item is Mark.SHORT_STACK and self._depth)
        if form_of(item) or (is_fault and (self._run or self._depth)):
            self._keep(line, item)
        elif item is Mark.OPEN:
            self._run = self._run if self._depth else None
            self._depth += 1
        elif item is Mark.CLOSE:
            self._depth = max(0, self._depth - 1)
            self._run = self._run if self._depth else None
        else:
            self._add_words(line, item if type(item) is Prose else Prose(""))
            self._is_called_moves |= item is Mark.CALLED_MOVES

    def _take_out(self, line: int, mention: Mention, below: Item) -> bool:
        """Keeps the moves that stand between a label and a remark, if nothing else can be meant."""
        before, held, after, _ = mention
        above = self._run.edge(last=True) if self._run and cues.may_continue(before) else None
        if not cues.gives_moves(
            mention, above or (below.held[0] if type(below) is Mention else below)
        ):
            return False
        if before and not above:
            self._note(line, mention)
            self._add_words(line, Prose(before))
        for item in held:
            run = self._keep(line, item)
        if not cues.HEADS_A_LIST.fullmatch(before):
            run.labels += 1
            run.worded.append(len(run.items) - len(held))
        if cues.ENDS_A_LIST.search(after):
            self._add_words(line, Prose(after))
        elif after:
            run.worded.append(len(run.items) - 1)
            self._words.append(after)
        return True

    def _add_words(self, line: int, item: Prose | Mention) -> None:
        text = item.text if isinstance(item, Prose) else f"{item.before} _ {item.after}"
        self._mention = None
        self._note(line, item)
        self._end_run()
        self._words.append(text)
        self._in_fence ^= text.count("```") % 2 == 1
        self._is_called_moves &= text.startswith("```")

    def _note(self, line: int, item: Item) -> None:
        """Words that hold a move are at the edge of the run above them, and of any below."""
        if isinstance(item, Mention) and not self._depth:
            self._mention = line, "", item
            if (
                self._run
                and not self._run.below
                and cues.may_belong(item, self._run.edge(last=True))
            ):
                self._run.below = self._mention

    def _keep(self, line: int, item: Item) -> Run:
        run = self._run
        if not run or (type(item) is Move and item.number == 1 and _starts_again(run, line, item)):
            run = self._run = self._begin_run(item)
        run.items.append(item)
        run.lines.append(line)
        if type(item) is Move:
            run.moves += 1
            run.number = None if item.may_be == "count" else item.number
        run.below = self._mention = None
        self._words.clear()
        return run

    def _begin_run(self, item: Item) -> Run:
        last = self._runs[-1] if self._runs else Run("")
        if isinstance(item, Move) and last.number is not None and item.number == last.number + 1:
            last.resumes.append(len(last.items))
            return last
        run = Run(" ".join(self._words), in_brackets=self._depth > 0)
        ending = run.intro[-100:]
        run.is_answer = bool(cues.ANSWER.search(ending) or (self._depth and self._is_called_moves))
        if self._depth and cues.CODE.search(ending):
            run.is_answer, run.doubt = True, _ADDED
        elif not self._depth and self._mention and cues.may_belong(self._mention[2], item):
            run.above = self._mention
        if last.items and self._words and not cues.SECOND_THOUGHTS.search(ending):
            run.is_past_a_gap = all(map(cues.GAP.search, self._words))
        self._is_called_moves = False
        self._runs.append(run)
        return run

    def _end_run(self) -> None:
        if self._run and self._depth:
            self._run.is_cut_short = True
        self._run, self._depth = None, 0


def _starts_again(run: Run, line: int, move: Move) -> bool:
    """A number 1 after a blank line begins another list, unless it may be the smallest disk."""
    if line <= run.lines[-1] + 1 or run.in_brackets or not run.number:
        return False
    is_single_spaced = run.lines[-1] - run.lines[0] < len(run.lines)
    numbers = [move.number for move in run.first_moves(3)]
    return not move.may_be or numbers == [1, 2, 3] or (numbers == [1, 2] and is_single_spaced)


def _is_list(run: Run) -> bool:
    """Not a board in brackets, an expression in a program, or a board or two."""
    if Mark.SHORT_STACK in run.items[:20] and run.moves < 16:
        return False
    if run.moves == 1 and (move := run.first_moves(1)[0]).form == "brackets":
        return run.doubt != _ADDED and move.target not in ("target", "destination", "dest")
    return run.moves > 0 or len(run.items) > 2
