"""The RPCs, as plain functions from a request to its answer.

A stream yields each message, encoded, with the number of moves in it. A batch calls `check` as it
goes, which raises once its answer is no longer wanted.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from google.protobuf.message import Message

from hanoi_api.limits import DEFAULT_BLOCK_BYTES, MAX_BATCH, MAX_BLOCK_BYTES
from hanoi_api.messages import (
    decode_number,
    decode_position,
    decode_puzzle,
    decode_range,
    encode_move,
    encode_position,
    rules_field,
)
from hanoi_api.transport.frames import HAS_ZSTD
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import Block, InvalidInputError
from hanoi_core.limits import SearchLimit
from hanoi_core.solution import LocalSolution
from hanoi_server.compressed import LEAST_BYTES, compressed_messages
from hanoi_server.moves_encoder import encode_moves

Check = Callable[[], None]
Messages = Iterator[tuple[bytes, int]]

_NUMBERS_A_CHECK = 32
_MOVES_MESSAGE_BYTES = 32 << 10
_FRAMING_BYTES = 13  # the most that a move or a message needs beyond its digits and packed bytes


def _solve(puzzle: pb.Puzzle, limit: SearchLimit) -> LocalSolution:
    return LocalSolution(decode_puzzle(puzzle), limit)


def get_solution(request: pb.GetSolutionRequest, limit: SearchLimit) -> pb.GetSolutionResponse:
    solution = _solve(request.puzzle, limit)
    return pb.GetSolutionResponse(
        total_moves=str(solution.total_moves),
        start=encode_position(solution.start),
        goal=encode_position(solution.goal),
        proven_shortest=solution.proven_shortest,
    )


def get_move(request: pb.GetMoveRequest, limit: SearchLimit) -> pb.GetMoveResponse:
    move = _solve(request.puzzle, limit).move(decode_number(request.number, "number"))
    return pb.GetMoveResponse(move=encode_move(move))


def batch_get_moves(
    request: pb.BatchGetMovesRequest, check: Check, limit: SearchLimit
) -> pb.BatchGetMovesResponse:
    if len(request.numbers) > MAX_BATCH:
        raise InvalidInputError(
            f"a batch holds at most {MAX_BATCH:,} numbers, not {len(request.numbers):,}"
        )
    solution = _solve(request.puzzle, limit)
    texts = chain.from_iterable(_in_parts(request.numbers, _NUMBERS_A_CHECK, check))
    moves = (solution.move(decode_number(text, "each of numbers")) for text in texts)
    return pb.BatchGetMovesResponse(moves=map(encode_move, moves))


def batch_get_columns(
    request: pb.BatchGetColumnsRequest, check: Check, limit: SearchLimit
) -> pb.BatchGetColumnsResponse:
    from hanoi_api.columns import batch_limit, decode_numbers, encode_columns

    solution = _solve(request.puzzle, limit)
    numbers = decode_numbers(request, most := batch_limit(solution.puzzle))
    size = most if most > MAX_BATCH else _NUMBERS_A_CHECK
    return encode_columns([solution.columns_at(part) for part in _in_parts(numbers, size, check)])


def _in_parts(numbers: Any, size: int, check: Check) -> Iterator[Any]:
    for begin in range(0, len(numbers), size):
        if begin:
            check()
        yield numbers[begin : begin + size]


def get_position(request: pb.GetPositionRequest, limit: SearchLimit) -> pb.GetPositionResponse:
    position = _solve(request.puzzle, limit).position(decode_number(request.after, "after"))
    return pb.GetPositionResponse(position=encode_position(position))


def locate_position(
    request: pb.LocatePositionRequest, limit: SearchLimit
) -> pb.LocatePositionResponse:
    solution, position = _solve(request.puzzle, limit), decode_position(request.position)
    after, moves_to_goal = solution.locate(position), solution.moves_to_goal(position)
    return pb.LocatePositionResponse(
        after=None if after is None else str(after),
        moves_to_goal=None if moves_to_goal is None else str(moves_to_goal),
    )


def stream_moves(request: pb.StreamMovesRequest, limit: SearchLimit) -> Messages:
    solution = _solve(request.puzzle, limit)
    first, last = decode_range(request.range, solution.numbering)
    room = _MOVES_MESSAGE_BYTES - len(rules_field(pb.StreamMovesResponse, request.puzzle))
    batch_size = room // (len(str(last)) + _FRAMING_BYTES)
    for block in solution.sized_blocks(first, last, True, batch_size):
        yield encode_moves(block), len(block.packed)


def stream_blocks(request: pb.StreamBlocksRequest, limit: SearchLimit) -> Messages:
    solution = _solve(request.puzzle, limit)
    first, last = decode_range(request.range, solution.numbering)
    if request.max_bytes < 0:
        raise InvalidInputError(
            f"max_bytes must be 0 to {MAX_BLOCK_BYTES:,}, not {request.max_bytes}"
        )
    max_bytes = min(request.max_bytes or DEFAULT_BLOCK_BYTES, MAX_BLOCK_BYTES)
    rules = rules_field(pb.StreamBlocksResponse, request.puzzle)  # which is added to each message
    room = max_bytes - len(str(last)) - _FRAMING_BYTES - len(rules)
    bytes_a_move = 3 if request.with_disks else 1
    if request.accept_zstd and HAS_ZSTD and max_bytes >= LEAST_BYTES:
        pieces = solution.pieces(first, last, request.with_disks)
        frame_bytes = max_bytes if request.max_bytes else MAX_BLOCK_BYTES
        yield from compressed_messages(
            pieces, first, frame_bytes // bytes_a_move, room, solution.pegs
        )
        return
    size = max(1, room // bytes_a_move)
    # A loop's variables would keep two more copies of the block while a reader is stalled.
    yield from map(_plain_message, solution.sized_blocks(first, last, request.with_disks, size))


def _plain_message(block: Block) -> tuple[bytes, int]:
    message = pb.StreamBlocksResponse(
        first=str(block.first), packed=block.packed, disks=block.disks or b""
    )
    return message.SerializeToString(), len(block.packed)


def stream_steps(request: pb.StreamStepsRequest, limit: SearchLimit) -> Messages:
    solution = _solve(request.puzzle, limit)
    for step in solution.steps(*decode_range(request.range, solution.numbering)):
        message = pb.StreamStepsResponse(
            move=encode_move(step), pick_level=step.pick_level, place_level=step.place_level
        )
        yield message.SerializeToString(), 1


LOOKUPS: dict[str, Callable[[Any, SearchLimit], Message]] = {
    "GetSolution": get_solution,
    "GetMove": get_move,
    "GetPosition": get_position,
    "LocatePosition": locate_position,
}
BATCHES: dict[str, Callable[[Any, Check, SearchLimit], Message]] = {
    "BatchGetMoves": batch_get_moves,
    "BatchGetColumns": batch_get_columns,
}
STREAMS: dict[str, Callable[[Any, SearchLimit], Messages]] = {
    "StreamMoves": stream_moves,
    "StreamBlocks": stream_blocks,
    "StreamSteps": stream_steps,
}
