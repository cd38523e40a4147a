"""Answers plain HTTP: the browser table, `/healthz` and `/metrics`. It also decides who may open `/ws`."""

from http import HTTPStatus

from websockets.http11 import Request, Response

from tiltyard.events.commit import LogError
from tiltyard.server import metrics
from tiltyard.server.node.node import Node
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.transport.pages import page, respond


async def route(node: Node, origins: tuple[str, ...], request: Request) -> Response | None:
    """None lets the request go on to open a websocket. `origins` are the other sites whose pages may do so."""
    path = request.path.partition("?")[0]
    if request.method not in ("GET", "HEAD"):
        response = respond(request, HTTPStatus.METHOD_NOT_ALLOWED, b"Only GET and HEAD are served.\n")
        response.headers["Allow"] = "GET, HEAD"
        return response
    if path == "/healthz":
        return respond(request, *await _health(node))
    if path == "/metrics":
        status, _ = await _health(node)
        node.metrics.store_up.set(status is HTTPStatus.OK)
        return respond(request, HTTPStatus.OK, node.metrics.text(), metrics.CONTENT_TYPE)
    if path != "/ws":
        return page(request, path)
    if not _origin_allowed(request, origins):
        return respond(request, HTTPStatus.FORBIDDEN, b"Pages of that origin may not connect. See serve --origin.\n")
    if node.connections >= node.limits.connections:
        return respond(request, HTTPStatus.SERVICE_UNAVAILABLE, b"The server has as many connections as it takes.\n")
    return None


def _origin_allowed(request: Request, others: tuple[str, ...]) -> bool:
    """Programs send no Origin. A browser's must be this server, or one that the host named."""
    own = [f"{scheme}://{host}" for host in request.headers.get_all("Host") for scheme in ("http", "https")]
    return all(origin in own or origin in others for origin in request.headers.get_all("Origin"))


async def _health(node: Node) -> tuple[HTTPStatus, bytes]:
    """A node that can only read is not well, but a proxy may keep it: the host needs it to delete something."""
    try:
        await node.store.next_deadline()
    except (Unavailable, LogError):
        return HTTPStatus.SERVICE_UNAVAILABLE, b"down: the store cannot be reached\n"
    try:
        await node.store.check()
    except Unavailable as error:
        node.supervisor.store_failed(error)
        return HTTPStatus.SERVICE_UNAVAILABLE, b"degraded: the store takes no writes, and the server's log says why\n"
    except LogError:
        return HTTPStatus.SERVICE_UNAVAILABLE, b"degraded: the store is damaged\n"
    return HTTPStatus.OK, b"ok\n"
