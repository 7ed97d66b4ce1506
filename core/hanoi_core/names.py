"""What pegs and moves are called in text."""

import re
from typing import NamedTuple

from hanoi_core.errors import InvalidInputError
from hanoi_support.words import brief


def peg_name(peg: int) -> str:
    return chr(ord("A") + peg - 1)


def parse_peg(text: str) -> int:
    typed = text.strip().lower()
    if re.fullmatch("[a-z]", typed):
        return ord(typed) - ord("a") + 1
    if re.fullmatch("[0-9]{1,9}", typed):
        return int(typed)
    raise InvalidInputError(f"{brief(text)} is not a peg: write a letter from A or a number from 1")


def no_such_peg(peg: int, pegs: int) -> str:
    """Names the peg by number and by letter, since either may have been typed."""
    named = f"{peg} ({peg_name(peg)})" if 1 <= peg <= 26 else brief(peg)
    return f"peg {named} does not exist: the pegs are 1 to {pegs} (A to {peg_name(pegs)})"


def describe_move(disk: int, source: int, target: int) -> str:
    return f"disk {disk} from {peg_name(source)} to {peg_name(target)}"


def move_record(move: NamedTuple) -> dict[str, object]:
    """Returns a `Move` or a `Step` for JSON. JavaScript cannot round a number in a string."""
    return {**move._asdict(), "number": str(move[0])}
