"""`columns_at` as calls of bounded size. It needs NumPy, so import it on first use."""

import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import SupportsIndex

import numpy as np

from hanoi_api.columns import encode_numbers, number_bytes
from hanoi_api.costs import price_of
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.base import BaseClient
from hanoi_client.remote import Lookup, RemotePuzzle
from hanoi_core import Columns, InvalidInputError

_FIRST_CALL_BYTES = 16 << 10
_MOST_CALL_BYTES = 1_048_000  # just under 1 MiB, past which protobuf would double its buffer


def unfilled_columns(remote: RemotePuzzle, numbers: Iterable[SupportsIndex]) -> Columns:
    number = remote.numbering.move_column(numbers)
    types = {"disk": np.uint16, "source": np.uint8, "target": np.uint8}
    return {"number": number, **{name: np.empty(len(number), kind) for name, kind in types.items()}}


def filling(columns: Columns, remote: RemotePuzzle, client: BaseClient) -> Iterator[Lookup[None]]:
    """Look-ups that fill in the columns. Make each one's call before taking the next.

    The first call is small, and each later one is sized to take a tenth of the time-out. So a
    call that takes much longer has met a frozen replica, and little has to be sent again.
    """
    number, begin = columns["number"], 0
    width = number_bytes(number)
    request = partial(pb.BatchGetColumnsRequest, puzzle=remote.message, number_bytes=width)
    most = min(price_of(request()).most_rows, _MOST_CALL_BYTES // width)
    size = least = _FIRST_CALL_BYTES // width
    while begin < len(number):
        rows = slice(begin, min(begin + min(size, most), len(number)))
        asked, began = request(numbers=encode_numbers(number[rows], width)), time.monotonic()
        yield Lookup([remote.puzzle], asked, partial(_fill, columns, rows))
        rate = (rows.stop - begin) / max(time.monotonic() - began, 1e-6)
        begin, size = rows.stop, max(least, int(rate * client.timeout / 10))


def _fill(columns: Columns, rows: slice, response: pb.BatchGetColumnsResponse) -> None:
    pegs, disks = np.frombuffer(response.packed, np.uint8), response.disks
    if len(pegs) != rows.stop - rows.start or len(disks) != 2 * len(pegs):
        raise InvalidInputError("a column has the wrong length")
    columns["disk"][rows] = np.frombuffer(disks, "<u2")
    columns["source"][rows], columns["target"][rows] = pegs >> 4, pegs & 15
