"""Puts a node on a port: the browser table, `/ws`, `/healthz` and `/metrics`."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from http import HTTPStatus
from random import Random, SystemRandom

from msgspec import Struct
from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from tiltyard.events.commit import LogError
from tiltyard.server import metrics
from tiltyard.server.handlers.connection import DRAINING, attend
from tiltyard.server.housekeeping.host_keys import HostKeys, keep_key, own_key
from tiltyard.server.limits import Limits
from tiltyard.server.node.deadlines import Deadlines
from tiltyard.server.node.node import Node
from tiltyard.server.node.webhooks import Pings
from tiltyard.server.stores import open_store
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.copying.marks import start_serving
from tiltyard.server.tasks import stop_all
from tiltyard.server.tokens import new_token
from tiltyard.server.transport.addresses import EVERY_INTERFACE, reachable_at, unless_loopback, url_of
from tiltyard.server.transport.pages import page, respond
from tiltyard.server.transport.peer import CLOSE_WITHIN
from tiltyard.server.transport.sockets import FairConnection

DRAIN_WITHIN = 5.0

log = logging.getLogger("tiltyard")

# Below an error, the library logs every connection, and at its most verbose every frame with its tokens.
_sockets_log = logging.getLogger("tiltyard.sockets")
_sockets_log.setLevel(logging.ERROR)
# That one is a client that sent something other than HTTP, and it has had its answer.
_sockets_log.addFilter(lambda record: record.msg != "opening handshake failed")


class Settings(Struct, frozen=True, kw_only=True):
    store: str
    host: str = "127.0.0.1"
    port: int = 8765
    """0 takes any free one."""
    host_key: str = ""
    """Without one, the server uses the key in the user's key file."""
    new_host_key: bool = False
    """Replaces that key, and ends every other that the store accepts."""
    public_url: str = ""
    """Where players reach it, if that is through a proxy or a container's port. It ends in a slash."""
    origins: tuple[str, ...] = ()
    """Sites, other than this server's own, whose pages may connect."""
    webhooks: tuple[str, ...] = ()
    """What a webhook's address must start with. With none, there are no webhooks."""
    limits: Limits = Limits()
    randomness: Random = SystemRandom()
    """Gives salts, the dice's seeds and the choices in a draft, but never a token. Only a test passes its own."""


class Running(Struct, frozen=True):
    url: str
    host_key: str
    node: Node


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Running]:
    """Raises `Unavailable` for a store that cannot be opened, OSError for a port that cannot, and `BadKey`."""
    makes_key = settings.new_host_key and not settings.host_key
    key = new_token() if makes_key else own_key(settings.host_key)
    store = await open_store(settings.store)
    try:
        await start_serving(store)
        keys = HostKeys(store, key, is_given=bool(settings.host_key), replaces_others=settings.new_host_key)
        if not settings.new_host_key:
            await keys.refresh()
        node = Node(store, keys, settings.limits, settings.randomness)
        node.webhooks = settings.webhooks
        try:
            server = await serve(
                partial(attend, node),
                settings.host,
                settings.port,
                process_request=partial(_route, node, settings),
                create_connection=FairConnection,
                compression=None,
                max_size=settings.limits.frame,
                max_queue=4,
                close_timeout=CLOSE_WITHIN,
                server_header=None,
                logger=_sockets_log,
                backlog=1024,
            )
            try:
                # The old keys end only now that it listens, so that a start which fails changes nothing.
                if settings.new_host_key:
                    await keys.refresh()
                if makes_key:
                    keep_key(key, replace=True)
                port = server.sockets[0].getsockname()[1]
                public = settings.public_url
                node.addresses = unless_loopback(public) if public else reachable_at(settings.host, port)
                node.metrics.connections.set_function(lambda: len(server.all_connections))
                node.start()
                node.spawn(Deadlines(node).run())
                node.spawn(Pings(node).run())
                yield Running(
                    url_of("127.0.0.1" if settings.host in EVERY_INTERFACE else settings.host, port), key, node
                )
            finally:
                await _drain(node, server)
        finally:
            await node.stop()
    finally:
        await store.close()


async def _drain(node: Node, server: Server) -> None:
    """Takes nothing new, answers what it has taken, and then sends every client on to another node."""
    node.draining = True
    server.server.close()
    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_WITHIN):
            while node.answering:
                await asyncio.sleep(0.01)
    with suppress(TimeoutError):
        async with asyncio.timeout(CLOSE_WITHIN):
            await asyncio.gather(*(each.close(CloseCode.SERVICE_RESTART, DRAINING) for each in server.connections))
    # What is left is a client that does not read, or a browser's spare socket that never asked for anything.
    for each in server.all_connections:
        each.transport.abort()
    await stop_all(server.handler_tasks)


async def _route(node: Node, settings: Settings, socket: ServerConnection, request: Request) -> Response | None:
    path = request.path.partition("?")[0]
    if request.method not in ("GET", "HEAD"):
        response = respond(request, HTTPStatus.METHOD_NOT_ALLOWED, b"Only GET and HEAD are served.\n")
        response.headers["Allow"] = "GET, HEAD"
        return response
    if path == "/healthz":
        return respond(request, *await _health(node))
    if path == "/metrics":
        node.metrics.store_up.set((await _health(node))[0] is HTTPStatus.OK)
        return respond(request, HTTPStatus.OK, node.metrics.text(), metrics.CONTENT_TYPE)
    if path != "/ws":
        return page(request, path)
    if not _origin_allowed(request, (*settings.origins, *filter(None, [settings.public_url.rstrip("/")]))):
        return respond(request, HTTPStatus.FORBIDDEN, b"Pages of that origin may not connect. See serve --origin.\n")
    if len(socket.server.all_connections) >= settings.limits.connections:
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
        node.store_failed(error)
        return HTTPStatus.SERVICE_UNAVAILABLE, b"degraded: the store takes no writes, and the server's log says why\n"
    except LogError:
        return HTTPStatus.SERVICE_UNAVAILABLE, b"degraded: the store is damaged\n"
    return HTTPStatus.OK, b"ok\n"
