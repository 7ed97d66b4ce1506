"""The RPCs, as plain functions from a request and its puzzle's solution to the answer.

`rpcs.py` lists them. A stream's function checks its request at once, and returns an iterator of
encoded messages. NumPy is imported late, so that a server that only streams stays small.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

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
from hanoi_core import Block, Columns, InvalidInputError, Step
from hanoi_core.internal import (
    LocalSolution,
    Puzzle,
    RowError,
    Rules,
    location_of,
    most_searched_disks,
    numbering_of,
    pieces_of,
    search_steps,
    sized_blocks,
)
from hanoi_server.calls import Messages
from hanoi_server.compressed import LEAST_BYTES, compressed_messages
from hanoi_server.moves_encoder import encode_moves
from hanoi_server.searches import as_one_search

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOVES_MESSAGE_BYTES = 32 << 10
_FRAMING_BYTES = 13  # A move or a message needs at most this beyond its digits and packed bytes.


class Allowance(NamedTuple):
    """What the server allows a batch."""

    part_rows: int
    check_wanted: Callable[[], None]  # It raises once the answer is no longer wanted.
    max_search: int

    def parts(self, rows: int) -> Iterator[slice]:
        """Yields the rows to work out at a time, for as long as the answer is wanted."""
        for begin in range(0, rows, self.part_rows):
            if begin:
                self.check_wanted()
            yield slice(begin, begin + self.part_rows)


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
    after, moves_to_goal, best_move = location_of(solution, decode_position(request.position))
    return pb.LocatePositionResponse(
        after=None if after is None else str(after),
        moves_to_goal=None if moves_to_goal is None else str(moves_to_goal),
        best_move=encode_move(best_move) if best_move else None,
    )


def batch_get_moves(
    request: pb.BatchGetMovesRequest, solution: LocalSolution, allowance: Allowance
) -> pb.BatchGetMovesResponse:
    moves = []
    for part in allowance.parts(len(request.numbers)):
        numbers = [decode_number(text, "each of numbers") for text in request.numbers[part]]
        moves += solution.moves_at(numbers)
    return pb.BatchGetMovesResponse(moves=map(encode_move, moves))


def batch_get_columns(
    request: pb.BatchGetColumnsRequest, solution: LocalSolution, allowance: Allowance
) -> pb.BatchGetColumnsResponse:
    from hanoi_api.columns import decode_numbers, encode_columns

    numbers = decode_numbers(request.numbers, request.number_bytes)
    parts = [solution.columns_at(numbers[part]) for part in allowance.parts(len(numbers))]
    packed, disks = encode_columns(parts)
    return pb.BatchGetColumnsResponse(packed=packed, disks=disks)


def batch_get_placements(
    request: pb.BatchGetPlacementsRequest, solution: LocalSolution, allowance: Allowance
) -> pb.BatchGetPlacementsResponse:
    from hanoi_api.columns import decode_numbers

    numbers = decode_numbers(request.numbers, request.number_bytes)
    parts = allowance.parts(len(numbers))
    boards = (solution.placements_at(numbers[part]).tobytes() for part in parts)
    return pb.BatchGetPlacementsResponse(placements=b"".join(boards))


def batch_get_best_moves(
    request: pb.BatchGetBestMovesRequest, solution: LocalSolution, allowance: Allowance
) -> pb.BatchGetBestMovesResponse:
    from hanoi_api.columns import decode_boards, encode_best_moves

    boards = decode_boards(request.placements, solution, "placements")
    if not request.goals:
        return encode_best_moves(_best_moves_in_parts(solution, boards, None, allowance))
    goals = decode_boards(request.goals, solution, "goals")
    if len(goals) != len(boards):
        raise InvalidInputError(
            f"goals must be empty, or hold one board for each of the placements: "
            f"{len(boards):,}, not {len(goals):,}"
        )
    rules = solution.puzzle.rules
    steps = _steps_for_goals(rules, map(bytes, boards), map(bytes, goals), allowance.max_search)
    with as_one_search(steps):
        return encode_best_moves(_best_moves_in_parts(solution, boards, goals, allowance))


def _best_moves_in_parts(
    solution: LocalSolution,
    boards: "NDArray[Any]",
    goals: "NDArray[Any] | None",
    allowance: Allowance,
) -> list[Columns]:
    found = []
    for part in allowance.parts(len(boards)):
        try:
            found.append(solution.best_moves(boards[part], None if goals is None else goals[part]))
        except RowError as error:  # The core counts rows from the beginning of the part.
            raise RowError(error.name, part.start + error.index, error.reason) from None
    return found


def _steps_for_goals(
    rules: Rules, boards: Iterable[bytes], goals: Iterable[bytes], max_search: int
) -> int:
    """Returns the sum of the searches that distinct goals need. Raises if it is past the limit.

    Cached tables count too, so that a request is refused either always or never.
    """
    if rules.pegs == 3:
        return 0
    reach = most_searched_disks(rules.pegs, max_search)
    searched_disks: dict[bytes, int] = {}
    for board, goal in zip(boards, goals, strict=True):
        disks = Puzzle(rules, board, goal).moving_disks
        if searched_disks.get(goal, 0) < disks <= reach:
            searched_disks[goal] = disks
    steps = sum(search_cost(search_steps(disks, rules.pegs)) for disks in searched_disks.values())
    if len(searched_disks) > 1 and steps > max_search:
        raise InvalidInputError(
            f"these {len(searched_disks):,} distinct goals need searches of {steps:,} steps in "
            f"all, but the server's --max-search is {max_search:,}: ask about fewer goals at a time"
        )
    return steps


def stream_moves(request: pb.StreamMovesRequest, solution: LocalSolution) -> Messages:
    first, last = decode_range(request.range, numbering_of(solution))
    room = _MOVES_MESSAGE_BYTES - len(rules_field(pb.StreamMovesResponse, request.puzzle))
    batch_size = room // (len(str(last)) + _FRAMING_BYTES)
    blocks = sized_blocks(solution, first, last, True, batch_size)
    return ((encode_moves(block), len(block.packed)) for block in blocks)


def stream_blocks(request: pb.StreamBlocksRequest, solution: LocalSolution) -> Messages:
    first, last = decode_range(request.range, numbering_of(solution))
    if request.max_bytes < 0:
        raise InvalidInputError(
            f"max_bytes must be 0 to {MAX_BLOCK_BYTES:,}, not {request.max_bytes}"
        )
    max_bytes = min(request.max_bytes or DEFAULT_BLOCK_BYTES, MAX_BLOCK_BYTES)
    rules = rules_field(pb.StreamBlocksResponse, request.puzzle)  # Each message gets this added.
    room = max_bytes - len(str(last)) - _FRAMING_BYTES - len(rules)
    bytes_a_move = 3 if request.with_disks else 1
    if request.accept_zstd and HAS_ZSTD and max_bytes >= LEAST_BYTES:
        pieces = pieces_of(solution, first, last, request.with_disks)
        frame_bytes = max_bytes if request.max_bytes else MAX_BLOCK_BYTES
        return compressed_messages(pieces, first, frame_bytes // bytes_a_move, room, solution.pegs)
    size = max(1, room // bytes_a_move)
    # A loop's variables would keep two more copies of the block while a reader is stalled.
    return map(_plain_message, sized_blocks(solution, first, last, request.with_disks, size))


def _plain_message(block: Block) -> tuple[bytes, int]:
    message = pb.StreamBlocksResponse(
        first=str(block.first), packed=block.packed, disks=block.disks or b""
    )
    return message.SerializeToString(), len(block.packed)


def stream_steps(request: pb.StreamStepsRequest, solution: LocalSolution) -> Messages:
    first, last = decode_range(request.range, numbering_of(solution))
    return map(_step_message, solution.steps(first, last))


def _step_message(step: Step) -> tuple[bytes, int]:
    message = pb.StreamStepsResponse(
        move=encode_move(step), pick_level=step.pick_level, place_level=step.place_level
    )
    return message.SerializeToString(), 1
