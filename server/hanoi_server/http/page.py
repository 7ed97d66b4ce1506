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
from hanoi_text.formats import available_formats

FOLDER = Path(__file__).parent.parent / "page"
# During an upgrade, a link with another replica's digest gets our file, which nobody may keep.
ANY_DIGEST = re.compile("(?<=^/page/)[0-9a-f]{12}/")


def page_documents(options: Options, grpc_port: int) -> dict[str, Document]:
    files = {}
    for path in sorted(FOLDER.rglob("*.*")):
        media_type = mimetypes.guess_type(path)[0] or "application/octet-stream"
        files[path.relative_to(FOLDER)] = Document(path.read_bytes(), media_type, ASK_AGAIN)
    tags = [(str(name), file.tag) for name, file in files.items()]
    edition = digest(repr(tags).encode())[:12]
    index = files[Path("index.html")]
    linked_index = index.body.replace(b'"page/', f'"page/{edition}/'.encode())
    documents = {
        "/": replace(index, body=linked_index),
        "/page/server.json": _about_the_server(options, grpc_port),
    }
    for name, file in files.items():
        documents[f"/page/{name}"] = file
        documents[f"/page/{edition}/{name}"] = replace(file, life=FOREVER)
    return documents


def _about_the_server(options: Options, grpc_port: int) -> Document:
    formats = [
        {
            "name": name,
            "media_type": form.media_type,
            "ending": form.ending,
            "is_compressed": form.is_compressed,
        }
        for name, form in available_formats().items()
    ]
    grpc = {
        "host": None if options.listen.host in ("0.0.0.0", "::") else options.listen.host,
        "port": grpc_port,
        "tls": options.uses_tls,
        "client_certificates": bool(options.tls_client_ca),
    }
    return json_document({"formats": formats, "grpc": grpc}, ASK_AGAIN)
