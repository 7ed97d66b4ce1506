"""Counts how often some parts of a tree have each (disk, source, target), without visiting moves.

A part that is played t times plays each of its children t times. So each part passes its own count
down to its children, until only single moves are left. The longest part goes first, since every
part that holds it is longer. Each part is then opened once, however many moves it has.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush

from hanoi_core.rules import Rules
from hanoi_core.solvers.parts import ONE_MOVE, Part, Placed
from hanoi_core.values import Counts

# However many pegs there are, a disk moves between at most about this many pairs, on average.
_PEG_PAIRS_A_DISK = 17

# Plays say how many times one part is played with each `shift` and `pegs`, which `Part` explains.
_Plays = defaultdict[tuple[int, bytes], int]


class _Waiting:
    """The parts that have not yet passed their counts down."""

    def __init__(self) -> None:
        self.single_moves = _Plays(int)
        # A single move has no children. It is known from the start, so it never joins the heap.
        self._plays = {ONE_MOVE.identity: self.single_moves}
        self._longest_first: list[tuple[int, int, Part]] = []

    def __bool__(self) -> bool:
        return bool(self._longest_first)

    def plays_of(self, part: Part) -> _Plays:
        identity = part.identity
        if identity not in self._plays:
            self._plays[identity] = defaultdict(int)
            heappush(self._longest_first, (-part.total_moves, identity, part))
        return self._plays[identity]

    def take_longest(self) -> tuple[Part, _Plays]:
        _, identity, part = heappop(self._longest_first)
        return part, self._plays.pop(identity)


def count_parts(parts: Iterable[Placed], check: Callable[[], None]) -> Counts:
    """Returns the counts, sorted by key. It calls `check` as it goes, which may raise."""
    waiting = _Waiting()
    for part, shift, pegs in parts:
        waiting.plays_of(part)[shift, pegs] += 1
    while waiting:
        check()
        part, plays = waiting.take_longest()
        for child in part.children:
            if child.total_moves:
                _pass_down(plays, child, waiting.plays_of(child))
    counts = defaultdict[tuple[int, int, int], int](int)
    # A single move takes its disk 1 from its peg 1 to its peg 2.
    for (shift, pegs), times in waiting.single_moves.items():
        counts[shift + 1, pegs[1], pegs[2]] += times
    return dict(sorted(counts.items()))


def _pass_down(plays: _Plays, child: Part, plays_of_child: _Plays) -> None:
    for (shift, pegs), times in plays.items():
        plays_of_child[shift + child.shift, child.pegs.translate(pegs)] += times


def estimated_entries(rules: Rules, disks: int, moves: int) -> int:
    """Returns about how many entries the counts of that many moves have, and seldom fewer."""
    if rules.pegs == 3:  # There, moving d different disks takes more than 2^(d-2) moves.
        disks = min(disks, moves.bit_length() + 1)
    return min(moves, disks * min(len(rules.allowed), _PEG_PAIRS_A_DISK))
