"""The asyncio client."""

import asyncio
from collections.abc import AsyncGenerator, Iterable
from contextlib import aclosing
from itertools import islice
from typing import Any, NoReturn, Self, SupportsIndex

import grpc

from hanoi_client.base import CLOSED, BaseClient, ServerError
from hanoi_client.cursor import Cursor
from hanoi_client.remote import Lookup, RemotePuzzle, T
from hanoi_client.retry import SILENCE, Attempts, failure_of
from hanoi_core import Block, Columns, InvalidInputError, Move, Position, PositionLike, Step
from hanoi_core.internal import LocalSolution, heights_of, make_puzzle, moves_of, steps_of
from hanoi_support.words import counted

_MOVES_BETWEEN_PAUSES = 1_000


class AsyncClient(BaseClient):
    """`Client` for asyncio, with the same arguments. It serves one event loop at a time."""

    _loop: asyncio.AbstractEventLoop | None = None

    async def solve(
        self,
        disks: int,
        *,
        pegs: int = 3,
        source: int | None = None,
        target: int | None = None,
        start: PositionLike | None = None,
        goal: PositionLike | None = None,
        rules: str = "classic",
    ) -> "AsyncSolution":
        """`hanoi_core.solve`, answered by the server."""
        lookup = RemotePuzzle.solve(make_puzzle(disks, pegs, source, target, start, goal, rules))
        return AsyncSolution(self, await self._ask(lookup))

    async def close(self) -> None:
        self._closed = True
        if self._loop:
            await self._channel.close(None)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _method(self, name: str) -> Any:
        """A channel works only in the loop that made it, so each loop makes one on first use."""
        if self._loop is None or self._loop.is_closed():
            self._connect(grpc.aio)
            self._loop = asyncio.get_running_loop()
        elif self._loop is not asyncio.get_running_loop():
            raise InvalidInputError(
                "this AsyncClient belongs to another event loop, which is still open: "
                "make one client for each loop"
            )
        return getattr(self._stub, name)

    async def _ask(self, lookup: Lookup[T]) -> T:
        attempts = Attempts(self, lookup, self._reached)
        while not self._closed:
            try:
                response = await _first_to_end(
                    self._method(lookup.method), lookup.request, attempts
                )
                self._reached = True
                return lookup.read(response)
            except grpc.RpcError as error:
                await asyncio.sleep(attempts.delay_after_error(error))
            except asyncio.CancelledError:
                self._pass_on_task_cancellation()
        raise ServerError(CLOSED)

    async def _stream(self, cursor: Cursor) -> AsyncGenerator[Block, None]:
        while not cursor.finished:
            if self._closed:
                raise cursor.error(CLOSED)
            call, failure = self._method("StreamBlocks")(cursor.request()), None
            try:
                while True:
                    async with asyncio.timeout(cursor.seconds_to_wait()):
                        message = await call.read()
                    if message is grpc.aio.EOF:
                        break
                    self.bytes_received += message.ByteSize()
                    for block in cursor.accept(message):
                        yield block
                        await asyncio.sleep(0)  # a message may hold millions of moves
                        if self._closed and not cursor.finished:
                            raise cursor.error(CLOSED)
            except grpc.RpcError as error:
                failure = failure_of(error)
            except TimeoutError:
                failure = SILENCE
            except asyncio.CancelledError:
                self._pass_on_task_cancellation()
                continue
            finally:
                call.cancel()
            await asyncio.sleep(cursor.delay_after(failure))

    def _pass_on_task_cancellation(self) -> None:
        """gRPC raises CancelledError for a closed channel too, though nobody cancelled the task."""
        task = asyncio.current_task()
        if not self._closed or (task and task.cancelling()):
            raise


async def _first_to_end(method: Any, request: object, attempts: Attempts) -> object:
    ended: asyncio.Queue[Any] = asyncio.Queue()
    calls = [method(request, timeout=attempts.timeout) for _ in range(attempts.copies)]
    try:
        for call in calls:
            call.add_done_callback(ended.put_nowait)
        return await (await ended.get())
    finally:
        for call in calls:
            call.cancel()


class AsyncSolution:
    """A `Solution` whose look-ups are awaited and whose ranges are read with `async for`."""

    def __init__(self, client: AsyncClient, remote: RemotePuzzle) -> None:
        self._client, self._remote = client, remote
        self.total_moves = remote.numbering.total_moves
        # These need only the puzzle, so they are worked out here and are not awaited.
        local = LocalSolution(remote.puzzle)
        self.disks, self.pegs, self.rules = local.disks, local.pegs, local.rules
        self.start, self.goal, self.proven_shortest = local.start, local.goal, local.proven_shortest
        self.legal_moves, self.after_move = local.legal_moves, local.after_move
        self.best_move, self.best_moves = local.best_move, local.best_moves
        self.placements_at = local.placements_at

    def shards(
        self, count: SupportsIndex, first: SupportsIndex = 1, last: SupportsIndex | None = None
    ) -> list[tuple[int, int]]:
        return self._remote.numbering.shards(count, first, last)

    async def move(self, number: SupportsIndex) -> Move:
        return await self._client._ask(self._remote.move(number))

    async def moves_at(self, numbers: Iterable[SupportsIndex]) -> list[Move]:
        batches = self._remote.batches(numbers)
        return [move for batch in batches for move in await self._client._ask(batch)]

    async def columns_at(self, numbers: Iterable[SupportsIndex]) -> Columns:
        from hanoi_client.columns import filling, unfilled_columns

        columns = unfilled_columns(self._remote, numbers)
        for lookup in filling(columns, self._remote, self._client):
            await self._client._ask(lookup)
        return columns

    async def position(self, after: SupportsIndex) -> Position:
        return await self._client._ask(self._remote.position(after))

    async def locate(self, position: PositionLike) -> int | None:
        return await self._client._ask(self._remote.locate(position, "after"))

    async def moves_to_goal(self, position: PositionLike) -> int | None:
        return await self._client._ask(self._remote.locate(position, "moves_to_goal"))

    def moves(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None
    ) -> AsyncGenerator[Move, None]:
        return self._unpacked(self.blocks(first, last, with_disks=True))

    def steps(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None
    ) -> AsyncGenerator[Step, None]:
        first, last = self._remote.numbering.range(first, last)
        return self._unpacked(self.blocks(first, last, with_disks=True), steps_after=first - 1)

    def blocks(
        self, first: SupportsIndex = 1, last: SupportsIndex | None = None, with_disks: bool = False
    ) -> AsyncGenerator[Block, None]:
        cursor = Cursor(self._client, self._remote, first, last, with_disks)
        return self._client._stream(cursor)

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

    async def _unpacked(
        self, blocks: AsyncGenerator[Block, None], steps_after: int | None = None
    ) -> AsyncGenerator[Any, None]:
        """Moves, or steps from the board after that many moves."""
        heights = None if steps_after is None else heights_of(await self.position(steps_after))
        async with aclosing(blocks):
            async for block in blocks:
                moves = moves_of(block) if heights is None else steps_of(block, heights)
                while part := list(islice(moves, _MOVES_BETWEEN_PAUSES)):
                    for move in part:
                        yield move
                    await asyncio.sleep(0)  # a whole block may keep its reader busy for seconds
