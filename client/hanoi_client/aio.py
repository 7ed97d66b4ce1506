"""The asyncio client."""

import asyncio
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from itertools import islice
from typing import TYPE_CHECKING, Any, NoReturn, Self, SupportsIndex

import grpc

from hanoi_api.messages import Request, Response
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client.base import BaseClient
from hanoi_client.channels import Channels
from hanoi_client.cursor import Cursor
from hanoi_client.errors import CLOSED, ServerError
from hanoi_client.lookup import Lookup, T
from hanoi_client.remote import RemotePuzzle
from hanoi_client.retry import SILENCE, Attempts, failure_of
from hanoi_core import Block, Columns, InvalidInputError, Move, Position, PositionLike, Step
from hanoi_core.internal import (
    NUMBERS_WORTH_ARRAYS,
    BaseSolution,
    Counts,
    heights_of,
    make_puzzle,
    moves_of,
    moves_of_columns,
    steps_of,
)
from hanoi_support.words import counted

if TYPE_CHECKING:
    from numpy.typing import NDArray

    # The generated code declares this class only to type checkers.
    from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceAsyncStub

_MOVES_BETWEEN_PAUSES = 1_000


class AsyncClient(BaseClient):
    """`Client` for asyncio, with the same arguments. It serves one event loop at a time."""

    def _set_up(self, channels: Channels) -> None:
        self._channels = channels
        self._loop: asyncio.AbstractEventLoop | None = None

    async def solve(
        self,
        disks: SupportsIndex,
        *,
        pegs: SupportsIndex = 3,
        source: SupportsIndex | None = None,
        target: SupportsIndex | None = None,
        start: PositionLike | None = None,
        goal: PositionLike | None = None,
        rules: str = "classic",
    ) -> "AsyncSolution":
        """Returns what `hanoi_core.solve` would, as a solution whose moves come from the server."""
        puzzle = make_puzzle(disks, pegs, source, target, start, goal, rules)
        return AsyncSolution(self, await self._ask(RemotePuzzle.solve(puzzle)))

    async def close(self) -> None:
        """Closes the connection. Calls in progress raise `ServerError`."""
        self._is_closed = True
        if self._loop:
            await self._channel.close(None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _stub_of_this_loop(self) -> "HanoiServiceAsyncStub":
        """Opens a channel on each loop's first call, as it works only in the loop that made it."""
        if self._loop is None or self._loop.is_closed():
            self._channel = self._channels.open_async()
            self._stub = HanoiServiceStub(self._channel)
            self._loop = asyncio.get_running_loop()
        elif self._loop is not asyncio.get_running_loop():
            raise InvalidInputError(
                "this AsyncClient belongs to another event loop, which is still open: "
                "make one client for each loop"
            )
        return self._stub

    async def _ask(self, lookup: Lookup[T]) -> T:
        attempts = Attempts(self._settings, lookup, self._has_reached)
        while not self._is_closed:
            try:
                method = lookup.method(self._stub_of_this_loop())
                response = await _first_to_end(method, lookup.request, attempts)
                self._has_reached = True
                return lookup.read(response)
            except grpc.RpcError as error:
                await asyncio.sleep(attempts.delay_after_error(error))
            except asyncio.CancelledError:
                if self._is_task_cancelled():
                    raise
        raise ServerError(CLOSED)

    async def _stream(self, cursor: Cursor) -> AsyncGenerator[Block, None]:
        while not cursor.finished:
            if self._is_closed:
                raise cursor.error(CLOSED)
            call = self._stub_of_this_loop().StreamBlocks(cursor.request())
            failure = None
            try:
                while True:
                    async with asyncio.timeout(cursor.seconds_to_wait()):
                        message = await call.read()
                    if not isinstance(message, pb.StreamBlocksResponse):
                        break  # The call has ended.
                    self._bytes_received += message.ByteSize()
                    for block in cursor.accept(message):
                        yield block
                        await asyncio.sleep(0)  # A message may hold millions of moves.
                        if self._is_closed and not cursor.finished:
                            raise cursor.error(CLOSED)
            except grpc.RpcError as error:
                failure = failure_of(error)
            except TimeoutError:
                failure = SILENCE
            except asyncio.CancelledError:
                if self._is_task_cancelled():
                    raise
                continue
            finally:
                call.cancel()
            await asyncio.sleep(cursor.delay_after(failure))

    def _is_task_cancelled(self) -> bool:
        """Tells the cause of a CancelledError, which gRPC also raises for a closed channel."""
        task = asyncio.current_task()
        return not self._is_closed or (task is not None and task.cancelling() > 0)


async def _first_to_end(
    method: "grpc.aio.UnaryUnaryMultiCallable[Request, Response]",
    request: Request,
    attempts: Attempts,
) -> Response:
    """Sends the copies of a request, and returns or raises as the first of them to end does."""
    ended: asyncio.Queue[grpc.aio.UnaryUnaryCall[Request, Response]] = asyncio.Queue()
    calls = [method(request, timeout=attempts.timeout) for _ in range(attempts.copies)]
    try:
        for call in calls:
            call.add_done_callback(ended.put_nowait)
        first = await ended.get()
        return await first
    finally:
        for call in calls:
            call.cancel()


class AsyncSolution(BaseSolution):
    """A solution whose look-ups are awaited, and whose ranges are read with `async for`.

    The members that need no server are not awaited. It has no `to_arrow`, and it cannot be used
    with `for`, `in`, `list` or `numpy.array`, because none of those can await.
    """

    _is_ours = True

    def __init__(self, client: AsyncClient, remote: RemotePuzzle) -> None:
        super().__init__(remote.puzzle)
        self._client = client
        self._remote = remote

    @property
    def total_moves(self) -> int:
        """The number of moves, which is also the number of the last one."""
        return self._remote.numbering.total_moves

    async def move(self, number: SupportsIndex) -> Move:
        """Returns one move, by its number."""
        return await self._client._ask(self._remote.move(number))

    async def moves_at(self, numbers: Iterable[SupportsIndex]) -> list[Move]:
        """Returns the moves that have these numbers, in the order asked."""
        checked = self._remote.numbering.moves(numbers)
        if len(checked) >= NUMBERS_WORTH_ARRAYS:
            return moves_of_columns(checked, await self.columns_at(checked))
        moves = []
        for batch in self._remote.batches(checked):
            moves += await self._client._ask(batch)
        return moves

    async def columns_at(self, numbers: Iterable[SupportsIndex]) -> Columns:
        """Returns `moves_at` as NumPy arrays: "number", "disk", "source" and "target"."""
        from hanoi_client.columns import filling

        columns = self._remote.numbering.empty_columns(numbers)
        for lookup in filling(columns, self._remote, self._client._settings.timeout):
            await self._client._ask(lookup)
        return columns

    def placements_at(self, numbers: Iterable[SupportsIndex]) -> "NDArray[Any]":
        """Returns a uint8 array with the placement after each number of moves, with no server."""
        return self._remote.local.placements_at(numbers)

    async def position(self, after: SupportsIndex) -> Position:
        """Returns the board after that many moves. 0 is the start."""
        return await self._client._ask(self._remote.position(after))

    async def locate(self, position: PositionLike) -> int | None:
        """Returns after how many moves the solution shows a board, or None if it never does."""
        return await self._client._ask(self._remote.locate(position))

    async def moves_to_goal(self, position: PositionLike) -> int | None:
        """Returns the fewest moves from a board to the goal, or None if that is not known."""
        return await self._client._ask(self._remote.moves_to_goal(position))

    async def counts(self, first: SupportsIndex = 1, last: SupportsIndex | None = None) -> Counts:
        """Returns how often a range has each `(disk, source, target)`, in rising order."""
        return await self._client._ask(self._remote.counts(first, last))

    def blocks(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None, with_disks: bool = False
    ) -> AsyncGenerator[Block, None]:
        """Yields a range as blocks of packed moves, which is the fastest way to read many."""
        cursor = Cursor(self._client._settings, self._remote, first, last, with_disks)
        return self._client._stream(cursor)

    def moves(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None
    ) -> AsyncGenerator[Move, None]:
        """Yields each move of a range."""
        return self._unpacked(self.blocks(first, last, with_disks=True))

    def steps(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None
    ) -> AsyncGenerator[Step, None]:
        """Yields each move of a range, with the levels at which its disk is picked and placed."""
        first, last = self._remote.numbering.range(first, last)
        return self._unpacked(self.blocks(first, last, with_disks=True), steps_after=first - 1)

    async def _unpacked(
        self, blocks: AsyncGenerator[Block, None], steps_after: int | None = None
    ) -> AsyncGenerator[Any, None]:
        """Yields moves or, given how many moves came before the first block, steps."""
        heights = None
        if steps_after is not None:
            heights = heights_of(await self.position(steps_after))
        async with aclosing(blocks):
            async for block in blocks:
                moves = moves_of(block) if heights is None else steps_of(block, heights)
                while part := list(islice(moves, _MOVES_BETWEEN_PAUSES)):
                    for move in part:
                        yield move
                    await asyncio.sleep(0)  # A whole block may keep its reader busy for seconds.

    def __aiter__(self) -> AsyncGenerator[Move, None]:
        return self.moves()

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError(
            "an AsyncSolution's moves must be awaited: read them with `async for`, "
            "or await move(), columns_at() or, to find a board, locate()"
        )

    __contains__ = __iter__ = __array__ = _refuse

    def __repr__(self) -> str:
        return f"<{counted(self.disks, 'disk')} in {counted(self.total_moves, 'move')}, awaited>"
