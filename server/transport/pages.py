"""The browser table's files over HTTP."""

import gzip
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files

from msgspec import Struct
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from tiltyard.events.codec import encode
from tiltyard.server.transport.web_files import panel_folders, panels_of, web_files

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
_VERIFIER = "/verifier.html"
"""It is sent to be saved and not shown, since it is for checking a log with no server."""


class Page(Struct, frozen=True):
    type: str
    body: bytes
    gzipped: bytes
    etag: str


def _page_of(kind: str, body: bytes) -> Page:
    return Page(kind, body, gzip.compress(body), f'W/"{sha256(body).hexdigest()[:20]}"')


@cache
def _pages() -> dict[str, Page]:
    """Read once. A request's path is only ever a key here, so none can leave the folder."""
    panels = {rules: panels_of(rules) for rules in panel_folders()}
    pages = {"/panels.json": _page_of("application/json", encode(panels))}
    pages[_VERIFIER] = _page_of(_TYPES["html"], (files("tiltyard.clients") / "verifier.html").read_bytes())
    for path, file in web_files().items():
        if kind := _TYPES.get(path.rpartition(".")[2]):
            pages[f"/{path}"] = _page_of(kind, file.read_bytes())
    return pages


def respond(request: Request, status: HTTPStatus, body: bytes, kind: str = "text/plain; charset=utf-8") -> Response:
    headers = Headers(
        {
            "Content-Type": kind,
            "Content-Length": str(len(body)),
            "Connection": "close",
            "Cache-Control": "no-cache",
            "X-Content-Type-Options": "nosniff",
        }
    )
    # A script or a stylesheet runs under its page's policies. On each of ninety, they would be a tenth of a first load.
    if kind not in (_TYPES["js"], _TYPES["css"]):
        headers.update({"Content-Security-Policy": _POLICY, "Referrer-Policy": "no-referrer"})
    sent = b"" if request.method == "HEAD" or status is HTTPStatus.NOT_MODIFIED else body
    return Response(status.value, status.phrase, headers, sent)


def page(request: Request, path: str) -> Response:
    found = _pages().get("/index.html" if path == "/" else path)
    if found is None:
        return respond(request, HTTPStatus.NOT_FOUND, b"There is no such page.\n")
    takes_gzip = "gzip" in ",".join(request.headers.get_all("Accept-Encoding"))
    status = HTTPStatus.NOT_MODIFIED if found.etag in request.headers.get_all("If-None-Match") else HTTPStatus.OK
    response = respond(request, status, found.gzipped if takes_gzip else found.body, found.type)
    response.headers.update({"ETag": found.etag, "Vary": "Accept-Encoding"})
    if path == _VERIFIER:
        response.headers["Content-Disposition"] = 'attachment; filename="tiltyard-verifier.html"'
    if takes_gzip:
        response.headers["Content-Encoding"] = "gzip"
    return response
