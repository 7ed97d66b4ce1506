"""`columns_at` as calls of bounded size. It needs NumPy, so import it on first use."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from hanoi_api.columns import encode_numbers, number_bytes
from hanoi_api.costs import price_of
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.lookup import Lookup, make_lookup
from hanoi_client.remote import RemotePuzzle
from hanoi_core import Columns, InvalidInputError
from hanoi_core.internal import unpack_move

_FIRST_CALL_BYTES = 16 << 10
_MOST_CALL_BYTES = 1_048_000  # Past 1 MiB, protobuf would double its buffer.


def filling(columns: Columns, remote: RemotePuzzle, timeout: float) -> Iterator[Lookup[None]]:
    """Yields look-ups that fill in the columns. Make each one's call before taking the next.

    The first call is small, and each later one is sized to take a tenth of the time-out. So a
    call that takes much longer has met a frozen replica, and little has to be sent again.
    """
    numbers = columns["number"]
    width = number_bytes(numbers)
    make_request = partial(pb.BatchGetColumnsRequest, puzzle=remote.message, number_bytes=width)
    most_rows = min(price_of(make_request()).most_rows, _MOST_CALL_BYTES // width)
    least_rows = _FIRST_CALL_BYTES // width
    wanted_rows = least_rows
    begin = 0
    while begin < len(numbers):
        stop = min(begin + wanted_rows, begin + most_rows, len(numbers))
        request = make_request(numbers=encode_numbers(numbers[begin:stop], width))
        fill = partial(_fill, columns, begin, stop)
        began = time.monotonic()
        yield make_lookup([remote.puzzle], lambda stub: stub.BatchGetColumns, request, fill)
        rows_a_second = (stop - begin) / max(time.monotonic() - began, 1e-6)
        wanted_rows = max(least_rows, int(rows_a_second * timeout / 10))
        begin = stop


def _fill(columns: Columns, begin: int, stop: int, response: pb.BatchGetColumnsResponse) -> None:
    packed = np.frombuffer(response.packed, np.uint8)
    disks = response.disks
    if len(packed) != stop - begin or len(disks) != 2 * len(packed):
        raise InvalidInputError("a column has the wrong length")
    sources, targets = unpack_move(packed)
    columns["disk"][begin:stop] = np.frombuffer(disks, "<u2")
    columns["source"][begin:stop] = sources
    columns["target"][begin:stop] = targets
