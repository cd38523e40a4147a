"""Starts a node on a port, and stops it again."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from random import Random, SystemRandom

from msgspec import Struct
from websockets.frames import CloseCode

from tiltyard.server.handlers.connection import DRAINING, serve_connection
from tiltyard.server.handlers.http import route
from tiltyard.server.housekeeping.host_keys import HostKeys, own_key, save_key
from tiltyard.server.limits import Limits
from tiltyard.server.node.deadlines import Deadlines
from tiltyard.server.node.node import Node
from tiltyard.server.node.notifier import Notifier
from tiltyard.server.stores import open_store
from tiltyard.server.stores.copying.marks import start_serving
from tiltyard.server.tokens import new_token
from tiltyard.server.transport.addresses import EVERY_INTERFACE, reachable_at, unless_loopback, url_of
from tiltyard.server.transport.listener import Listener

DRAIN_WITHIN = 5.0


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
    async with AsyncExitStack() as on_exit:
        store = await open_store(settings.store)
        on_exit.push_async_callback(store.close)
        await start_serving(store)
        keys = HostKeys(store, key, is_given=bool(settings.host_key), replaces_others=settings.new_host_key)
        if not settings.new_host_key:
            await keys.refresh()
        node = Node(store, keys, settings.limits, settings.randomness)
        on_exit.push_async_callback(node.stop)
        node.webhooks = settings.webhooks
        public = settings.public_url
        origins = (*settings.origins, public.rstrip("/")) if public else settings.origins
        listener = Listener(partial(route, node, origins), partial(serve_connection, node))
        port = await listener.open(settings.host, settings.port, max_message=settings.limits.frame)
        on_exit.push_async_callback(_drain, node, listener)
        # The old keys end only now that it listens, so that a start which fails changes nothing.
        if settings.new_host_key:
            await keys.refresh()
        if makes_key:
            save_key(key, replace=True)
        node.addresses = unless_loopback(public) if public else reachable_at(settings.host, port)
        node.start()
        node.supervisor.spawn(Deadlines(node).run())
        node.supervisor.spawn(Notifier(node).run())
        yield Running(url_of("127.0.0.1" if settings.host in EVERY_INTERFACE else settings.host, port), key, node)


async def _drain(node: Node, listener: Listener) -> None:
    """Takes nothing new, answers what it has taken, and then sends every client on to another node."""
    node.draining = True
    listener.stop_accepting()
    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_WITHIN):
            while node.in_flight:
                await asyncio.sleep(0.01)
    await listener.close(CloseCode.SERVICE_RESTART, DRAINING)
