"""Errors as `application/problem+json` (RFC 9457), with our usual messages."""

import json
from http import HTTPStatus

from aiohttp.web import Response

from hanoi_core import HanoiError, InvalidInputError, OutOfRangeError
from hanoi_server.log import log_failure

MEDIA_TYPE = "application/problem+json"


class RequestError(InvalidInputError):
    def __init__(
        self, detail: str, status: int = 400, headers: dict[str, str] | None = None, **fields: str
    ) -> None:
        super().__init__(detail)
        self.status = status
        self.headers = headers or {}
        self.fields = fields


def parameter_error(name: str, detail: str, status: int = 400) -> RequestError:
    printable = repr(name[:40])[1:-1]  # repr() escapes control characters, and adds quotes.
    return RequestError(detail, status, parameter=printable)


def problem_for(error: Exception) -> Response:
    match error:
        case RequestError():
            problem = error
        case InvalidInputError() | OutOfRangeError():
            problem = RequestError(str(error))
        case HanoiError():
            problem = RequestError(str(error), 503, {"Retry-After": "1"})
        case _:
            log_failure()
            problem = RequestError("the server failed; its log has the cause", 500)
    status = problem.status
    headers = {"Cache-Control": "no-store", **problem.headers}
    fields = {"title": HTTPStatus(status).phrase, "status": status, "detail": str(problem)}
    body = json.dumps(fields | problem.fields, separators=(",", ":")).encode()
    return Response(body=body, status=status, headers=headers, content_type=MEDIA_TYPE)
