"""Stage 2 with `--extract`, second half: which run of moves is the answer."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise, repeat
from typing import TextIO

from hanoi_core import InvalidInputError, Verdict
from hanoi_core.support.words import brief
from hanoi_text.lists import cues
from hanoi_text.lists.items import Entry
from hanoi_text.lists.runs import Rank, Run

LONGEST_TEXT = 64_000_000  # characters; the jsonl of 20 disks, a million moves, has 61 million
_MOST_NAMED_SPANS = 6
_THINK_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
_NO_LIST = "found no list of moves in the text: if it has one, describe a line with --pattern"

Judge = Callable[[Iterable[Entry], tuple[str, ...]], Verdict]  # with the notes to begin with
Spell = Callable[[Run], str]  # a run's moves, a character each, however it names the pegs


def without_thoughts(source: str | TextIO) -> str:
    """The whole text, with its `<think>` blocks made blank lines."""
    text = source if isinstance(source, str) else source.read(LONGEST_TEXT + 1)
    if len(text) > LONGEST_TEXT:
        raise InvalidInputError(
            f"--extract reads up to {LONGEST_TEXT:,} characters; a list alone may be of any length"
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    kept: list[str] = []
    done, thinking, opened = 0, False, False
    for tag in _THINK_TAG.finditer(text):
        # A reply may begin inside a block, whose opening tag was a part of the prompt.
        is_thought = thinking or bool(tag[1] and not opened)
        before = text[done : tag.start()]
        kept.append("\n" * before.count("\n") if is_thought else before)
        done, thinking, opened = tag.end(), not tag[1], True
    return "".join([*kept, "" if thinking else text[done:]])


def judge_answer(runs: list[Run], judge: Judge, spell: Spell, shortest: int) -> Verdict:
    *runs, end = runs
    if not runs:
        raise InvalidInputError(_NO_LIST)
    index = 0
    for later in range(1, len(runs)):
        if _replaces(runs[later], runs[index], judge, spell):
            index = later
    answer = runs[index]
    numbers = [move.number or 0 for move in answer.first_moves(2) if move.may_be != "count"] or [0]
    may_be_disks = answer.moves and answer.first_moves(1)[0].may_be
    if numbers[0] > 1 and (not may_be_disks or numbers[1:] == [numbers[0] + 1]):
        _refuse([answer], f"it starts at number {numbers[0]}")
    verdict = _judge_runs([answer], judge)
    if answer.rank is Rank.LOOSE and answer.moves == 1 and not verdict.legal_moves:
        raise InvalidInputError(_NO_LIST)  # a lone number, or a move that the prose speaks of
    if verdict.solved:
        _check_not_withdrawn(answer, [*runs[index + 1 :], end], spell)
    else:
        _check_not_a_part(runs, index, verdict, judge, shortest)
    return verdict


def judge_every_line(runs: list[Run], judge: Judge) -> Verdict:
    """With `--pattern`, the runs together are the list."""
    *runs, end = runs
    runs = [run for run in runs if run.moves > run.labels]
    if not runs:
        raise InvalidInputError("found no list of moves in the text: no line fits --pattern")
    for expected, run in zip([1, *((run.number or 0) + 1 for run in runs)], runs, strict=False):
        if (run.first_moves(1)[0].number or 0) > expected:
            _refuse([run], f"no line with the number {expected} fits --pattern")
    verdict = _judge_runs(runs, judge)
    if len(runs) > 1 and not verdict.solved and _solves(runs[-1].entries(), judge):
        _refuse(runs[-1:], "it solves the puzzle, but lines above fit --pattern too: keep one list")
    if verdict.solved and cues.WITHDRAWAL.search(end.intro):
        _refuse(runs, "the words after it withdraw it")
    return verdict


def _replaces(later: Run, answer: Run, judge: Judge, spell: Spell) -> bool:
    """Replies often discuss their answer after giving it, in a form that is less clearly marked."""
    is_shorter = later.moves < answer.moves
    is_correction = bool(cues.SECOND_THOUGHTS.search(later.intro))
    if later.is_past_a_gap or (is_shorter and cues.EXAMPLE.search(later.intro[-200:])):
        return False
    if later.rank == answer.rank == Rank.LINES and is_shorter:
        return is_correction or spell(later) not in spell(answer)
    if later.rank >= answer.rank:
        return later.rank > Rank.LOOSE or not is_shorter
    if later.doubt or is_shorter:
        return is_correction and later.moves > 1 and spell(later) not in spell(answer)
    return is_correction or bool((v := _attempt(later.entries(), judge)) and v.legal_moves)


def _judge_runs(runs: list[Run], judge: Judge) -> Verdict:
    """Refuses where words at the edges of the moves, read or not, may decide the verdict."""
    for run in runs:
        if run.doubt:
            _refuse([run], run.doubt)
    cut_short = ", where it is cut short" if runs[-1].is_cut_short else ""
    verdict = judge(_joined(runs), (f"took the list from {_named_lines(runs)}{cut_short}",))
    for run in runs:
        for edge, neighbour in (
            (run.above, run.edge(last=False)),
            (run.below, run.edge(last=True)),
        ):
            if verdict.solved and edge and cues.seems_to_belong(edge[2], neighbour):
                words = brief(f"{edge[2].before} ... {edge[2].after}".strip())
                _refuse(
                    [run], f"line {edge[0]} ({words}) looks like a move, but has words round it"
                )
        if not verdict.solved and any(_solves(other, judge) for other in _without_words(run)):
            _refuse([run], "it solves the puzzle without the moves that have words round them")
    return verdict


def _without_words(run: Run) -> Iterator[list[Entry]]:
    """What the list may be, if the moves with words round them are only spoken of."""
    if worded := set(run.worded):
        entries: list[Entry] = list(zip(run.lines, repeat(""), run.items))
        yield [entry for index, entry in enumerate(entries) if index not in worded]
        yield entries[max(worded) :]
        yield entries[: max(worded)]


def _check_not_withdrawn(answer: Run, later_runs: list[Run], spell: Spell) -> None:
    moves = spell(answer) if len(later_runs) > 1 else ""
    for later in later_runs:
        if cues.WITHDRAWAL.search(later.intro):
            _refuse([answer], "the words after it withdraw it")
        is_correction = cues.SECOND_THOUGHTS.search(later.intro[-200:])
        if not later.items or (cues.EXAMPLE.search(later.intro[-200:]) and not is_correction):
            continue
        others = spell(later)
        is_quoted = others in moves or (later.labels > 0 and set(others) <= set(moves))
        is_aside = later.moves == 1 and (later.labels or not later.first_moves(1)[0].is_clear)
        is_discussion = is_aside or (is_quoted and later.rank < answer.rank)
        if not is_discussion or is_correction:
            _refuse([answer], f"the moves on {_named_lines([later])} may be meant in its place")


def _check_not_a_part(
    runs: list[Run], index: int, verdict: Verdict, judge: Judge, shortest: int
) -> None:
    """Headings between the parts of one list make each part look like a list."""
    answer = runs[index]
    if len(runs) == 1 or (answer.rank is Rank.ANSWER and not answer.is_cut_short):
        return
    first, moves = len(runs), 0
    while first and (moves < shortest or first > index):
        first -= 1
        moves += runs[first].moves
    fails_at_once = verdict.illegal and not verdict.legal_moves
    for start, end in {(0, len(runs)), (first, len(runs)), (0, index + 1), (index, index + 2)}:
        if whole := _attempt(_joined(runs[start:end]), judge):
            follows_on = not whole.illegal or (whole.illegal.line or 0) > answer.lines[0]
            if whole.solved or (fails_at_once and follows_on and start < index):
                raise InvalidInputError(
                    f"the moves on {_named_lines([answer])} may be a list, a part of one, or the "
                    "rest of one above: number the moves, or add --pattern to take every line"
                )


def _joined(runs: list[Run]) -> Iterator[Entry]:
    return chain.from_iterable(run.entries() for run in runs)


def _attempt(entries: Iterable[Entry], judge: Judge) -> Verdict | None:
    try:
        return judge(entries, ())
    except InvalidInputError:
        return None


def _solves(entries: Iterable[Entry], judge: Judge) -> bool:
    return bool((verdict := _attempt(entries, judge)) and verdict.solved)


def _refuse(runs: list[Run], reason: str) -> None:
    raise InvalidInputError(f"cannot take the list on {_named_lines(runs)}: {reason}")


def _named_lines(runs: list[Run]) -> str:
    spans = [
        (run.lines[start], run.lines[end - 1])
        for run in runs
        for start, end in pairwise([0, *run.resumes, len(run.lines)])
    ]
    ranges = [str(first) if first == last else f"{first} to {last}" for first, last in spans]
    if len(ranges) > _MOST_NAMED_SPANS:
        ranges[_MOST_NAMED_SPANS - 1 : -1] = ["..."]
    lines = ", ".join(ranges)
    return f"line {lines}" if lines.isdecimal() else f"lines {lines}"
