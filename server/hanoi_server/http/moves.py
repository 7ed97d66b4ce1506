"""`/v1/moves`: a range of moves as a file, which is made as it is read."""

import re
import zlib
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from importlib.metadata import version
from typing import Any, NamedTuple, Self

from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from hanoi_core.limits import MAX_DIGITS, SearchLimit
from hanoi_core.support.words import brief, counted
from hanoi_server.http.caching import BRIEFLY, FOREVER, Policy, digest, is_unchanged
from hanoi_server.http.problems import ParameterError, PastTheEndError
from hanoi_server.http.queries import Query
from hanoi_text.encoders import Chunk
from hanoi_text.formats import FORMATS, encoder_for
from hanoi_text.notation import parse_number
from hanoi_text.virtual_file import VirtualFile

_VERSION = version("hanoi-stream")
# Measuring text takes a pass over its moves, and a careless URL must not start an endless download.
_SHORT_RANGE = 1 << 20
_CHUNK_BYTES = 320 << 10  # 10,000 lines of CSV at 64 disks. A stalled reader holds three copies.
_TOO_LARGE_TO_STATE = 2**63  # clients keep a size in a signed 64-bit integer
_BYTE_RANGE = re.compile(rf"bytes=([0-9]{{0,{MAX_DIGITS}}})-([0-9]{{0,{MAX_DIGITS}}})", re.I)


class Head(NamedTuple):
    status: int
    headers: dict[str, str]
    media_type: str | None = None


class Streamed(StreamingResponse):
    """Makes a chunk only once the last has been sent. An error on the way cuts the connection."""

    @classmethod
    async def of(cls, answer: AsyncGenerator[Any, None]) -> Self:
        """Waits for the head, until which an error can still be the answer."""
        while not (head := await anext(answer)):
            pass
        return cls(head, answer)

    def __init__(self, head: Head, chunks: AsyncGenerator[Any, None]) -> None:
        super().__init__(chunks, *head)
        self._chunks = chunks

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._chunks):
            await self.stream_response(send)


def moves_answer(
    request: Request, query: Query, policy: Policy, limit: SearchLimit
) -> Iterator[tuple[Any, int]]:
    """None while it measures, then the head, then chunks; each with the number of moves in it."""
    file = _file(query, limit)
    moves = file.last - file.first + 1
    is_gzipped = policy.uses_gzip(request)
    is_seekable = moves <= _SHORT_RANGE or file.format == "packed"
    headers = policy.cache_headers(*_tag_and_life(query), is_gzipped)
    part = _asked_part(request, headers["ETag"]) if is_seekable else None
    if moves > _SHORT_RANGE and not (part or query["last"] or query["count"]):
        raise ParameterError(
            "last",
            f"this range has {counted(moves, 'move')}: ask for more than "
            f"{_SHORT_RANGE:,} with last or count or, for packed moves, a Range header",
        )
    if is_unchanged(request, headers["ETag"]):
        yield Head(304, headers), 0
        return

    headers["Content-Disposition"] = f'inline; filename="{_file_name(file)}"'
    headers["Accept-Ranges"] = "bytes" if is_seekable else "none"
    if is_gzipped:
        headers["Content-Encoding"], chunks = "gzip", _gzipped(file.read())
    elif is_seekable:
        for measured in file.sizes():
            size = measured
            yield None, 0
        extent, chunks = _part_of(file, size, part)
        headers |= extent
    else:
        chunks = file.read()
    yield Head(206 if part else 200, headers, FORMATS[file.format].media_type), 0
    if request.method == "GET":
        yield from chunks


def _file(query: Query, limit: SearchLimit) -> VirtualFile:
    solution = query.solution(limit)
    total, checked = solution.total_moves, solution.numbering.range
    first, last = query.read("first", lambda text: checked(parse_number(text, total), None))
    if "last" in query.changed and "count" in query.changed:
        raise ParameterError("count", "give last or count, not both")
    if "last" in query.changed:
        _, last = query.read("last", lambda text: checked(first, parse_number(text, total)))
    if "count" in query.changed:
        _, last = query.read("count", lambda text: checked(first, None, parse_number(text)))
    if levels := query["levels"] not in ("false", "0"):  # which not every format has
        query.read("levels", lambda _: encoder_for(solution, query["format"], first))
    return VirtualFile(solution, first, last, query["format"], levels, _CHUNK_BYTES)


def _tag_and_life(query: Query) -> tuple[str, str]:
    """The question names the answer, alike in every release, so a download resumes on any replica.

    `text` is for people, and a release may reword it.
    """
    is_fixed = query["format"] != "text"
    question = "/v1/moves", query.changed, is_fixed or _VERSION
    return digest(ascii(question).encode()), FOREVER if is_fixed else BRIEFLY


def _file_name(file: VirtualFile) -> str:
    first, last = (brief(number).split()[0] for number in (file.first, file.last))
    disks = file.solution.start.disks
    return f"hanoi-{disks}-disks-moves-{first}-{last}{FORMATS[file.format].ending}"


def _asked_part(request: Request, etag: str) -> slice | None:
    """One Range of a GET, as a slice of the file. As HTTP allows, any other kind is ignored."""
    match = _BYTE_RANGE.fullmatch(request.headers.get("Range", ""))
    if not match or request.method != "GET" or request.headers.get("If-Range", etag) != etag:
        return None
    begin, end = (int(digits) if digits else None for digits in match.groups())
    if begin is None:  # the last so many bytes
        return None if end is None else slice(-end, None if end else 0)
    if end is None:
        return slice(begin, None)
    return slice(begin, end + 1) if begin <= end else None


def _part_of(
    file: VirtualFile, size: int, part: slice | None
) -> tuple[dict[str, str], Iterator[Chunk]]:
    """The headers that say how much is sent, and those bytes: all of them, if there is no part."""
    headers = {}
    begin, stop, _ = (part or slice(None)).indices(size)
    if part:
        if begin >= stop:
            raise PastTheEndError(size)
        whole = size if size < _TOO_LARGE_TO_STATE else "*"
        headers["Content-Range"] = f"bytes {begin}-{stop - 1}/{whole}"
    if stop - begin < _TOO_LARGE_TO_STATE:
        headers["Content-Length"] = str(stop - begin)
    return headers, file.read(begin, stop - 1)


def _gzipped(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    compressor = zlib.compressobj(level=1, wbits=31)  # 31 asks for gzip's header and checksum
    for data, moves in chunks:
        yield compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH), moves
    yield compressor.flush(), 0
