"""Errors as `application/problem+json` (RFC 9457), with our usual messages."""

from collections.abc import Mapping
from http import HTTPStatus

from starlette.responses import JSONResponse

from hanoi_core import HanoiError, InvalidInputError, OutOfRangeError
from hanoi_core.support.words import brief

MEDIA_TYPE = "application/problem+json"
LONGEST_QUERY = 8_000  # what proxies and caches can be relied on to pass


class ParameterError(InvalidInputError):
    def __init__(self, parameter: str, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.parameter, self.status = parameter, status


class PreconditionError(InvalidInputError):
    def __init__(self) -> None:
        super().__init__("If-Match names another answer than this one: ask again without it")


class PastTheEndError(OutOfRangeError):
    def __init__(self, size: int) -> None:
        super().__init__(f"the Range begins past the end: this file has {brief(size)} bytes")
        self.size = size


def problem(
    status: int, detail: str, headers: Mapping[str, str] | None = None, **more: str
) -> JSONResponse:
    fields = {"title": HTTPStatus(status).phrase, "status": status, "detail": detail, **more}
    return JSONResponse(
        fields, status, {"Cache-Control": "no-store", **(headers or {})}, MEDIA_TYPE
    )


def problem_for(error: HanoiError) -> JSONResponse:
    match error:
        case ParameterError():
            return problem(error.status, str(error), parameter=error.parameter[:40])
        case PreconditionError():
            return problem(412, str(error))
        case PastTheEndError():
            return problem(416, str(error), {"Content-Range": f"bytes */{error.size}"})
        case InvalidInputError() | OutOfRangeError():
            return problem(400, str(error))
    return problem(503, str(error), {"Retry-After": "1"})
