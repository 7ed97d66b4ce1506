"""The RPCs, as plain functions from a request and its puzzle's solution to the answer.

Each function has its RPC's name in snake case, by which the server finds it.
A stream yields each message, encoded, with the number of moves in it. A batch works through
`parts`, which are slices of its rows; taking the next raises once the answer is no longer wanted.
NumPy is imported late, so that a server that only streams stays small.
"""

from collections.abc import Hashable, Iterable, Iterator

from hanoi_api.costs import search_cost
from hanoi_api.limits import DEFAULT_BLOCK_BYTES, MAX_BLOCK_BYTES
from hanoi_api.messages import (
    decode_number,
    decode_position,
    decode_range,
    encode_move,
    encode_position,
    rules_field,
)
from hanoi_api.transport.frames import HAS_ZSTD
from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import Block, InvalidInputError
from hanoi_core.internal import (
    LocalSolution,
    Puzzle,
    SearchWatcher,
    most_searched_disks,
    numbering_of,
    pieces_of,
    search_steps,
    search_watcher,
    sized_blocks,
    watching_searches,
)
from hanoi_server.compressed import LEAST_BYTES, compressed_messages
from hanoi_server.moves_encoder import encode_moves

Messages = Iterator[tuple[bytes, int]]

_MOVES_MESSAGE_BYTES = 32 << 10
_FRAMING_BYTES = 13  # the most that a move or a message needs beyond its digits and packed bytes


def get_solution(request: pb.GetSolutionRequest, solution: LocalSolution) -> pb.GetSolutionResponse:
    return pb.GetSolutionResponse(
        total_moves=str(solution.total_moves),
        start=encode_position(solution.start),
        goal=encode_position(solution.goal),
        proven_shortest=solution.proven_shortest,
    )


def get_move(request: pb.GetMoveRequest, solution: LocalSolution) -> pb.GetMoveResponse:
    move = solution.move(decode_number(request.number, "number"))
    return pb.GetMoveResponse(move=encode_move(move))


def get_position(request: pb.GetPositionRequest, solution: LocalSolution) -> pb.GetPositionResponse:
    position = solution.position(decode_number(request.after, "after"))
    return pb.GetPositionResponse(position=encode_position(position))


def locate_position(
    request: pb.LocatePositionRequest, solution: LocalSolution
) -> pb.LocatePositionResponse:
    position = decode_position(request.position)
    after, moves_to_goal = solution.locate(position), solution.moves_to_goal(position)
    best_move = solution.best_move(position) if moves_to_goal else None
    return pb.LocatePositionResponse(
        after=None if after is None else str(after),
        moves_to_goal=None if moves_to_goal is None else str(moves_to_goal),
        best_move=encode_move(best_move) if best_move else None,
    )


def batch_get_moves(
    request: pb.BatchGetMovesRequest, solution: LocalSolution, parts: Iterable[slice]
) -> pb.BatchGetMovesResponse:
    texts = (text for part in parts for text in request.numbers[part])
    moves = (solution.move(decode_number(text, "each of numbers")) for text in texts)
    return pb.BatchGetMovesResponse(moves=map(encode_move, moves))


def batch_get_columns(
    request: pb.BatchGetColumnsRequest, solution: LocalSolution, parts: Iterable[slice]
) -> pb.BatchGetColumnsResponse:
    from hanoi_api.columns import decode_numbers, encode_columns

    numbers = decode_numbers(request.numbers, request.number_bytes)
    packed, disks = encode_columns([solution.columns_at(numbers[part]) for part in parts])
    return pb.BatchGetColumnsResponse(packed=packed, disks=disks)


def batch_get_placements(
    request: pb.BatchGetPlacementsRequest, solution: LocalSolution, parts: Iterable[slice]
) -> pb.BatchGetPlacementsResponse:
    from hanoi_api.columns import decode_numbers

    numbers = decode_numbers(request.numbers, request.number_bytes)
    boards = (solution.placements_at(numbers[part]).tobytes() for part in parts)
    return pb.BatchGetPlacementsResponse(placements=b"".join(boards))


def batch_get_best_moves(
    request: pb.BatchGetBestMovesRequest, solution: LocalSolution, parts: Iterable[slice]
) -> pb.BatchGetBestMovesResponse:
    from hanoi_api.columns import decode_boards, encode_best_moves

    boards = decode_boards(request.placements, solution, "placements")
    if not request.goals:
        return encode_best_moves([solution.best_moves(boards[part]) for part in parts])
    goals = decode_boards(request.goals, solution, "goals")
    if len(goals) != len(boards):
        raise InvalidInputError(
            f"goals must be empty, or hold one board for each of the placements: "
            f"{len(boards):,}, not {len(goals):,}"
        )
    if solution.pegs > 3:
        with watching_searches(_watcher_for_all(solution, map(bytes, boards), map(bytes, goals))):
            return encode_best_moves([solution.best_moves(boards[p], goals[p]) for p in parts])
    return encode_best_moves([solution.best_moves(boards[part], goals[part]) for part in parts])


def _watcher_for_all(
    solution: LocalSolution, boards: Iterable[bytes], goals: Iterable[bytes]
) -> SearchWatcher:
    """Each distinct goal needs a search. They are limited, and queued, as one search of their sum.

    Cached tables count too, so that a request is refused either always or never.
    """
    max_search, rules, searches = solution._max_search, solution.puzzle.rules, dict[bytes, int]()
    reach = most_searched_disks(rules.pegs, max_search)
    for board, goal in zip(boards, goals, strict=True):
        if searches.get(goal, 0) < (disks := Puzzle(rules, board, goal).moving_disks) <= reach:
            searches[goal] = disks
    steps = sum(search_cost(search_steps(disks, rules.pegs)) for disks in searches.values())
    if len(searches) > 1 and steps > max_search:
        raise InvalidInputError(
            f"these {len(searches):,} distinct goals need searches of {steps:,} steps in all, but "
            f"the server's --max-search is {max_search:,}: ask about fewer goals at a time"
        )

    outer = search_watcher.get()

    def watch(search: Hashable, done: int, _: int) -> None:
        if outer:
            outer(search, done, steps)

    return watch


def stream_moves(request: pb.StreamMovesRequest, solution: LocalSolution) -> Messages:
    first, last = decode_range(request.range, numbering_of(solution))
    room = _MOVES_MESSAGE_BYTES - len(rules_field(pb.StreamMovesResponse, request.puzzle))
    batch_size = room // (len(str(last)) + _FRAMING_BYTES)
    for block in sized_blocks(solution, first, last, True, batch_size):
        yield encode_moves(block), len(block.packed)


def stream_blocks(request: pb.StreamBlocksRequest, solution: LocalSolution) -> Messages:
    first, last = decode_range(request.range, numbering_of(solution))
    if request.max_bytes < 0:
        raise InvalidInputError(
            f"max_bytes must be 0 to {MAX_BLOCK_BYTES:,}, not {request.max_bytes}"
        )
    max_bytes = min(request.max_bytes or DEFAULT_BLOCK_BYTES, MAX_BLOCK_BYTES)
    rules = rules_field(pb.StreamBlocksResponse, request.puzzle)  # which is added to each message
    room = max_bytes - len(str(last)) - _FRAMING_BYTES - len(rules)
    bytes_a_move = 3 if request.with_disks else 1
    if request.accept_zstd and HAS_ZSTD and max_bytes >= LEAST_BYTES:
        pieces = pieces_of(solution, first, last, request.with_disks)
        frame_bytes = max_bytes if request.max_bytes else MAX_BLOCK_BYTES
        yield from compressed_messages(
            pieces, first, frame_bytes // bytes_a_move, room, solution.pegs
        )
        return
    size = max(1, room // bytes_a_move)
    # A loop's variables would keep two more copies of the block while a reader is stalled.
    yield from map(_plain_message, sized_blocks(solution, first, last, request.with_disks, size))


def _plain_message(block: Block) -> tuple[bytes, int]:
    message = pb.StreamBlocksResponse(
        first=str(block.first), packed=block.packed, disks=block.disks or b""
    )
    return message.SerializeToString(), len(block.packed)


def stream_steps(request: pb.StreamStepsRequest, solution: LocalSolution) -> Messages:
    for step in solution.steps(*decode_range(request.range, numbering_of(solution))):
        message = pb.StreamStepsResponse(
            move=encode_move(step), pick_level=step.pick_level, place_level=step.place_level
        )
        yield message.SerializeToString(), 1
