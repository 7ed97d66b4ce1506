"""The error that only a client raises."""

from hanoi_core import HanoiError

CLOSED = "the client is closed"


class ServerError(HanoiError):
    """The server cannot be reached, or its stream failed for good.

    For a stream, `next_move` is the first move that was not delivered; otherwise it is None.
    """

    def __init__(self, message: str, next_move: int | None = None) -> None:
        super().__init__(message)
        self.next_move = next_move
