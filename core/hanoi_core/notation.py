"""Pegs and stacks as people write them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from hanoi_core.errors import InvalidInputError
from hanoi_core.limits import MAX_PEGS
from hanoi_core.words import brief

T = TypeVar("T")

_FORMS = "list each peg's stack from bottom to top: 3,2/1/ or [[3,2],[1],[]]"
_STACK = r"(?:(\w++(?: \w++)?)\s*+[:=]\s*+)?\[([^][/]*+)\]\s*+[,;|]?\s*+"


def parse_peg(text: str) -> int:
    typed = text.strip().lower()
    if re.fullmatch("[a-z]", typed):
        return ord(typed) - ord("a") + 1
    if re.fullmatch("[0-9]{1,9}", typed):
        return int(typed)
    raise InvalidInputError(f"{brief(text)} is not a peg: write a letter from A or a number from 1")


def written_stacks(text: str) -> Iterable[Iterable[int]]:
    """The stacks of `3,2/1/`, `[3, 2] [1] []` or `{A: [3, 2], B: [1], C: []}`, not yet checked."""
    if "/" in text:
        stacks = text.split("/", MAX_PEGS)
    elif written := _split_stacks(text):
        is_named = any(name for name, _ in written)
        stacks = _by_name(written) if is_named else [disks for _, disks in written]
    else:
        is_ambiguous = re.fullmatch(r"[A-Za-z0-9, ]{2,}", text.strip())
        cause = "could list either end first" if is_ambiguous else "is not a position"
        raise InvalidInputError(f"{brief(text)} {cause}; {_FORMS}")
    return ((_disk(word[0]) for word in re.finditer(r"[^\s,/]+", stack)) for stack in stacks)


def named_stacks(stacks: Mapping[Any, T]) -> list[T]:
    """The stacks of a dict, whose keys are the pegs' letters or numbers."""
    return _by_name([(str(name), stack) for name, stack in stacks.items()])


def _split_stacks(text: str) -> list[tuple[str, str]]:
    """Each peg's name, or "", and its disks as typed; nothing unless they are in brackets."""
    typed = re.sub("['\"]", "", text).replace("(", "[").replace(")", "]").strip()
    if re.fullmatch(r"\[\s*+\[.*\]|\{.*\}", typed, re.DOTALL):
        typed = typed[1:-1].strip()
    return re.findall(_STACK, typed) if re.fullmatch(f"(?:{_STACK})++", typed) else []


def _by_name(stacks: list[tuple[str, T]]) -> list[T]:
    names = [name for name, _ in stacks]
    zero_based = "0" in names  # all the pegs are named, so this is no guess
    by_peg = {parse_peg(name) + zero_based: stack for name, stack in stacks}
    if sorted(by_peg) != list(range(1, len(stacks) + 1)):
        raise InvalidInputError(
            "a board names each peg once, the empty ones too, "
            f"but this has {brief(', '.join(names))}"
        )
    return [by_peg[peg] for peg in sorted(by_peg)]


def _disk(word: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", word):
        raise InvalidInputError(f"{brief(word)} is not a disk; {_FORMS}")
    return int(word)
