"""The blocking client."""

import math
import queue
import time
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

import grpc

from hanoi_api.messages import Request, Response
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client.base import BaseClient
from hanoi_client.channels import Channels
from hanoi_client.cursor import Cursor
from hanoi_client.errors import CLOSED, ServerError
from hanoi_client.lookup import Lookup, T
from hanoi_client.remote import RemotePuzzle
from hanoi_client.retry import SILENCE, Attempts, Failure, failure_of
from hanoi_client.watchdog import Watchdog
from hanoi_core import Block, Columns, Move, Position, PositionLike, Solution
from hanoi_core.internal import NUMBERS_WORTH_ARRAYS, Counts, make_puzzle, moves_of_columns

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Client(BaseClient):
    """A connection to `HOST:PORT`, or to several replicas separated by commas.

    `credentials` turns TLS on, and `server_name` is the name that the certificate must bear
    (the first host unless given). A look-up may take `timeout` seconds. A broken stream resumes
    by itself until `give_up_after` seconds pass without a move. `window_bytes` is how much a
    stream may have in flight: raise it for a long, fast link.
    """

    def _set_up(self, channels: Channels) -> None:
        self._channel = channels.open()
        self._stub = HanoiServiceStub(self._channel)

    def solve(
        self,
        disks: SupportsIndex,
        *,
        pegs: SupportsIndex = 3,
        source: SupportsIndex | None = None,
        target: SupportsIndex | None = None,
        start: PositionLike | None = None,
        goal: PositionLike | None = None,
        rules: str = "classic",
    ) -> Solution:
        """Returns what `hanoi_core.solve` would, as a solution whose moves come from the server."""
        puzzle = make_puzzle(disks, pegs, source, target, start, goal, rules)
        return _RemoteSolution(self, self._ask(RemotePuzzle.solve(puzzle)))

    def close(self) -> None:
        """Closes the connection. Calls in progress, on any thread, raise `ServerError`."""
        self._is_closed = True
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, lookup: Lookup[T]) -> T:
        attempts = Attempts(self._settings, lookup, self._has_reached)
        while not self._is_closed:
            try:
                response = _first_to_end(lookup.method(self._stub), lookup.request, attempts)
                self._has_reached = True
                return lookup.read(response)
            except grpc.RpcError as error:
                if not self._is_closed:
                    time.sleep(attempts.delay_after_error(error))
            except ValueError:  # gRPC raises it if another thread has just closed the channel.
                if not self._is_closed:
                    raise
        raise ServerError(CLOSED)

    def _stream(self, cursor: Cursor) -> Generator[Block, None, None]:
        while not cursor.finished:
            if self._is_closed:
                raise cursor.error(CLOSED)
            try:
                failure = yield from self._call(cursor)
                if not self._is_closed:
                    time.sleep(cursor.delay_after(failure))
            except ValueError:  # gRPC raises it if another thread has just closed the channel.
                if not self._is_closed:
                    raise

    def _call(self, cursor: Cursor) -> Generator[Block, None, Failure | None]:
        """Yields the blocks of one call. Returns how the call failed, if it did."""
        call = self._stub.StreamBlocks(cursor.request())
        watchdog = Watchdog(call.cancel)
        try:
            watchdog.arm(cursor.seconds_to_wait())
            for message in call:
                watchdog.arm(math.inf)  # The reader's own pauses do not count.
                self._bytes_received += message.ByteSize()
                for block in cursor.accept(message):
                    yield block
                    if self._is_closed:
                        return None
                watchdog.arm(cursor.seconds_to_wait())
        except grpc.RpcError as error:
            return SILENCE if watchdog.fired else failure_of(error)
        finally:
            watchdog.close()
            call.cancel()
        return None


def _first_to_end(
    method: "grpc.UnaryUnaryMultiCallable[Request, Response]", request: Request, attempts: Attempts
) -> Response:
    """Sends the copies of a request, and returns or raises as the first of them to end does."""
    if attempts.copies == 1:
        return method(request, attempts.timeout)  # A future would cost a thread.
    ended: queue.SimpleQueue[grpc.Future[Response]] = queue.SimpleQueue()
    calls = [method.future(request, attempts.timeout) for _ in range(attempts.copies)]
    try:
        for call in calls:
            call.add_done_callback(ended.put)
        return ended.get().result()
    finally:
        for call in calls:
            call.cancel()


class _RemoteSolution(Solution):
    _is_ours = True

    def __init__(self, client: Client, remote: RemotePuzzle) -> None:
        super().__init__(remote.puzzle)
        self._client = client
        self._remote = remote

    @property
    def total_moves(self) -> int:
        return self._remote.numbering.total_moves

    def move(self, number: SupportsIndex) -> Move:
        return self._client._ask(self._remote.move(number))

    def moves_at(self, numbers: Iterable[SupportsIndex]) -> list[Move]:
        checked = self._remote.numbering.moves(numbers)
        if len(checked) >= NUMBERS_WORTH_ARRAYS:
            return moves_of_columns(checked, self.columns_at(checked))
        moves = []
        for batch in self._remote.batches(checked):
            moves += self._client._ask(batch)
        return moves

    def columns_at(self, numbers: Iterable[SupportsIndex]) -> Columns:
        from hanoi_client.columns import filling

        columns = self._remote.numbering.empty_columns(numbers)
        for lookup in filling(columns, self._remote, self._client._settings.timeout):
            self._client._ask(lookup)
        return columns

    def placements_at(self, numbers: Iterable[SupportsIndex]) -> "NDArray[Any]":
        return self._remote.local.placements_at(numbers)

    def position(self, after: SupportsIndex) -> Position:
        return self._client._ask(self._remote.position(after))

    def locate(self, position: PositionLike) -> int | None:
        return self._client._ask(self._remote.locate(position))

    def moves_to_goal(self, position: PositionLike) -> int | None:
        return self._client._ask(self._remote.moves_to_goal(position))

    def counts(self, first: SupportsIndex = 1, last: SupportsIndex | None = None) -> Counts:
        return self._client._ask(self._remote.counts(first, last))

    def blocks(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        cursor = Cursor(self._client._settings, self._remote, first, last, with_disks)
        return self._client._stream(cursor)
