"""One question for a server, and the reading of its answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import grpc

from hanoi_api.costs import price_of
from hanoi_api.messages import Answered, Asked, Request, Response
from hanoi_api.v1.hanoi_pb2_grpc import HanoiServiceStub
from hanoi_client.errors import ServerError
from hanoi_core import InvalidInputError
from hanoi_core.internal import Puzzle

T = TypeVar("T")


@dataclass(frozen=True)
class Lookup(Generic[T]):
    """Make one with `make_lookup`, where mypy checks that the parts fit each other."""

    puzzles: Sequence[Puzzle]  # The server must solve these. The request's own comes first.
    method: Callable[[HanoiServiceStub], Any]
    request: Request
    decode: Callable[[Any], T]
    cost: int

    def read(self, response: Response) -> T:
        puzzle = self.puzzles[0]
        try:
            if response.rules != puzzle.restriction:
                raise InvalidInputError(f"it is for other rules than {puzzle.rules.name}")
            return self.decode(response)
        except InvalidInputError as error:  # The fault is the server's, and not the caller's.
            name = type(self.request).__name__.removesuffix("Request")
            raise ServerError(f"the server's answer to {name} is wrong: {error}") from None


def make_lookup(
    puzzles: Sequence[Puzzle],
    method: Callable[[HanoiServiceStub], "grpc.UnaryUnaryMultiCallable[Asked, Answered]"],
    request: Asked,
    decode: Callable[[Answered], T],
) -> Lookup[T]:
    """`method` picks the RPC from a stub. `decode` raises `InvalidInputError` for a bad answer."""
    return Lookup(puzzles, method, request, decode, price_of(request).cost)
