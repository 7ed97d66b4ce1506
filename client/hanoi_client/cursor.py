"""How far a stream has got, across all its calls. It does no I/O, so both clients share it."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import SupportsIndex

import grpc

from hanoi_api.limits import MAX_BLOCK_BYTES
from hanoi_api.messages import encode_puzzle
from hanoi_api.transport.frames import HAS_ZSTD, checksum, decompress
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.base import BaseClient, ServerError
from hanoi_client.remote import RemotePuzzle
from hanoi_client.retry import FIRST_CONTACT_SECONDS, Deadline, Failure
from hanoi_core import Block, InvalidInputError
from hanoi_support.words import brief

_SHORTEST_WAIT = 2.0  # seconds that any call gets for a message, however little time is left


class Cursor:
    def __init__(
        self,
        client: BaseClient,
        remote: RemotePuzzle,
        first: SupportsIndex,
        last: SupportsIndex | None,
        with_disks: bool,
    ) -> None:
        self._client, self._puzzle, self._with_disks = client, remote.puzzle, bool(with_disks)
        self._first, self._last = remote.numbering.range(first, last)
        self._next = self._first
        self._deadline: Deadline | None = None

    @property
    def finished(self) -> bool:
        return self._next > self._last

    def request(self) -> pb.StreamBlocksRequest:
        return pb.StreamBlocksRequest(
            puzzle=encode_puzzle(self._puzzle),
            range=pb.Range(first=str(self._next), last=str(self._last)),
            with_disks=self._with_disks,
            max_bytes=min(self._client.window_bytes, MAX_BLOCK_BYTES),
            accept_zstd=HAS_ZSTD,
        )

    def seconds_to_wait(self) -> float:
        """How long the next message may take. Call it just before waiting."""
        return max(self._waiting().remaining, _SHORTEST_WAIT)

    def accept(self, message: pb.StreamBlocksResponse) -> Iterator[Block]:
        """The message's blocks, each decoded only when it is wanted."""
        if message.rules != self._puzzle.restriction:
            raise self._broken(f"sent moves for other rules than {self._puzzle.rules.name}")
        if message.first != str(self._next):
            raise self._broken(f"sent move {brief(message.first)} out of turn")
        if not message.packed_frames:
            yield self._block(message.packed, message.disks)
        elif message.packed or message.disks:
            raise self._broken("sent both frames and plain bytes")
        elif checksum([*message.packed_frames, *message.disks_frames]) != message.frames_crc32:
            raise self._broken("sent a damaged frame, which does not match its checksum")
        for packed, disks in zip_longest(message.packed_frames, message.disks_frames):
            try:
                columns = [decompress(frame) if frame else b"" for frame in (packed, disks)]
            except InvalidInputError as error:
                raise self._broken(f"sent {error}") from None
            yield self._block(*columns)

    def _block(self, packed: bytes, disks: bytes) -> Block:
        block, count = Block(self._next, packed, disks or None), len(packed)
        if not 0 < count <= self._last - self._next + 1:
            raise self._broken(f"sent a block of {count:,} moves, which does not fit the range")
        if len(disks) != 2 * count * self._with_disks:
            raise self._broken("sent a disk column of the wrong length")
        self._next += count
        self._deadline = None
        return block

    def delay_after(self, failure: Failure | None) -> float:
        """The wait before resuming a call that has ended, well (None) or badly."""
        if self.finished:
            return 0
        if failure is None:
            raise self._broken("ended the stream early")
        if failure[0] is grpc.StatusCode.RESOURCE_EXHAUSTED and self._next == self._first:
            self._waiting().shorten(FIRST_CONTACT_SECONDS)  # no move has come, so give up early
        try:
            # Retry at least once: a suspended process wakes with its time used up, by no fault of
            # the server.
            return self._waiting().delay_after(failure, self._client.give_up_after > 0)
        except ServerError as error:
            raise self.error(str(error)) from None

    def error(self, cause: str) -> ServerError:
        return ServerError(f"{cause}; the next move is {brief(self._next)}", self._next)

    def _waiting(self) -> Deadline:
        # The clock starts when the reader asks, so that its own pauses do not count.
        if self._deadline is None:
            self._deadline = Deadline(self._client, self._client.give_up_after, self._puzzle)
        return self._deadline

    def _broken(self, fault: str) -> ServerError:
        return self.error(f"the server at {self._client.address} {fault}")
