"""Stage 3: what a list calls its pegs, and what its leading numbers mean."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from hanoi_core.puzzle import Puzzle
from hanoi_core.support.caches import KIB, cached
from hanoi_core.support.words import brief
from hanoi_text.lists.items import Item, MisreadError, Move, Options, Stacks, UnreadableError
from hanoi_text.lists.phrases import MEANINGS, PLACES, ROLES

_INITIALS = {"l": 1, "m": 2, "c": 2, "r": 3}


class Dialect(NamedTuple):
    puzzle: Puzzle
    options: Options
    kind: str  # of its first move's pegs: "number", "letter", "initial", "place" or "role"
    names: Mapping[str, int]  # the pegs by names of that kind
    joins_digits: bool  # it writes 13 for a move from peg 1 to peg 3
    first_number: int  # 0 or 1, where leading numbers count the moves
    disks_from: int | None  # how many moves pass before leading numbers prove to be disks

    def peg(self, name: str) -> int:
        """By a name of any kind."""
        if name in self.names:
            return self.names[name]
        puzzle, kind = self.puzzle, _kind_of(name)
        in_usual_places = (puzzle.source, puzzle.target) == (1, puzzle.pegs)
        if kind != self.kind and "role" in (kind, self.kind) and not in_usual_places:
            raise MisreadError("some pegs are named by role and some are not: name all in one way")
        if kind == "number":
            if int(name) == 0 and not self.options.zero_based:
                raise MisreadError(
                    "there is a peg 0: if this list counts pegs from 0, add --zero-based"
                )
            return int(name) + self.options.zero_based
        if kind == "letter" and self.kind == "initial":
            raise MisreadError(f"this list calls its pegs L, M and R, so which is {name.upper()}?")
        if not (peg := _names(kind, puzzle.pegs, puzzle.source, puzzle.target, False).get(name)):
            raise UnreadableError(
                f"no one peg of this puzzle is the {name} peg: name pegs by letter or by number"
            )
        return peg

    def pegs(self, move: Move) -> tuple[int | None, int]:
        source, target = move.source, move.target
        if source is None:
            return None, self.peg(target)
        pegs = self.peg(source), self.peg(target)
        if source[-1].isdigit() != target[-1].isdigit():
            raise UnreadableError(
                f"{brief(source)} and {brief(target)} may be a disk and a peg: "
                "name both pegs by letter, or both by number, or say which with --pattern"
            )
        if (source in MEANINGS) != (target in MEANINGS):
            raise UnreadableError(f"{brief(source)} and {brief(target)} may be one peg, or two")
        return pegs

    def check_first(self, move: Move) -> None:
        """A first move may show a way of naming things that is not ours, and no foul."""
        pegs, (source, target) = self.puzzle.pegs, self.pegs(move)
        is_two_pegs = len(move.target) == len(self.names.keys() & set(move.target)) == 2
        if is_two_pegs and pegs < 10 and len(move.source or "") == 1:
            raise MisreadError(f"{move.target} may be one peg or two: say which with --pattern")
        starts_elsewhere = source and (source > pegs + 1 or pegs < source < target)
        if self.kind == "letter" and (starts_elsewhere or (not source and target > pegs)):
            raise MisreadError(
                f"cannot tell which pegs these letters mean: call the {pegs} pegs A, B, C "
                "and so on, or by number, place or role"
            )
        disk = move.number if move.may_be == "disk" and self.disks_from is not None else move.disk
        if disk == 0 and not self.options.zero_based_disks:
            raise UnreadableError(
                "the first move is of disk 0: if this list counts disks from 0, "
                "add --zero-based-disks"
            )


def settle(opening: Sequence[Item], puzzle: Puzzle, options: Options, made: int = 0) -> Dialect:
    """From the first few items. `made` moves came before them."""
    moves = [item for item in opening if type(item) is Move]
    joins_digits = bool(moves) and all(move.form == "digits" for move in moves[:2])
    if joins_digits and len(moves) == 1:  # alone, 13 is a move and 15 a count
        joins_digits = (
            int(max(moves[0].source or "", moves[0].target)) + options.zero_based <= puzzle.pegs
        )
    elif moves and moves[0].may_be == "count" and not joins_digits:
        del moves[0]
    names: Sequence[str | None] = moves[0][:2] if moves else ()
    if not moves:
        names = next((item.names for item in opening if type(item) is Stacks), ())
    kind = _kind_of(names[0] or names[1] or "") if names else "number"
    if kind == "letter" and puzzle.pegs == 3 and _INITIALS.keys() >= set(names) - {None}:
        kind = "letter" if set(names) <= {"c", None} else "initial"
    table = _names(kind, puzzle.pegs, puzzle.source, puzzle.target, options.zero_based)
    leading = [(k, move.number) for k, move in enumerate(moves, made) if move.may_be == "disk"]
    first_number = int(not leading or leading[0][0] != leading[0][1])
    # Disks 1, 2, 3 and on can move in that order only while there are pegs to put them on.
    out_of_turn = (k for k, number in leading[: puzzle.pegs] if number != k + first_number)
    return Dialect(
        puzzle, options, kind, table, joins_digits, first_number, next(out_of_turn, None)
    )


def _kind_of(name: str) -> str:
    if name in MEANINGS:
        return "place" if MEANINGS[name] in PLACES else "role"
    return "number" if name[-1].isdigit() else "letter"


@cached(256 * KIB)
def _names(
    kind: str, pegs: int, source: int | None, target: int | None, zero_based: bool
) -> dict[str, int]:
    if kind == "number":
        return {str(peg - zero_based): peg for peg in range(1, pegs + 1)}
    if kind in ("letter", "initial"):
        return (
            _INITIALS
            if kind == "initial"
            else dict(zip(ascii_lowercase, range(1, 27), strict=True))
        )
    meanings, ends = (PLACES, (1, pegs)) if kind == "place" else (ROLES, (source, target))
    between = set(range(1, pegs + 1)) - set(ends)
    places = (ends[0], between.pop() if len(between) == 1 else None, ends[1])
    named = zip(meanings.values(), places, strict=True)
    return {word: peg for words, peg in named if peg for word in words.split()}
