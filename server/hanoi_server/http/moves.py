"""`/v1/moves`: a range of moves as a file, which is made as it is read.

An answer takes three steps, so that the server can do other work between them: `plan_download`
checks the request, `sizes` measures the file, and `answer_for` gives the response.
"""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec
from typing import NamedTuple

from aiohttp import HttpVersion11
from aiohttp.web import BaseRequest, Response, StreamResponse

from hanoi_server.http.caching import BRIEFLY, FOREVER, Policy, digest, is_unchanged
from hanoi_server.http.problems import RequestError, parameter_error
from hanoi_server.http.queries import Query
from hanoi_support.words import brief, counted, shortened
from hanoi_text.encoders import Chunk
from hanoi_text.formats import Format
from hanoi_text.moves_file import MovesFile

_PYARROW_VERSION = version("pyarrow") if find_spec("pyarrow") else None
_VERSIONS = (version("hanoi-stream"), _PYARROW_VERSION)
_SHORT_RANGE = 1 << 20  # A careless URL must not start an endless download.
_MOST_COMPRESSED_MEASURED = 1 << 24  # The pass that measures them also fills a cache.
_MOST_INDEXED_DIGITS = 20 << 30  # An index grows in memory until the file ends.
_CHUNK_BYTES = 320 << 10  # This holds 10,000 lines of CSV at 64 disks.
_TOO_LARGE_TO_STATE = 2**63  # Clients keep a size in a signed 64-bit integer.
_ONE_TLS_RECORD = 15_000  # With its head, an answer this small arrives whole or not at all.


@dataclass(frozen=True)
class Download:
    """A request that has been checked."""

    request: BaseRequest
    file: MovesFile
    headers: dict[str, str]
    part: slice | None  # It holds the bytes that a Range header asks for.
    is_seekable: bool
    is_gzipped: bool
    is_unchanged: bool  # The caller has this answer already.

    @property
    def has_length(self) -> bool:
        return self.is_seekable and not self.is_gzipped and not self.is_unchanged


class Answer(NamedTuple):
    """A response that has its body already, or the chunks that are still to be sent after it."""

    response: StreamResponse
    chunks: Iterator[Chunk] | None = None
    moves_in_body: int = 0


def plan_download(request: BaseRequest, query: Query, policy: Policy, max_search: int) -> Download:
    """Checks the request, and solves its puzzle. That may take a search."""
    file = _file(query, max_search)
    moves = file.moves
    is_gzipped = policy.uses_gzip(request)
    is_seekable = moves <= _most_measured(file.form)
    tag, life = _tag_and_life(query, file.form)
    headers = policy.headers(tag, life, file.form.media_type, is_gzipped)
    part = _asked_part(request, headers["ETag"]) if is_seekable else None
    if moves > _SHORT_RANGE and not (part or query["last"] or query["count"]):
        raise parameter_error(
            "last",
            f"this range has {counted(moves, 'move')}: ask for more than "
            f"{_SHORT_RANGE:,} with last or count or, for packed moves, a Range header",
        )
    unchanged = is_unchanged(request, headers["ETag"])
    return Download(request, file, headers, part, is_seekable, is_gzipped, unchanged)


def sizes(download: Download) -> Iterator[int]:
    """Yields the file's bytes so far, after each chunk. An empty file yields nothing."""
    return (size for size in download.file.sizes() if size)


def answer_for(download: Download, size: int) -> Answer:
    """Returns the answer. It uses the file's `size` only if the download has a length."""
    if download.is_unchanged:
        return Answer(Response(status=304, headers=download.headers))
    file = download.file
    is_get = download.request.method == "GET"
    headers = {
        **download.headers,
        "Content-Disposition": f'inline; filename="{_file_name(file)}"',
        "Accept-Ranges": "bytes" if download.is_seekable else "none",
    }
    if download.has_length and size <= _ONE_TLS_RECORD and not download.part:
        body = b"".join(data for data, _ in file.read())
        moves = file.moves if is_get else 0
        return Answer(Response(body=body, headers=headers), moves_in_body=moves)

    response = StreamResponse(headers=headers)
    chunks: Iterator[Chunk]
    if download.has_length:
        begin, stop = _set_extent(response, download, size)
        chunks = file.read(begin, stop - 1)
    elif download.is_gzipped:
        chunks = _gzipped(file.read())
    else:
        chunks = file.read()
    return Answer(response, chunks if is_get else None)


def _file(query: Query, max_search: int) -> MovesFile:
    solution = query.solution(max_search)
    first, last = query.range(solution)
    levels = query["levels"] not in ("false", "0")
    file = MovesFile(solution, first, last, query["format"], levels, _CHUNK_BYTES)
    most = _MOST_INDEXED_DIGITS // max(20, len(str(last)))
    if file.form.has_index and file.moves > most:
        advice = f"{file.format} holds at most {most:,} moves here: use arrow"
        raise parameter_error("format", advice)
    if levels:  # The encoder raises if its format has no levels.
        query.read("levels", lambda _: file.encoder())
    return file


def _most_measured(form: Format) -> float:
    """Returns the longest range that gets a length. Measuring usually takes a pass over it."""
    if form.is_one_byte_a_move:
        return math.inf
    return _MOST_COMPRESSED_MEASURED if form.is_compressed else _SHORT_RANGE


def _tag_and_life(query: Query, form: Format) -> tuple[str, str]:
    """Names the answer by its question, so that a download resumes on any replica or release."""
    question = ("/v1/moves", query.changed, form.is_fixed or _VERSIONS)
    life = FOREVER if form.is_fixed else BRIEFLY
    return digest(ascii(question).encode()), life


def _file_name(file: MovesFile) -> str:
    first = shortened(file.first)
    last = shortened(file.last)
    return f"hanoi-{file.solution.disks}-disks-moves-{first}-{last}{file.form.ending}"


def _asked_part(request: BaseRequest, etag: str) -> slice | None:
    """Returns a GET's one Range, as a slice of the file. As HTTP allows, it ignores any other."""
    asked = request.headers.get("Range")
    if not asked or request.method != "GET" or request.headers.get("If-Range", etag) != etag:
        return None
    if asked == "bytes=-0":  # aiohttp would take "the last 0 bytes" for all of them.
        return slice(0, 0)
    try:
        return request.http_range
    except ValueError:
        return None


def _set_extent(response: StreamResponse, download: Download, size: int) -> tuple[int, int]:
    """Says in the response's head which bytes follow. Returns where they begin and stop."""
    part = download.part
    begin, stop, _ = (part or slice(None)).indices(size)
    if part and begin >= stop:
        detail = f"the Range begins past the end: this file has {brief(size)} bytes"
        raise RequestError(detail, 416, {"Content-Range": f"bytes */{size}"})
    if part:
        whole = size if size < _TOO_LARGE_TO_STATE else "*"
        response.set_status(206)
        response.headers["Content-Range"] = f"bytes {begin}-{stop - 1}/{whole}"
    if stop - begin < _TOO_LARGE_TO_STATE and not _must_be_chunked(download.request, part):
        response.content_length = stop - begin
    return begin, stop


def _must_be_chunked(request: BaseRequest, part: slice | None) -> bool:
    """Returns whether only chunks would show a cut: under TLS, Python takes a reset for the end.

    A client that asks for so many bytes counts them itself, and may insist on a length.
    """
    is_to_the_end = not part or (part.stop is None and part.start >= 0)
    is_download = request.method == "GET" and is_to_the_end
    return is_download and request.secure and request.version >= HttpVersion11


def _gzipped(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Compresses the chunks. aiohttp would use a slow level, and threads outside our queues."""
    compressor = zlib.compressobj(level=1, wbits=31)  # 31 asks for gzip's header and checksum.
    for data, moves in chunks:
        yield compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH), moves
    yield compressor.flush(), 0
