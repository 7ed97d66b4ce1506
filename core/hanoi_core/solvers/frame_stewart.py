"""Tower to tower under the classic rules, on more than three pegs.

Frame and Stewart's method parks the small disks on a spare peg, takes the rest across without
that peg, and brings the small ones after them.
"""

from math import comb
from typing import NamedTuple

from hanoi_core.rules import BestMove
from hanoi_core.solvers.parts import NO_MOVES, ONE_MOVE, Part, cover, joined, renaming
from hanoi_core.solvers.tree import Tree, placement_in
from hanoi_support.caches import MIB, cached


def is_proven_shortest(disks: int, pegs: int) -> bool:
    """Bousch proved it for four pegs. docs/how-it-works.md has the count that proves the rest."""
    return pegs <= 4 or disks <= comb(pegs, 2)


def _parked(disks: int, pegs: int) -> int:
    """Returns the most disks that can be parked without adding to the number of moves.

    Exactly C(t + pegs - 3, t) disks each add 2^t moves, so no split has to be tried.
    """
    if pegs == 3:
        return disks - 1
    t = 0
    while comb(t + pegs - 2, t) < disks:
        t += 1
    return min(comb(t + pegs - 3, t - 1), disks - comb(t + pegs - 4, t - 1))


@cached(4 * MIB)
def transfer(all_disks: int, all_pegs: int) -> Part:
    """Returns the tree of a tower that goes from peg 1 to peg 2.

    It parks on peg 3, and a freed peg becomes the first spare. A part's shape is (disks, pegs).
    """
    built: dict[tuple[int, int], Part] = {}
    pending = [(all_disks, all_pegs)]
    while pending:
        shape = pending[-1]
        disks, pegs = shape
        if disks <= 1:
            built[pending.pop()] = ONE_MOVE if disks else NO_MOVES
            continue
        parked = _parked(disks, pegs)
        small = parked, pegs
        large = disks - parked, pegs - 1
        if small not in built:
            pending.append(small)
        elif large not in built:
            pending.append(large)
        else:
            park = built[small].fitted(0, renaming(1, 3, 2))
            cross = built[large].fitted(parked, renaming(1, 2, *range(4, pegs + 1)))
            follow = built[small].fitted(0, renaming(3, 2, 1))
            built[pending.pop()] = joined((park, cross, follow), disks, 2, shape)
    return built[all_disks, all_pegs]


class FrameStewart(Tree):
    """The solution from `source` to `target`, or what is left of it after `made` moves."""

    def __init__(self, disks: int, pegs: int, source: int, target: int, made: int = 0) -> None:
        spares = [peg for peg in range(1, pegs + 1) if peg not in (source, target)]
        whole = transfer(disks, pegs).fitted(0, renaming(source, target, *spares))
        self._whole = whole
        self._made = made
        root = whole
        start = bytes([source]) * disks
        if made:
            rest = cover(whole, made + 1, whole.total_moves, whole.total_moves)
            root = joined([part.fitted(shift, names) for part, shift, names in rest], disks, target)
            start = placement_in(whole, start, made)
        super().__init__(root, start, name=(disks, pegs, source, target, made))

    def locate(self, placement: bytes) -> int | None:
        """Walks down the tree. At each part, the large disks show which child is being played."""
        part = self._whole
        shift, pegs = part.shift, part.pegs
        after = 0
        while part.children:
            park, cross, follow = part.children
            large = placement[shift + park.disks : shift + part.disks]
            if large.count(pegs[1]) == len(large):
                part = park
            elif large.count(pegs[2]) == len(large):
                part = follow
                after += park.total_moves + cross.total_moves
            else:
                part = cross
                after += park.total_moves
            shift += part.shift
            pegs = part.pegs.translate(pegs)
        if part.total_moves and placement[shift] == pegs[2]:  # This single move has been made.
            after += 1
        return self._if_shown(placement, after - self._made)


class Sighting(NamedTuple):
    """A whole solution, from the peg `source`, shows some board after `made` moves."""

    whole: FrameStewart
    source: int
    made: int

    @property
    def best_move(self) -> BestMove:
        return self.whole.total_moves - self.made, *self.whole.move(self.made + 1)


def sighting_of(board: bytes, pegs: int, target: int) -> Sighting | None:
    """Finds a solution to `target` that shows `board`. The one from the lowest peg wins."""
    for source in range(1, pegs + 1):
        # The largest disk moves only once.
        if source != target and board[-1] in (source, target):
            whole = FrameStewart(len(board), pegs, source, target)
            made = whole.locate(board)
            if made is not None:
                return Sighting(whole, source, made)
    return None


@cached(MIB)
def endings(disks: int, pegs: int, target: int, smallest: int) -> dict[bytes, BestMove]:
    """Returns the best move of each sighted board on which only `smallest` disks are misplaced.

    The keys are the placements of those disks.
    """
    best: dict[bytes, BestMove] = {}
    for source in range(1, pegs + 1):
        if source == target:
            continue
        # The solution is played backwards from the goal, until a larger disk moves.
        whole = FrameStewart(disks, pegs, source, target)
        board = bytearray([target]) * smallest
        for distance in range(1, whole.total_moves + 1):
            disk, here, there = whole.move(whole.total_moves + 1 - distance)
            if disk > smallest:
                break
            board[disk - 1] = here
            best.setdefault(bytes(board), (distance, disk, here, there))
    return best
