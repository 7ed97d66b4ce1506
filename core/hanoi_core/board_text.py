"""Reads the stacks of a board as people write it. `position.py` checks that they are legal."""

import re
from collections.abc import Iterable
from typing import TypeVar

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_DISKS, MAX_PEGS
from hanoi_core.names import parse_peg
from hanoi_support.words import brief

T = TypeVar("T")

_FORMS = "list each peg's stack from bottom to top, like 3,2/1/ or [[3,2],[1],[]]"
_PEG_NAME = r"(\w++(?: \w++)?)\s*+[:=]\s*+"  # It matches `A:` and `peg 1 =`.
_STACK = rf"(?:{_PEG_NAME})?\[([^][/]*+)\]\s*+[,;|]?\s*+"
_OUTER_BRACKETS = r"\[\s*+\[.*\]|\{.*\}"
_NOT_A_DISK = re.compile("[^0-9 ]|[0-9]{10}")


def written_stacks(text: str) -> Iterable[Iterable[int]]:
    """Returns the stacks of `3,2/1/`, `[3, 2] [1] []` or `{A: [3, 2], B: [1], C: []}`."""
    if "/" in text:
        return map(_disks, text.split("/", MAX_PEGS))
    written = _bracketed_stacks(text)
    if not written:
        raise _not_a_board(text)
    if any(name for name, _ in written):
        return map(_disks, in_order_of_pegs(written))
    return (_disks(stack) for _, stack in written)


def in_order_of_pegs(stacks: list[tuple[str, T]]) -> list[T]:
    """Sorts stacks by the names of their pegs."""
    names = [name for name, _ in stacks]
    offset = 1 if "0" in names else 0  # All the pegs are named, so this is no guess.
    by_peg = {parse_peg(name) + offset: stack for name, stack in stacks}
    if sorted(by_peg) != list(range(1, len(stacks) + 1)):
        raise InvalidInputError(
            "a board names each peg once, the empty ones too, "
            f"but this has {brief(', '.join(names))}"
        )
    return [by_peg[peg] for peg in sorted(by_peg)]


def _bracketed_stacks(text: str) -> list[tuple[str, str]]:
    """Returns each peg's name, or "", and its disks as typed. Returns [] for any other text."""
    typed = re.sub("['\"]", "", text)
    typed = typed.replace("(", "[").replace(")", "]").strip()
    if re.fullmatch(_OUTER_BRACKETS, typed, re.DOTALL):
        typed = typed[1:-1].strip()
    if not re.fullmatch(f"(?:{_STACK})++", typed):
        return []
    return re.findall(_STACK, typed)


def _disks(stack: str) -> Iterable[int]:
    most = MAX_DISKS + 1  # This many are enough for the stack to be refused.
    words = stack.replace(",", " ").replace("/", " ").split(maxsplit=most)[:most]
    if _NOT_A_DISK.search(" ".join(words)):
        wrong = next(word for word in words if _NOT_A_DISK.search(word))
        raise InvalidInputError(f"{brief(wrong)} is not a disk; {_FORMS}")
    return map(int, words)


def _not_a_board(text: str) -> InvalidInputError:
    words = text.replace(",", " ").split()
    tower = [str(disk) for disk in range(len(words), 0, -1)]
    if len(words) > 1 and sorted(words) == sorted(tower):
        board = brief(",".join(tower) + "//")
        return InvalidInputError(
            f"{brief(text)} is only one stack. Put a / between the stacks, and include the empty "
            f"ones: on three pegs, {board} has every disk on A"
        )
    if re.fullmatch(r"[A-O]{2,}|[a-d]{2,}|[0-9]{2,}", "".join(words)):
        return InvalidInputError(
            f"{brief(text)} looks like the peg of each disk, which could start with the smallest "
            f"disk or with the largest. Instead, {_FORMS}"
        )
    return InvalidInputError(f"{brief(text)} is not a board: {_FORMS}")
