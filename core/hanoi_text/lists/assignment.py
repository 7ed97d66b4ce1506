"""Finds a reply's last `moves = [...]`, and checks that nothing after it changes that list."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hanoi_text.lists.items import LONGEST_MOVE, Item, Line, Mark, Unread, WrittenMove
from hanoi_text.lists.lines import MOVES, Holds, holds, is_wrapping, moves_in, words_in
from hanoi_text.lists.naming import Naming, settle
from hanoi_text.lists.neighbours import MAY_BE_MOVE, counts_on, is_heading, is_text, may_be_move
from hanoi_text.lists.phrases import plain
from hanoi_text.lists.refusals import line_refusal
from hanoi_text.lists.reply import Reply, Span

_MOST_REPEATS = 1_000  # Each repeat is sought in the whole list.
_MOST_WORDS_IN_MOVE = 10  # An explanation names pegs and disks too, but it is longer.
_TWO_ANSWERS = "other moves follow 'moves = [...]': keep one list, or put one in <answer> tags"
_CHANGED = "'moves = [...]' is continued or changed here: write all of the moves in one list"

_NAME = r"""(?:\bmoves[*`]*+\s*+=|["']moves["']\s*+:)\s*+"""
# `moves = [[disk, from, to], ...]` only describes the form.
_ASSIGNMENT = re.compile(rf"{_NAME}\[(?!\s*+\[dis[ck][a-z_ ]*+,)(?=(?P<empty>\])?)", re.I)
_COMMENT = "(?:#(?![0-9])|//).*"
# A bracket in a comment does not count.
_BRACKETS = re.compile(rf"(\[)|(\])|{_COMMENT}")

# This matches the beginning of a move that is written out, such as `[1,` or `("A",`.
_ROW = r"""[\[(][\s\[(]*+["']?(?:[0-9]++|[a-z])["']?\s*+,|\{\s*+["']\w++["']\s*+:"""
# One of these goes on with the list, if it comes straight after the closing bracket. Models often
# write a bracket too many, which alone changes nothing.
_CONTINUATION = re.compile(
    rf"(?:[\s\],;\\]|{_COMMENT})*+(?P<more>{_ROW}|\+\s*+[\[(]|\.\.\.|…)"
    r"|[] ]*+(?P<operator>\+|[-*] ?[0-9\[]|\[|[0-9]++ ?,|\.\w++\(|if .* else )",
    re.I,
)

# A line that begins with one of these words goes on from the list.
_SEQUEL = re.compile(r"\W*+(?:and|then|next|finally|lastly|also|plus|followed|one more|add)\b")

_METHODS = "append|extend|insert|pop|remove|reverse|sort|clear|push|unshift|shift|splice|add"
# Each of these changes the variable `moves`, if it follows that word.
_CHANGES = (
    r"[-+*|]=|<<",
    r"\+ *+\[",
    rf"\.(?:{_METHODS})\w*+ ?\(",
    r"(?:\[[-\w :+()]{0,40}\]){1,2} *+[-+]?=(?!=)",
    r"(?<=del moves)|(?<=shuffle\(moves)",
    r"= *+[a-z_]\w*+(?:[(\[]|\.\w| ?[+*])",
)
_CHANGE = re.compile("[Mm]oves`? {0,9}(?:" + "|".join(_CHANGES) + ")")
_FUNCTION = re.compile(r"\b(?:def|function) \w++ ?\(")
# A program appends variables, as in `[1, source, target]`, and never a move that is written out.
_WRITTEN_MOVE = re.compile(r"""[\[(](?:[ "']*+(?:[0-9]++|[A-O])[ "']*+,?){2,3}[\])]""")


class _Run(NamedTuple):
    """Holds moves that stand in a row, and the line on which they begin."""

    line: Line
    moves: list[WrittenMove]


def find_assignment(reply: Reply) -> Span | None:
    """Returns the span of the last `moves = [...]`, from bracket to bracket."""
    text = reply.text
    has_program = ".append(" in text
    inside = None
    for assignment in _ASSIGNMENT.finditer(text):
        if not (has_program and assignment["empty"]):  # A program begins with `moves = []`.
            inside = assignment.end()
    if inside is None:
        return None
    closer = reply.closer(_BRACKETS, inside)
    span = Span(inside - 1, closer.end() if closer else len(text))
    _check_code_after(span, reply)
    _check_next_line(span, reply)
    _check_moves_after(span, reply)
    _check_unread_lines(span, reply)
    return span


def _check_code_after(span: Span, reply: Reply) -> None:
    """Raises if the list goes on past its bracket, or if a later statement changes it."""
    text = reply.text
    if continuation := _CONTINUATION.match(text, span.end):
        raise reply.refusal_at(continuation.start(continuation.lastgroup or 0), _CHANGED)
    # A reply may go on to show a function, whose `moves` is another list.
    function = _FUNCTION.search(text, span.end)
    for change in _CHANGE.finditer(text, span.end):
        start = change.start()
        is_in_function = function and function.start() < start and text[start - 1] in " \t"
        statement = text[start : change.end() + 40].partition("\n")[0]
        if not is_in_function or _WRITTEN_MOVE.search(statement):
            raise reply.refusal_at(start, _CHANGED)


def _check_next_line(span: Span, reply: Reply) -> None:
    """Raises if the nearest text after the list adds a move, even one that the list has too."""
    nearby = reply.lines(Span(span.end, span.end + LONGEST_MOVE))
    texts = filter(is_text, nearby)
    line = next(texts, None)
    if line is None:
        return
    if _SEQUEL.match(plain(line.typed)):
        adds_move = may_be_move(line, _opening(span, reply), reply)
    elif words_in(line):
        adds_move = False
    else:  # A repetition of the list begins with two moves in a row, or with move number 1.
        moves = moves_in(line.items)
        next_line = next(texts, None)
        if next_line and not words_in(next_line):
            moves += moves_in(next_line.items)
        adds_move = len(moves) == 1 and moves[0].number != 1 and holds(line) in MOVES
    if adds_move:
        raise line_refusal(line.number, line.typed, _CHANGED)


def _check_unread_lines(span: Span, reply: Reply) -> None:
    """Raises if a line after the list may be a move that cannot be compared with the list."""
    is_nearest = True
    for line in reply.lines(Span(span.end, len(reply.text))):
        if not is_text(line) and not is_heading(line):
            continue
        is_short = len(re.findall(r"\w+", line.typed)) <= _MOST_WORDS_IN_MOVE
        if is_nearest and (counts_on(line) or (is_short and not _may_repeat(line))):
            is_doubtful = may_be_move(line, _opening(span, reply), reply)
        else:
            is_doubtful = is_short and holds(line) is Holds.MOVE and not moves_in(line.items)
        if is_doubtful:
            raise line_refusal(line.number, line.typed, MAY_BE_MOVE)
        # The search goes on below a heading, such as `Or rather:`, but not into a program.
        if not is_heading(line) or _FUNCTION.search(line.typed):
            is_nearest = False


def _may_repeat(line: Line) -> bool:
    """Says whether the line's moves may only repeat the list, or its goal: "from A to C"."""
    moves = moves_in(line.items)
    if len(moves) != 1:
        return bool(moves)
    return moves[0].disk is not None or not words_in(line) or "from " in plain(line.typed)


def _opening(span: Span, reply: Reply) -> Line:
    return next(reply.lines(Span(span.start, span.start + LONGEST_MOVE)))


def _check_moves_after(span: Span, reply: Reply) -> None:
    """Raises unless the moves after the list only repeat some of it."""
    lines = reply.lines(Span(span.end, len(reply.text)))
    runs = [run for run in _runs(lines) if not _is_remark(run)]
    if not runs:
        return
    items: list[Item] = []
    for line in reply.lines(span):
        items += line.items
    moves = moves_in(items)
    later_moves = sum(len(run.moves) for run in runs)
    if Mark.GAP in items and len(moves) + later_moves < reply.fewest_moves:
        return  # They may be from the gap, and there are too few for either list to pass.

    naming = settle(moves[:2], reply.puzzle, reply.options)
    with_disks = _spelt(moves, naming, has_disks=True)
    without_disks = _spelt(moves, naming, has_disks=False)
    for count, run in enumerate(runs):
        has_disks = all(move.disk is not None for move in moves[:1] + run.moves)
        whole = with_disks if has_disks else without_disks
        if count == _MOST_REPEATS or _spelt(run.moves, naming, has_disks) not in whole:
            raise line_refusal(run.line.number, run.line.typed, _TWO_ANSWERS)


def _is_remark(run: _Run) -> bool:
    """Says whether the run is a lone phrase, such as "from A to C" or the stack [3, 2, 1]."""
    if len(run.moves) > 1:
        return False
    move = run.moves[0]
    return move.disk is None or (move.disk, move.source, move.target) == (3, "2", "1")


def _spelt(moves: Iterable[WrittenMove], naming: Naming, has_disks: bool) -> str:
    """Spells moves in one way, however they were worded, so that `in` can find a repeat."""
    spellings = []
    for move in moves:
        disk = move.disk if has_disks else None
        source = naming.pegs.get(move.source or "")
        target = naming.pegs.get(move.target)
        spellings.append(f"({disk} {source} {target})")
    return "".join(spellings)


def _runs(lines: Iterator[Line]) -> list[_Run]:
    """Groups moves that stand in a row: within a sentence, or on lines that each start with one."""
    runs: list[_Run] = []
    is_in_run = False
    for line in lines:
        if holds(line) in (Holds.BOARD, Holds.NOTHING):
            continue
        is_sentence = False
        starts_with_move = False
        for item in line.items:
            if type(item) is Unread and not is_wrapping(item.words):
                is_in_run = False
                is_sentence = True
            # In a sentence, a bare `1 3` may be anything.
            if type(item) is not WrittenMove or (is_sentence and item.form != "clear"):
                continue
            if not is_in_run:
                runs.append(_Run(line, [item]))
            # `[1, 1, 3] (disk 1 from 1 to 3)` says one move twice.
            elif not (is_sentence and item.disk and item == runs[-1].moves[-1]):
                runs[-1].moves.append(item)
            is_in_run = True
            if not is_sentence:
                starts_with_move = True
        is_in_run = starts_with_move
    return runs
