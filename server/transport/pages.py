"""The browser table's files over HTTP."""

import gzip
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from importlib.resources.abc import Traversable

from msgspec import Struct
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Page(Struct, frozen=True):
    type: str
    body: bytes
    packed: bytes
    tag: str


def _walk(folder: Traversable, prefix: str) -> Iterator[tuple[str, Page]]:
    for item in folder.iterdir():
        if item.is_dir():
            yield from _walk(item, f"{prefix}{item.name}/")
        elif kind := _TYPES.get(item.name.rpartition(".")[2]):
            body = item.read_bytes()
            yield prefix + item.name, Page(kind, body, gzip.compress(body), f'W/"{sha256(body).hexdigest()[:20]}"')


@cache
def _pages() -> dict[str, Page]:
    """Read once. A request's path is only ever a key here, so none can leave the folder."""
    return dict(_walk(files("tiltyard.clients") / "web", "/"))


def respond(request: Request, status: HTTPStatus, body: bytes, kind: str = "text/plain; charset=utf-8") -> Response:
    headers = Headers(
        {
            "Content-Type": kind,
            "Content-Length": str(len(body)),
            "Connection": "close",
            "Cache-Control": "no-cache",
            "Content-Security-Policy": _POLICY,
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
        }
    )
    sent = b"" if request.method == "HEAD" or status is HTTPStatus.NOT_MODIFIED else body
    return Response(status.value, status.phrase, headers, sent)


def page(request: Request, path: str) -> Response:
    found = _pages().get("/index.html" if path == "/" else path)
    if found is None:
        return respond(request, HTTPStatus.NOT_FOUND, b"There is no such page.\n")
    packed = "gzip" in ",".join(request.headers.get_all("Accept-Encoding"))
    status = HTTPStatus.NOT_MODIFIED if found.tag in request.headers.get_all("If-None-Match") else HTTPStatus.OK
    response = respond(request, status, found.packed if packed else found.body, found.type)
    response.headers.update({"ETag": found.tag, "Vary": "Accept-Encoding"})
    if packed:
        response.headers["Content-Encoding"] = "gzip"
    return response
