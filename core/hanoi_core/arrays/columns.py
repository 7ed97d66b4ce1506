"""Moves as columns, and the bit formula for whole arrays of move numbers.

A solution is a few stretches of legs. Each number is turned into its number k in its own leg. The
lowest 1 of k gives the disk, and then k % 3 and whether the disk is odd pick one of six moves.
Three disks from peg 1 to peg 3 are one stretch, which is all of one leg:

>>> from hanoi_core.leg import Leg
>>> whole = Stretch(Leg(1, 3, 1, 3, 2), first=1, last=7)
>>> columns = formula_columns(np.array([4, 6, 7], np.uint64), [whole])
>>> [columns[name].tolist() for name in ("disk", "source", "target")]
[[3, 2, 1], [1, 2, 1], [3, 3, 3]]
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from hanoi_core import formula
from hanoi_core.arrays import Array, Columns
from hanoi_core.leg import Stretch

_CHUNK = 1 << 15  # numbers at a time, so that every temporary array stays in the cache
_LOW_BITS = 2**30 - 1  # one digit of a Python int, which is the quickest to take
# A move's pegs depend only on k % 3 and on whether its disk is odd: one k for each of the six.
_EXAMPLES = (6, 10, 2, 3, 1, 5)


def unpacked(number: Array, packed: Any, disks: Any) -> Columns:
    """`packed` and `disks` are as a block has them."""
    pegs = np.frombuffer(packed, np.uint8)
    disk = {} if disks is None else {"disk": np.frombuffer(disks, "<u2").astype(np.uint16)}
    return {"number": number, **disk, "source": pegs >> 4, "target": pegs & 15}


def block_columns(first: int, packed: bytes, disks: bytes | None) -> Columns:
    count = len(packed)
    if first + count <= 2**64:
        number: Array = np.arange(count, dtype=np.uint64) + np.uint64(first)
    else:
        number = np.arange(count, dtype=object) + first
    return unpacked(number, packed, disks)


def columns_one_by_one(number: Array, move: Callable[[int], tuple[int, int, int]]) -> Columns:
    """The fallback. A short solution is quick all the same, as each move is looked up once."""
    distinct, index = np.unique(number, return_inverse=True)
    moves = np.array(list(map(move, distinct.tolist())), np.uint16).reshape(-1, 3)
    packed = (moves[:, 1] * 16 + moves[:, 2]).astype(np.uint8)
    return unpacked(number, packed.take(index), moves[:, 0].astype("<u2").take(index))


def exact_row(move: tuple[int, ...], dtype: Any) -> Array:
    return np.array(tuple(move), dtype or (np.int64 if move[0] < 2**63 else object))


def move_rows(columns: Columns) -> Array:
    """A row for each move, of numbers that are known to be small."""
    return np.stack(list(columns.values()), axis=1, dtype=np.int64, casting="unsafe")


def formula_columns(number: Array, stretches: Sequence[Stretch]) -> Columns:
    """`Leg.move` for each number, in a solution that is those stretches in turn."""
    legs = [leg for leg, *_ in stretches]
    smaller = np.array([leg[0] - 1 for leg in legs], np.uint16)
    pegs = [formula.pegs_of(k, *leg[1:]) for leg in legs for k in _EXAMPLES]
    table = np.array([source * 16 + target for source, target in pegs], np.uint8)
    disks = np.empty(len(number), np.uint16)
    sources, targets = np.empty(len(number), np.uint8), np.empty(len(number), np.uint8)
    for part, stretch, k in in_legs(number, stretches):
        disk, remainder = _disk_and_remainder(k)
        packed = table.take(3 * (disk & 1) + remainder + 6 * stretch)
        disks[part] = disk + smaller[stretch]
        sources[part], targets[part] = packed >> 4, packed & 15
    return {"number": number, "disk": disks, "source": sources, "target": targets}


def _disk_and_remainder(k: Array) -> tuple[Array, Array]:
    """Past 64 bits, Python's ints give the remainder and the lowest word, and NumPy the rest."""
    if k.dtype != object:
        remainder = k.astype(np.uint8) - 3 * (k // np.uint64(3)).astype(np.uint8)  # % is slower
        return disk_of(k), remainder
    word = (k & _LOW_BITS).astype(np.uint64)
    disk, is_round = disk_of(word).astype(np.uint16), word == 0
    disk[is_round] = list(map(formula.disk_of, k[is_round]))
    return disk, np.frombuffer(bytes((k % 3).tolist()), np.uint8)


def in_legs(
    number: Array, stretches: Sequence[Stretch], size: int = _CHUNK
) -> Iterator[tuple[slice, Any, Array]]:
    """For each chunk of the numbers: their stretches' indices, and their numbers in the legs."""
    if len(stretches) == 1 and stretches[0].first == 1:
        yield from ((part, 0, number[part]) for part in chunks(len(number), size))
        return
    kind = object if max(stretch.last for stretch in stretches) >> 64 else number.dtype
    ends = np.cumsum(np.array([one.last - one.first + 1 for one in stretches], kind))
    shifts = np.array([stretch.last for stretch in stretches], kind) - ends  # it may wrap
    for part in chunks(len(number), size):
        stretch = ends.searchsorted(numbers := number[part].astype(kind, copy=False))
        yield part, stretch, numbers + shifts[stretch]


def chunks(count: int, size: int = _CHUNK) -> Iterator[slice]:
    return (slice(begin, begin + size) for begin in range(0, count, size))


def copy_rows(source: Array, destination: Array) -> None:
    """Each row of bytes as one item, which NumPy copies much faster than a short row."""
    row = f"V{source.shape[1]}"
    destination.view(row)[:] = source.view(row)


def disk_of(k: Array) -> Array:
    """The lowest 1 of k is a power of two, so a float holds it exactly and its exponent counts."""
    lowest = (k & -k).view(np.int64).astype(np.float32)
    disk: Array = (lowest.view(np.uint32) >> 23).astype(np.uint8) - np.uint8(126)
    return disk
