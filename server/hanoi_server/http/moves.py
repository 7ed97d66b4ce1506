"""`/v1/moves`: a range of moves as a file, which is made as it is read."""

import math
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from aiohttp import HttpVersion11
from aiohttp.web import BaseRequest, Response, StreamResponse

from hanoi_core.internal import (
    numbering_of,
)
from hanoi_server.http.caching import BRIEFLY, FOREVER, Policy, digest, is_unchanged
from hanoi_server.http.problems import RequestError, parameter_error
from hanoi_server.http.queries import Query
from hanoi_support.words import brief, counted
from hanoi_text.encoders import Chunk
from hanoi_text.formats import FORMATS, available_formats
from hanoi_text.moves_file import MovesFile
from hanoi_text.notation import parse_number

_VERSIONS = version("hanoi-stream"), "arrow" in available_formats() and version("pyarrow")
_SHORT_RANGE = 1 << 20  # a careless URL must not start an endless download
# The longest ranges that are files with a length. Measuring takes a pass, except for packed moves.
_MOST_MEASURED = {"packed": math.inf, "parquet": 1 << 24}
_MOST_PARQUET_DIGITS = 20 << 30  # its writer keeps a record of each row group until the end
_CHUNK_BYTES = 320 << 10  # 10,000 lines of CSV at 64 disks
_TOO_LARGE_TO_STATE = 2**63  # clients keep a size in a signed 64-bit integer
_ONE_TLS_RECORD = 15_000  # with its head, an answer this small arrives whole or not at all


def moves_answer(
    request: BaseRequest, query: Query, policy: Policy, max_search: int
) -> Iterator[tuple[Any, int]]:
    """None while it measures, then the response, then its chunks; each with its number of moves."""
    file = _file(query, max_search)
    moves = file.last - file.first + 1
    is_gzipped = policy.uses_gzip(request)
    is_seekable = moves <= _MOST_MEASURED.get(file.format, _SHORT_RANGE)
    headers = policy.headers(*_tag_and_life(query), FORMATS[file.format].media_type, is_gzipped)
    part = _asked_part(request, headers["ETag"]) if is_seekable else None
    if moves > _SHORT_RANGE and not (part or query["last"] or query["count"]):
        raise parameter_error(
            "last",
            f"this range has {counted(moves, 'move')}: ask for more than "
            f"{_SHORT_RANGE:,} with last or count or, for packed moves, a Range header",
        )
    if is_unchanged(request, headers["ETag"]):
        yield Response(status=304, headers=headers), 0
        return

    headers["Content-Disposition"] = f'inline; filename="{_file_name(file)}"'
    headers["Accept-Ranges"] = "bytes" if is_seekable else "none"
    response = StreamResponse(headers=headers)
    chunks = _gzipped(file.read()) if is_gzipped else file.read()
    if is_seekable and not is_gzipped:
        for size in file.sizes():  # noqa: B007
            yield None, 0
        if size <= _ONE_TLS_RECORD and not part:
            body = b"".join(data for data, _ in chunks)
            yield Response(body=body, headers=headers), moves if request.method == "GET" else 0
            return
        begin, stop = _set_extent(response, size, part)
        chunks = file.read(begin, stop - 1)
        if stop - begin < _TOO_LARGE_TO_STATE and not _must_be_chunked(request, part):
            response.content_length = stop - begin
    yield response, 0
    if request.method == "GET":
        yield from chunks


def _file(query: Query, max_search: int) -> MovesFile:
    solution = query.solution(max_search)
    total, checked = solution.total_moves, numbering_of(solution).range
    first, last = query.read("first", lambda text: checked(parse_number(text, total), None))
    if "last" in query.changed and "count" in query.changed:
        raise parameter_error("count", "give last or count, not both")
    if "last" in query.changed:
        _, last = query.read("last", lambda text: checked(first, parse_number(text, total)))
    if "count" in query.changed:
        _, last = query.read("count", lambda text: checked(first, None, parse_number(text)))
    most = _MOST_PARQUET_DIGITS // max(20, len(str(last)))
    if query["format"] == "parquet" and last - first >= most:
        raise parameter_error("format", f"parquet holds at most {most:,} moves here: use arrow")
    levels = query["levels"] not in ("false", "0")
    file = MovesFile(solution, first, last, query["format"], levels, _CHUNK_BYTES)
    if levels:  # which not every format has
        query.read("levels", lambda _: file.encoder())
    return file


def _tag_and_life(query: Query) -> tuple[str, str]:
    """The question names the answer, so a download resumes on any replica of any release."""
    # A release may reword text, and a table's bytes also depend on pyarrow's version.
    is_fixed = query["format"] != "text" and not FORMATS[query["format"]].is_table
    question = "/v1/moves", query.changed, is_fixed or _VERSIONS
    return digest(ascii(question).encode()), FOREVER if is_fixed else BRIEFLY


def _file_name(file: MovesFile) -> str:
    first, last = (brief(number).split()[0] for number in (file.first, file.last))
    disks = file.solution.start.disks
    return f"hanoi-{disks}-disks-moves-{first}-{last}{FORMATS[file.format].ending}"


def _asked_part(request: BaseRequest, etag: str) -> slice | None:
    """One Range of a GET, as a slice of the file. As HTTP allows, any other kind is ignored."""
    asked = request.headers.get("Range")
    if asked and request.method == "GET" and request.headers.get("If-Range", etag) == etag:
        with suppress(ValueError):  # aiohttp takes "the last 0 bytes" for all of them
            return slice(0, 0) if asked == "bytes=-0" else request.http_range
    return None


def _set_extent(response: StreamResponse, size: int, part: slice | None) -> tuple[int, int]:
    begin, stop, _ = (part or slice(None)).indices(size)
    if part and begin >= stop:
        detail = f"the Range begins past the end: this file has {brief(size)} bytes"
        raise RequestError(detail, 416, {"Content-Range": f"bytes */{size}"})
    if part:
        whole = size if size < _TOO_LARGE_TO_STATE else "*"
        response.set_status(206)
        response.headers["Content-Range"] = f"bytes {begin}-{stop - 1}/{whole}"
    return begin, stop


def _must_be_chunked(request: BaseRequest, part: slice | None) -> bool:
    """Under TLS, Python's client takes a reset for the end, unless the answer is chunked.

    A client that asks for so many bytes counts them itself, and may insist on a length.
    """
    is_to_the_end = not part or (part.stop is None and part.start >= 0)
    is_download = request.method == "GET" and is_to_the_end
    return is_download and request.secure and request.version >= HttpVersion11


def _gzipped(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """aiohttp would compress at a slow level, on threads outside the server's queues."""
    compressor = zlib.compressobj(level=1, wbits=31)  # 31 asks for gzip's header and checksum
    for data, moves in chunks:
        yield compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH), moves
    yield compressor.flush(), 0
