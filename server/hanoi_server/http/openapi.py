"""The OpenAPI description: the table of routes, and the shape of each answer."""

from importlib.metadata import version
from typing import Any

from hanoi_server.http import problems
from hanoi_server.http.queries import Parameter
from hanoi_server.http.routes import JSON, ROUTES, SVG, Route
from hanoi_text.formats import FORMATS

Json = dict[str, Any]


def _ref(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def _typed(kind: str, description: str, **more: Any) -> Json:
    return {"type": kind, "description": description, **more}


def _number(description: str) -> Json:
    return _typed("string", f"{description} In digits, as it may pass 2^53.", pattern="^[0-9]+$")


def _or_null(schema: Json, when: str) -> Json:
    return {"anyOf": [schema, {"type": "null"}], "description": f"Null {when}."}


def _object(properties: Json, optional: str = "") -> Json:
    required = [name for name in properties if name != optional]
    return {"type": "object", "properties": properties, "required": required}


_SCHEMAS = {
    "Move": _object(
        {
            "number": _number("The move's number, from 1."),
            "disk": _typed("integer", "From 1, the smallest."),
            "source": _typed("integer", "The peg that it leaves, from 1."),
            "target": _typed("integer", "The peg that it reaches."),
        }
    ),
    "Info": _object(
        {
            "disks": _typed("integer", "How many disks."),
            "pegs": _typed("integer", "How many pegs."),
            "rules": _typed("string", "Absent under the classic rules."),
            "total_moves": _number("How many moves."),
            "proven_shortest": _typed("boolean", "Whether it is proven that none is shorter."),
            "first_move": _or_null(_ref("Move"), "where the start is the goal"),
        },
        optional="rules",
    ),
    "Position": _object(
        {
            "after": _number("How many moves have been made."),
            "position": _typed(
                "array",
                "Each peg's stack, from bottom to top.",
                items={"type": "array", "items": {"type": "integer"}},
            ),
        }
    ),
    "Location": _object(
        {
            "after": _or_null(_number("Moves made."), "where the solution never shows the board"),
            "moves_to_goal": _or_null(_number("The fewest moves."), "where that is not known"),
            "best_move": _or_null(_ref("Move"), "at the goal, and where it is not known"),
        }
    ),
    "Problem": _object(
        {
            "title": _typed("string", "The name of the status."),
            "status": _typed("integer", "The status."),
            "detail": _typed("string", "What was wrong, and what would be right."),
            "parameter": _typed("string", "The parameter at fault, where one is."),
        },
        optional="parameter",
    ),
}
_TEXT = {"type": "string"}
_BYTES = {"type": "string", "format": "binary"}


def _response(description: str, schemas: dict[str, Json]) -> Json:
    content = {media_type: {"schema": schema} for media_type, schema in schemas.items()}
    return {"description": description, "content": content}


def _problem(description: str) -> Json:
    return _response(description, {problems.MEDIA_TYPE: _ref("Problem")})


def _own_responses() -> dict[str, Json]:
    # Generated clients read every answer as the first type listed, and bytes suit every format.
    files = {"application/octet-stream": _BYTES} | {
        form.media_type: _TEXT if form.media_type.startswith("text/") else _BYTES
        for form in FORMATS.values()
    }
    return {
        "/v1/info": {"200": _response("The solution.", {JSON: _ref("Info")})},
        "/v1/move": {"200": _response("The move.", {JSON: _ref("Move")})},
        "/v1/moves": {
            "200": _response("The moves.", files),
            "206": _response("The bytes that Range asked for.", files),
            "416": _problem("The Range begins past the end."),
        },
        "/v1/position": {"200": _response("The board.", {JSON: _ref("Position"), SVG: _TEXT})},
        "/v1/locate": {"200": _response("Where the board is.", {JSON: _ref("Location")})},
    }


_COMMON_RESPONSES = {
    "304": {"description": "If-None-Match has the ETag."},
    "400": _problem("Bad input."),
    "412": _problem("If-Match lacks the ETag."),
    "414": _problem("The query is too long."),
    "503": _problem("The server is full or stopping; see Retry-After."),
}


def _parameter(name: str, parameter: Parameter) -> Json:
    keywords = {
        "default": parameter.default,
        "enum": list(parameter.choices),
        "examples": parameter.example and [parameter.example],
    }
    return {
        "name": name,
        "in": "query",
        "required": parameter.is_required,
        "description": parameter.description,
        "schema": _TEXT | {keyword: value for keyword, value in keywords.items() if value},
    }


def _operation(path: str, route: Route, responses: Json) -> Json:
    name = path.removeprefix("/v1/")
    return {
        "operationId": name,  # generated clients name their functions by it
        "summary": name.title(),
        "description": route.description,
        "parameters": [_parameter(*item) for item in route.parameters.items()],
        "responses": responses | _COMMON_RESPONSES,
    }


def description() -> Json:
    responses = _own_responses()
    return {
        "openapi": "3.1.0",
        "info": {"title": "hanoi-stream", "version": version("hanoi-stream")},
        "paths": {
            path: {"get": _operation(path, route, responses[path])}
            for path, route in ROUTES.items()
        },
        "components": {"schemas": _SCHEMAS},
    }
