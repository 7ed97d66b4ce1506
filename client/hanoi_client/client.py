"""The blocking client."""

import math
import queue
import time
from collections.abc import Generator, Iterable
from typing import Any, Self, SupportsIndex

import grpc

from hanoi_client.base import CLOSED, BaseClient, ServerError
from hanoi_client.cursor import Cursor
from hanoi_client.remote import Lookup, RemotePuzzle, T
from hanoi_client.retry import SILENCE, Attempts, Failure, failure_of
from hanoi_client.watchdog import Watchdog
from hanoi_core import Block, Columns, Move, Position, PositionLike, Solution
from hanoi_core.internal import LocalSolution, make_puzzle


class Client(BaseClient):
    """A connection to `HOST:PORT`, or to several replicas separated by commas.

    `credentials` turns TLS on, and `server_name` is the name that the certificate must bear
    (the first host unless given). A look-up may take `timeout` seconds. A broken stream resumes
    by itself until `give_up_after` seconds pass without a move. `window_bytes` is how much a
    stream may have in flight: raise it for a long, fast link.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        self._connect(grpc)

    def solve(
        self,
        disks: int,
        *,
        pegs: int = 3,
        source: int | None = None,
        target: int | None = None,
        start: PositionLike | None = None,
        goal: PositionLike | None = None,
        rules: str = "classic",
    ) -> Solution:
        """`hanoi_core.solve`, answered by the server."""
        lookup = RemotePuzzle.solve(make_puzzle(disks, pegs, source, target, start, goal, rules))
        return _RemoteSolution(self, self._ask(lookup))

    def close(self) -> None:
        self._closed = True
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, lookup: Lookup[T]) -> T:
        attempts = Attempts(self, lookup, self._reached)
        while not self._closed:
            try:
                response = _first_to_end(
                    getattr(self._stub, lookup.method), lookup.request, attempts
                )
                self._reached = True
                return lookup.read(response)
            except grpc.RpcError as error:
                time.sleep(0 if self._closed else attempts.delay_after_error(error))
            except ValueError:  # gRPC raises it if another thread has just closed the channel
                if not self._closed:
                    raise
        raise ServerError(CLOSED)

    def _stream(self, cursor: Cursor) -> Generator[Block, None, None]:
        while not cursor.finished:
            if self._closed:
                raise cursor.error(CLOSED)
            try:
                failure = yield from self._call(cursor)
                time.sleep(0 if self._closed else cursor.delay_after(failure))
            except ValueError:  # as in `_ask`
                if not self._closed:
                    raise

    def _call(self, cursor: Cursor) -> Generator[Block, None, Failure | None]:
        call = self._stub.StreamBlocks(cursor.request())
        watchdog = Watchdog(call.cancel)
        try:
            watchdog.arm(cursor.seconds_to_wait())
            for message in call:
                watchdog.arm(math.inf)  # the reader's own pauses do not count
                self.bytes_received += message.ByteSize()
                for block in cursor.accept(message):
                    yield block
                    if self._closed:
                        return None
                watchdog.arm(cursor.seconds_to_wait())
        except grpc.RpcError as error:
            return SILENCE if watchdog.fired else failure_of(error)
        finally:
            watchdog.close()
            call.cancel()
        return None


def _first_to_end(method: Any, request: object, attempts: Attempts) -> object:
    if attempts.copies == 1:
        return method(request, attempts.timeout)  # a future would cost a thread
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    calls = [method.future(request, attempts.timeout) for _ in range(attempts.copies)]
    try:
        for call in calls:
            call.add_done_callback(ended.put)
        return ended.get().result()
    finally:
        for call in calls:
            call.cancel()


class _RemoteSolution(Solution):
    def __init__(self, client: Client, remote: RemotePuzzle) -> None:
        super().__init__(remote.puzzle)
        self._client, self._remote = client, remote

    @property
    def total_moves(self) -> int:
        return self._remote.numbering.total_moves

    def move(self, number: SupportsIndex) -> Move:
        return self._client._ask(self._remote.move(number))

    def moves_at(self, numbers: Iterable[SupportsIndex]) -> list[Move]:
        batches = self._remote.batches(numbers)
        return [move for batch in batches for move in self._client._ask(batch)]

    def columns_at(self, numbers: Iterable[SupportsIndex]) -> Columns:
        from hanoi_client.columns import filling, unfilled_columns

        columns = unfilled_columns(self._remote, numbers)
        for lookup in filling(columns, self._remote, self._client):
            self._client._ask(lookup)
        return columns

    def placements_at(self, numbers: Iterable[SupportsIndex]) -> Any:
        return LocalSolution(self.puzzle).placements_at(numbers)

    def position(self, after: SupportsIndex) -> Position:
        return self._client._ask(self._remote.position(after))

    def locate(self, position: PositionLike) -> int | None:
        return self._client._ask(self._remote.locate(position, "after"))

    def moves_to_goal(self, position: PositionLike) -> int | None:
        return self._client._ask(self._remote.locate(position, "moves_to_goal"))

    def blocks(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None, with_disks: bool = False
    ) -> Generator[Block, None, None]:
        cursor = Cursor(self._client, self._remote, first, last, with_disks)
        return self._client._stream(cursor)
