"""The levels of moves: the heights at which each disk is picked and placed. Level 1 is the base.

`heights` is the size of each peg's stack before the moves. Each function brings it up to date.
"""

from struct import pack

from hanoi_core.packed import SOURCES, TARGETS
from hanoi_core.position import Position


def heights_of(position: Position) -> list[int]:
    return [len(stack) for stack in position.stacks]


def levels_of(packed: bytes, heights: list[int]) -> tuple[list[int], list[int]]:
    """Returns the pick levels and the place levels of some packed moves.

    >>> levels_of(bytes([0x13, 0x12, 0x32]), heights=[3, 0, 0])
    ([3, 2, 1], [1, 1, 2])
    """
    picks = []
    places = []
    height_of = [0, *heights]
    for source, target in zip(packed.translate(SOURCES), packed.translate(TARGETS), strict=True):
        picks.append(height_of[source])
        height_of[source] -= 1
        height_of[target] += 1
        places.append(height_of[target])
    heights[:] = height_of[1:]
    return picks, places


def level_columns(packed: bytes, heights: list[int], with_numpy: bool) -> tuple[bytes, bytes]:
    """Returns `levels_of` as two columns, each with one little-endian uint16 a move."""
    if with_numpy:
        from hanoi_core.arrays.levels import array_levels

        return array_levels(packed, heights)
    picks, places = levels_of(packed, heights)
    column = f"<{len(packed)}H"
    return pack(column, *picks), pack(column, *places)
