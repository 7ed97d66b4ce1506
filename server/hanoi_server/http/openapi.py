"""The OpenAPI description: the table of routes, and the shape of each answer."""

from collections.abc import Collection
from importlib.metadata import version
from typing import Any

from hanoi_server.http import problems
from hanoi_server.http.queries import Parameter
from hanoi_server.http.routes import COUNTS, JSON, MOVES, ROUTES, SVG, Route
from hanoi_text.formats import available_formats

Json = dict[str, Any]


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _typed(kind: str, description: str, **more: Any) -> Json:
    return {"type": kind, "description": description, **more}


def _number(description: str) -> Json:
    return _typed("string", f"{description} In digits, as it may pass 2^53.", pattern="^[0-9]+$")


def _or_null(schema: Json, when: str) -> Json:
    return {"anyOf": [schema, {"type": "null"}], "description": f"Null {when}."}


def _object(*, optional: Collection[str] = (), **properties: Json) -> Json:
    required = [name for name in properties if name not in optional]
    return {"type": "object", "properties": properties, "required": required}


def _response(description: str, schemas: dict[str, Json]) -> Json:
    content = {media_type: {"schema": schema} for media_type, schema in schemas.items()}
    return {"description": description, "content": content}


_TEXT = {"type": "string"}
_BYTES = {"type": "string", "format": "binary"}
_STACK = {"type": "array", "items": {"type": "integer"}}
_DISK = _typed("integer", "From 1, the smallest.")
_SOURCE = _typed("integer", "The peg that it leaves, from 1.")
_TARGET = _typed("integer", "The peg that it reaches.")
_SCHEMAS = {
    "Move": _object(
        number=_number("The move's number, from 1."),
        disk=_DISK,
        source=_SOURCE,
        target=_TARGET,
    ),
    "MoveCount": _object(
        disk=_DISK, source=_SOURCE, target=_TARGET, count=_number("How many times, from 1.")
    ),
    "Counts": _object(
        counts=_typed("array", "By rising disk, source and target.", items=_ref("MoveCount"))
    ),
    "Info": _object(
        optional=["rules"],
        disks=_typed("integer", "How many disks."),
        pegs=_typed("integer", "How many pegs."),
        rules=_typed("string", "Absent under the classic rules."),
        total_moves=_number("How many moves."),
        proven_shortest=_typed("boolean", "Whether it is proven that no solution is shorter."),
        first_move=_or_null(_ref("Move"), "where the start is the goal"),
    ),
    "Position": _object(
        after=_number("How many moves have been made."),
        position=_typed("array", "Each peg's stack, from bottom to top.", items=_STACK),
    ),
    "Location": _object(
        after=_or_null(_number("Moves made."), "where the solution never shows the board"),
        moves_to_goal=_or_null(_number("The fewest moves."), "where that is not known"),
        best_move=_or_null(_ref("Move"), "at the goal, and where it is not known"),
    ),
    "Problem": _object(
        optional=["parameter"],
        title=_typed("string", "The name of the status."),
        status=_typed("integer", "The status."),
        detail=_typed("string", "What was wrong, and what would be right."),
        parameter=_typed("string", "The parameter at fault, where one is."),
    ),
}
_PROBLEM = {problems.MEDIA_TYPE: _ref("Problem")}
_ANSWERS = {
    "/v1/info": {JSON: _ref("Info")},
    "/v1/move": {JSON: _ref("Move")},
    "/v1/position": {JSON: _ref("Position"), SVG: _TEXT},
    "/v1/locate": {JSON: _ref("Location")},
    COUNTS: {JSON: _ref("Counts")},
    # Generated clients read every answer as the first type listed, and bytes suit every format.
    MOVES: {"application/octet-stream": _BYTES}
    | {form.media_type: _BYTES for form in available_formats().values()},
}


def _parameter(name: str, parameter: Parameter) -> Json:
    schema: Json = dict(_TEXT)
    if parameter.default:
        schema["default"] = parameter.default
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.example:
        schema["examples"] = [parameter.example]
    return {
        "name": name,
        "in": "query",
        "required": parameter.is_required,
        "description": parameter.description,
        "schema": schema,
    }


def _operation(path: str, route: Route) -> Json:
    responses = {
        "200": _response("The answer.", _ANSWERS[path]),
        "304": {"description": "If-None-Match has the ETag."},
        "400": _response("Bad input.", _PROBLEM),
        "412": _response("If-Match lacks the ETag.", _PROBLEM),
        "414": _response("The query is too long.", _PROBLEM),
        "503": _response("The server is full or stopping; see Retry-After.", _PROBLEM),
    }
    if path == MOVES:
        responses["206"] = _response("The bytes that Range asked for.", _ANSWERS[path])
        responses["416"] = _response("The Range begins past the end.", _PROBLEM)
    return {
        "operationId": path.removeprefix("/v1/"),  # Generated clients name functions by it.
        "summary": route.description,
        "parameters": [_parameter(name, one) for name, one in route.parameters.items()],
        "responses": responses,
    }


def description() -> Json:
    return {
        "openapi": "3.1.0",
        "info": {"title": "hanoi-stream", "version": version("hanoi-stream")},
        "paths": {path: {"get": _operation(path, route)} for path, route in ROUTES.items()},
        "components": {"schemas": _SCHEMAS},
    }
