"""A remote solution's requests, and the reading of their answers. No I/O: both clients share it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, SupportsIndex, TypeVar

from hanoi_api.limits import MAX_BATCH
from hanoi_api.messages import (
    decode_move,
    decode_number,
    decode_position,
    encode_position,
    encode_puzzle,
)
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.base import ServerError
from hanoi_core import InvalidInputError, Move, Position, PositionLike
from hanoi_core.internal import LocalSolution, Numbering, Puzzle

T = TypeVar("T")


@dataclass(frozen=True)
class Lookup(Generic[T]):
    puzzles: list[Puzzle]  # what the server must solve to answer; the request's own comes first
    request: Any
    decode: Callable[[Any], T]

    @property
    def method(self) -> str:
        return type(self.request).__name__.removesuffix("Request")

    def read(self, response: Any) -> T:
        try:
            if response.rules != self.puzzles[0].restriction:
                raise InvalidInputError(f"it is for other rules than {self.puzzles[0].rules.name}")
            return self.decode(response)
        except InvalidInputError as error:  # the fault is the server's, not the caller's
            raise ServerError(f"the server's answer to {self.method} is wrong: {error}") from None


class RemotePuzzle:
    """Checks arguments as the local solution does, before anything is sent."""

    def __init__(self, puzzle: Puzzle, solved: pb.GetSolutionResponse) -> None:
        self.puzzle, self.message = puzzle, encode_puzzle(puzzle)
        self.numbering = Numbering(puzzle.disks, decode_number(solved.total_moves, "total_moves"))

    @classmethod
    def solve(cls, puzzle: Puzzle) -> Lookup["RemotePuzzle"]:
        LocalSolution(puzzle)  # refuses one that no server could solve, and solves nothing
        request = pb.GetSolutionRequest(puzzle=encode_puzzle(puzzle))
        return Lookup([puzzle], request, partial(cls, puzzle))

    def move(self, number: SupportsIndex) -> Lookup[Move]:
        number = self.numbering.move(number)
        request = pb.GetMoveRequest(puzzle=self.message, number=str(number))
        return Lookup([self.puzzle], request, lambda answer: _moves([answer.move], [number])[0])

    def batches(self, numbers: Iterable[SupportsIndex]) -> Iterator[Lookup[list[Move]]]:
        checked = self.numbering.moves(numbers)
        return (self._batch(checked[i : i + MAX_BATCH]) for i in range(0, len(checked), MAX_BATCH))

    def _batch(self, numbers: list[int]) -> Lookup[list[Move]]:
        request = pb.BatchGetMovesRequest(puzzle=self.message, numbers=map(str, numbers))
        return Lookup([self.puzzle], request, lambda answer: _moves(answer.moves, numbers))

    def position(self, after: SupportsIndex) -> Lookup[Position]:
        after = self.numbering.position(after)
        request = pb.GetPositionRequest(puzzle=self.message, after=str(after))
        return Lookup([self.puzzle], request, lambda answer: decode_position(answer.position))

    def locate(self, position: PositionLike, field: str) -> Lookup[int | None]:
        def decode(answer: Any) -> int | None:
            return decode_number(getattr(answer, field), field) if answer.HasField(field) else None

        board = self.puzzle.fitting(position)
        request = pb.LocatePositionRequest(puzzle=self.message, position=encode_position(board))
        from_board = replace(self.puzzle, start=self.puzzle.placement(board))
        return Lookup([self.puzzle, from_board], request, decode)


def _moves(messages: Iterable[pb.Move], numbers: list[int]) -> list[Move]:
    moves = [decode_move(message) for message in messages]
    if [move.number for move in moves] != numbers:
        raise InvalidInputError("these are not the moves that were asked for")
    return moves
