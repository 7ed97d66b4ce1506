"""Tower to tower on any number of pegs, as a tree of legs.

Frame and Stewart's method parks the small disks on a spare peg, takes the rest across without
that peg, and brings the small ones after them. On three pegs it is a single leg.
"""

from bisect import bisect_left
from collections.abc import Iterator
from math import comb
from typing import NamedTuple

from hanoi_core.arrays import BestMove
from hanoi_core.caches import KIB, MIB, cached
from hanoi_core.leg import Leg
from hanoi_core.limits import MAX_DISKS
from hanoi_core.packing import Piece, pack_disk, relabelling
from hanoi_core.routes.any_to_any import best_to_tower

_PATTERN_MOVES = 1 << 14  # a branch this short is copied whole instead of being walked


@cached(128 * KIB)
def _layers(pegs: int) -> list[tuple[int, int]]:
    """Entry t: how many disks each add fewer than 2^t moves, and how many moves those take."""
    layers = [(0, 0)]
    while layers[-1][0] < MAX_DISKS:
        t, (disks, moves) = len(layers) - 1, layers[-1]
        added = comb(t + pegs - 3, t)
        layers.append((disks + added, moves + (added << t)))
    return layers


@cached(2 * MIB)
def _plan(disks: int, pegs: int) -> tuple[int, int]:
    """The number of moves, and the most disks that can be parked without adding to it."""
    if pegs == 3 or disks <= 1:
        return (1 << disks) - 1, 0
    layers = _layers(pegs)
    t = bisect_left(layers, (disks, 0)) - 1
    cheaper_disks, cheaper_moves = layers[t]
    parked = min(cheaper_disks, disks - comb(t + pegs - 4, t - 1))
    return cheaper_moves + ((disks - cheaper_disks) << t), parked


class Branch(NamedTuple):
    """A part of the tree: consecutive disks go from `pegs[0]` to `pegs[1]`, by the other pegs."""

    smallest: int
    disks: int
    pegs: tuple[int, ...]

    @property
    def shape(self) -> tuple[int, int]:
        return self.disks, len(self.pegs)

    @property
    def total_moves(self) -> int:
        return _plan(self.disks, len(self.pegs))[0]

    @property
    def leg(self) -> Leg | None:
        if len(self.pegs) > 3 and self.disks > 1:
            return None
        return Leg(self.smallest, self.disks, *self.pegs[:3])

    def parts(self) -> tuple["Branch", "Branch", "Branch"]:
        """Park on the first spare peg, cross, follow. A freed peg becomes the first spare."""
        source, target, parking, *others = self.pegs
        parked = _plan(self.disks, len(self.pegs))[1]
        return (
            Branch(self.smallest, parked, (source, parking, target, *others)),
            Branch(self.smallest + parked, self.disks - parked, (source, target, *others)),
            Branch(self.smallest, parked, (parking, target, source, *others)),
        )

    def move(self, k: int) -> tuple[int, int, int]:
        branch = self
        while (leg := branch.leg) is None:
            for branch in branch.parts():  # noqa: B020
                if k <= (moves := branch.total_moves):
                    break
                k -= moves
        return leg.move(k)

    def placement(self, after: int) -> bytes:
        placement = bytearray([self.pegs[0]]) * self.disks
        branch = self
        while (leg := branch.leg) is None:
            for branch in branch.parts():  # noqa: B020
                if after <= (moves := branch.total_moves):
                    break
                after -= moves
                placement[branch.span] = bytes([branch.pegs[1]]) * branch.disks
        placement[branch.span] = leg.placement(after)
        return bytes(placement)

    @property
    def span(self) -> slice:
        """Where these disks are in the whole board's placement."""
        return slice(self.smallest - 1, self.smallest - 1 + self.disks)

    def candidate(self, placement: bytes) -> int:
        """The only number of moves after which the board could be `placement`."""
        branch, after = self, 0
        while (leg := branch.leg) is None:
            park, cross, follow = branch.parts()
            large = set(placement[cross.span])
            if large == {cross.pegs[0]}:
                branch = park
            elif large == {cross.pegs[1]}:
                branch, after = follow, after + park.total_moves + cross.total_moves
            else:
                branch, after = cross, after + park.total_moves
        as_three = {leg.source: 1, leg.target: 2}
        board = bytes(as_three.get(peg, 3) for peg in placement[branch.span])
        return after + best_to_tower(board, 1)[0]

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        pending = [(self, first, last)]
        while pending:
            branch, first, last = pending.pop()
            first, last = max(first, 1), min(last, branch.total_moves)
            if first > last:
                continue
            if (leg := branch.leg) is not None:
                yield from leg.pieces(first, last, with_disks)
            elif branch.total_moves <= _PATTERN_MOVES:
                packed, disks = _pattern(branch.shape)
                disks = disks[2 * first - 2 : 2 * last] if with_disks else b""
                yield _fit(branch, packed[first - 1 : last], disks)
            else:
                skipped = branch.total_moves
                for part in reversed(branch.parts()):
                    skipped -= part.total_moves
                    pending.append((part, first - skipped, last - skipped))


def tower_to_tower(disks: int, pegs: int, source: int, target: int) -> Branch:
    spares = (peg for peg in range(1, pegs + 1) if peg not in (source, target))
    return Branch(1, disks, (source, target, *spares))


class Rest(NamedTuple):
    """What is left of a branch after some of its moves."""

    whole: Branch
    made: int

    @property
    def total_moves(self) -> int:
        return self.whole.total_moves - self.made

    def move(self, k: int) -> tuple[int, int, int]:
        return self.whole.move(self.made + k)

    def placement(self, after: int) -> bytes:
        return self.whole.placement(self.made + after)

    def candidate(self, placement: bytes) -> int:
        return self.whole.candidate(placement) - self.made

    def pieces(self, first: int, last: int, with_disks: bool) -> Iterator[Piece]:
        return self.whole.pieces(self.made + first, self.made + last, with_disks)


def rest_from(board: bytes, pegs: int, target: int) -> Rest | None:
    """The rest of the first solution to `target` that shows `board`, by rising source."""
    for source in range(1, pegs + 1):
        if source != target and board[-1] in (source, target):  # the largest disk moves once
            whole = tower_to_tower(len(board), pegs, source, target)
            made = whole.candidate(board)
            if made <= whole.total_moves and whole.placement(made) == board:
                return Rest(whole, made)
    return None


@cached(MIB)
def best_moves_along(disks: int, pegs: int, target: int) -> dict[bytes, BestMove]:
    """The first move of `rest_from`, for every board that has one. For a few disks only."""
    best: dict[bytes, BestMove] = {}
    for source in range(1, pegs + 1):
        if source != target:
            whole = tower_to_tower(disks, pegs, source, target)
            for made in range(total := whole.total_moves):
                best.setdefault(whole.placement(made), (total - made, *whole.move(made + 1)))
    return best


# Keyed by shape alone, so one pattern serves every choice of disks and pegs.
@cached(3 * MIB)
def _pattern(shape: tuple[int, int]) -> tuple[bytes, bytes]:
    """The packed moves and disk column of a branch from peg 1 to peg 2, built parts first."""
    built: dict[tuple[int, int], tuple[bytes, bytes]] = {}
    pending = [shape]
    while pending:
        whole = tower_to_tower(*pending[-1], source=1, target=2)
        pieces: list[Piece]
        if (leg := whole.leg) is not None:
            pieces = list(leg.pieces(1, leg.total_moves, with_disks=True))
        elif missing := {part.shape for part in whole.parts()} - built.keys():
            pending.append(missing.pop())
            continue
        else:
            pieces = [_fit(part, *built[part.shape]) for part in whole.parts()]
        packed, disks = zip(*pieces, strict=True)
        built[pending.pop()] = b"".join(packed), b"".join(disks)
    return built[shape]


def _fit(branch: Branch, packed: bytes, disks: bytes) -> tuple[bytes, bytes]:
    """Moves from a pattern, renamed to the pegs and disks of `branch`."""
    if branch.smallest > 1:
        # One long addition raises every entry of the column; none can carry into the next.
        offsets = pack_disk(branch.smallest - 1) * (len(disks) // 2)
        raised = int.from_bytes(disks, "little") + int.from_bytes(offsets, "little")
        disks = raised.to_bytes(len(disks), "little")
    return packed.translate(relabelling(range(1, len(branch.pegs) + 1), branch.pegs)), disks
