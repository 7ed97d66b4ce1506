"""Columns to `BatchGetColumns` messages and back. It needs NumPy, so import it on first use."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hanoi_api.costs import is_vectorised
from hanoi_api.limits import MAX_BATCH, MAX_NUMBER_BYTES, MAX_VECTORISED_BATCH
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import Columns, InvalidInputError
from hanoi_core.limits import number_between
from hanoi_core.puzzle import Puzzle


def batch_limit(puzzle: Puzzle) -> int:
    return MAX_VECTORISED_BATCH if is_vectorised(puzzle.rules, puzzle.disks) else MAX_BATCH


def number_bytes(numbers: NDArray[Any]) -> int:
    """How many bytes each of them takes in a request."""
    return 8 if numbers.dtype == np.uint64 else (int(max(numbers)).bit_length() + 7) // 8


def encode_numbers(puzzle: pb.Puzzle, numbers: NDArray[Any]) -> pb.BatchGetColumnsRequest:
    if numbers.dtype == np.uint64:
        return pb.BatchGetColumnsRequest(
            puzzle=puzzle, numbers=np.asarray(numbers, "<u8").tobytes()
        )
    size = number_bytes(numbers)
    data = b"".join(number.to_bytes(size, "little") for number in numbers)
    return pb.BatchGetColumnsRequest(puzzle=puzzle, numbers=data, number_bytes=size)


def decode_numbers(request: pb.BatchGetColumnsRequest, limit: int) -> NDArray[Any]:
    size = number_between(request.number_bytes, "number_bytes", 0, MAX_NUMBER_BYTES) or 8
    data = request.numbers
    count, rest = divmod(len(data), size)
    if rest:
        raise InvalidInputError(f"numbers has {len(data):,} bytes, not a multiple of {size}")
    if count > limit:
        raise InvalidInputError(f"a batch holds at most {limit:,} numbers here, not {count:,}")
    if size == 8:
        return np.frombuffer(data, "<u8")
    starts = range(0, len(data), size)
    return np.array([int.from_bytes(data[i : i + size], "little") for i in starts], object)


def encode_columns(parts: list[Columns]) -> pb.BatchGetColumnsResponse:
    return pb.BatchGetColumnsResponse(
        packed=b"".join(part["source"] * 16 + part["target"] for part in parts),
        disks=b"".join(np.asarray(part["disk"], "<u2").tobytes() for part in parts),
    )
