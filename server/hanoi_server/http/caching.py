"""How an answer is named, compressed and kept: ETags, conditional requests and gzip."""

import gzip
import hashlib
import re
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response

from hanoi_core.support.caches import lazy
from hanoi_server.http.problems import PreconditionError

FOREVER = "max-age=31536000, immutable"
BRIEFLY = "max-age=300"  # for what another release, or another limit on searches, may change
ASK_AGAIN = "no-cache"

_ACCEPTS_GZIP = re.compile(r"(^|,)\s*gzip\s*(;\s*q=(1|0\.0*[1-9])|,|$)", re.IGNORECASE)
_LEAST_GZIPPED = 256  # a shorter body would hardly shrink


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@dataclass
class Document:
    """A whole answer. Its ETag is made of its bytes, so that it can hide no change in them."""

    body: bytes
    media_type: str
    life: str

    @lazy
    def tag(self) -> str:
        return digest(self.body)

    @lazy
    def gzipped(self) -> bytes:
        return gzip.compress(self.body, 6, mtime=0)


@dataclass(frozen=True)
class Policy:
    is_public: bool
    offers_gzip: bool

    def uses_gzip(self, request: Request) -> bool:
        """A Range counts the plain bytes, so whoever sends one gets those."""
        return (
            self.offers_gzip
            and "Range" not in request.headers
            and bool(_ACCEPTS_GZIP.search(request.headers.get("Accept-Encoding", "")))
        )

    def cache_headers(self, tag: str, life: str, is_gzipped: bool) -> dict[str, str]:
        audience = "public" if self.is_public else "private"
        headers = {
            "ETag": f'"{tag}-gzip"' if is_gzipped else f'"{tag}"',
            "Cache-Control": life if life == ASK_AGAIN else f"{audience}, {life}",
        }
        if self.offers_gzip:
            headers["Vary"] = "Accept-Encoding"
        return headers

    def respond(self, request: Request, document: Document) -> Response:
        is_gzipped = len(document.body) >= _LEAST_GZIPPED and self.uses_gzip(request)
        headers = self.cache_headers(document.tag, document.life, is_gzipped)
        if is_unchanged(request, headers["ETag"]):
            return Response(None, 304, headers)
        if is_gzipped:
            headers["Content-Encoding"] = "gzip"
        body = document.gzipped if is_gzipped else document.body
        return Response(body, 200, headers, document.media_type)


def is_unchanged(request: Request, etag: str) -> bool:
    """Whether the caller has this answer already. Raises where it insists on another one."""
    required = _tags(request, "If-Match")
    if required and required.isdisjoint(("*", etag)):
        raise PreconditionError
    return not _tags(request, "If-None-Match").isdisjoint(("*", etag, f"W/{etag}"))


def _tags(request: Request, header: str) -> set[str]:
    return {tag.strip() for line in request.headers.getlist(header) for tag in line.split(",")}
