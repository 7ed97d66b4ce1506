"""How an answer is named, compressed and kept: ETags, conditional requests and gzip."""

import gzip
import hashlib
import re
from dataclasses import dataclass

from aiohttp.web import BaseRequest, Response

from hanoi_server.http.problems import RequestError
from hanoi_support.caches import lazy

FOREVER = "max-age=31536000, immutable"
BRIEFLY = "max-age=300"  # Another release, or another limit on searches, may change these.
ASK_AGAIN = "no-cache"

# aiohttp's own test would gzip for a client that says `gzip;q=0`.
_ACCEPTS_GZIP = re.compile(r"(^|,)\s*gzip\s*(;\s*q=(1|0\.0*[1-9])|,|$)", re.IGNORECASE)
_LEAST_GZIPPED = 256  # A shorter body would hardly shrink.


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

    def uses_gzip(self, request: BaseRequest) -> bool:
        """Returns whether to gzip. A Range counts plain bytes, so whoever sends one gets those."""
        accepts = _ACCEPTS_GZIP.search(request.headers.get("Accept-Encoding", ""))
        return self.offers_gzip and bool(accepts) and "Range" not in request.headers

    def headers(self, tag: str, life: str, media_type: str, is_gzipped: bool) -> dict[str, str]:
        audience = "public" if self.is_public else "private"
        if media_type.startswith("text/"):
            media_type += "; charset=utf-8"
        headers = {
            "ETag": f'"{tag}-gzip"' if is_gzipped else f'"{tag}"',
            "Cache-Control": life if life == ASK_AGAIN else f"{audience}, {life}",
            "Content-Type": media_type,
        }
        if self.offers_gzip:
            headers["Vary"] = "Accept-Encoding"
        if is_gzipped:
            headers["Content-Encoding"] = "gzip"
        return headers

    def respond(self, request: BaseRequest, document: Document) -> Response:
        is_gzipped = len(document.body) >= _LEAST_GZIPPED and self.uses_gzip(request)
        headers = self.headers(document.tag, document.life, document.media_type, is_gzipped)
        if is_unchanged(request, headers["ETag"]):
            return Response(status=304, headers=headers)
        return Response(body=document.gzipped if is_gzipped else document.body, headers=headers)


def is_unchanged(request: BaseRequest, etag: str) -> bool:
    """Returns whether the caller has this answer already. Raises if it insists on another."""
    ours = "*", etag.strip('"')
    required = request.if_match
    if required is not None and not any(tag.value in ours and not tag.is_weak for tag in required):
        raise RequestError("If-Match names another answer than this one: ask again without it", 412)
    return any(tag.value in ours for tag in request.if_none_match or ())
