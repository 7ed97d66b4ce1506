"""The packed moves of short parts. They are cached, and ranges are copied from them."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from hanoi_core.blocks import Pattern
from hanoi_core.packed import disk_bytes, move_byte, relabelling
from hanoi_core.solvers.parts import ONE_MOVE, SAME_PEGS, Part
from hanoi_support.caches import MIB, Cache

_Fit = TypeVar("_Fit", bytes, int)  # It is the pegs of a part, or its shift.

_patterns = Cache[Hashable, Pattern](32 * MIB)  # This holds the long patterns of all 17 rules.


def moves_pattern(part: Part, pegs: bytes) -> Pattern:
    """Returns the packed moves of a part, on these pegs."""
    cached = _patterns.get((part.shape, pegs))
    return cached or _made(part, pegs, SAME_PEGS, _own_moves, _on_pegs)


def disks_pattern(part: Part, shift: int) -> Pattern:
    """Returns the disk column of a part, with each disk raised by `shift`."""
    cached = _patterns.get((part.shape, shift))
    return cached or _made(part, shift, 0, _own_disks, _shifted)


def _made(
    part: Part,
    fit: _Fit,
    unchanged: _Fit,
    build: Callable[[Part], bytes],
    refit: Callable[[bytes, _Fit], bytes],
) -> Pattern:
    """Builds a pattern in the part's own terms and then fits it. Both forms are cached."""
    if part.shape is None:
        return Pattern(refit(build(part), fit))
    own = _patterns.get((part.shape, unchanged))
    if own is None:
        own = _patterns.keep((part.shape, unchanged), Pattern(build(part)))
    if fit == unchanged:
        return own
    return _patterns.keep((part.shape, fit), Pattern(refit(own, fit)))


def _own_moves(part: Part) -> bytes:
    return _joined(part, move_byte(1, 2), lambda column, child: _on_pegs(column, child.pegs))


def _own_disks(part: Part) -> bytes:
    return _joined(part, disk_bytes(1), lambda column, child: _shifted(column, child.shift))


def _joined(whole: Part, one_move: bytes, fitted: Callable[[bytes, Part], bytes]) -> bytes:
    """Joins a part's column from those of its children, which are built first."""
    built = {ONE_MOVE.identity: one_move}
    pending = [whole]
    while whole.identity not in built:
        children = [child for child in pending[-1].children if child.total_moves]
        missing = [child for child in children if child.identity not in built]
        if missing:
            pending.append(missing[0])
        else:
            columns = [fitted(built[child.identity], child) for child in children]
            built[pending.pop().identity] = b"".join(columns)
    return built[whole.identity]


def _on_pegs(moves: bytes, pegs: bytes) -> bytes:
    if pegs == SAME_PEGS:
        return moves
    return moves.translate(relabelling(SAME_PEGS, pegs))


def _shifted(disks: bytes, shift: int) -> bytes:
    if shift == 0:
        return disks
    # One long addition raises every disk of the column. None can carry into the next.
    shifts = disk_bytes(shift) * (len(disks) // 2)
    raised = int.from_bytes(disks, "little") + int.from_bytes(shifts, "little")
    return raised.to_bytes(len(disks), "little")
