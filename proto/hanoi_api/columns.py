"""Turns arrays into a packed batch, and back. It needs NumPy, so import it on first use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hanoi_api.limits import MAX_NUMBER_BYTES
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import Columns, InvalidInputError, Solution
from hanoi_core.internal import (
    number_between,
    pack_move,
)


def number_bytes(numbers: NDArray[Any]) -> int:
    """Returns how many bytes each of the numbers takes in a message."""
    if numbers.dtype == np.uint64:
        return 8
    bits = int(max(numbers)).bit_length()
    return (bits + 7) // 8


def encode_numbers(numbers: NDArray[Any], size: int) -> bytes:
    if size == 8:
        return np.asarray(numbers, "<u8").tobytes()
    return b"".join(number.to_bytes(size, "little") for number in numbers)


def decode_numbers(data: bytes, size: int) -> NDArray[Any]:
    size = number_between(size, "number_bytes", 0, MAX_NUMBER_BYTES) or 8
    rows = _rows(data, size, "numbers")
    if size > 8:
        starts = range(0, len(data), size)
        return np.array([int.from_bytes(data[i : i + size], "little") for i in starts], object)
    if size < 8:
        rows = np.pad(rows, [(0, 0), (0, 8 - size)])
    return rows.view("<u8").ravel()


def decode_boards(data: bytes, solution: Solution, field: str) -> NDArray[Any]:
    return solution.puzzle.placement_rows(_rows(data, solution.disks, field), field)


def _rows(data: bytes, size: int, field: str) -> NDArray[Any]:
    count = len(data) // max(size, 1)
    if count * size != len(data):
        raise InvalidInputError(f"{field} has {len(data):,} bytes, not a multiple of {size:,}")
    return np.frombuffer(data, np.uint8).reshape(count, size)


def encode_columns(parts: list[Columns]) -> tuple[bytes, bytes]:
    """Returns the fields `packed` and `disks`."""
    packed = b"".join(pack_move(part["source"], part["target"]).tobytes() for part in parts)
    disks = b"".join(np.asarray(part["disk"], "<u2").tobytes() for part in parts)
    return packed, disks


def encode_best_moves(parts: list[Columns]) -> pb.BatchGetBestMovesResponse:
    # Next to a part of Python's ints, a part of uint64 becomes Python's ints too.
    distances = np.concatenate([np.empty(0, np.uint64), *(part["moves_to_goal"] for part in parts)])
    size = number_bytes(distances)
    packed, disks = encode_columns(parts)
    return pb.BatchGetBestMovesResponse(
        packed=packed, disks=disks, moves_to_goal=encode_numbers(distances, size), number_bytes=size
    )
