"""The levels of moves: the heights at which each disk is picked and placed. Level 1 is the base."""

from hanoi_core.position import Position


def heights_of(position: Position) -> list[int]:
    return [len(stack) for stack in position.stacks]
