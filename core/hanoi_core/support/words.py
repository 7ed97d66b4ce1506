"""How values are spelt in text for people."""

import re
import reprlib
from typing import NamedTuple

from hanoi_core.errors import InvalidInputError

_MOST_PRINTABLE_BITS = 14_000  # str() refuses more than 4,300 digits


def brief(value: object, longest: int = 40) -> str:
    """`value` on one short line, whatever its size and whatever it contains.

    >>> brief(2**200)
    '160693804425...835301376 (61 digits)'
    """
    if isinstance(value, str):
        if len(value) <= longest:
            return repr(value)
        return f"{value[:longest] + '...'!r} ({len(value):,} characters)"
    if not isinstance(value, int):
        try:
            return reprlib.repr(value)
        except ValueError:  # it holds a number that is too long to print
            return f"a {type(value).__name__}"
    if value.bit_length() > _MOST_PRINTABLE_BITS:
        return f"<a number of {value.bit_length():,} bits>"
    digits = str(value)
    if len(digits) <= longest:
        return digits
    return f"{digits[:12]}...{digits[-9:]} ({len(digits):,} digits)"


def grouped(number: int) -> str:
    """A number with thousands separators, or shortened where it would fill the line."""
    return f"{number:,}" if number < 10**30 else brief(number)


def counted(number: int, noun: str) -> str:
    return f"{grouped(number)} {noun}{'' if number == 1 else 's'}"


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
    """By number and by letter, since either may have been typed."""
    named = f"{peg} ({peg_name(peg)})" if 1 <= peg <= 26 else brief(peg)
    return f"peg {named} does not exist: the pegs are 1 to {pegs} (A to {peg_name(pegs)})"


def describe_move(disk: int, source: int, target: int) -> str:
    return f"disk {disk} from {peg_name(source)} to {peg_name(target)}"


def move_record(move: NamedTuple) -> dict[str, object]:
    """A `Move` or a `Step` for JSON. Its number is a string, which JavaScript cannot round."""
    return {**move._asdict(), "number": str(move[0])}
