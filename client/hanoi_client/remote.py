"""A remote solution's look-ups. It does no I/O, so both clients share it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import SupportsIndex

from hanoi_api.costs import counts_cost
from hanoi_api.limits import MAX_WIDE_BATCH
from hanoi_api.messages import (
    decode_counts,
    decode_move,
    decode_number,
    decode_position,
    encode_position,
    encode_puzzle,
)
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_client.lookup import Lookup, make_lookup
from hanoi_core import InvalidInputError, Move, Position, PositionLike
from hanoi_core.internal import Counts, LocalSolution, Numbering, Puzzle


class RemotePuzzle:
    """Checks arguments as the local solution does, before anything is sent."""

    def __init__(self, local: LocalSolution, total_moves: int) -> None:
        self.local = local  # It solves nothing until it is asked for a move or a board.
        self.puzzle = local.puzzle
        self.message = encode_puzzle(self.puzzle)
        self.numbering = Numbering(local.disks, total_moves)

    @classmethod
    def solve(cls, puzzle: Puzzle) -> Lookup["RemotePuzzle"]:
        local = LocalSolution(puzzle)  # It refuses a puzzle that no server could solve.

        def decode(response: pb.GetSolutionResponse) -> RemotePuzzle:
            return cls(local, decode_number(response.total_moves, "total_moves"))

        request = pb.GetSolutionRequest(puzzle=encode_puzzle(puzzle))
        return make_lookup([puzzle], lambda stub: stub.GetSolution, request, decode)

    def move(self, number: SupportsIndex) -> Lookup[Move]:
        checked = self.numbering.move(number)

        def decode(response: pb.GetMoveResponse) -> Move:
            return _moves([response.move], [checked])[0]

        request = pb.GetMoveRequest(puzzle=self.message, number=str(checked))
        return make_lookup([self.puzzle], lambda stub: stub.GetMove, request, decode)

    def batches(self, numbers: list[int]) -> Iterator[Lookup[list[Move]]]:
        """Yields the look-ups for numbers that are already checked."""
        for begin in range(0, len(numbers), MAX_WIDE_BATCH):
            yield self._batch(numbers[begin : begin + MAX_WIDE_BATCH])

    def _batch(self, numbers: list[int]) -> Lookup[list[Move]]:
        def decode(response: pb.BatchGetMovesResponse) -> list[Move]:
            return _moves(response.moves, numbers)

        request = pb.BatchGetMovesRequest(puzzle=self.message, numbers=map(str, numbers))
        return make_lookup([self.puzzle], lambda stub: stub.BatchGetMoves, request, decode)

    def position(self, after: SupportsIndex) -> Lookup[Position]:
        def decode(response: pb.GetPositionResponse) -> Position:
            return decode_position(response.position)

        checked = self.numbering.position(after)
        request = pb.GetPositionRequest(puzzle=self.message, after=str(checked))
        return make_lookup([self.puzzle], lambda stub: stub.GetPosition, request, decode)

    def counts(self, first: SupportsIndex, last: SupportsIndex | None) -> Lookup[Counts]:
        first, last = self.numbering.range(first, last)
        moves = last - first + 1

        def decode(response: pb.CountMovesResponse) -> Counts:
            counts = decode_counts(response)
            if sum(counts.values()) != moves:
                raise InvalidInputError("its counts do not add up to the range")
            return counts

        wanted = pb.Range(first=str(first), last=str(last))
        request = pb.CountMovesRequest(puzzle=self.message, range=wanted)
        lookup = make_lookup([self.puzzle], lambda stub: stub.CountMoves, request, decode)
        return replace(lookup, cost=counts_cost(self.puzzle, moves))

    def locate(self, position: PositionLike) -> Lookup[int | None]:
        return self._about_a_board(position, _after)

    def moves_to_goal(self, position: PositionLike) -> Lookup[int | None]:
        return self._about_a_board(position, _moves_to_goal)

    def _about_a_board(
        self, position: PositionLike, decode: Callable[[pb.LocatePositionResponse], int | None]
    ) -> Lookup[int | None]:
        board = self.puzzle.fitting(position)
        request = pb.LocatePositionRequest(puzzle=self.message, position=encode_position(board))
        from_board = replace(self.puzzle, start=self.puzzle.placement(board))
        puzzles = [self.puzzle, from_board]
        return make_lookup(puzzles, lambda stub: stub.LocatePosition, request, decode)


def _moves(messages: Iterable[pb.Move], numbers: list[int]) -> list[Move]:
    moves = [decode_move(message) for message in messages]
    if [move.number for move in moves] != numbers:
        raise InvalidInputError("these are not the moves that were asked for")
    return moves


def _after(response: pb.LocatePositionResponse) -> int | None:
    if not response.HasField("after"):
        return None
    return decode_number(response.after, "after")


def _moves_to_goal(response: pb.LocatePositionResponse) -> int | None:
    if not response.HasField("moves_to_goal"):
        return None
    return decode_number(response.moves_to_goal, "moves_to_goal")
