"""One subscription for a node, to the encounters that it holds and no others."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from redis.asyncio.connection import Connection

from tiltyard.server.stores.redis.shards import BROKEN, TIMEOUT, Shards

QUIET = 2.0
"""Seconds of silence before a ping. As long again, and the connection is taken for half-open."""
PAUSE = 0.1

OnMessage = Callable[[str, bytes | None], None]
"""Takes a channel and its message, or None where messages may have been missed."""


class Subscription:
    def __init__(self, shards: Shards) -> None:
        self._shards = shards
        self._wanted: set[str] = set()
        self._wanted_changed = asyncio.Event()

    def want(self, channel: str, wanted: bool) -> None:
        (self._wanted.add if wanted else self._wanted.discard)(channel)
        self._wanted_changed.set()

    async def listen(self, on_message: OnMessage) -> None:
        # A Cluster takes each message to all of its servers, so any one will do.
        for attempt in count():
            primaries = self._shards.primaries
            connection = self._shards.connection_to(primaries[attempt % len(primaries)])
            try:
                async with asyncio.timeout(TIMEOUT):
                    await connection.connect_check_health(check_health=False)
                async with asyncio.TaskGroup() as both:
                    both.create_task(self._subscribe(connection))
                    both.create_task(self._read(connection, on_message))
            except* BROKEN:
                pass
            finally:
                with suppress(*BROKEN):
                    await connection.disconnect(nowait=True)
            await asyncio.sleep(PAUSE)

    async def _subscribe(self, connection: Connection) -> None:
        asked: set[str] = set()
        while True:
            self._wanted_changed.clear()
            had, asked = asked, set(self._wanted)
            for verb, channels in (("SUBSCRIBE", asked - had), ("UNSUBSCRIBE", had - asked)):
                if channels:
                    await connection.send_command(verb, *channels)
            await self._wanted_changed.wait()

    async def _read(self, connection: Connection, on_message: OnMessage) -> None:
        pinged = False
        while True:
            match await connection.read_response(timeout=QUIET):
                case None if pinged:
                    raise TimeoutError
                case None:
                    pinged = True
                    await connection.send_command("PING")
                    continue
                case [b"message", channel, message]:
                    on_message(channel.decode(), message)
                case [b"subscribe", channel, _]:
                    on_message(channel.decode(), None)
            pinged = False
