"""Other people's lists of moves, from text to verdict.

A wrong verdict is worse than none, and the way to a wrong verdict is to lose a move without
noticing. So there is one grammar, every piece of the text becomes an item, and data flows one way:

    text -> 1. read -> 2. choose -> 3. settle -> 4. replay -> verdict

1. `reading` turns each line into `items`: moves, boards, counts, headers, brackets, prose, and
   words that hold a move. It knows no board, and no name's meaning. What a line holds depends only
   on the line, the number of pegs, the pattern and the header above, so it can be cached.
   `tokens` and `values` do the matching, from the table in `forms`; `template` does `--pattern`.
2. `whole` chooses every item, and objects to prose. With `--extract`, `runs` gathers the same
   items into runs and `answer` picks one, going by the words in `cues`. Neither parses any text
   for moves, so the two modes cannot disagree about what a move is.
3. `dialect` looks at the first few chosen items and settles, as a frozen value, what the pegs are
   called and whether a leading number is a disk or a place in the list.
4. `replaying` makes the moves, and checks boards and counts. No other stage sees the board.

A fault travels down the line as an item, not as an exception. So it counts only if it is chosen,
and only when its turn comes: an illegal move that stands before it is still the verdict. Words that
hold a move travel likewise, and the last stage refuses to fail a list that has them at an edge.

Without `--extract` each stage is lazy, so memory is constant. Long lists have two shortcuts, which
change no verdict: `own` passes over what we wrote ourselves, and a `Streak` carries many plain
moves at once.
"""

import io
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TextIO

from hanoi_core import InvalidInputError, Solution, Verdict
from hanoi_core.puzzle import puzzle_of
from hanoi_core.replay import Board, ParsedMove
from hanoi_core.support.words import brief
from hanoi_text.lists.answer import judge_answer, judge_every_line, without_thoughts
from hanoi_text.lists.dialect import settle
from hanoi_text.lists.items import Entry, Move, Options, UnreadableError
from hanoi_text.lists.own import skip_own_text
from hanoi_text.lists.reading import PART, read
from hanoi_text.lists.replaying import Claims, judge
from hanoi_text.lists.runs import Run, find_runs
from hanoi_text.lists.whole import whole_text

_FEWEST_MOVES_SKIPPED = 2_000  # fewer are read faster than ours can be written


def judge_whole(solution: Solution, text: str | TextIO, options: Options) -> Verdict:
    file = io.StringIO(text, newline=None) if isinstance(text, str) else text
    puzzle, made, parts = puzzle_of(solution), 0, _parts(file)
    if solution.total_moves >= _FEWEST_MOVES_SKIPPED and options == Options():
        made, taken = skip_own_text(puzzle, file)
        parts = _resumed(taken, file)
    lines = read(parts, puzzle.pegs, options.pattern, made + 1, in_streaks=True)
    has_comments = not (options.pattern or "").lstrip().startswith(("#", "//"))
    return judge(whole_text(lines, has_comments), solution, options, made=made)


def judge_extract(solution: Solution, source: str | TextIO, options: Options) -> Verdict:
    text, puzzle = without_thoughts(source), puzzle_of(solution)
    runs = find_runs(read(_parts(io.StringIO(text)), puzzle.pegs, options.pattern))

    def judge_run(entries: Iterable[Entry], notes: tuple[str, ...]) -> Verdict:
        return judge(entries, solution, options, notes, text=text)

    def spell(run: Run) -> str:
        names = settle(run.items[:3], puzzle, options).names
        moves = (item for item in run.items if isinstance(item, Move))
        return "".join(
            chr(names.get(m.source or "", 0) * 32 + names.get(m.target, 0)) for m in moves
        )

    if options.pattern:
        return judge_every_line(runs, judge_run)
    return judge_answer(runs, judge_run, spell, solution.total_moves)


def read_move(text: str, board: Board) -> ParsedMove:
    """One move, as a player types it."""
    if len(text) == 2:  # alone on a line of a list, 13 might be its count
        text = " ".join(text)
    entries = list(whole_text(read(_parts(io.StringIO(text)), board.pegs, None)))
    claims = Claims(settle([item for _, _, item in entries], board.puzzle, Options()), board)
    try:
        (claim,) = filter(None, map(claims.claim, entries))
    except (UnreadableError, ValueError):
        raise InvalidInputError(f"{brief(text)} is not one move") from None
    return claim


def _parts(file: TextIO) -> Iterator[str]:
    return iter(partial(file.readline, PART), "")


def _resumed(taken: str, file: TextIO) -> Iterator[str]:
    """The parts of a file from which `taken` has been read already."""
    parts = list(_parts(io.StringIO(taken, newline="")))
    if parts and not parts[-1].endswith("\n"):
        parts[-1] += file.readline(PART - len(parts[-1]))
    return chain(parts, _parts(file))
