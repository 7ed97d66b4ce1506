"""How far a stream has got, across all its calls. It does no I/O, so both clients share it."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import SupportsIndex

import grpc

from hanoi_api.limits import MAX_BLOCK_BYTES
from hanoi_api.transport.frames import HAS_ZSTD, checksum, decompress
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.errors import ServerError
from hanoi_client.remote import RemotePuzzle
from hanoi_client.retry import FIRST_CONTACT_SECONDS, Deadline, Failure
from hanoi_client.settings import Settings
from hanoi_core import Block, InvalidInputError
from hanoi_support.words import brief

_SHORTEST_WAIT = 2.0  # A call gets this long for a message, however little time is left.


class Cursor:
    def __init__(
        self,
        settings: Settings,
        remote: RemotePuzzle,
        first: SupportsIndex,
        last: SupportsIndex | None,
        with_disks: bool,
    ) -> None:
        self._settings = settings
        self._remote = remote
        self._puzzle = remote.puzzle
        self._with_disks = bool(with_disks)
        self._first, self._last = remote.numbering.range(first, last)
        self._next = self._first
        self._deadline: Deadline | None = None

    @property
    def finished(self) -> bool:
        return self._next > self._last

    def request(self) -> pb.StreamBlocksRequest:
        return pb.StreamBlocksRequest(
            puzzle=self._remote.message,
            range=pb.Range(first=str(self._next), last=str(self._last)),
            with_disks=self._with_disks,
            max_bytes=min(self._settings.window_bytes, MAX_BLOCK_BYTES),
            accept_zstd=HAS_ZSTD,
        )

    def seconds_to_wait(self) -> float:
        """Returns how long the next message may take. Call it just before waiting."""
        return max(self._waiting().remaining, _SHORTEST_WAIT)

    def accept(self, message: pb.StreamBlocksResponse) -> Iterator[Block]:
        """Yields the message's blocks, and decodes each only when it is wanted."""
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
            yield self._block(self._decompressed(packed), self._decompressed(disks))

    def _decompressed(self, frame: bytes | None) -> bytes:
        try:
            return decompress(frame) if frame else b""
        except InvalidInputError as error:
            raise self._broken(f"sent {error}") from None

    def _block(self, packed: bytes, disks: bytes) -> Block:
        """Checks the next block, and moves past it."""
        count = len(packed)
        if not 0 < count <= self._last - self._next + 1:
            raise self._broken(f"sent a block of {count:,} moves, which does not fit the range")
        if len(disks) != (2 * count if self._with_disks else 0):
            raise self._broken("sent a disk column of the wrong length")
        block = Block(self._next, packed, disks or None)
        self._next += count
        self._deadline = None
        return block

    def delay_after(self, failure: Failure | None) -> float:
        """Returns how long to wait before resuming. `failure` is None if the call ended well."""
        if self.finished:
            return 0
        if failure is None:
            raise self._broken("ended the stream early")
        if failure.code is grpc.StatusCode.RESOURCE_EXHAUSTED and self._next == self._first:
            self._waiting().shorten(FIRST_CONTACT_SECONDS)  # No move has come, so give up early.
        try:
            # Retry at least once: a suspended process wakes with its time used up, by no fault of
            # the server.
            at_least_once = self._settings.give_up_after > 0
            return self._waiting().delay_after(failure, at_least_once)
        except ServerError as error:
            raise self.error(str(error)) from None

    def error(self, cause: str) -> ServerError:
        return ServerError(f"{cause}; the next move is {brief(self._next)}", self._next)

    def _waiting(self) -> Deadline:
        # The clock starts when the reader asks, so that its own pauses do not count.
        if self._deadline is None:
            settings = self._settings
            self._deadline = Deadline(settings.address, settings.give_up_after, self._puzzle)
        return self._deadline

    def _broken(self, fault: str) -> ServerError:
        return self.error(f"the server at {self._settings.address} {fault}")
