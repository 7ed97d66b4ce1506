"""Tower to tower under the classic rules, on more than three pegs.

Frame and Stewart's method parks the small disks on a spare peg, takes the rest across without
that peg, and brings the small ones after them.
"""

from math import comb

from hanoi_core.arrays import BestMove
from hanoi_core.solvers.parts import NO_MOVES, ONE_MOVE, Part, cover, joined, renaming
from hanoi_core.solvers.tree import Tree
from hanoi_support.caches import MIB, cached


def is_proven_shortest(disks: int, pegs: int) -> bool:
    """Bousch proved it for four pegs. docs/how-it-works.md has the count that proves the rest."""
    return pegs <= 4 or disks <= comb(pegs, 2)


def _parked(disks: int, pegs: int) -> int:
    """The most disks that can be parked without adding to the number of moves.

    Exactly C(t + pegs - 3, t) disks each add 2^t moves, so no split has to be tried.
    """
    if pegs == 3:
        return disks - 1
    t = next(t for t in range(disks) if comb(t + pegs - 2, t) >= disks)
    return min(comb(t + pegs - 3, t - 1), disks - comb(t + pegs - 4, t - 1))


@cached(4 * MIB)
def transfer(all_disks: int, all_pegs: int) -> Part:
    """From peg 1 to peg 2. It parks on peg 3, and a freed peg becomes the first spare."""
    built: dict[tuple[int, int], Part] = {}
    pending = [(all_disks, all_pegs)]
    while pending:
        disks, pegs = shape = pending[-1]
        if disks <= 1:
            built[pending.pop()] = ONE_MOVE if disks else NO_MOVES
            continue
        parked = _parked(disks, pegs)
        small, large = (parked, pegs), (disks - parked, pegs - 1)
        if small in built and large in built:
            children = (
                built[small].fitted(0, renaming(1, 3, 2)),
                built[large].fitted(parked, renaming(1, 2, *range(4, pegs + 1))),
                built[small].fitted(0, renaming(3, 2, 1)),
            )
            built[pending.pop()] = joined(children, disks, 2, shape)
        else:
            pending.append(large if small in built else small)
    return built[all_disks, all_pegs]


class FrameStewart(Tree):
    """The solution from `source` to `target`, or what is left of it after `made` moves."""

    def __init__(self, disks: int, pegs: int, source: int, target: int, made: int = 0) -> None:
        spares = (peg for peg in range(1, pegs + 1) if peg not in (source, target))
        whole = transfer(disks, pegs).fitted(0, renaming(source, target, *spares))
        self._whole, self._made = whole, made
        name = disks, pegs, source, target, made
        super().__init__(whole, bytes([source]) * disks, name)
        if made:
            rest = cover(whole, made + 1, whole.total_moves, whole.total_moves)
            children = [part.fitted(shift, names) for part, shift, names in rest]
            super().__init__(joined(children, disks, target), self.placement(made), name)

    def candidate(self, placement: bytes) -> int:
        part, shift, pegs, after = self._whole, 0, self._whole.pegs, -self._made
        while part.children:
            park, cross, follow = part.children
            large = set(placement[shift + park.disks : shift + part.disks])
            if large == {pegs[1]}:
                part = park
            elif large == {pegs[2]}:
                part, after = follow, after + park.total_moves + cross.total_moves
            else:
                part, after = cross, after + park.total_moves
            shift, pegs = shift + part.shift, part.pegs.translate(pegs)
        return after + placement.count(pegs[2], shift, shift + 1)


def rest_from(board: bytes, pegs: int, target: int) -> FrameStewart | None:
    """The rest of the first solution to `target` that shows `board`, by rising source."""
    for source in range(1, pegs + 1):
        if source != target and board[-1] in (source, target):  # the largest disk moves once
            whole = FrameStewart(len(board), pegs, source, target)
            made = whole.candidate(board)
            if made <= whole.total_moves and whole.placement(made) == board:
                return FrameStewart(len(board), pegs, source, target, made)
    return None


@cached(MIB)
def endings(disks: int, pegs: int, target: int, smallest: int) -> dict[bytes, BestMove]:
    """The first move of `rest_from`, for each board where only the `smallest` disks are misplaced.

    The keys are the placements of those disks.
    """
    best: dict[bytes, BestMove] = {}
    for source in range(1, pegs + 1):
        if source != target:
            whole, board = FrameStewart(disks, pegs, source, target), bytearray([target]) * smallest
            for distance in range(1, whole.total_moves + 1):  # played backwards from the goal
                disk, here, there = whole.move(whole.total_moves + 1 - distance)
                if disk > smallest:
                    break
                board[disk - 1] = here
                best.setdefault(bytes(board), (distance, disk, here, there))
    return best
