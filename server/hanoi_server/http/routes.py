"""The routes under /v1, as a table. A look-up is a plain function from its query to its answer."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

from hanoi_core import Position
from hanoi_core.internal import (
    LocalSolution,
    draw_svg,
    location_of,
    move_record,
    numbering_of,
)
from hanoi_server.http.caching import BRIEFLY, FOREVER, Document
from hanoi_server.http.queries import BOARD, NUMBER, PUZZLE, RANGE, Parameter, Query
from hanoi_text.formats import available_formats
from hanoi_text.notation import parse_number
from hanoi_text.records import info_record, location_record, position_record

MOVES = "/v1/moves"
COUNTS = "/v1/counts"
JSON = "application/json"
SVG = "image/svg+xml"
_SWITCH = "true", "false", "1", "0", ""

Lookup = Callable[[Query, LocalSolution], Document]


class Route(NamedTuple):
    description: str
    parameters: Mapping[str, Parameter]
    lookup: Lookup | None = None  # It is None for MOVES and COUNTS, which take several turns.


def json_document(record: Mapping[str, object], life: str = FOREVER) -> Document:
    return Document(f"{json.dumps(record)}\n".encode(), JSON, life)


def _info(query: Query, solution: LocalSolution) -> Document:
    return json_document(info_record(solution))


def _move(query: Query, solution: LocalSolution) -> Document:
    total = solution.total_moves
    move = query.read("number", lambda text: solution.move(parse_number(text, total)))
    return json_document(move_record(move))


def _position(query: Query, solution: LocalSolution) -> Document:
    total = solution.total_moves
    checked = numbering_of(solution).position
    after = query.read("after", lambda text: checked(parse_number(text, total)))
    board = solution.position(after)
    if query["format"] == "svg":
        picture = query.read("format", lambda _: draw_svg(board.stacks))
        return Document(picture.encode(), SVG, BRIEFLY)
    return json_document(position_record(after, board))


def _locate(query: Query, solution: LocalSolution) -> Document:
    board = query.read("position", lambda text: solution.puzzle.fitting(Position(text)))
    location = location_of(solution, board)
    # A server that may search further would know what this one does not.
    life = BRIEFLY if location.moves_to_goal is None else FOREVER
    return json_document(location_record(location), life)


ROUTES = {
    "/v1/info": Route("The number of moves, and the first of them.", PUZZLE, _info),
    "/v1/move": Route(
        "One move: its number, disk, source and target.",
        {**PUZZLE, "number": Parameter(f"The move, from 1, {NUMBER}.", "4", is_required=True)},
        _move,
    ),
    MOVES: Route(
        "A range of moves. More than 2^20 need last, count or, for packed moves, a Range header.",
        {
            **PUZZLE,
            **RANGE,
            "format": Parameter("As for hanoi moves.", None, "jsonl", available_formats()),
            "levels": Parameter("Add pick and place levels.", default="false", choices=_SWITCH),
        },
    ),
    COUNTS: Route(
        "How often a range has each move: each disk, from each peg to each other.",
        {**PUZZLE, **RANGE},
    ),
    "/v1/position": Route(
        "The board after some number of moves, as each peg's stack or as a picture.",
        {
            **PUZZLE,
            "after": Parameter(f"How many moves, from 0, {NUMBER}.", "3", is_required=True),
            "format": Parameter("Stacks, or a picture.", default="json", choices=("json", "svg")),
        },
        _position,
    ),
    "/v1/locate": Route(
        "When the solution shows a board, how far that is from the goal, and the best move.",
        {**PUZZLE, "position": Parameter(f"A board: {BOARD}.", "3/2,1/", is_required=True)},
        _locate,
    ),
}
