"""The browser page's files, read once.

`/` is checked on every visit, and links the others under a digest of them all. So a browser can
keep those for ever, and a new release still shows at once.
"""

import mimetypes
import re
from dataclasses import replace
from pathlib import Path

from hanoi_server.http.caching import ASK_AGAIN, FOREVER, Document, digest
from hanoi_server.http.routes import json_document
from hanoi_server.options import Options
from hanoi_text.formats import FORMATS

FOLDER = Path(__file__).parent.parent / "page"
_ANY_DIGEST = re.compile("^/page/[0-9a-f]{12}/")


class Page:
    def __init__(self, options: Options, grpc_port: int) -> None:
        files = {
            path.relative_to(FOLDER).as_posix(): _document(path)
            for path in sorted(FOLDER.rglob("*.*"))
        }
        edition = digest(repr([(name, file.tag) for name, file in files.items()]).encode())[:12]
        index = files["index.html"]
        linked = index.body.replace(b'"page/', f'"page/{edition}/'.encode())
        self._documents = {
            "/": replace(index, body=linked),
            "/page/server.json": _about_the_server(options, grpc_port),
        }
        for name, file in files.items():
            self._documents[f"/page/{name}"] = file
            self._documents[f"/page/{edition}/{name}"] = replace(file, life=FOREVER)

    def find(self, path: str) -> Document | None:
        """During an upgrade, another replica's digest gets our file, which nobody may keep."""
        return self._documents.get(path) or self._documents.get(_ANY_DIGEST.sub("/page/", path))


def _document(path: Path) -> Document:
    media_type, _ = mimetypes.guess_type(path)
    return Document(path.read_bytes(), media_type or "application/octet-stream", ASK_AGAIN)


def _about_the_server(options: Options, grpc_port: int) -> Document:
    host = options.listen.host
    formats = [
        {"name": name, "media_type": form.media_type, "ending": form.ending}
        for name, form in FORMATS.items()
    ]
    grpc = {
        "host": None if host in ("0.0.0.0", "::") else host,
        "port": grpc_port,
        "tls": options.uses_tls,
        "client_certificates": bool(options.tls_client_ca),
    }
    return json_document({"formats": formats, "grpc": grpc}, ASK_AGAIN)
