"""Turns messages into the core's values, and back."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from hanoi_api.v1 import hanoi_pb2 as pb
from hanoi_core import InvalidInputError, Move, Position, Step
from hanoi_core.internal import MAX_DIGITS, Counts, Numbering, Puzzle, Rules, make_puzzle, rules_for
from hanoi_support.words import brief


class Request(Protocol):
    """What the request of every RPC has."""

    @property
    def puzzle(self) -> pb.Puzzle: ...
    def ParseFromString(self, data: bytes, /) -> int: ...
    def ByteSize(self) -> int: ...


class Response(Protocol):
    """What the response of every RPC has."""

    rules: str

    def SerializeToString(self) -> bytes: ...


Asked = TypeVar("Asked", bound=Request)
Answered = TypeVar("Answered", bound=Response)


def decode_number(text: str, field: str) -> int:
    # int() alone would take "+5", "1_0" and other scripts' digits, and is quadratic in length.
    if len(text) > MAX_DIGITS or not (text.isascii() and text.isdigit()):
        raise InvalidInputError(
            f"{field} must be 1 to {MAX_DIGITS:,} ASCII digits, not {brief(text)}"
        )
    return int(text)


def encode_puzzle(puzzle: Puzzle) -> pb.Puzzle:
    source = puzzle.source
    target = puzzle.target
    return pb.Puzzle(
        disks=puzzle.disks,
        pegs=puzzle.pegs,
        rules=puzzle.restriction,
        source=source or 0,
        target=target or 0,
        start=None if source else encode_position(puzzle.position(puzzle.start)),
        goal=None if target else encode_position(puzzle.position(puzzle.goal)),
    )


def decode_puzzle(puzzle: pb.Puzzle) -> Puzzle:
    if not puzzle.HasField("disks"):
        raise InvalidInputError("puzzle.disks is required")
    return make_puzzle(
        puzzle.disks,
        puzzle.pegs or 3,
        puzzle.source or None,
        puzzle.target or None,
        decode_position(puzzle.start) if puzzle.HasField("start") else None,
        decode_position(puzzle.goal) if puzzle.HasField("goal") else None,
        puzzle.rules or "classic",
    )


def decode_rules(puzzle: pb.Puzzle) -> Rules:
    return rules_for(puzzle.pegs or 3, puzzle.rules or "classic")


def encode_position(position: Position) -> pb.Position:
    return pb.Position(stacks=[pb.Stack(disks=stack) for stack in position.stacks])


def decode_position(position: pb.Position) -> Position:
    return Position(stack.disks for stack in position.stacks)


def decode_range(wanted: pb.Range, numbering: Numbering) -> tuple[int, int]:
    return numbering.range(
        decode_number(wanted.first, "range.first") if wanted.first else 1,
        decode_number(wanted.last, "range.last") if wanted.HasField("last") else None,
        decode_number(wanted.count, "range.count") if wanted.HasField("count") else None,
    )


def encode_move(move: Move | Step) -> pb.Move:
    return pb.Move(number=str(move.number), disk=move.disk, source=move.source, target=move.target)


def decode_move(move: pb.Move) -> Move:
    return Move(decode_number(move.number, "number"), move.disk, move.source, move.target)


def encode_counts(counts: Counts) -> pb.CountMovesResponse:
    response = pb.CountMovesResponse()
    for (disk, source, target), count in counts.items():
        response.counts.add(disk=disk, source=source, target=target, count=str(count))
    return response


def decode_counts(response: pb.CountMovesResponse) -> Counts:
    return {
        (entry.disk, entry.source, entry.target): decode_number(entry.count, "count")
        for entry in response.counts
    }


def rules_field(response_type: Callable[[], Response], puzzle: pb.Puzzle) -> bytes:
    """Returns the field `rules`, encoded. Protobuf merges it into a response that it follows."""
    if not puzzle.rules:
        return b""
    response = response_type()
    response.rules = decode_rules(puzzle).name
    return response.SerializeToString()
