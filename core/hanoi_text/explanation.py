"""Why the classic puzzle's solution, or one move of it, is what it is."""

from collections.abc import Iterator
from typing import NamedTuple

from hanoi_core import InvalidInputError, Move, Solution
from hanoi_core.internal import describe_move, peg_name, peg_order, puzzle_of, third_peg
from hanoi_support.words import counted, grouped
from hanoi_text.drawing import binary
from hanoi_text.notation import parse_number

_CALLS_AT_EACH_END = 4
_COUNTS_SHOWN = 7


class _Call(NamedTuple):
    """One call of the textbook solver, and the part of it in which the explained move lies."""

    disks: int
    source: int
    target: int
    part: str


def explanation(solution: Solution, number: str | None, spaced: bool) -> str:
    """Explains the move `number`, given as the user typed it. Without one, explains the recursion.

    With `spaced`, long binary numbers are grouped and cut to fit a terminal.
    """
    puzzle = puzzle_of(solution)
    source, target = puzzle.source, puzzle.target
    if puzzle.pegs > 3 or puzzle.restriction or source is None or target is None:
        raise InvalidInputError(
            "only the classic puzzle can be explained: a tower, three pegs and the classic rules"
        )
    if number is None:
        return "\n".join(_recursion(solution.disks, source, target))
    # The puzzle is checked first, because `last` in another puzzle might need a search.
    move = solution.move(parse_number(number, solution.total_moves))
    disks = solution.disks
    described = describe_move(move.disk, move.source, move.target)
    parts = [
        [f"Move {grouped(move.number)} of {counted(disks, 'disk')}: {described}."],
        _disk(move, disks, spaced),
        _pegs(move, disks, source, target),
        _gray_code(move, disks, spaced),
        _calls(move, disks, source, target),
    ]
    return "\n\n".join("\n".join(part) for part in parts)


def _recursion(disks: int, source: int, target: int) -> Iterator[str]:
    if disks < 2 or source == target:
        moves = 0 if source == target else disks
        yield f"It takes {counted(moves, 'move')}, so there is no recursion."
        return
    start, spare, goal = map(peg_name, (source, third_peg(source, target), target))
    others = counted(disks - 1, "smaller disk")
    half = _moves_for(disks - 1)
    yield f"To move {counted(disks, 'disk')} from {start} to {goal}:"
    yield f"  1. Move the {others} from {start} to {spare}. Moves: {half}"
    yield f"  2. Move disk {disks} from {start} to {goal}. Moves: 1"
    yield f"  3. Move the {others} from {spare} to {goal}. Moves: {half}"
    yield "Steps 1 and 3 are the same puzzle with one disk fewer: that is the recursion.\n"
    yield "No way is shorter. Before the largest disk can move, all the others must go to"
    yield "the third peg. After its last move, they must all come back on top of it.\n"
    yield "So each disk doubles the moves, and adds 1:"
    for size in sorted({*range(1, min(disks, _COUNTS_SHOWN) + 1), disks}):
        if size > _COUNTS_SHOWN + 1:
            yield "  ..."
        half = _moves_for(size - 1)
        yield f"  {counted(size, 'disk')}: {half} + 1 + {half} = {_moves_for(size)}"
    yield "Each count is 1 less than a power of 2: (2^(n-1) - 1) * 2 + 1 = 2^n - 1."
    yield f"So n disks take 2^n - 1 moves. Here that is 2^{disks} - 1 = {grouped(2**disks - 1)}."


def _marked_bits(numbers: list[int], disks: int, bit: int, spaced: bool) -> Iterator[str]:
    for number in numbers:
        text, column = binary(number, disks, bit, spaced)
        yield f"  {text}"
    yield f"  {' ' * column}^"


def _disk(move: Move, disks: int, spaced: bool) -> Iterator[str]:
    zeros = counted(move.disk - 1, "trailing zero")
    yield f"The disk. In binary, K = {grouped(move.number)} has {zeros}:"
    yield from _marked_bits([move.number], disks, move.disk, spaced)
    yield f"Its lowest 1 is bit {move.disk} from the right, which picks disk {move.disk}."


def _pegs(move: Move, disks: int, source: int, target: int) -> Iterator[str]:
    order = peg_order(disks, source, target, third_peg(source, target))
    names = [peg_name(peg) for peg in order]
    parity = "odd" if disks % 2 else "even"
    k = move.number
    this, before = grouped(k), grouped(k - 1)
    yield f"The pegs. With an {parity} number of disks, 0, 1, 2 stand for {', '.join(names)}:"
    yield "  from (K & (K-1)) % 3"
    yield f"     = ({this} & {before}) % 3"
    yield _remainder(k & (k - 1), names)
    yield "  to   ((K | (K-1)) + 1) % 3"
    yield f"     = (({this} | {before}) + 1) % 3"
    yield _remainder((k | (k - 1)) + 1, names)


def _remainder(number: int, names: list[str]) -> str:
    return f"     = {grouped(number)} % 3 = {number % 3}, peg {names[number % 3]}"


def _gray_code(move: Move, disks: int, spaced: bool) -> Iterator[str]:
    yield "The Gray code, K xor (K >> 1), before and after the move:"
    codes = [k ^ (k >> 1) for k in (move.number - 1, move.number)]
    yield from _marked_bits(codes, disks, move.disk, spaced)
    yield f"One bit flips, and it is the disk: bit {move.disk}. So the solution visits every"
    yield f"corner of the {disks}-cube once: it is a Hamiltonian path."


def _calls(move: Move, disks: int, source: int, target: int) -> Iterator[str]:
    calls = []
    for size in range(disks, move.disk, -1):
        spare = third_peg(source, target)
        if move.number >> (size - 1) & 1:
            calls.append(_Call(size, source, target, "second half"))
            source = spare
        else:
            calls.append(_Call(size, source, target, "first half"))
            target = spare
    calls.append(_Call(move.disk, source, target, "the middle move"))
    yield "The recursion. The textbook solver would be inside these calls:"
    hidden = len(calls) - 2 * _CALLS_AT_EACH_END
    if hidden < 2:
        yield from map(_call_line, calls)
        return
    yield from map(_call_line, calls[:_CALLS_AT_EACH_END])
    yield f"  ... {hidden:,} more calls ..."
    yield from map(_call_line, calls[-_CALLS_AT_EACH_END:])


def _call_line(call: _Call) -> str:
    task = f"{counted(call.disks, 'disk')}, {peg_name(call.source)} to {peg_name(call.target)}"
    half = _moves_for(call.disks - 1)
    return f"  {task}: {_moves_for(call.disks)} = {half} + 1 + {half}, {call.part}"


def _moves_for(disks: int) -> str:
    return str(2**disks - 1) if disks <= 20 else f"(2^{disks}-1)"
