"""A remote solution's requests, and the reading of their answers. No I/O: both clients share it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from hanoi_api.limits import MAX_BATCH
from hanoi_api.messages import (
    decode_move,
    decode_number,
    decode_position,
    encode_position,
    encode_puzzle,
)
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.cursor import Cursor
from hanoi_client.errors import ServerError
from hanoi_client.settings import Settings
from hanoi_core import InvalidInputError, Move, Position, PositionLike
from hanoi_core.limits import DEFAULT_SEARCH_LIMIT, search_steps
from hanoi_core.numbering import Numbering
from hanoi_core.puzzle import Puzzle
from hanoi_core.solution import LocalSolution

T = TypeVar("T")

CLOSED = "the client is closed"
_SHORT_SEARCH = 10**6  # steps, which take tens of milliseconds


@dataclass(frozen=True)
class Lookup(Generic[T]):
    puzzle: Puzzle
    method: str
    request: Any
    decode: Callable[[Any], T]
    board: bytes = b""  # the placement that it locates, if any

    @property
    def may_search_long(self) -> bool:
        puzzle = self.puzzle
        asked = [puzzle, replace(puzzle, start=self.board)] if self.board else [puzzle]
        return any(map(_is_long_search, asked))

    def read(self, response: Any) -> T:
        try:
            if response.rules != self.puzzle.restriction:
                raise InvalidInputError(f"it is for other rules than {self.puzzle.rules.name}")
            return self.decode(response)
        except InvalidInputError as error:  # the fault is the server's, not the caller's
            raise ServerError(f"the server's answer to {self.method} is wrong: {error}") from None


def _is_long_search(puzzle: Puzzle) -> bool:
    if not puzzle.is_searched or puzzle.moving_disks > DEFAULT_SEARCH_LIMIT.most_disks(puzzle.pegs):
        return False
    return search_steps(puzzle.moving_disks, puzzle.pegs) > _SHORT_SEARCH


class RemotePuzzle:
    """Checks arguments as the local solution does, before anything is sent."""

    def __init__(self, puzzle: Puzzle, solved: pb.GetSolutionResponse) -> None:
        self.puzzle, self.message = puzzle, encode_puzzle(puzzle)
        total_moves = decode_number(solved.total_moves, "total_moves")
        self.numbering = Numbering(puzzle.disks, total_moves)

    @classmethod
    def solve(cls, puzzle: Puzzle) -> Lookup["RemotePuzzle"]:
        LocalSolution(puzzle)  # refuses one that no server could solve, and solves nothing
        request = pb.GetSolutionRequest(puzzle=encode_puzzle(puzzle))
        return Lookup(puzzle, "GetSolution", request, lambda response: cls(puzzle, response))

    def move(self, number: int) -> Lookup[Move]:
        number = self.numbering.move(number)
        request = pb.GetMoveRequest(puzzle=self.message, number=str(number))
        return Lookup(
            self.puzzle, "GetMove", request, lambda response: _moves([response.move], [number])[0]
        )

    def batches(self, numbers: Iterable[int]) -> Iterator[Lookup[list[Move]]]:
        checked = self.numbering.moves(numbers)
        return (self._batch(checked[i : i + MAX_BATCH]) for i in range(0, len(checked), MAX_BATCH))

    def _batch(self, numbers: list[int]) -> Lookup[list[Move]]:
        request = pb.BatchGetMovesRequest(puzzle=self.message, numbers=map(str, numbers))
        return Lookup(
            self.puzzle, "BatchGetMoves", request, lambda response: _moves(response.moves, numbers)
        )

    def position(self, after: int) -> Lookup[Position]:
        after = self.numbering.position(after)
        request = pb.GetPositionRequest(puzzle=self.message, after=str(after))
        return Lookup(
            self.puzzle, "GetPosition", request, lambda response: decode_position(response.position)
        )

    def locate(self, position: PositionLike, field: str) -> Lookup[int | None]:
        def decode(response: Any) -> int | None:
            is_set = response.HasField(field)
            return decode_number(getattr(response, field), field) if is_set else None

        board = self.puzzle.fitting(position)
        request = pb.LocatePositionRequest(puzzle=self.message, position=encode_position(board))
        return Lookup(self.puzzle, "LocatePosition", request, decode, self.puzzle.placement(board))

    def cursor(self, settings: Settings, first: int, last: int | None, with_disks: bool) -> Cursor:
        return Cursor(settings, self.puzzle, *self.numbering.range(first, last), bool(with_disks))


def _moves(messages: Iterable[pb.Move], numbers: list[int]) -> list[Move]:
    moves = [decode_move(message) for message in messages]
    if [move.number for move in moves] != numbers:
        raise InvalidInputError("these are not the moves that were asked for")
    return moves
